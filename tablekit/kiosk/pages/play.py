"""Lays out a game's screen: its stage, the line of advice, the plan of the table and any keypad."""

from dataclasses import dataclass, replace

from tablekit.engine.game import View
from tablekit.kiosk.flow.keypad import Keypad
from tablekit.kiosk.flow.play import Play
from tablekit.kiosk.pages import common, keypad, table_plan
from tablekit.ui import page, stage
from tablekit.ui.drawing import Drawing, Group, Rect, Text, upside_down
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import CREAM, MUTED, PANEL
from tablekit.ui.stage import Space

_TOP = 36  # under the caption
_PLAN_SHARE = 0.6  # of its full size, beside the advice
_ADVICE_ON_EACH_SIDE = 30


@dataclass(frozen=True)
class Style:
    """How the table has asked for its screen to be."""

    rig: Words
    is_large: bool
    faces_both_sides: bool
    languages: tuple[str, ...]


def play_screen(play: Play, view: View, style: Style, trouble: Words | None, has_camera: bool) -> Drawing:
    trouble, box = play.unread or view.trouble or trouble, common.advice_box(style.is_large)
    plan = table_plan.diagram(play.referee.scene, play.referee.plan()) if has_camera else ()
    # The plan marks a card that cannot be read, and must then be large enough to find it by.
    corner = Group(plan, 0, box.y - table_plan.AREA.height - 16, is_loose=True)
    if style.faces_both_sides:
        return *_both_sides(view, style, trouble), *[corner] * bool(play.unread)
    if not view.layout:
        header = _header(play, view.status, view.headline, style, table_plan.AREA.x + 6 if plan else page.WIDTH)
        body = _stage(view, style, common.STAGE_TOP - 10 * style.is_large, box.y + 4 * style.is_large)
        return *header, *plan, body, *common.advice(trouble, view.hint, style.is_large)
    beside: Drawing = ()
    if style.is_large:  # the topic needs the room more
        box = replace(box, y=box.y + 10, height=box.height - 10)
    if play.unread:
        beside = (corner,)
    elif plan and (view.wants_plan or trouble):
        area, share = table_plan.AREA, _PLAN_SHARE
        box = replace(box, width=box.width - area.width * share - 8)
        top = box.y + (box.height - area.height * share) / 2
        beside = (Group(plan, box.x + box.width + 8 - area.x * share, top - area.y * share, share, is_loose=True),)
    advice = common.advice(trouble, view.hint, style.is_large, box)
    return *_header(play, view.status, None, style), _stage(view, style, _TOP, box.y - 2), *advice, *beside


def keypad_screen(opened: Keypad, play: Play, view: View, style: Style, trouble: Words | None) -> Drawing:
    """The question takes the caption's place, so that the stage keeps its height."""
    asked = sentences(opened.menu.title, msg("Type another digit, or choose OK.") if opened.typed else None)
    typed, trouble = Rect(page.WIDTH - common.MARGIN - 104, 10, 104, 42), opened.refusal or trouble
    box = Rect(common.MARGIN, 10, typed.x - common.MARGIN - 8, 42)
    question: Drawing = (
        Text(asked, box.x, box.y, box.width - 150, box.height, 32, CREAM, "left"),
        Text(style.rig, box.x + box.width - 146, box.y, 146, box.height, 16, MUTED, "right"),
    )
    return (
        *common.STRIPE,
        *(common.advice(trouble, None, False, box) if trouble else question),
        *keypad.typed_digits(opened, typed),
        _stage(view, style, 54, keypad.KEYS_TOP - 2),
    )


def _header(
    play: Play, status: Words | None, headline: Words | None, style: Style, width: float = page.WIDTH
) -> Drawing:
    caption = msg("{game} · {status}", game=play.game.name, status=status) if status else play.game.name
    return common.header(caption, headline, style.rig, width)


def _stage(view: View, style: Style, top: float, bottom: float) -> Group:
    if view.layout:
        return Group(view.layout(Space(bottom - top, style.is_large, style.languages)), 0, top, is_loose=True)
    scale = min(1, (bottom - 2 - top) / stage.HEIGHT)
    return Group(view.drawing, page.WIDTH * (1 - scale) / 2, top, scale, is_loose=True)


def _both_sides(view: View, style: Style, trouble: Words | None) -> Drawing:
    """For a screen that lies flat. The buttons stay on the near side, and the rig is named beside the far one."""
    height = (common.BODY_BOTTOM - 6) / 2
    box = Rect(common.MARGIN, height - _ADVICE_ON_EACH_SIDE, page.WIDTH - 2 * common.MARGIN, _ADVICE_ON_EACH_SIDE)
    half: Drawing = (_stage(view, style, 6, box.y if trouble else height),)
    if not view.layout:
        headline = Text(view.headline, common.MARGIN, 4, box.width, 44, 40, CREAM)
        half = (headline, _stage(view, style, 50, box.y if trouble else height))
    half += common.advice(trouble, None, False, box)
    middle = 8 + height
    return (
        *common.STRIPE,
        Rect(common.MARGIN, middle - 1, box.width - 130, 2, PANEL),
        Group(half, 0, middle + 2, is_loose=True),
        Group(upside_down(half), page.WIDTH, middle - 2, is_loose=True),
        Text(style.rig, page.WIDTH - common.MARGIN - 126, middle - 7, 126, 14, 13, MUTED, "right"),
    )
