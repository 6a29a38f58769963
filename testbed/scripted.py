"""Simulated players at a table with no pixels, for any game."""

from tablekit.engine.script import Answer, Hover, Push, Wait
from tablekit.installed import DECKS
from tablekit.sim.tabletop import TableTop
from testbed.story import SPECS

BACKS = {key: item.back_id for deck in DECKS for key, item in deck.prints.items()}


def acted(story, script):
    """Carries the script out, yielding after each act. A card that another lies on is not seen."""
    table, shown = TableTop(script.pieces), {}
    for act in (Wait(0.5), *script.acts):
        if isinstance(act, Push):
            story.press(act.button, held=act.held)
        elif isinstance(act, Answer):
            until_s = story.now_s + act.within_s
            while not story.kiosk.menu and story.now_s < until_s:
                story.wait(0.5)
            story.press(*["b"] * act.choice, "a") if story.kiosk.menu else None
        elif not isinstance(act, Hover):
            table.apply(act)
            in_view = {
                piece.id: piece
                for place, piece in enumerate(table.pieces)
                if all(piece.at.distance(later.at) > 33 for later in table.pieces[place + 1 :])
            }
            story.take(*(name for name in shown if name not in in_view and name in story.cards))
            for name, piece in in_view.items():
                side = name if piece.face_up else BACKS[name]
                if shown.get(name) != piece and side in SPECS:
                    story.put(name, side, *piece.at, piece.angle_deg, piece.crystal)
            shown = in_view
            story.wait(act.seconds if isinstance(act, Wait) else 1.2)
        yield story
