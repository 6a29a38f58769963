"""What a player is told about a photo of their hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablekit.engine.game import Caption, Game
from tablekit.engine.holding import Holder, Holding
from tablekit.table.card import Role
from tablekit.table.hand import Flaw, Hand
from tablekit.ui.message import Words, listed, msg, plural, sentences
from tablekit.web.backend import GameInPlay

_RETAKE = {
    Flaw.BACKS: msg("Only the backs of cards are showing. Turn their faces to the phone, and take the photo again."),
    Flaw.DARK: msg("The photo is too dark. Uncover the lens or find more light, and take it again."),
    Flaw.BLURRED: msg("The photo is blurred. Hold the phone still, a little further away, and take it again."),
    Flaw.GLARE: msg("Light is glaring on a card. Tilt the cards a little, and take the photo again."),
    Flaw.TOO_FAR: msg("The cards are too far away. Bring the phone closer, and take the photo again."),
    Flaw.CUT_OFF: msg("The cards run off the edge of the photo. Hold the phone further away, and take it again."),
    Flaw.OFF_CENTRE: msg("Only cards at the edge of the photo can be read. Aim straight at yours, and take it again."),
    Flaw.COVERED: msg("A finger or another card is in the way. Spread the cards, and take the photo again."),
    Flaw.FOREIGN: msg("The photo is blurred, or a card is from another game. Hold the phone still, and take it again."),
    Flaw.NO_CORNER_CODES: msg(
        "These cards show no corner codes, so a fan cannot be read. Lay them side by side, and take the photo again."
    ),
}
_ONE_BACK = msg("A card is back to front. Turn its face to the phone, and take the photo again.")
_HIDDEN = msg(
    "A card may be hidden, upside down or back to front. Spread the cards wider, with no finger on their top corners, "
    "and take the photo again."
)
_MAYBE_MORE = msg("If you hold more cards, they were missed.")
_EMPTY = msg("No card is in the photo. Point the phone at their faces from a forearm's length, and take it again.")


@dataclass(frozen=True)
class Answer:
    """The lines for one photo. They are secret if they name a card."""

    lines: tuple[Words, ...]
    is_secret: bool


def told(hand: Hand, games: Sequence[Game], playing: GameInPlay | None, holder: Holder) -> Answer:
    """The cards and their places, then either advice or why there is none, then what each card means."""
    captions = {key: caption for game in games for key, caption in game.deck.captions.items()}
    if not hand.ids:
        return Answer((_RETAKE[hand.flaw] if hand.flaw else _EMPTY,), is_secret=False)
    rows = [[captions[card.id] for card in row] for row in hand.rows]
    left_out = hand.left_out and plural(
        "{n} card in the background was left out.", "{n} cards in the background were left out.", hand.left_out
    )
    faces = [card.id for row in hand.rows for card in row if card.role is Role.FACE]
    holding, own = _holding(faces, games, playing, holder)
    places = sure_places(hand, is_whole=len(own) == holding.most)
    lines = (*_listing(rows, hand), *_gaps(places), _verdict(hand, holding, own), left_out, *_meanings(rows, places))
    return Answer(tuple(line for line in lines if line), is_secret=True)


def sure_places(hand: Hand, is_whole: bool = False) -> Sequence[int | None]:
    """Of the cards in one row. With a card missing, those after it would all be numbered wrongly."""
    count = len(hand.ids)
    # A thumb can hide all of a card's codes only if it has none in its corners.
    may_lack_one = not hand.is_fan and (hand.unread or not all(card.corner_codes for row in hand.rows for card in row))
    if len(hand.rows) > 1 or count == 1 or not hand.is_ordered or (may_lack_one and not is_whole):
        return [None] * count
    return range(1, count + 1) if is_whole or not hand.places else hand.places


def _gaps(places: Sequence[int | None]) -> list[Words]:
    missed = (place for place in range(1, max(filter(None, places), default=0)) if place not in places)
    return [msg("Card {place} could not be read. It may be upside down.", place=place) for place in missed]


def _listing(rows: Sequence[Sequence[Caption]], hand: Hand) -> list[Words]:
    names, count = [listed(*(card.name for card in row)) for row in rows], sum(map(len, rows))
    if not hand.is_ordered:
        every = listed(*(card.name for row in rows for card in row))
        return [msg("{count} cards, in an order that is not clear: {names}.", count=count, names=every)]
    if hand.is_fan:
        return [msg("{count} cards, from your thumb: {names}.", count=count, names=names[0])]
    if count == 1:
        return [msg("1 card: {name}.", name=names[0])]
    if len(rows) == 1:
        return [msg("{count} cards, from the left: {names}.", count=count, names=names[0])]
    middle = (msg("Row {number}", number=number) for number in range(2, len(rows)))
    titles = (msg("Top row"), *middle, msg("Bottom row"))
    return [
        msg("{count} cards, in {rows} rows.", count=count, rows=len(rows)),
        *(msg("{row}, from the left: {names}.", row=row, names=each) for row, each in zip(titles, names, strict=True)),
    ]


def _verdict(hand: Hand, holding: Holding, own: Sequence[str]) -> Words | None:
    """Advice on part of a hand would be wrong, so the count is checked first."""
    retake = _retake(hand)
    if own and len(own) < holding.fewest:
        short = msg("You should hold {due} cards, but the photo shows {read}.", due=holding.fewest, read=len(own))
        return sentences(short, retake)
    if holding.most is not None and len(own) > holding.most:
        return plural(
            "The table counts only {n} card in your hand. Check your seat, or have the count corrected.",
            "The table counts only {n} cards in your hand. Check your seat, or have the count corrected.",
            holding.most,
        )
    if len(own) != holding.most:
        if hand.unread:
            missed = plural("{n} more card could not be read.", "{n} more cards could not be read.", hand.unread)
            return sentences(missed, retake)
        if hand.flaw is Flaw.BACKS or _gaps(sure_places(hand)):
            return retake
    advice = holding.advise(own) if own else None
    # With no count to go by, a part of a fan must not pass for the whole hand.
    is_doubtful = hand.flaw and not holding.fewest and holding.most is None
    return advice or (sentences(_MAYBE_MORE, retake) if is_doubtful else None)


def _retake(hand: Hand) -> Words:
    """What to do if a card was missed."""
    if hand.flaw:
        return _ONE_BACK if hand.flaw is Flaw.BACKS else _RETAKE[hand.flaw]
    can_be_fanned = any(card.corner_codes for row in hand.rows for card in row)
    return _HIDDEN if can_be_fanned else _RETAKE[Flaw.NO_CORNER_CODES]


def _holding(
    faces: Sequence[str], games: Sequence[Game], playing: GameInPlay | None, holder: Holder
) -> tuple[Holding, list[str]]:
    """What is known of the hand, and those of its cards that belong to that game."""
    for game in [playing.game] if playing else games:
        if own := [key for key in faces if key in game.deck.captions]:
            return game.companion.holding(playing.facts, holder) if playing else game.companion.holding_before_play, own
    return Holding(), []


def _meanings(rows: Sequence[Sequence[Caption]], places: Sequence[int | None]) -> list[Words]:
    """Each once, after the names of its cards."""
    names: dict[Words, dict[Words, None]] = {}
    for place, card in zip(places, (card for row in rows for card in row), strict=True):
        name = msg("{name} (card {place})", name=card.name, place=place) if place else card.name
        names.setdefault(card.meaning, {})[name] = None
    return [msg("{label}: {value}", label=listed(*same), value=meaning) for meaning, same in names.items()]
