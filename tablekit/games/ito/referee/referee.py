import math

from tablekit.decks.ito.art import OATH_LINES
from tablekit.decks.ito.deck import CRYSTALS_PER_HUE
from tablekit.decks.ito.specs import NUMBERS, OATH
from tablekit.engine.evening import PlayedRound
from tablekit.engine.event import REMARK, Event, remark
from tablekit.engine.match import Match
from tablekit.engine.move import Move
from tablekit.engine.option import Values
from tablekit.engine.party import Place
from tablekit.engine.referee import Context
from tablekit.engine.topic import Topic
from tablekit.games.ito.referee import guests, menus
from tablekit.games.ito.referee.offer import TopicOffer
from tablekit.games.ito.referee.round import RoundReferee
from tablekit.games.ito.referee.team_row import TeamRow
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.evening import Tally, finished_rounds, played_round, tally
from tablekit.games.ito.rules.highlights import highlights
from tablekit.games.ito.rules.moves import ChooseTopic, Reveal, SetPlayers
from tablekit.games.ito.rules.owners import Owner, owners_of, round_key
from tablekit.games.ito.rules.state import TABLE_CARDS, Phase, State
from tablekit.games.ito.ui.facts import Facts, TeamFacts
from tablekit.geometry import Point
from tablekit.table.scene import Scene
from tablekit.table.timings import HABIT_S
from tablekit.ui.buttons import Button, Press
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import HUES

_OATH_S = 10.0
_CRYSTALS, _CRYSTALS_EACH = CRYSTALS_PER_HUE * len(HUES), 3


