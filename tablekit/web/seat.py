"""A player's seat at the table. All that they send here is shown on the table's screen, so it needs no HTTPS."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from tablekit.engine import party
from tablekit.engine.party import Guest, SeatOffer
from tablekit.engine.recap import KEPT_HOURS
from tablekit.engine.topic import Topic
from tablekit.errors import RefusedError
from tablekit.ui.message import msg
from tablekit.ui.palette import HUE_BY_ID, HUES
from tablekit.web import limits, rendering
from tablekit.web.backend import Backend, Snapshot
from tablekit.web.seat_ids import guest_with, id_of, offer_to

_WORDS = {
    "title": msg("Join the table"),
    "needs_script": msg("This page needs JavaScript."),
    "code": msg("The code on the table's screen"),
    "name": msg("Your name"),
    "colour": msg("The colour of your crystals"),
    "no_colour": msg("No colour"),
    "join": msg("Join"),
    "kept": msg(
        "Names and clues are shown at the table, and deleted when the evening ends. The evening's recap keeps them for "
        "{hours} hours more.",
        hours=KEPT_HOURS,
    ),
    "vote": msg("Vote for a topic"),
    "own_topic": msg("Offer your own topic"),
    "topic": msg("Topic"),
    "low": msg("What 1 means"),
    "high": msg("What 100 means"),
    "offer": msg("Offer it"),
    "topic_kept": msg("If it is played, it goes into the kit's history."),
    "offered": msg("Your topic is on offer."),
    "clue": msg("Your clue"),
    "which_card": msg("Which card is yours?"),
    "not_chosen": msg("Not chosen"),
    "send": msg("Send"),
    "sent": msg("The table has it."),
    "recap": msg("Your evening so far"),
    "read_aloud": msg("Have the game and your hand read aloud"),
    "leave": msg("Leave the table"),
    "not_sent": msg("That did not reach the table. Check the Wi-Fi, and try again."),
}


def pages(backend: Backend) -> Blueprint:
    routes, rate = Blueprint("seat", __name__, url_prefix="/seat"), MovingWindowRateLimiter(MemoryStorage())

    def sent(kind: str, most: int) -> dict[str, str]:
        if not rate.hit(RateLimitItemPerMinute(most), kind, request.remote_addr or ""):
            raise RefusedError(msg("That is {most} in a minute. Wait a moment.", most=most), 429)
        fields = request.get_json()
        if not (isinstance(fields, dict) and all(isinstance(value, str) for value in fields.values())):
            raise RefusedError(msg("The kit did not understand that request."), 400)
        return fields

    @routes.get("")
    def page() -> str:
        return rendering.render("seat.html", _WORDS, hues=HUES, most=party)

    @routes.post("/join")
    def join() -> ResponseReturnValue:
        fields = sent("join", limits.JOINS_A_MINUTE)
        colour = fields.get("colour") if fields.get("colour") in HUE_BY_ID else None
        return {"pass": backend.seats.join(fields.get("code", ""), fields.get("name", ""), colour)}

    @routes.post("/<any(clue, vote, topic, press, leave):action>")
    def act(action: str) -> ResponseReturnValue:
        backend.seats.act(request.headers.get("X-Pass", ""), action, sent("act", limits.SEAT_ACTIONS_A_MINUTE))
        return news()

    @routes.get("/news")
    def news() -> ResponseReturnValue:
        snapshot = backend.snapshot
        taken = {guest.colour: guest.name for guest in snapshot.party.guests if guest.colour}
        if not (guest := guest_with(snapshot.party, request.headers.get("X-Pass", ""))):
            return {"name": None, "taken": taken}
        return _news_for(guest, snapshot, offer_to(guest, snapshot.playing))

    return routes


def _news_for(guest: Guest, snapshot: Snapshot, offer: SeatOffer) -> dict[str, Any]:
    say, clues, votes = rendering.say, snapshot.party.clues_of(guest.key, offer.round), dict(snapshot.party.votes)
    labels = [msg("Your clue for card {n}, counting from your lowest", n=n + 1) for n in range(offer.cards)]
    return {
        "name": guest.name,
        "colour": guest.colour,
        "now": say(snapshot.headline),
        "recap": snapshot.recap_key and f"/recap/{snapshot.recap_key}",
        "round": offer.round and id_of(offer.round),
        "topic": offer.topic and _topic(offer.topic),
        "topics": [
            {**_topic(topic), "votes": [*votes.values()].count(topic), "is_mine": votes.get(guest.key) == topic}
            for topic in offer.topics
        ],
        "takes_topics": offer.takes_topics,
        "clues": [
            {
                "label": say(label if offer.cards > 1 else _WORDS["clue"]),
                "text": clue.text if (clue := clues.get(index)) else "",
                "place": id_of(clue.place) if clue and clue.place else "",
            }
            for index, label in enumerate(labels)
        ],
        "places": [(id_of(place), say(label)) for place, label in offer.places],
        "presses": [(button.value, say(label)) for button, label in offer.presses],
    }


def _topic(topic: Topic) -> dict[str, str]:
    ends = f"1 = {rendering.say(topic.low)}\n100 = {rendering.say(topic.high)}" if topic.has_ends else ""
    return {"id": id_of(topic), "title": rendering.say(topic.title), "ends": ends}
