"""The rules of Kumo no Ito, Level-Up and Niji no Ito."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from tablekit.decks.ito.specs import HIGHEST
from tablekit.engine.event import Cue, Event, remark
from tablekit.engine.match import Match, Rules, Setup
from tablekit.engine.move import Move
from tablekit.engine.option import Values
from tablekit.engine.topic import Topic
from tablekit.errors import IllegalMoveError
from tablekit.games.ito.packs import ALL_TOPICS
from tablekit.games.ito.rules import moves, words
from tablekit.games.ito.rules.state import ROW_CARDS, TABLE_CARDS, LockedRow, Mode, Phase, State
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words, msg, sentences

Outcome = tuple[State, list[Event]]
_LONGEST_LOCK = HIGHEST // 2  # players may accept a longer row than set-up allows


def row_cards(mode: Mode, values: Values) -> int:
    """In each row of the first round. A replay may be told this directly, as `cards`."""
    if "cards" in values:
        return int(values["cards"])
    players = int(values["players"])
    return ((players + 1) // 2 if mode is Mode.NIJI else players) * int(values["hand"])


def objection(mode: Mode, values: Values) -> Words | None:
    cards = row_cards(mode, values)
    if cards < 1:
        return msg("A row needs at least one card.")
    if mode is Mode.NIJI and cards > ROW_CARDS:
        return msg("That makes {cards} cards a team, and a row takes {most}.", cards=cards, most=ROW_CARDS)
    if cards > TABLE_CARDS:
        return msg("That makes {cards} cards, and a table takes {most}.", cards=cards, most=TABLE_CARDS)
    return None


def start(setup: Setup) -> Match[State]:
    is_known = "cards" in setup.values or not setup.is_replay
    first_cards = row_cards(Mode(setup.game_id), setup.values) if is_known else None
    return Match(setup, State(setup, first_cards, setup.number("players"), has_chosen=setup.is_replay), RULES)


def apply(state: State, move: moves.ItoMove, at_s: float) -> Outcome:
    match move:
        case moves.ChooseTopic(topic):
            return _choose_topic(state, topic)
        case moves.Hourglass(change):
            return _change_hourglass(state, at_s, change)
        case moves.Lock(team, cards, missing):
            accepted = cards if isinstance(move, moves.Accept) else None
            return _lock(state, at_s, LockedRow(team, cards, missing or 0, accepted=accepted), missing is not None)
        case moves.SetPlayers(players):
            return _set_players(state, players)
        case moves.Reveal(team, number):
            return _reveal(state, at_s, team, number)
        case moves.NotLaid(team):
            return _not_laid(state, at_s, team)
        case moves.Correct(team, slot, number):
            return _correct(state, team, slot, number)
        case moves.GiveUp():
            return _give_up(state)
        case moves.NextRound():
            return _next_round(state)


def candidates(state: State) -> Iterator[Move]:
    """An owner's topics are legal too, but cannot be listed."""
    numbers, due = range(1, HIGHEST + 1), state.cards_due or 0
    yield from map(moves.ChooseTopic, (None, *ALL_TOPICS))
    yield from map(moves.SetPlayers, state.mode.player_counts)
    yield from map(moves.Hourglass, moves.HourglassChange)
    for team in state.teams:
        yield from (kind(team, cards) for kind in (moves.Lock, moves.Accept) for cards in range(1, _LONGEST_LOCK + 1))
        yield from (moves.Lock(team, due - missing, missing) for missing in range(due + 1))
        yield from (moves.Reveal(team, number) for number in numbers)
        yield moves.NotLaid(team)
    for row in state.locked:
        yield from (moves.Correct(row.team, slot + 1, number) for slot in range(len(row.shown)) for number in numbers)
    yield from (moves.GiveUp(), moves.NextRound())


RULES = Rules(get_args(moves.ItoMove), apply, candidates)


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise IllegalMoveError(reason)


def _choose_topic(state: State, topic: Topic | None) -> Outcome:
    _require(state.phase is Phase.LAYING, "the cards are being turned over")
    return replace(state, topic=topic, has_chosen=True), [remark(words.topic(topic))] if topic else []


