"""Runs a command in a hidden Windows console with the Korean code page, as a user would.

`run_in_console` starts this file as a program in the new console. There it starts the command,
types or presses Ctrl-C, and reports the exit status and the text on the screen.
"""

import ctypes
import json
import os
import signal
import struct
import subprocess
import sys
import time

_KEY_EVENT = 1
_ENTER_KEY = 0x0D
_CELLS_TO_READ = 4000


def run_in_console(arguments, *, typed="", ctrl_c_after=None, cwd=None):
    """Return the exit status of Python with these arguments, and the screen without white space.

    Ctrl-C is pressed when the file `ctrl_c_after` exists.
    """
    request = json.dumps([list(map(str, arguments)), typed, ctrl_c_after])
    result = subprocess.run(
        [sys.executable, __file__, request],
        capture_output=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
        cwd=cwd,
    )
    assert result.returncode == 0, result.stderr
    status, screen = json.loads(result.stdout)
    return status, "".join(screen.split())


def _handle(file):
    import msvcrt

    return ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))


def _key_press(char):
    key_code = _ENTER_KEY if char == "\r" else 0
    return struct.pack("HxxiHHHHI", _KEY_EVENT, True, 1, key_code, 0, ord(char), 0)


def _type(keyboard, text):
    events = b"".join(map(_key_press, text))
    count = ctypes.byref(ctypes.c_ulong())
    assert ctypes.windll.kernel32.WriteConsoleInputW(_handle(keyboard), events, len(text), count)


def _read(screen):
    text, count = ctypes.create_unicode_buffer(_CELLS_TO_READ), ctypes.c_ulong()
    read = ctypes.windll.kernel32.ReadConsoleOutputCharacterW
    assert read(_handle(screen), text, _CELLS_TO_READ, 0, ctypes.byref(count))
    return text[: count.value]


def _drive(arguments, typed, ctrl_c_after):
    kernel = ctypes.windll.kernel32
    assert kernel.SetConsoleCP(949) and kernel.SetConsoleOutputCP(949)
    kernel.SetConsoleCtrlHandler(None, False)  # a background job would inherit ignoring Ctrl-C
    signal.signal(signal.SIGINT, lambda *_: None)
    with (
        open(os.open("CONIN$", os.O_RDWR), "rb", buffering=0) as keyboard,
        open(os.open("CONOUT$", os.O_RDWR), "wb", buffering=0) as screen,
    ):
        child = subprocess.Popen(
            [sys.executable, *arguments], stdin=keyboard, stdout=screen, stderr=screen
        )
        try:
            if typed:
                _type(keyboard, typed)
            if ctrl_c_after:
                while child.poll() is None and not os.path.exists(ctrl_c_after):
                    time.sleep(0.1)
                time.sleep(1)  # so that the command is waiting by now
                os.kill(0, signal.CTRL_C_EVENT)
            child.wait(240)
        finally:
            child.kill()
        print(json.dumps([child.returncode, _read(screen)]))


if __name__ == "__main__":
    _drive(*json.loads(sys.argv[1]))
