"""Untidy players at a refereed table, and how the kit's events compare with what they did."""

from collections import Counter
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial

import numpy as np

from tablekit.games.rainbows.sim.habits import Buttons
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.runtime.replay import Replay
from tablekit.sim.film import some_room
from tablekit.sim.tabletop import TableTop
from tablekit.table.frame import FRAMES_PER_S
from testbed.cameras import is_under
from testbed.stills import seeded

ITO_MODES = ("kumo", "kumo", "niji", "level-up")
ROUNDS_A_SITTING = 2
PLAYS = ("take", "discard", "combo", "action")


@dataclass
class Sitting:
    truth: tuple
    events: list = field(default_factory=list)  # as told, each with its time
    asked_s: list = field(default_factory=list)  # when a question was on screen
    last_question: str = ""  # the id of the one that showed at the end
    delays_s: list = field(default_factory=list)  # from the arm leaving a turned card to `revealed`
    spoiled: list = field(default_factory=list)  # numbers that were told before their cards were really turned
    camera: object = None

    @property
    def standing(self):
        """The events that no later one has withdrawn, as a script that reads them would work out."""
        kept = []
        for at_s, event in self.events:
            if event.name == "revised":
                kept = [pair for pair in kept if round(pair[0], 2) < event.fields["since"] or pair[1].name == "warning"]
            elif event.name == "put-back":
                del kept[max(place for place, pair in enumerate(kept) if pair[1].name == "take")]
            else:
                kept.append((at_s, event))
        return kept

    def fields(self, name):
        return [event.fields for _, event in self.standing if event.name == name]

    @property
    def warnings(self):
        return [fields["reason"] for fields in self.fields("warning")]


def is_handled(piece, arms):
    """Whether a card has yet to be turned and let go."""
    return bool(not piece.face_up or piece.height_mm or piece.speed.x or is_under(arms, piece.at, 22))


def sit(game, values, script, camera_kind, rng, watch=None, frames_per_s=FRAMES_PER_S, **optics):
    """Some cameras mirror, and all drop frames, are knocked, and see the lights dip.

    At the usual `frames_per_s` every frame is looked at. A faster camera gives those that the watcher asks for.
    """
    room = replace(some_room(rng.getrandbits(16)), tilt_deg=rng.uniform(0, 8), is_mirrored=rng.random() < 0.1)
    top, referee = TableTop(script.pieces, rng.getrandbits(16), frames_per_s), Replay(game, values)
    sitting = Sitting(script.truth, camera=camera_kind(game.deck, replace(room, **optics), rng))
    knock, dip, handled_s = rng.randrange(20, 1500), rng.randrange(20, 1500), {}
    turned = set()
    for count, press in enumerate(top.perform(script.acts, referee.question)):
        at_s, usual_count = count / frames_per_s, count * FRAMES_PER_S / frames_per_s
        referee.expect([(at_s - 0.5 / frames_per_s, press)] if press else [])
        for piece in top.pieces if game.deck.id == "ito" and top.arms else ():
            if is_handled(piece, top.arms):
                handled_s[piece.id] = at_s
        turned |= {piece.id for piece in top.pieces if piece.face_up and not piece.is_secret}
        turned -= {piece.id for piece in top.pieces if not piece.face_up and not piece.height_mm}
        if usual_count == knock:
            sitting.camera.knock(Point(rng.uniform(-15, 15), rng.uniform(-8, 8)), rng.uniform(-1, 1))
        is_unwanted = frames_per_s > FRAMES_PER_S and sitting.camera.timer.wait_s(at_s)
        if (is_unwanted or rng.random() < 0.03) and not press:
            continue
        for told in referee.see(sitting.camera.look(top, at_s, 0.5 if 0 <= usual_count - dip < 12 else 1), at_s):
            sitting.events.append(told)
            if told[1].name == "revealed":
                card = f"ito/{told[1].fields['number']}"
                sitting.delays_s.append(told[0] - handled_s.get(card, 0))
                sitting.spoiled += [told] * (card not in turned)
        sitting.asked_s += [at_s] * bool(referee.kiosk.menu)
        sitting.last_question = referee.question().partition(" ")[0]
        if watch:
            watch(at_s, top, referee, sitting)
    return sitting