def _change_hourglass(state: State, at_s: float, change: moves.HourglassChange) -> Outcome:
    if change is moves.HourglassChange.START:
        _require(state.mode is not Mode.NIJI and state.phase is Phase.LAYING, "there is nothing to time")
        _require(state.hourglass_started_s is None, "the hourglass is running")
        return _flip_hourglass(state, at_s)
    _require(state.hourglass_started_s is not None, "the hourglass is not running")
    if change is moves.HourglassChange.STOP:
        _require(state.mode is not Mode.NIJI, "only the second team stops the hourglass")
        return replace(state, hourglass_started_s=None), [_hourglass_ended(msg("The hourglass is stopped."))]
    ran_out_s = at_s if state.mode is Mode.NIJI else None
    ended = _hourglass_ended(msg("Time is up!"), Cue.HOURGLASS_ENDS)
    return replace(state, hourglass_started_s=None, hourglass_ran_out_s=ran_out_s), [ended]


def _flip_hourglass(state: State, at_s: float) -> Outcome:
    said = words.time_left(state.setup.number("hourglass_s"))
    started = Event("hourglass", {"state": "started"}, said, Cue.HOURGLASS_STARTS)
    return replace(state, hourglass_started_s=at_s), [started]


def _hourglass_ended(said: Words | None = None, cue: Cue | None = None) -> Event:
    return Event("hourglass", {"state": "ended"}, said, cue)


def _set_players(state: State, players: int) -> Outcome:
    _require(not state.locked, "a row is complete")
    _require(may_seat(state, players), "that many cannot play")
    state = replace(state, players=players, first_cards=_first_cards(state, players))
    return state, [remark(words.players(players))]


def may_seat(state: State, players: int) -> bool:
    """Whether the mode takes that many players, and their cards fit on the table at this level."""
    seated = replace(state, players=players, first_cards=_first_cards(state, players))
    return players in state.mode.player_counts and (seated.cards_due or 0) <= state.mode.most_cards


def _first_cards(state: State, players: int) -> int:
    return row_cards(state.mode, {"players": players, "hand": state.setup.number("hand")})


def _lock(state: State, at_s: float, row: LockedRow, is_late: bool) -> Outcome:
    team = row.team
    _require(team in state.teams and state.row_of(team) is None, f"team {team} has no row to lock")
    _require(not is_late or state.hourglass_ran_out_s is not None, "the hourglass has not run out")
    _require((0 if is_late else 1) <= row.cards <= _LONGEST_LOCK, "a row cannot hold that many cards")
    before = state.players_seen
    state = replace(state, locked=(*state.locked, row), first_cards=state.first_cards or row.cards, has_chosen=True)
    prompt = words.for_team(state, state.revealing.team, msg("Turn over the first card.")) if state.revealing else None
    joined = words.players(state.players_seen) if state.players_seen != before else None
    said = sentences(words.for_team(state, team, msg("Complete!")), joined, prompt)
    events = [Event("locked", {"team": team, "cards": row.cards}, said, Cue.LOCKED)]
    if state.phase is Phase.LAYING:
        state, started = _flip_hourglass(state, at_s)
        return state, events + started
    if state.hourglass_started_s is not None:
        events.append(_hourglass_ended())
    return replace(state, hourglass_started_s=None), events


def _reveal(state: State, at_s: float, team: str, number: int) -> Outcome:
    row = state.revealing
    _require(row and row.team == team, f"it is not the turn of team {team} to reveal")
    assert row is not None
    _require_unseen(state, number)
    row = replace(row, shown=(*row.shown, number), shown_s=at_s)
    state = _with_row(replace(state, called_s=at_s), row)
    verdict = state.verdicts_of(row)[-1]
    fields = {"team": team, "slot": len(row.shown), "number": verdict.number, "out": verdict.is_out}
    cue = Cue.OUT if verdict.is_out else Cue.PAIR if verdict.pairs else Cue.LAID if state.is_lost else Cue.GOOD
    said = sentences(
        words.call(verdict, state.is_lost), words.SHIFT_ASIDE if verdict.is_out and state.revealing else None
    )
    events = [Event("revealed", fields | {"below": verdict.below, "pair": verdict.pairs}, said, cue)]
    if verdict.is_out and verdict.pairs:
        events.append(remark(cue=Cue.PAIR))
    if row.is_done and state.revealing:
        events.append(remark(words.for_team(state, state.revealing.team, msg("Turn over the first card."))))
    if state.phase is Phase.OVER:
        events.append(remark(cue=Cue.DRUM_ROLL))
    return state, events + _result(state)


