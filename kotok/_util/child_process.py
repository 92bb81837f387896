"""Makes each child process of kotok end when its parent ends, even after `kill -9`.

This file is also the program that such a child starts with. So it imports nothing from kotok, which
keeps the child small and quick to start.
"""

import contextlib
import json
import os
import runpy
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

_POLL_SECONDS = 0.2
_PR_SET_PDEATHSIG = 1  # from <linux/prctl.h>


def python_command(program: str, *arguments: str, holds_gil: bool = False) -> list[str]:
    """Return the command that runs a module, or a `.py` file, until this process ends.

    The child gets our `sys.path`, so that it finds the same libraries.

    Set `holds_gil` if the program holds the GIL for long, which delays `exit_with_parent`. Linux
    then kills the child when the thread that started it ends, so that thread must wait for it.
    """
    return _command_for(_run_program, program, arguments, holds_gil)


def wait_for_output(child: "Popen[bytes]") -> tuple[bytes, bytes]:
    """Do `child.communicate()` in short waits, since Ctrl-C cannot end a wait on Windows."""
    import subprocess

    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=_POLL_SECONDS)


@contextlib.contextmanager
def killed_if_this_process_ends(process_ids: list[int]) -> Iterator[None]:
    """Watch another library's processes, which cannot call `exit_with_parent`, from a child."""
    import subprocess

    command, nothing = _command_for(_kill_after_parent, process_ids), subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing) as watcher:
        try:
            yield
        finally:
            watcher.kill()


def exit_with_parent(parent_id: int) -> None:
    """End this process when the parent ends. Call this in a child, before any slow work.

    The parent must give its own id, because it may be gone by the time that the child could ask.
    """

    def wait_and_exit() -> None:
        _wait_for_parent(parent_id)
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()


# Waiting for the end of a pipe would not do. A fork of the parent keeps the pipe open, and on
# Windows a thread that waits on standard input can block the loading of a DLL.
def _wait_for_parent(parent_id: int) -> None:
    if sys.platform == "win32":  # there, getppid never changes
        import _winapi

        try:
            parent = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent_id)
        except OSError:  # it has already ended
            return
        _winapi.WaitForSingleObject(parent, _winapi.INFINITE)
    else:
        while os.getppid() == parent_id:
            time.sleep(_POLL_SECONDS)


def _ask_linux_to_kill_with_parent() -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _command_for(function: Callable[..., None], *arguments: object) -> list[str]:
    """Return the command that calls a function of this file, with our id as its first argument."""
    search_path = [os.path.abspath(folder) for folder in sys.path]
    call = [function.__name__, os.getpid(), *arguments]
    return [sys.executable, __file__, json.dumps(call), json.dumps(search_path)]


def _kill_after_parent(parent_id: int, process_ids: list[int]) -> None:
    import psutil

    processes = []
    for process_id in process_ids:
        with contextlib.suppress(psutil.Error):
            processes.append(psutil.Process(process_id))
    _wait_for_parent(parent_id)
    for process in processes:
        with contextlib.suppress(psutil.Error):  # psutil also refuses an id that was reused
            process.kill()


def _run_program(parent_id: int, program: str, arguments: list[str], holds_gil: bool) -> None:
    if holds_gil:
        _ask_linux_to_kill_with_parent()
    exit_with_parent(parent_id)
    sys.argv[:] = [program, *arguments]
    if program.endswith(".py"):
        runpy.run_path(program, run_name="__main__")
    else:
        runpy.run_module(program, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    call, search_path = map(json.loads, sys.argv[1:])
    sys.path[:] = search_path
    function_name, *values = call
    globals()[function_name](*values)
