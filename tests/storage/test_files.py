import os

import pytest

from tablekit.errors import BadInputError
from tablekit.storage.files import write_safely


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write_safely(tmp_path / "link", b"new")
    assert ((tmp_path / "link").is_symlink(), (tmp_path / "target").read_bytes()) == (True, b"new")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_safely(pipe, b"new")
        assert (pipe.is_fifo(), reader.read()) == (True, b"new")


def test_a_file_in_a_folders_place_is_named(tmp_path):
    (tmp_path / "cards").touch()
    with pytest.raises(BadInputError, match="cards is not a folder"):
        write_safely(tmp_path / "cards/ito.pdf", b"new")


def test_ctrl_c_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def interrupted(descriptor):
        raise KeyboardInterrupt

    (tmp_path / "games.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_safely(tmp_path / "games.csv", b"new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"games.csv": "old"}
