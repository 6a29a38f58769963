"""What the kit says about a game of ito."""

from collections.abc import Sequence

from tablekit.engine.party import Party
from tablekit.engine.topic import Topic
from tablekit.games.ito.rules.scoring import Verdict
from tablekit.games.ito.rules.state import LockedRow, Mode, State
from tablekit.ui.message import Message, Words, listed, msg, plural, sentences
from tablekit.ui.palette import HUE_BY_ID

SHIFT_ASIDE = msg("Shift that card aside.")


def team_name(team: str) -> Message:
    return msg("Team A") if team == "a" else msg("Team B")


def for_team(state: State, team: str, words: Words) -> Words:
    return msg("{team}: {words}", team=team_name(team), words=words) if state.mode is Mode.NIJI else words


def laid(count: int, due: int | None) -> Message:
    if due is None:
        return plural("{n} card laid", "{n} cards laid", count)
    return msg("{count} of {due} laid", count=count, due=due)


def time_left(seconds: int) -> Message:
    return plural("{n} second left!", "{n} seconds left!", seconds)


def topic(chosen: Topic) -> Message:
    if not chosen.has_ends:
        return msg("{words}.", words=chosen.title)
    return msg("{title}. 1 means {low}, and 100 means {high}.", title=chosen.title, low=chosen.low, high=chosen.high)


def below(verdict: Verdict) -> Message:
    return msg("{number} is below {highest}", number=verdict.number, highest=verdict.below or 0)


def call(verdict: Verdict, is_lost: bool) -> Words:
    pair = msg("{first} then {second}: a pair!", first=verdict.number - 1, second=verdict.number)
    if verdict.is_out:
        return sentences(msg("Out! {reason}.", reason=below(verdict)), pair if verdict.pairs else None)
    if is_lost:
        return msg("{words}.", words=str(verdict.number))
    return pair if verdict.pairs else msg("{number}. In order!", number=verdict.number)


def card(number: int, owner: Words | None) -> Words:
    return msg("{colour} {number}", colour=owner, number=number) if owner else str(number)


def outcome(state: State) -> Words:
    if state.mode is Mode.NIJI:
        return msg("{team} wins!", team=team_name(state.winner)) if state.winner else msg("It is a draw!")
    if not state.is_success:
        return msg("Not this time!")
    if state.mode is Mode.KUMO:
        return msg("All in order. You did it!")
    if state.is_last_level:
        return msg("The last level! You have won Level-Up!")
    return msg("Level {level} cleared!", level=state.streak + 1)


def sum_of(state: State, row: LockedRow) -> Words:
    score = state.score_of(row)
    outs = plural("{n} out", "{n} outs", score.outs)
    if state.mode is not Mode.NIJI:
        return outs
    if row.missing:
        outs = msg("{outs} ({missing} not laid)", outs=outs, missing=row.missing)
    return msg("{outs}, bonus {bonus}, score {score}", outs=outs, bonus=score.bonus, score=score.score)


def players(count: int) -> Words:
    return plural("Now there is {n} player.", "Now there are {n} players.", count)


def extra_drawers(state: State, colours: Sequence[str]) -> Sequence[str] | None:
    """Who draws one card more than the others, if `colours` tell every player apart. A team chooses for itself."""
    is_known = state.mode is not Mode.NIJI and len(colours) == state.players
    return colours[: (state.cards_due or 0) % state.players] if is_known else None


def who_draws(state: State, colours: Sequence[str], party: Party) -> Words | None:
    due = state.cards_due
    if due is None or state.setup.is_replay:
        return None
    guests = party.by_colour
    names = [
        guests[each].name if each in guests else HUE_BY_ID[each].name for each in extra_drawers(state, colours) or ()
    ]
    deals = [_deal(len(state.players_in(team)), due, names) for team in state.teams]
    if len(set(deals)) == 1:
        return deals[0]
    return sentences(*(for_team(state, team, deal) for team, deal in zip(state.teams, deals, strict=True)))


def _deal(players: int, cards: int, names: Sequence[Words]) -> Words:
    each, extra = divmod(cards, players)
    if not extra:
        return plural("Everyone draws {n} card.", "Everyone draws {n} cards.", each)
    who: Words = msg("One player") if extra == 1 else msg("{count} players", count=extra)
    if names:
        who = listed(*names)
    if extra == 1:
        return msg("{who} draws {more} cards, the others {each}.", who=who, more=each + 1, each=each)
    return msg("{who} draw {more} cards, the others {each}.", who=who, more=each + 1, each=each)
