import pytest

from tablekit.errors import BadInputError
from tablekit.storage.presses import HEADER, press_line, read_presses
from tablekit.ui.buttons import Button, Press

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


@pytest.mark.parametrize("typed", ["1,200.25", "1.200,25", "1 200,25", "1\u202f200,25"])
def test_a_time_with_its_thousands_marked(tmp_path, typed):
    assert read(tmp_path, f"seconds;button\n{typed};a") == [(1200.25, Press(Button.A))]


def test_a_comma_before_three_digits_is_read_only_if_the_file_shows_what_it_means(tmp_path):
    assert [at_s for at_s, _ in read(tmp_path, "seconds;button\n1,200;a\n4,5;a")] == [1.2, 4.5]
    with pytest.raises(BadInputError, match=r"line 3: .* 1200 or 1\.200"):
        read(tmp_path, 'seconds,button\n900,a\n"1,200",a')


def test_a_header_alone_is_a_game_with_no_presses(tmp_path):
    assert read(tmp_path, "seconds,button\n") == []


@pytest.mark.parametrize(
    ("line", "cause"), [("1,go", 'no button "go"'), ("-1,a", '"-1" is not a time'), ("nan,a", "not a time")]
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(BadInputError, match=f"line 2: .*{cause}"):
        read(tmp_path, f"seconds,button\n{line}\n")
