"""An evening in one picture: its figures, and the round that was most worth seeing."""

from collections.abc import Sequence

from tablekit.engine.evening import PlayedCard, PlayedRound, RecapLine
from tablekit.engine.recap import Recap
from tablekit.ui.drawing import ANY_SIZE, Colour, Drawing, Line, Rect, Shape, Text, points
from tablekit.ui.message import Words, msg
from tablekit.ui.motifs import cloud, rainbow
from tablekit.ui.palette import BAD, CREAM, GOLD, INK, MUTED, NIGHT, PANEL, RAINBOW

SIZE = (1080, 1350)
_LEFT, _WIDTH = 60, 960
_MOST_CARDS = 14


def drawing(recap: Recap) -> Drawing:
    best = max((each for each in recap.rounds if each.rows), key=_interest, default=None)
    story = _round(best) if best else _results(recap.rounds[-6:])
    return (
        Rect(0, 0, *SIZE, NIGHT),
        *rainbow(190, 170, 120, 11),
        *cloud(108, 164, 96, CREAM),
        *cloud(272, 164, 96, CREAM),
        _text(msg("Our evening"), 350, 60, 670, 130, 110, CREAM),
        *_figures([line for line in recap.lines if not line.is_long][:4]),
        *story,
        _text("tablekit", _LEFT, 1284, _WIDTH, 44, 36, MUTED),
    )


def _interest(played: PlayedRound) -> tuple[int, int]:
    cards = [card for _, row in played.rows for card in row]
    return sum(bool(card.clue) for card in cards), len(cards)


def _text(words: Words, x: float, y: float, wide: float, tall: float, size: float, colour: Colour) -> Text:
    return Text(words, x, y, wide, tall, size, colour, least=ANY_SIZE)


def _figures(lines: Sequence[RecapLine]) -> Drawing:
    pitch, shapes = (_WIDTH + 20) / max(1, len(lines)), list[Shape]()
    for place, line in enumerate(lines):
        x = _LEFT + place * pitch
        shapes.append(Rect(x, 230, pitch - 20, 160, PANEL, 28))
        shapes.append(_text(line.label, x + 12, 248, pitch - 44, 46, 34, MUTED))
        shapes.append(_text(line.value, x + 12, 298, pitch - 44, 72, 62, GOLD))
    return tuple(shapes)


def _round(played: PlayedRound) -> Drawing:
    cards = max((row for _, row in played.rows), key=lambda row: sum(bool(card.clue) for card in row))[:_MOST_CARDS]
    pitch = min(170, 720 / max(1, len(cards)))
    top = 550 + (720 - pitch * len(cards)) / 2
    has_words = any(card.clue or card.name for card in cards)
    x, step = _LEFT + 80 if has_words else SIZE[0] / 2, pitch * max(0, len(cards) - 1) / len(RAINBOW)
    ends = [(x, top + pitch / 2 + n * step) for n in range(len(RAINBOW) + 1)]
    return (
        _text(played.topic or played.game, _LEFT, 420, _WIDTH, 116, 76, GOLD),
        *(Line(points(*ends[n : n + 2]), hue, 12) for n, hue in enumerate(RAINBOW)),
        *(shape for place, card in enumerate(cards) for shape in _card(card, x, top + place * pitch, 0.84 * pitch)),
    )


def _card(card: PlayedCard, x: float, y: float, tall: float) -> Drawing:
    words = msg("{label}: {value}", label=card.name, value=card.clue) if card.clue else card.name
    return (
        Rect(x - 80, y + 0.1 * tall, 160, tall, BAD if card.is_misplaced else CREAM, 0.2 * tall),
        _text(str(card.number), x - 72, y + 0.1 * tall, 144, tall, 0.85 * tall, INK),
        Text(words, x + 110, y + 0.1 * tall, _WIDTH - 190, tall, min(56, 0.7 * tall), CREAM, "left", ANY_SIZE),
    )


def _results(rounds: Sequence[PlayedRound]) -> Drawing:
    top = 430 + (6 - len(rounds)) * 70
    return tuple(
        shape
        for place, each in enumerate(rounds)
        for shape in (
            _text(each.game, _LEFT, top + 140 * place, _WIDTH, 44, 36, MUTED),
            _text(each.outcome, _LEFT, top + 140 * place + 46, _WIDTH, 80, 70, GOLD),
        )
    )
