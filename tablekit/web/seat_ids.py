"""How a phone names its guest, and the things that it was offered."""

import hashlib
import hmac

from tablekit.engine.party import Guest, Party, SeatOffer
from tablekit.web.backend import GameInPlay
from tablekit.web.camera_keys import digest_of


def id_of(offered: object) -> str:
    """It is hashed, since a round holds the seed that picks the topics to come."""
    return hashlib.blake2s(repr(offered).encode(errors="replace"), digest_size=4).hexdigest()


def guest_with(party: Party, given: str) -> Guest | None:
    return next((guest for guest in party.guests if hmac.compare_digest(guest.pass_digest, digest_of(given))), None)


def offer_to(guest: Guest, playing: GameInPlay | None) -> SeatOffer:
    if not playing or playing.is_interrupted:
        return SeatOffer()
    return playing.game.companion.seat(playing.facts, guest)
