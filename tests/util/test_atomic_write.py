"""Replacing a file that someone is using. POSIX allows that, and Windows does not."""

import contextlib
import mmap
import os
import stat
import sys
import time

import pytest

from kotok import KotokError
from kotok._util.atomic_write import write_atomically


@contextlib.contextmanager
def opened(path):
    with path.open("rb") as file:
        yield file


@contextlib.contextmanager
def mapped(path):
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
        yield view


@contextlib.contextmanager
def read_only(path):
    path.chmod(stat.S_IREAD)
    with path.open("rb") as file:
        yield file


@pytest.mark.parametrize("hold", [opened, mapped, read_only])
def test_a_file_in_use_is_replaced_or_left_whole(hold, write, tmp_path, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    path = write("내 파일", "old")
    with hold(path) as reader:
        if sys.platform == "win32":
            with pytest.raises(KotokError, match="close the program that has it open"):
                write_atomically(path, b"new")
            assert path.read_bytes() == b"old"
        else:
            write_atomically(path, b"new")
            assert path.read_bytes() == b"new"
        assert reader.read() == b"old"
    assert os.listdir(tmp_path) == ["내 파일"]


def test_a_write_waits_for_a_reader_that_soon_closes_the_file(write, monkeypatch):
    path = write("manifest.json", "old")
    with path.open("rb") as reader:
        monkeypatch.setattr(time, "sleep", lambda _: reader.close())
        write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


def test_the_null_device_is_written_to_and_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_atomically(os.devnull, b"new")
    assert (os.path.isfile(os.devnull), os.listdir()) == (False, [])
