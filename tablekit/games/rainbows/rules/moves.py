"""The moves of Chasing Rainbows. Their text is a stored format.

A card is `red-4` if the camera read it, and just `red` if it was entered with the buttons.
"""

from typing import Annotated

from tablekit.decks.rainbows.specs import KIND, KINDS
from tablekit.engine.move import Move, one_of
from tablekit.games.rainbows.rules.state import Combo

Card = Annotated[str, one_of(KIND, "card")]
Kind = Annotated[str, one_of(KINDS, "kind of card")]


class Start(Move, kind="start"):
    """The first discard is turned up."""

    card: Card


class Take(Move, kind="take"):
    """The top discard is taken. Any others were found to be gone from under it."""

    card: Card
    also_gone: tuple[Card, ...] = ()


class LayCombo(Move, kind="combo"):
    """A whole combo, with its cards if the camera read them."""

    combo: Combo
    cards: tuple[Card, ...] = ()


class PlayAction(Move, kind="action"):
    """An action is laid, and waits for Blocks."""

    card: Card


class Block(Move, kind="block"):
    """A player blocks the action, or the last Block."""

    card: Card
    player: int


class Resolve(Move, kind="resolve"):
    """The action is carried out. A combo, a discard, an end and a pass do this too."""


class Spend(Move, kind="spend"):
    """A played action or Block reaches the pile."""

    card: Card


class Discard(Move, kind="discard"):
    """A card goes from the hand to the pile."""

    card: Card


class EndTurn(Move, kind="end"):
    """The turn ends with no discard."""


class Target(Move, kind="target"):
    """A Fog was meant for this player."""

    player: int


class Spare(Move, kind="spare"):
    """No Fog that is still unaimed was meant for this player."""

    player: int


class NotWon(Move, kind="holds"):
    """A player whose hand might have been empty holds a card."""

    player: int


class NameStorm(Move, kind="storm"):
    """Players have said which card the Storm named."""

    named: Kind


class SetHand(Move, kind="hand"):
    """Players have said the size of a hand."""

    player: int
    cards: int


class SkipStorm(Move, kind="unanswered"):
    """The Storm is counted as having taken nothing. Only saved games have this move."""


class PileReady(Move, kind="ready"):
    """The pile has been searched or reshuffled, and this card shows."""

    top: Card | None = None


class Unshuffled(Move, kind="unshuffled"):
    """The draw pile was not empty after all."""


class NightNight(Move, kind="night"):
    """The words that make Night a winning discard."""


class Pass(Move, kind="pass"):
    """The kit had the wrong player, so no draw is assumed and no limit is enforced."""


class ToggleCombo(Move, kind="sky"):
    """Gives a player a combo, or takes it away."""

    player: int
    combo: Combo


class Reshuffle(Move, kind="reshuffle"):
    """Players are shuffling the discards in, though the kit has not asked."""


class Gone(Move, kind="gone"):
    """A card is not in the pile after all."""

    card: Card


class Bury(Move, kind="bury"):
    """A card lies under the top discard."""

    card: Card


class SetTop(Move, kind="top"):
    """The top discard is really this card."""

    card: Card


class Identify(Move, kind="identify"):
    """The camera has read which copy it was that players entered by its kind."""

    card: Card


class Claim(Move, kind="claim"):
    """A player has won, whatever the kit believes of their hand."""

    player: int


class AgreeDraw(Move, kind="agree"):
    """The game ends with no winner."""


class PlayAgain(Move, kind="again"):
    """A new game at the same table."""


TurnMove = Start | Take | LayCombo | PlayAction | Block | Resolve | Spend | Discard | EndTurn
Answer = Target | Spare | NotWon | NameStorm | SkipStorm | PileReady | Unshuffled | NightNight
Correction = Pass | SetHand | ToggleCombo | Reshuffle | Gone | Bury | SetTop | Identify | Claim | AgreeDraw | PlayAgain
RainbowsMove = TurnMove | Answer | Correction
