import pytest

from tablekit.core.buttons import Button, Press
from tablekit.core.errors import BadInputError
from tablekit.storage.presses import HEADER, press_line, read_presses

PRESSES = [(4.5, Press(Button.A)), (62.0, Press(Button.BACK, held=True))]


def read(tmp_path, text):
    (tmp_path / "presses.csv").write_text(text, "utf-8")
    return read_presses(tmp_path / "presses.csv")


@pytest.mark.parametrize(
    "text",
    [
        "seconds,button,held_s\n4.5,a\n61,back,1.5\n",
        "\ufeffSeconds;Button;Held_s\r\n61;Back;2\r\n4,5; A ;\r\n;;\r\n",
        "4.5,a,3\n1:01,back,1",
        HEADER + "".join(press_line(*timed) for timed in PRESSES),
    ],
)
def test_presses_as_people_type_them(tmp_path, text):
    assert read(tmp_path, text) == PRESSES


def test_a_header_alone_is_a_game_with_no_presses(tmp_path):
    assert read(tmp_path, "seconds,button\n") == []


@pytest.mark.parametrize(
    ("line", "cause"), [("1,go", 'no button "go"'), ("-1,a", '"-1" is not a time'), ("nan,a", "not a time")]
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(BadInputError, match=f"line 2: .*{cause}"):
        read(tmp_path, f"seconds,button\n{line}\n")
