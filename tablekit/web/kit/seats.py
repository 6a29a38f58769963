"""Does what guests ask from their phones, on the loop's thread."""

import hmac
import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace

from tablekit.engine.party import CLUE_LETTERS, END_LETTERS, TOPIC_LETTERS, Clue, Guest, Party, SeatOffer, cleaned
from tablekit.engine.topic import Topic
from tablekit.errors import RefusedError
from tablekit.runtime.session import Session
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.ui.buttons import Press
from tablekit.ui.message import msg
from tablekit.web.backend import GameInPlay
from tablekit.web.camera_keys import digest_of
from tablekit.web.seat_ids import guest_with, id_of, offer_to

_CODE_LETTERS, _CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 8  # with no vowel, it spells no word
_TOO_LATE = msg("The table has moved on.")
Fields = Mapping[str, str]


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


class Seats:
    """Each request is checked against the table as it is when the loop takes it up."""

    def __init__(self, session: Session, loop_calls: LoopCalls, playing: Callable[[], GameInPlay | None]) -> None:
        self._session, self._kiosk, self._loop_calls, self._playing = session, session.kiosk, loop_calls, playing
        self._pressed: set[tuple[object, int]] = set()  # in which round, and who

    def join(self, code: str, name: str, colour: str | None) -> str:
        given = secrets.token_hex(16)

        def join() -> None:
            evening = self._kiosk.context.evening
            typed = "".join(filter(str.isalpha, code.upper()))
            if not (evening.code and hmac.compare_digest(digest_of(typed), digest_of(evening.code))):
                raise RefusedError(msg("That is not this evening's code. Scan the one on the table's screen."), 403)
            self._change(party := evening.party.joined(name, colour, digest_of(given)))
            self._kiosk.say(msg("{name} has joined.", name=(guest_with(party, given) or party.guests[-1]).name))

        self._loop_calls.ask(join)
        return given

    def act(self, given: str, action: str, fields: Fields) -> None:
        def act() -> None:
            party = self._kiosk.context.evening.party
            if not (guest := guest_with(party, given)):
                raise RefusedError(msg("This phone is not at the table. Scan the code on its screen."), 403)
            how = {"clue": _clue, "vote": _vote, "topic": _topic, "press": self._press, "leave": _leave}[action]
            self._change(how(party, guest, offer_to(guest, self._playing()), fields))

        self._loop_calls.ask(act)

    def _change(self, party: Party) -> None:
        self._kiosk.change_party(party)
        self._kiosk.idle_timer.note_activity(self._kiosk.now_s)
        self._session.tick(self._kiosk.now_s)  # it is stored before the phone is answered

    def _press(self, party: Party, guest: Guest, offer: SeatOffer, fields: Fields) -> Party:
        kiosk, who = self._kiosk, (offer.round, guest.key)
        button = next((button for button, _ in offer.presses if button.value == fields.get("button")), None)
        if not button or fields.get("round") != id_of(offer.round):
            raise RefusedError(_TOO_LATE)
        if kiosk.menu or kiosk.activity:
            raise RefusedError(msg("A menu is open at the table. Close it first."))
        self._pressed = self._pressed if offer.is_counting_presses else set()
        if who not in self._pressed:
            self._pressed.add(who)
            kiosk.idle_timer.note_activity(kiosk.now_s)
            self._session.receive(Press(button), kiosk.now_s)
        return kiosk.context.evening.party


def _clue(party: Party, guest: Guest, offer: SeatOffer, fields: Fields) -> Party:
    index = next((index for index in range(offer.cards) if str(index) == fields.get("index", "0")), None)
    if not offer.round or fields.get("round") != id_of(offer.round) or index is None:
        raise RefusedError(_TOO_LATE)
    clues = party.clues_of(guest.key, offer.round)
    clue = clues.pop(index, Clue(offer.round, guest.key, index))
    if "text" in fields:
        clue = replace(clue, text=cleaned(fields["text"], CLUE_LETTERS))
    if "place" in fields:
        free = [place for place, _ in offer.places if all(other.place != place for other in clues.values())]
        clue = replace(clue, place=next((place for place in free if id_of(place) == fields["place"]), None))
        if fields["place"] and not clue.place:
            raise RefusedError(msg("That card is taken."))
    return party.with_clue(clue)


def _vote(party: Party, guest: Guest, offer: SeatOffer, fields: Fields) -> Party:
    if not (topic := next((topic for topic in offer.topics if id_of(topic) == fields.get("topic")), None)):
        raise RefusedError(_TOO_LATE)
    return party.with_vote(guest.key, topic)


def _topic(party: Party, guest: Guest, offer: SeatOffer, fields: Fields) -> Party:
    title = cleaned(fields.get("title", ""), TOPIC_LETTERS)
    low, high = (cleaned(fields.get(end, ""), END_LETTERS) for end in ("low", "high"))
    if not offer.takes_topics:
        raise RefusedError(_TOO_LATE)
    if not title or bool(low) != bool(high):
        raise RefusedError(msg("Give a topic, and then both ends or neither."), 400)
    return party.with_topic(guest.key, Topic(title, low, high))


def _leave(party: Party, guest: Guest, offer: SeatOffer, fields: Fields) -> Party:
    return party.without(guest.key)