class ItoReferee(RoundReferee):
    """Referees every mode of ito: a round, with its topic, the oath and the menus around it."""

    def __init__(self, match: Match[State], context: Context) -> None:
        super().__init__(match, context)
        self._offer = TopicOffer(context, match.setup.seed)
        self._offer_round = 0
        self._is_choosing_again = False
        self._asked_s = 0.0
        self._reminder: Words | None = None
        self._oath: tuple[int, float] = (0, -math.inf)  # the card's key, and when it was shown
        self._tally = tally(context.evening.rounds)
        self._tallied_step: object = None
        self._rows: dict[str, tuple[list[int], list[Words | None]]] = {}  # each card's key and owner, as last told
        # A resumed match has had topics already.
        context.evening.used_topics.update(step.state.topic for step in match.steps if step.state.topic)

    def watch(self, scene: Scene) -> None:
        super().watch(scene)
        self._offer_topics()
        for team in self.teams.values():
            self._follow_row(team)
        if (oath := scene.find(OATH)) and oath.key != self._oath[0]:
            self._oath = (oath.key, self.now_s)
            self.match.tell(remark(sentences(*OATH_LINES)))
        if self.state.setup.is_replay or self.state.locked:
            return
        teams = self.teams.values()
        if self._offer.see(scene) and not any(team.laid for team in teams):
            self._is_choosing_again = True
        # Players who start laying have settled on a topic without the kit.
        newest_s = max((card.since_s for team in teams if team.laid for card in team.cards), default=-math.inf)
        if self._is_choosing and newest_s > self._asked_s + 1:
            self._choose(self.state.topic)
        elif not self._is_choosing:
            self._asked_s = self.table_s

    def keep_time(self) -> None:
        super().keep_time()
        self._offer_topics()
        if topic := guests.voted_topic(self.context.evening.party, self._topics, self.state.players):
            self._choose(topic)
        reminder = next(filter(None, map(self._reminder_for, self.teams.values())), None)
        if reminder not in (None, self._reminder):
            self.match.tell(remark(reminder))
        self._reminder = reminder

    def play(self, move: Move) -> None:
        row = self.state.revealing if isinstance(move, Reveal) else None
        if row and (owner := self._owners().get((row.team, len(row.shown)))):
            self.match.tell(remark(owner.introduction))
        super().play(move)
        state, evening = self.state, self.context.evening
        if isinstance(move, ChooseTopic | SetPlayers):
            if draws := words.who_draws(state, evening.colours, evening.party):
                self.match.tell(remark(draws))
        elif state.phase is Phase.OVER:
            facts = self.facts()
            evening.colours = tuple(hue.id for hue in HUES if any(hue.id in team.crystals for team in facts.teams))
            evening.party = guests.with_owners_fixed(evening.party, facts.owners)
            for event in highlights(state).remarks(facts.names):
                self.match.tell(event)

    def played_rounds(self) -> list[PlayedRound]:
        return [*map(played_round, self.finished_rounds())]

    def finished_rounds(self) -> list[State]:
        return finished_rounds(self.match.steps)

    def settled_cards(self) -> dict[str, Point]:
        rows = self.state.locked if self.state.phase is Phase.OVER else ()
        pairs = (pair for row in rows for pair in zip(row.shown, self.slots.rows.get(row.team, ()), strict=False))
        return {NUMBERS[number].id: (slot.lying or slot.card).at for number, slot in pairs if slot}

    def table_values(self) -> Values:
        return {"players": self.state.players_seen}

    def press(self, press: Press, now_s: float) -> None:
        is_promise = press.button is Button.A and self._awaits_promise
        self._oath = (self._oath[0], -math.inf)
        if self._is_choosing_again and self.state.has_chosen and not is_promise:
            self._is_choosing_again = False
        elif not is_promise:
            super().press(press, now_s)

    def question(self) -> Menu | None:
        if self._shows_oath:
            return None
        if self._is_choosing:
            return menus.topic_menu(self._offer, self._topics, self._choose, self.context)
        return self.keypad() if self.scene.is_blind else None

    def keypad(self) -> Menu | None:
        return menus.entry_keypad(self) if self.state.revealing else None

    def corrections(self) -> list[Choice]:
        choices = menus.corrections(self)
        if not self.state.locked and not self.match.setup.is_replay:
            choices.append(Choice(msg("Change the topic"), self._choose_again))
        return choices

    def facts(self) -> Facts:
        refusal = self.declarations.refusal
        return Facts(
            self.state,
            tuple(map(self._team_facts, self.teams.values())),
            self.now_s,
            self.context.record,
            self.context.calm,
            self.scene.is_blind,
            can_undo=bool(self.match.steps),
            must_clear=self.old_slots is not None,
            is_undone=self.disputed is not None and not self.scene.is_blind,
            is_reordered=any(fault.reason == "moved" for fault in self.alarm.raised),
            shows_oath=self._shows_oath,
            awaits_promise=self._awaits_promise,
            trouble=refusal.why if refusal else self.trouble,
            reminder=self._reminder,
            tally=self._current_tally(),
            colours=self.context.evening.colours,
            party=self.context.evening.party,
            owners=self._owners(),
            topics=self._topics,
        )

    def _current_tally(self) -> Tally:
        """Facts are asked for at every frame, so it is added up again only when the moves have changed."""
        last = self.match.steps[-1] if self.match.steps else None
        if last is not self._tallied_step:
            self._tally, self._tallied_step = tally([*self.context.evening.rounds, *self.finished_rounds()]), last
        return self._tally

    def _team_facts(self, team: TeamRow) -> TeamFacts:
        pressed = len(self.declarations.pressed.get(team.team, ()))
        is_declared = team.team in self.declarations.waiting or self.declarations.is_refused(team.team)
        return TeamFacts(team.team, team.laid, self._crystals(team), team.missing_tile is None, pressed, is_declared)

    def _crystals(self, team: TeamRow) -> tuple[str | None, ...]:
        """With no camera, every card is taken to be down."""
        if row := self.state.row_of(team.team):
            count, seen = row.cards, [slot.crystal if slot else None for slot in self.slots.rows.get(team.team, ())]
        elif self.scene.is_blind:
            count, seen = self.state.cards_due or 0, []
        else:
            count, seen = 0 if self.old_slots else min(team.laid, TABLE_CARDS), [card.crystal for card in team.cards]
        return tuple([*seen, *[None] * count][:count])

    def _owners(self) -> dict[Place, Owner]:
        crystals = {name: self._crystals(team) for name, team in self.teams.items()}
        return owners_of(self.state, crystals, self.context.evening.party)

    def _follow_row(self, team: TeamRow) -> None:
        """Once it is steady. The companion is told whose card went where, which the table can see for itself."""
        if self.state.row_of(team.team) or self.scene.held or team.laid != len(team.cards):
            return
        evening, (keys, names) = self.context.evening, self._rows.get(team.team, ([], []))
        if (now := [card.key for card in team.cards]) != keys:
            evening.party = guests.with_places_moved(evening.party, round_key(self.state), team.team, keys, now)
        owners = self._owners()
        owned = [owner.name if (owner := owners.get((team.team, index))) else None for index in range(len(now))]
        for said in guests.moves_in_row(names, owned) if owned != names else ():
            self.match.tell(Event(REMARK, words=words.for_team(self.state, team.team, said), is_quiet=True))
        self._rows[team.team] = now, owned

    def _reminder_for(self, team: TeamRow) -> Words | None:
        """A hint that asks something of the players, and so is spoken too."""
        state, due = self.state, self.state.cards_due or 0
        if team.team in self.declarations.waiting and not team.is_clear(self.scene):
            return msg("Move your hands away from the row.")
        has_enough = due * len(state.teams) <= _CRYSTALS and due <= _CRYSTALS_EACH * len(state.players_in(team.team))
        if state.row_of(team.team) or not has_enough or not any(card.crystal for card in team.cards):
            return None
        for place, card in enumerate(team.cards, start=1):
            if not card.is_face and not card.crystal and self.table_s - card.since_s > HABIT_S:
                return words.for_team(state, team.team, msg("Whose is card {slot}? It has no crystal.", slot=place))
        return None

    @property
    def _shows_oath(self) -> bool:
        return self.now_s - self._oath[1] < _OATH_S and self.state.phase is Phase.LAYING

    @property
    def _awaits_promise(self) -> bool:
        """Once a card is down, button a is needed for "complete"."""
        return self._shows_oath and not any(team.cards for team in self.teams.values())

    @property
    def _is_choosing(self) -> bool:
        state = self.state
        return not state.locked and not self.old_slots and (self._is_choosing_again or not state.has_chosen)

    @property
    def _topics(self) -> tuple[Topic, ...]:
        """Those that may be chosen now. Guests' own come first."""
        own = (topic for _, topic in self.context.evening.party.topics)
        return tuple(dict.fromkeys((*own, *self._offer.topics))) if self._is_choosing else ()

    def _offer_topics(self) -> None:
        if self._offer_round != self.state.round:
            self._offer_round, self._is_choosing_again, self._asked_s = self.state.round, False, self.table_s
            self._offer.draw()
            self._rows.clear()

    def _choose_again(self) -> None:
        self._is_choosing_again, self._asked_s = True, self.table_s

    def _choose(self, topic: Topic | None) -> None:
        self.play(ChooseTopic(topic))
        self._is_choosing_again, evening = False, self.context.evening
        evening.party = guests.after_choosing(evening.party, topic)
        if topic:
            evening.used_topics.add(topic)
