"""Keeps the learned decks loaded, and has the one in use remember the faces that are played."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial

from tablekit.engine.game import specs_of
from tablekit.errors import KitError
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.learning.loading import LoadedDecks, deck_stamps, load_decks
from tablekit.kiosk.learning.remembering import FaceMemory, Lesson
from tablekit.kiosk.learning.screen import Learning
from tablekit.runtime.reloader import Reloader
from tablekit.storage.decks import add_pictures
from tablekit.storage.files import Home
from tablekit.table.learned_deck import learnable
from tablekit.table.table import BoughtFace
from tablekit.ui.message import Words
from tablekit.vision.learned.finder import Finder


class DeckKeeper:
    """Files are read and written in the `background`, if there is one, since that would stall the game."""

    def __init__(
        self, kiosk: Kiosk, home: Home, background: Executor | None, tell: Callable[[Words | None], None]
    ) -> None:
        self.shared: frozenset[str] = frozenset()  # the files of decks that a floor owns
        self.are_loaded = False
        self._kiosk, self._home, self._background, self._tell = kiosk, home, background, tell
        self._reloader, self._loaded = Reloader[LoadedDecks](background), LoadedDecks()
        self._memory = FaceMemory()
        self._fault: Words | None = None

    @property
    def finder(self) -> Finder | None:
        """What reads the chosen deck. It rests while cards are being learned, and in a game that has none of them."""
        play = self._kiosk.play
        is_wanted = learnable(play.game.deck.specs) if play else not isinstance(self._kiosk.activity, Learning)
        return self._loaded.finder if self._loaded.finder and is_wanted else None

    def check_files(self) -> None:
        chosen, specs = str(self._kiosk.settings["table"]["deck"]), specs_of(self._kiosk.games)
        self._reloader.check((deck_stamps(self._home), chosen), partial(load_decks, self._home, chosen, specs))

    def tick(self) -> None:
        if loaded := self._reloader.take():
            self._loaded, self._kiosk.learned_decks, self.are_loaded = loaded, loaded.card_ids, True
            self._tell(loaded.fault)
        if fault := self._fault:
            self._fault = None
            self._tell(fault)

    def see(self, faces: Sequence[BoughtFace]) -> None:
        play, name = self._kiosk.play, self._kiosk.chosen_deck
        if not faces:
            self._memory.start_a_round()
        elif play and name and f"decks/{name}.zip" not in self.shared and (named := play.referee.settled_cards()):
            lesson = self._memory.lesson(named, faces, self._kiosk.learned_decks[name])
            if lesson.pictures or lesson.mistaken:
                self._background.submit(self._store, name, lesson) if self._background else self._store(name, lesson)

    def _store(self, name: str, lesson: Lesson) -> None:
        try:
            add_pictures(self._home, name, lesson.pictures, lesson.mistaken)
        except KitError as error:
            self._fault = error.words
