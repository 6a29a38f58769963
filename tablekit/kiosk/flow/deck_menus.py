"""Choosing between the printed cards and bought decks, and learning or removing those."""

import itertools
from functools import partial

from tablekit.engine.game import Booklet, Deck
from tablekit.kiosk.activities.deck_check import DeckCheck, Findings
from tablekit.kiosk.flow.state import KioskState
from tablekit.kiosk.learning.box_screen import BoxWalk
from tablekit.kiosk.learning.screen import Learning
from tablekit.table.learned_deck import learnable
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg

_PRINTED = msg("Printed")


def deck_choice(kiosk: KioskState, deck: Deck, for_staff: bool = False) -> list[Choice]:
    """With a PIN, guests may choose a deck for their sitting, and only staff may learn or remove one."""
    pin = kiosk.services.pin
    may_learn = for_staff or not (kiosk.services.is_public or (pin and pin.is_set))
    if not (kiosk.context.has_camera and learnable(deck.specs) and (may_learn or kiosk.learned_decks)):
        return []
    label = msg("Cards for {game}", game=deck.name) if for_staff else msg("Cards")
    return [Choice(label, partial(_decks_menu, kiosk, deck, for_staff, may_learn), kiosk.chosen_deck or _PRINTED)]


def deck_check(kiosk: KioskState, name: str, deck: Deck, booklet: Booklet) -> DeckCheck:
    """The set's last check stands until a batch is counted, and again if all are undone."""
    before = kiosk.deck_checks

    def note(findings: Findings | None) -> None:
        kiosk.deck_checks = {**before, name: findings} if findings else before

    return DeckCheck(deck, booklet, note)


def learning(kiosk: KioskState, deck: Deck, name: str = "", for_staff: bool = True) -> Learning:
    """With no name, of a new deck."""
    name = name or _fresh_name(kiosk, deck)
    return Learning(name, deck.specs, kiosk.learned_decks.get(name, frozenset()), partial(_use, kiosk, for_staff, name))


def box_walk(kiosk: KioskState, deck: Deck, name: str = "", for_staff: bool = True) -> BoxWalk:
    """With no name, of a new box."""

    def use(is_learned: bool) -> None:
        if is_learned:
            kiosk.learned_decks = {name: frozenset(), **kiosk.learned_decks}
            _use(kiosk, for_staff, name)
        elif not kiosk.chosen_deck:
            _use(kiosk, for_staff, "")

    name = name or _fresh_name(kiosk, deck)
    return BoxWalk(name, deck.specs, use)


def _fresh_name(kiosk: KioskState, deck: Deck) -> str:
    taken = {each.casefold() for each in kiosk.learned_decks}
    return next(fresh for n in itertools.count(1) if (fresh := f"{deck.id} {n}") not in taken)


def _use(kiosk: KioskState, for_staff: bool, name: str) -> None:
    (kiosk.change_settings if for_staff else kiosk.change_as_guest)("table", {"deck": name})


def _decks_menu(kiosk: KioskState, deck: Deck, for_staff: bool, may_learn: bool) -> Menu:
    use = partial(_use, kiosk, for_staff)

    def learn(name: str) -> None:
        kiosk.begin(learning(kiosk, deck, name, for_staff))

    def choice(name: str) -> Choice:
        in_use, count = msg("In use") if name == kiosk.chosen_deck else None, len(kiosk.learned_decks.get(name, ()))
        total = len(learnable(deck.specs))
        detail = msg("{count} of {total} learned", count=count, total=total) if name and count < total else None
        return Choice(name or _PRINTED, partial(use, name), in_use, detail, closes=True)

    def choices() -> list[Choice]:
        usable = [choice(name) for name in ("", *kiosk.learned_decks)]
        tools = [
            Choice(msg("Show it your box"), lambda: kiosk.begin(box_walk(kiosk, deck, "", for_staff)), closes=True),
            Choice(
                msg("Learn a bought deck"),
                partial(learn, ""),
                detail=msg("Card by card, if its numerals cannot be read"),
                closes=True,
            ),
        ]
        for name in kiosk.learned_decks:
            is_whole = len(kiosk.learned_decks[name]) >= len(learnable(deck.specs))
            label = msg("Look over {name}", name=name) if is_whole else msg("Go on learning {name}", name=name)
            tools.append(Choice(label, partial(learn, name), closes=True))
            tools.append(Choice(msg("Remove {name}", name=name), partial(_remove_menu, kiosk, name)))
        return usable + tools * may_learn

    return Menu("cards", msg("Which cards?"), choices)


def _remove_menu(kiosk: KioskState, name: str) -> Menu:
    title: Words = msg("Remove {name}?", name=name)
    choices = [
        Choice(msg("No, keep it"), lambda: None, closes=True),
        Choice(msg("Yes, remove it"), partial(kiosk.services.remove_deck, name), closes=True),
    ]
    return Menu("remove-deck", title, lambda: choices)