def _not_laid(state: State, at_s: float, team: str) -> Outcome:
    row = state.revealing
    _require(row and row.team == team, f"it is not the turn of team {team} to reveal")
    _require(state.hourglass_ran_out_s is not None and row is state.locked[-1], "that row was laid in time")
    assert row is not None
    state = _with_row(replace(state, called_s=at_s), replace(row, cards=row.cards - 1, missing=row.missing + 1))
    return state, [remark(msg("Out! That card was not laid in time."), Cue.OUT), *_result(state)]


def _correct(state: State, team: str, slot: int, number: int) -> Outcome:
    row = state.row_of(team)
    _require(row and 1 <= slot <= len(row.shown), "that card has not been revealed")
    assert row is not None
    if row.shown[slot - 1] != number:
        _require_unseen(state, number)
    shown = (*row.shown[: slot - 1], number, *row.shown[slot:])
    state = _with_row(state, replace(row, shown=shown))
    said = msg("Card {slot} is now {number}.", slot=slot, number=number)
    return state, [Event("corrected", {"team": team, "slot": slot, "number": number}, said), *_result(state)]


def _give_up(state: State) -> Outcome:
    row = state.revealing
    _require(state.mode is not Mode.NIJI and row and state.score_of(row).outs, "the round has not failed")
    assert row is not None
    state = _with_row(state, replace(row, cards=len(row.shown), is_given_up=True))
    return state, _result(state)


def _require_unseen(state: State, number: int) -> None:
    _require(1 <= number <= HIGHEST, f"there is no card {number}")
    _require(number not in state.numbers_shown, f"{number} has been revealed already")


def _with_row(state: State, row: LockedRow) -> State:
    return replace(state, locked=tuple(row if other.team == row.team else other for other in state.locked))


def _result(state: State) -> list[Event]:
    if state.phase is not Phase.OVER:
        return []
    rows = sorted(state.locked, key=lambda row: row.team)
    fields: dict[str, object] = {"teams": {row.team: state.score_of(row).as_fields() for row in rows}}
    fields |= {"winner": state.winner} if state.mode is Mode.NIJI else {"success": state.is_success}
    if state.mode is Mode.LEVEL_UP:
        fields |= {"level": state.streak + 1, "streak": state.streak + state.is_success}
    if state.topic:
        fields["topic"] = ENGLISH.say(state.topic.title)
    if state.players_seen != state.setup.number("players"):
        fields["players"] = state.players_seen
    sums = [words.for_team(state, row.team, words.sum_of(state, row)) for row in rows if state.mode is Mode.NIJI]
    said = sentences(*(msg("{words}.", words=each) for each in sums), words.outcome(state))
    return [Event("result", fields | {"round": state.round}, said, Cue.WON if is_cheerful(state) else Cue.LOST)]


def is_cheerful(state: State) -> bool:
    return state.phase is Phase.OVER and (state.mode is Mode.NIJI or state.is_success)


def _next_round(state: State) -> Outcome:
    streak = state.streak
    best = max(state.best_streak, streak + state.is_success)
    if state.phase is Phase.OVER and state.mode is not Mode.NIJI:
        streak = streak + 1 if state.is_success and not state.is_last_level else 0
    players, first_cards = state.players, state.first_cards
    if state.players_seen != players and may_seat(replace(state, streak=streak), state.players_seen):
        # A recording may give the size of a row and not the players, so only the change is applied.
        change = _first_cards(state, state.players_seen) - _first_cards(state, players)
        players, first_cards = state.players_seen, first_cards and first_cards + change
    fresh = State(state.setup, first_cards, players, state.round + 1, streak, best, has_chosen=state.setup.is_replay)
    events = [_hourglass_ended()] if state.hourglass_started_s is not None else []
    if state.locked and state.phase is not Phase.OVER:
        events.append(Event("no-result", {"round": state.round}, msg("That round has no result."), Cue.PRESS))
    return fresh, events
