"""Makes each child process of kotok end when its parent ends, even after `kill -9`.

This file is also the program that such a child starts with. So it imports nothing from kotok, which
keeps the child small and quick to start.
"""

import json
import os
import runpy
import signal
import sys
import threading
import time

_POLL_SECONDS = 0.2
_PR_SET_PDEATHSIG = 1  # from <linux/prctl.h>


def python_command(program: str, *arguments: str, holds_gil: bool = False) -> list[str]:
    """Return the command that runs a module, or a `.py` file, until this process ends.

    The child gets our `sys.path`, so that it finds the same libraries.

    Set `holds_gil` if the program holds the GIL for long, which delays `exit_with_parent`. Linux
    then kills the child when the thread that started it ends, so that thread must wait for it.
    """
    search_path = [os.path.abspath(folder) for folder in sys.path]
    settings = json.dumps([os.getpid(), search_path, holds_gil])
    return [sys.executable, __file__, settings, program, *arguments]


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


def _run_program(settings: str, program: str, *arguments: str) -> None:
    parent_id, search_path, holds_gil = json.loads(settings)
    if holds_gil:
        _ask_linux_to_kill_with_parent()
    exit_with_parent(parent_id)
    sys.path[:] = search_path
    sys.argv[:] = [program, *arguments]
    if program.endswith(".py"):
        runpy.run_path(program, run_name="__main__")
    else:
        runpy.run_module(program, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _run_program(*sys.argv[1:])
