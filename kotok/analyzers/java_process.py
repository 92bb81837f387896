"""Calls KoNLPy's Java taggers in a process of their own.

There they cannot hang this one, end it, print into it, or be broken by a fork.
"""

import contextlib
import importlib.util
import json
import queue
import subprocess
import sys
import threading
from typing import IO, Any

from kotok._util.extras import missing
from kotok._util.per_process import PerProcess
from kotok.errors import KotokError

# A passage takes a second or two at worst, and starting a tagger 15 on a busy machine.
TIMEOUT_SECONDS = 180.0

_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from kotok.analyzers.java_worker import serve; serve()"
)


class JavaProcess:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def call(self, tagger: str, method: str, text: str, options: dict[str, Any]) -> Any:
        name = tagger.lower()
        if self.process is None or self.process.poll() is not None:
            self._start(name)
        try:
            line = self._exchange(json.dumps([tagger, method, text, options]))
        except queue.Empty:
            self.stop()
            raise KotokError(
                f"{name} gave no answer for {text[:40]!r} in {TIMEOUT_SECONDS:.0f} seconds; "
                "try again on a less busy machine, or use another analyzer"
            ) from None
        except BaseException:
            self.stop()  # its reply would be taken for the next request's
            raise
        if not line:
            self.stop()
            raise KotokError(
                f"{name}'s Java process ended while it analyzed {text[:40]!r}; "
                "check that it has 1 GB of memory, or use another analyzer"
            )
        reply = json.loads(line)
        if "cannot_start" in reply:
            self.stop()
            raise KotokError(
                f"{name} could not start Java ({' '.join(reply['cannot_start'].split())}); install "
                "a JDK, as with `apt install default-jdk-headless`, or point JAVA_HOME to one"
            )
        if "no_data" in reply:
            raise KotokError(
                f"{name} cannot read its dictionary; install konlpy again, in an environment "
                "whose path has no space in it"
            )
        return reply["result"]

    def stop(self) -> None:
        if self.process and self.process.stdin:
            self.process.kill()
            self.process.stdin.close()
            self.process.wait()
        self.process = None

    def _start(self, name: str) -> None:
        self.stop()
        if importlib.util.find_spec("konlpy") is None:
            raise missing("konlpy", name, "it is not installed")
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, json.dumps(list(map(str, sys.path)))],
            bufsize=0,  # a buffer's lock would stay locked in a forked child
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies = queue.SimpleQueue()
        arguments = (self.process.stdout, self._replies)
        threading.Thread(target=_forward_lines, args=arguments, daemon=True).start()

    def _exchange(self, request: str) -> bytes:
        assert self.process and self.process.stdin
        with contextlib.suppress(OSError):  # if it has ended, the reply says so
            self.process.stdin.write(request.encode() + b"\n")
        return self._replies.get(timeout=TIMEOUT_SECONDS)


def _forward_lines(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    line = b""
    with stream:
        while block := stream.read(1 << 16):
            line += block
            if line.endswith(b"\n"):
                lines.put(line)
                line = b""
    lines.put(b"")


JAVA = PerProcess(JavaProcess)
