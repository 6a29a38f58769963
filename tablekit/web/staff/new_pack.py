"""Adding a pack: reading the list, asking about what is unclear, and showing its topics first."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tablekit.engine.topic import Topic
from tablekit.errors import RefusedError
from tablekit.ui.fonts import font_advice
from tablekit.ui.message import Words, msg, plural, sentences
from tablekit.web import limits
from tablekit.web.backend import Answers, NewPack, TopicsActions
from tablekit.web.staff import common
from tablekit.web.staff.pending import Pending

MOST_SHOWN = 500
_MOST_WAITING = 4
_ROLES = {
    "": msg("Leave out"),
    "topic": msg("Topic"),
    "low": msg("What 1 means"),
    "high": msg("What 100 means"),
    "ends": msg("Both ends"),
}
_WORDS = {
    "confirm": msg("Add these topics"),
    "preview": msg("Show the topics"),
    "which_letters": msg("Which of these reads rightly?"),
    "no_letters": msg("If none does, paste the topics instead, or save the file as UTF-8."),
    "which_columns": msg("What is in each column?"),
    "column": msg("Column"),
    "has_header": msg("The first row names the columns, and is not a topic"),
    "whole_lines": msg("These are not columns: each line is one topic"),
}


def add_to(
    routes: Blueprint,
    actions: TopicsActions,
    work_queue: limits.WorkQueue,
    first_page: Callable[[Words], str],
    switch_on: Callable[[str], None],
) -> None:
    files: Pending[tuple[str, bytes]] = Pending(_MOST_WAITING)
    packs: Pending[NewPack] = Pending(_MOST_WAITING)

    def read(then: Callable[[NewPack], ResponseReturnValue], status: int) -> ResponseReturnValue:
        """A list that is unclear gets a page of questions, with this status."""
        key, encoding = request.form.get("list", ""), request.form.get("encoding") or None
        name, data = files.get(key) if key else _sent()
        answers, fault = _answers(encoding)
        with work_queue.take():
            found = actions.read_pack(name, data, answers)
        if isinstance(found, NewPack):
            return then(found)
        values = {"name": name, "unclear": found, "roles": _ROLES, "encoding": encoding or ""}
        return common.render(
            "topics", _WORDS, fault, "topics_unclear.html", key=key or files.keep((name, data)), **values
        ), status

    def show(pack: NewPack) -> ResponseReturnValue:
        warnings = [*pack.notes, *_font_advice(pack)]
        if old := pack.replaces:
            warnings.insert(0, msg("This replaces {name}, which has {size}.", name=old.name, size=size_of(old.topics)))
        return topics_page(pack.name, pack.topics, _WORDS, warnings=warnings, key=packs.keep(pack))

    def add(pack: NewPack) -> Words:
        folder = actions.add_pack(pack)
        if not pack.replaces:
            switch_on(pack.name)
        replaced = msg("The pack that it replaced is kept in {folder}.", folder=folder) if folder else None
        return sentences(msg("Added {name}.", name=pack.name), replaced, *_font_advice(pack))

    @routes.post("/topics/preview")
    def preview_pack() -> ResponseReturnValue:
        return common.attempt(lambda: read(show, 200), first_page)

    @routes.post("/topics")
    def add_pack() -> ResponseReturnValue:
        def work() -> ResponseReturnValue:
            if "key" in request.form:
                return common.done("topics", packs.confirm(request.form["key"], add))
            return read(lambda pack: common.done("topics", sentences(add(pack), *pack.notes)), 400)

        return common.attempt(work, first_page)


def topics_page(name: Words, topics: Sequence[Topic], words: Mapping[str, Words], **values: object) -> str:
    unshown = len(topics[MOST_SHOWN:])
    words = {**words, "size": size_of(len(topics)), "more": msg("{count} more", count=unshown)}
    return common.render(
        "topics", words, None, "topics_preview.html", name=name, topics=topics[:MOST_SHOWN], unshown=unshown, **values
    )


def size_of(topics: int) -> Words:
    return plural("{n} topic", "{n} topics", topics)


def _sent() -> tuple[str, bytes]:
    text, upload = request.form.get("text", ""), request.files.get("file")
    if text.strip() and upload and upload.filename:
        raise RefusedError(msg("Choose a file or paste topics, but not both."), 400)
    typed_name = request.form.get("name", "").strip()[:100].replace("/", " ") or f"topics-{date.today()}"
    return (f"{typed_name}.txt", text.encode("utf-8-sig")) if text.strip() else common.uploaded()


def _answers(encoding: str | None) -> tuple[Answers, Words | None]:
    """From the page of questions. If its pickers make no sense, it is shown again with the cause."""
    if "whole_lines" in request.form or not (roles := request.form.getlist("role")):
        return Answers(encoding, is_whole_lines="whole_lines" in request.form), None
    chosen = sorted(filter(None, roles))
    if chosen not in (["topic"], ["ends"], ["ends", "topic"], ["high", "low"], ["high", "low", "topic"]):
        return Answers(encoding), msg("Choose one column for the topic, and one for each end if it has ends.")
    places = {role: place for place, role in enumerate(roles)}
    columns = (places.get("topic"), places.get("low", places.get("ends")), places.get("high", places.get("ends")))
    return Answers(encoding, columns, "has_header" in request.form), None


def _font_advice(pack: NewPack) -> list[Words]:
    return font_advice("".join(f"{topic.title}{topic.low}{topic.high}" for topic in pack.topics))
