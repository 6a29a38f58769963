from tablekit.devices.camera import CameraLost
from tablekit.installed import GAMES
from tablekit.runtime.session import Session
from tablekit.storage.history import open_history
from tablekit.ui.buttons import Button, Press
from testbed.ito_table import ItoTable
from testbed.story import FRAME_S


class StoredTable(ItoTable):
    """The same stories, at a kit that keeps its files."""

    def __init__(self, home, game=None, record_in=None, is_simulated=False, **values):
        self.session = Session(list(GAMES.values()), home, 1, record_in, is_simulated=is_simulated)
        self.session.listeners.append(lambda event: self.log.append((self.now_s, event)))
        super().__init__(game, False, self.session.kiosk, **values)

    def wait(self, seconds=0.5):
        for _ in range(round(seconds / FRAME_S)):
            self.now_s = round(self.now_s + FRAME_S, 6)
            if self.has_camera is not None:
                self.session.receive(self.seen if self.has_camera else CameraLost("unplugged"), self.now_s)
            self.session.tick(self.now_s)
        return self

    def press(self, *buttons, held=False):
        for button in buttons:
            self.session.receive(Press(Button(button), held), self.now_s)
            self.wait(FRAME_S)
        return self

    def after_a_power_cut(self):
        again = StoredTable(self.session.home)
        again.rows = self.rows
        for name, card in self.cards.items():
            again.put(name, card.spec.id, *card.at)
        return again.wait()


def games(home):
    with open_history(home.history) as history:
        return list(history.games())