def untidy_sitting(
    deck_id, purpose, seed, camera_kind, watch=None, frames_per_s=FRAMES_PER_S, buttons=Buttons.NEVER, **optics
):
    rng = seeded(purpose, deck_id, seed)
    game = GAMES[ITO_MODES[seed % len(ITO_MODES)] if deck_id == "ito" else "rainbows" if seed % 7 else "rainbow-race"]
    scripted = (
        game.simulation.untidy_script if deck_id == "ito" else partial(game.simulation.untidy_script, buttons=buttons)
    )
    values, script = scripted(rng.getrandbits(24) * 5 + seed % 5)
    return sit(game, values, script, camera_kind, rng, watch, frames_per_s, **optics)


def score_ito(sitting):
    """A round is clean if its result is right and the sitting needed no warning. The players never press twice."""
    results = [{team: score["row"] for team, score in fields["teams"].items()} for fields in sitting.fields("result")]
    right = sum(result in sitting.truth for result in results)
    return Counter(
        rounds=len(sitting.truth),
        wrong=len(results) - right,
        clean=max(0, min(right, len(sitting.truth) - len(sitting.warnings))),
        silent=len(results) + len(sitting.fields("no-result")) < len(sitting.truth) and not sitting.warnings,
        spoiled=len(sitting.spoiled),
        revised=sum(event.name == "revised" for _, event in sitting.events),
    )


def turns_of(events):
    """Each turn as its player and what they did, with the time when it was first told."""
    turns = []
    for at_s, event in events:
        if event.name == "turn":
            turns.append((at_s, [event.fields["player"]]))
        elif event.name in PLAYS and turns:
            turns[-1][1].append((event.name, *event.fields.values()))
    return [at_s for at_s, _ in turns], [tuple(turn) for _, turn in turns]


def wrong_turns(sitting):
    """Each true turn that the kit has otherwise, and whether it warned, asked or announced a new count then."""
    (times_s, seen), (_, true) = turns_of(sitting.standing), turns_of((0, event) for event in sitting.truth)
    spoke_s = [*sitting.asked_s, *(at_s for at_s, event in sitting.events if event.name in ("warning", "hand"))]
    for kind, first, last, start, end in SequenceMatcher(None, true, seen, autojunk=False).get_opcodes():
        if kind != "equal":
            from_s, to_s = times_s[max(0, start - 1)] if times_s else 0, [*times_s, np.inf, np.inf][end + 1]
            is_told = any(from_s <= at_s <= to_s for at_s in spoke_s)
            yield from ((turn, seen[start:end], is_told) for turn in true[first:last] or [()])


def score_rainbows(sitting):
    wrong = list(wrong_turns(sitting))
    winners, true = [fields["winner"] for fields in sitting.fields("result")], sitting.truth[-1].fields["winner"]
    has_storm = any(event.name == "storm" for event in sitting.truth)
    return Counter(
        games=1,
        with_no_storm=not has_storm,
        wrong_winner=winners not in ([], [true]),
        no_result=not winners,
        no_result_or_storm=not (winners or has_storm),
        stranded=not winners and sitting.last_question != f"win-{true}",
        questions=sum(event.name == "question" and bool(event.fields["id"]) for _, event in sitting.events),
        faults=sitting.warnings.count("referee-fault"),
        turns=sum(event.name == "turn" for event in sitting.truth),
        wrong_turns=len(wrong),
        silent=sum(not is_told for _, _, is_told in wrong),
        revised=sum(event.name == "revised" for _, event in sitting.events),
        false_warnings=sum(reason != "spread-cards" for reason in sitting.warnings),
    )
