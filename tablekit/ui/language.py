"""Putting messages into words."""

import gettext
from collections.abc import Callable

from tablekit.ui.message import InLanguage, Joined, Words, msg, translations

_LAST_PAIR = msg("{first} and {last}")
_LIST_STEP = msg("{first}, {next}")
_SENTENCE_STEP = msg("{first} {next}")


class Language:
    """Puts messages into one language."""

    def __init__(
        self, code: str, catalogue_of: Callable[[str], gettext.NullTranslations], other: Callable[[str], "Language"]
    ) -> None:
        self.code, self._other = code, other
        self._catalogue_of = catalogue_of  # a package's messages

    def say(self, words: Words) -> str:
        if isinstance(words, str):
            return translations(words).get(self.code, str(words))
        if isinstance(words, InLanguage):
            return self._other(words.code).say(words.words)
        if isinstance(words, Joined):
            return self._join([self.say(part) for part in words.parts], words.as_list)
        args = {name: value if isinstance(value, int) else self.say(value) for name, value in words.args}
        if words.plural is None:
            return self._catalogue_of(words.package).gettext(words.id).format(**args)
        return self._catalogue_of(words.package).ngettext(words.id, words.plural, int(args["n"])).format(**args)

    def _join(self, parts: list[str], as_list: bool) -> str:
        joined = parts[0] if parts else ""
        for place, part in enumerate(parts[1:], start=2):
            step = _SENTENCE_STEP if not as_list else _LAST_PAIR if place == len(parts) else _LIST_STEP
            joined = self._catalogue_of("").gettext(step.id).format(first=joined, next=part, last=part)
        return joined


ENGLISH: Language = Language("en", lambda package: gettext.NullTranslations(), lambda code: ENGLISH)
