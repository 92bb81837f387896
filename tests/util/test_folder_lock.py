"""One run at a time holds a folder."""

import os
import subprocess
import sys

from kotok._util.folder_lock import try_lock

HOLDER = """
import pathlib, sys
from kotok._util.folder_lock import try_lock
with try_lock(pathlib.Path(sys.argv[1])) as is_free:
    print(is_free, flush=True)
    sys.stdin.read()
"""


def is_free(folder):
    with try_lock(folder) as result:
        return result


def test_a_refused_run_does_not_release_the_lock(tmp_path):
    with try_lock(tmp_path) as first:
        assert (first, is_free(tmp_path), is_free(tmp_path)) == (True, False, False)
    assert is_free(tmp_path)
    assert os.listdir(tmp_path) == []


def test_a_killed_run_releases_the_lock(tmp_path):
    folder = tmp_path / "묶은 자료"
    folder.mkdir()
    command, pipe = [sys.executable, "-c", HOLDER, folder], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as holder:
        assert holder.stdout.readline() == "True\n"
        assert not is_free(folder)
        holder.kill()
    assert is_free(folder)
    assert os.listdir(folder) == []
