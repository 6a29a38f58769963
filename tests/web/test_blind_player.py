"""Each game, played by someone who has only the companion's text, and picks cards by counting from the thumb."""

import re

import pytest

from tablekit.geometry import Point
from testbed.fans import Shot, fan, photo, rows
from testbed.rainbows_table import RainbowsTable

COLOURS = ("Red", "Orange", "Yellow", "Green", "Blue", "Indigo", "Violet")


class BlindPlayer:
    """`cards` is what their hand really holds, from the thumb. They never look at it."""

    def __init__(self, cafe, who):
        self._phone, self._who, self.cards = cafe.phone(), who, []

    def table(self):
        return self._phone.get("/companion/news").json["now"]

    def photograph(self, cards):
        shot = Shot(size=(1000, 750), roll_deg=90 * len(cards), tilt_deg=15)
        thumb = (Point(0, 30), Point(10, 90))
        picture = photo(cards, shot, [thumb] if cards[0].id.startswith("rainbows") else [])
        said = " ".join(self._phone.send("POST", f"/companion/hand?{self._who}", picture, {}).json["lines"])
        return re.split(", | and ", re.match(r"[^:]*: ([^.]*)\.", said)[1]), said

    def hear_fan(self):
        return self.photograph(fan([f"rainbows/{card}" for card in reversed(self.cards)]))

    def pull(self, places):
        pulled = [self.cards[place] for place in places]
        self.cards = [card for card in self.cards if card not in pulled]
        return pulled


@pytest.mark.parametrize("game", ["kumo", "level-up", "niji"])
def test_ito(cafe, game):
    """The others' clues are as good as their numbers, but only the companion tells where their cards lie."""
    clues, secret = {"Red": 12, "Green": 48, "Violet": 90}, 57
    cafe.play(lambda table: table.start(game, is_replay=False, players=8 if game == "niji" else 4))
    player = BlindPlayer(cafe, "seat=1&colour=blue")
    assert "The table asks" in player.table() and "A for “Choose”" in player.table()
    cafe.play(lambda table: table.press("a"))
    (number,), _ = player.photograph(rows([f"ito/{secret}"]))
    for colour, theirs in clues.items():
        cafe.play(lambda table, colour=colour, theirs=theirs: table.lay(theirs, crystal=colour.lower()))

    row = re.split(", | and ", re.search(r"From the zero tile: ([^.]*)\.", player.table())[1])
    place = sum(clues[colour] < int(number) for colour in row)

    def lay_it_there(table):
        beyond = [(name, table.cards[name].crystal) for name in table.rows["a"][place:]]
        del table.rows["a"][place:]
        table.take(*dict(beyond)).wait().lay(secret, crystal="blue")
        for name, crystal in beyond:
            table.lay(name, crystal=crystal)

    cafe.play(lay_it_there)
    assert "Red, Green, Blue and Violet" in player.table() and "A for “Complete”" in player.table()
    cafe.play(lambda table: table.press("a"))
    if game == "niji":
        assert "The hourglass has 60 seconds left." in player.table()
        cafe.play(lambda table: table.lay(30, 20, 70, 80, team="b").press("b"))
    while turn := re.search(r"(?:Team (.): )?Turn over (?:the first card|card (\d))", player.table()):
        team, slot = (turn[1] or "a").lower(), int(turn[2] or 1)
        cafe.play(lambda table, team=team, slot=slot: table.flip(table.rows[team][slot - 1]))
    assert {"kumo": "You did it!", "level-up": "Level 1 cleared!", "niji": "Team A wins!"}[game] in player.table()
    assert cafe.table.warnings == []


@pytest.mark.parametrize("game", ["rainbows", "rainbow-race"])
def test_chasing_rainbows(cafe, game):
    def seat_players(players):
        table = RainbowsTable(None, first=None, kiosk=players.kiosk)
        table.now_s = players.now_s + 1
        cafe.table = table.start(game, is_replay=False, players=2).discard("green-3")

    cafe.play(seat_players)
    player = BlindPlayer(cafe, "seat=1")
    player.cards = ["red-1", "orange-1", "red-2", "yellow-1", "wild-1", "green-1", "orange-2"]
    stock, theirs = iter(["blue-1", "violet-1", "sun-1", "rain-1"]), iter(["yellow-2", "yellow-3", "green-2"])
    while "wins" not in (now := player.table()):
        if "It is the turn of Player 2." in now:
            cafe.play(lambda table: table.discard(next(theirs)))
            continue
        player.cards.insert(0, next(stock))
        names, said = player.hear_fan()
        assert "should hold" not in said
        for combo, parts in (("Rainbow", (*COLOURS, "Wild")), ("Core", ("Sun", "Rain"))):
            if f"You can lay a {combo}." in said:
                places = [names.index(part) for part in parts if part in names]
                cafe.play(lambda table, places=places: table.combo(*player.pull(places)))
                names = [name for place, name in enumerate(names) if place not in places]
        has_rainbow = "Player 1 has laid: Rainbow" in player.table()
        spare = [place for place, name in enumerate(names) if name in (COLOURS if has_rainbow else names[:place])]
        if "wins" not in player.table():
            cafe.play(lambda table, spare=spare: table.discard(*player.pull(spare[:1])) if spare else table.end_turn())
    assert "Player 1 wins" in now
    assert cafe.table.warnings == []
