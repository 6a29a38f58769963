"""Choosing a topic, entering or correcting cards, and changing the number of players."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from tablekit.decks.ito.art import scale_words
from tablekit.decks.ito.specs import HIGHEST
from tablekit.engine.referee import Context
from tablekit.engine.topic import Topic
from tablekit.games.ito.referee.offer import TopicOffer
from tablekit.games.ito.referee.round import RoundReferee
from tablekit.games.ito.referee.team_row import TeamRow
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.moves import Correct, NextRound, NotLaid
from tablekit.games.ito.rules.rules import may_seat
from tablekit.games.ito.rules.state import Phase
from tablekit.ui.menu import Choice, Menu, NumberWanted
from tablekit.ui.message import Words, in_second_language, msg, plural


def topic_menu(
    offer: TopicOffer, topics: Sequence[Topic], choose: Callable[[Topic | None], None], context: Context
) -> Menu:
    def choice(topic: Topic) -> Choice:
        votes = sum(voted == topic for _, voted in context.evening.party.votes)
        return Choice(
            topic.title,
            partial(choose, topic),
            plural("{n} vote", "{n} votes", votes) if votes else None,
            scale_words(topic.low, topic.high) if topic.has_ends else None,
            translation=in_second_language(topic.title, context.languages),
        )

    choices = [
        *map(choice, topics),
        *([Choice(msg("Other topics"), offer.draw)] if offer.has_others else []),
        Choice(msg("We have our own"), partial(choose, None)),
    ]
    title = msg("Topic card {number}", number=offer.card) if offer.card else msg("Choose a topic")
    note = msg("Or show a topic card to the camera.") if context.has_camera else None
    return Menu(f"topic-{offer.edition}", title, lambda: choices, note)


def entry_keypad(referee: RoundReferee) -> Menu:
    row = referee.state.revealing
    assert row is not None
    # With no camera, the kit cannot tell how many cards were down when the hourglass ran out.
    may_be_short = referee.scene.is_blind and referee.match.rules.is_legal(referee.state, NotLaid(row.team))
    choices = [Choice(msg("Not laid"), partial(referee.play, NotLaid(row.team)))] if may_be_short else []
    return replace(entry_menu(referee), choices=lambda: choices, is_keypad=True)


def entry_menu(referee: RoundReferee) -> Menu:
    row = referee.state.revealing
    assert row is not None
    title = words.for_team(referee.state, row.team, msg("What is card {slot}?", slot=len(row.shown) + 1))
    return _number_menu(
        f"enter-{row.team}-{len(row.shown)}-of-{row.cards}",
        title,
        referee,
        partial(referee.type_card, row.team),
    )


def corrections(referee: RoundReferee) -> list[Choice]:
    state = referee.state
    choices = [
        Choice(words.for_team(state, name, msg("Lock the row anyway")), partial(_lock_menu, referee, team))
        for name, team in referee.teams.items()
        if state.row_of(name) is None
    ]
    if state.phase is Phase.REVEALING:
        choices.append(Choice(msg("Enter the next card"), partial(entry_menu, referee)))
    if state.numbers_shown:
        choices.append(Choice(msg("Correct a card"), partial(_correction_menu, referee)))
    if state.phase is not Phase.OVER:
        choices.append(Choice(msg("Deal this round again"), referee.next_round))
    if not state.locked or state.phase is Phase.OVER:
        choices.append(Choice(msg("Players"), partial(_players_menu, referee), str(state.players_seen)))
    return choices


def _players_menu(referee: RoundReferee) -> Menu:
    state = referee.state
    if state.phase is Phase.OVER:
        state = referee.match.rules.step(state, NextRound(), referee.now_s).state
    counts = [count for count in state.mode.player_counts if count == state.players or may_seat(state, count)]
    choices = [Choice(str(count), partial(referee.set_players, count)) for count in counts]
    marked = counts.index(state.players) if state.players in counts else 0
    return Menu("players", msg("How many are playing now?"), lambda: choices, columns=5, marked=marked)


def _lock_menu(referee: RoundReferee, team: TeamRow) -> Menu:
    most = referee.state.mode.most_cards
    seen = min(most, len(team.cards)) or referee.state.cards_due or 1
    counts = [seen, *(count for count in range(1, most + 1) if count != seen)]
    choices = [Choice(plural("{n} card", "{n} cards", count), partial(referee.lock, team, count)) for count in counts]
    return Menu("lock", msg("How many cards lie in the row?"), lambda: choices, columns=4)


def _correction_menu(referee: RoundReferee) -> Menu:
    def new_number(team: str, slot: int) -> Menu:
        title = msg("What is card {slot}?", slot=slot)
        return _number_menu("correct", title, referee, lambda number: referee.play(Correct(team, slot, number)))

    choices = [
        Choice(str(number), partial(new_number, row.team, slot))
        for row in referee.state.locked
        for slot, number in enumerate(row.shown, start=1)
    ]
    return Menu("which", msg("Which card is wrong?"), lambda: choices, columns=5)


def _number_menu(name: str, title: Words, referee: RoundReferee, enter: Callable[[int], None]) -> Menu:
    """Lists of tens and then of ones."""

    def objection(number: int) -> Words | None:
        if not 1 <= number <= HIGHEST:
            return msg("There is no card {number}. Type a number from 1 to 100.", number=number)
        is_seen = number in referee.state.numbers_shown
        return msg("{number} has been turned over already.", number=number) if is_seen else None

    wanted = NumberWanted(HIGHEST, enter, objection)

    def unseen(first: int) -> list[int]:
        return [number for number in range(first, first + 10) if number not in referee.state.numbers_shown]

    def ones(first: int) -> Menu:
        choices = [Choice(str(number), partial(enter, number)) for number in unseen(first)]
        return Menu("ones", title, lambda: choices, columns=5, number=wanted)

    def tens() -> list[Choice]:
        firsts = (first for first in range(1, HIGHEST, 10) if unseen(first))
        return [Choice(msg("{first} to {last}", first=first, last=first + 9), partial(ones, first)) for first in firsts]

    return Menu(name, title, tens, columns=4, number=wanted)
