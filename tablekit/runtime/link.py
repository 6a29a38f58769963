from tablekit.table.frame import Frame
from tablekit.ui.page import Page


class Link:
    """Joins a session to something outside the kit, such as its web pages. The loop drives it."""

    @property
    def awaits_the_loop(self) -> bool:
        return False

    def step(self, page: Page, now_s: float) -> None:
        """Called on the loop's thread, as each page is drawn."""

    def add_frame(self, frame: Frame) -> None:
        """Called on the camera's thread."""

    def close(self) -> None:
        """Stops its threads."""
