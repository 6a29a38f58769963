"""The failures that are told to a person as one plain message."""

from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words


class KitError(Exception):
    """A check or a device failed. As a string it is English, and a page or a screen can translate its `words`."""

    exit_status = 1

    def __init__(self, words: Words) -> None:
        super().__init__(ENGLISH.say(words))
        self.words = words


class BadInputError(KitError):
    """A file, a number or an option cannot be used as given."""

    exit_status = 2


class IllegalMoveError(Exception):
    """A well-formed move that the rules do not allow now."""


class MistakeError(IllegalMoveError):
    """An illegal move that players really make. `reason` is a fixed word, and `words` give the remedy."""

    def __init__(self, reason: str, words: Words) -> None:
        super().__init__(reason)
        self.reason, self.words = reason, words


class MalformedMoveError(ValueError):
    """Text that is no move of the game, whatever its state."""


class RefusedError(Exception):
    """Something cannot be done, for a reason that the page can give in the table's language."""

    def __init__(self, words: Words, status: int = 409) -> None:
        self.words = words
        self.status = status
