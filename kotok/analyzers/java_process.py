"""Calls KoNLPy's Java taggers in a child process.

There a tagger cannot hang or end the user's process, print into its output, or be broken by a fork.
"""

import contextlib
import json
import queue
import subprocess
import threading
from typing import IO, Any

from kotok._util.child_process import python_command
from kotok._util.extras import package_folder
from kotok._util.per_process import PerProcess
from kotok.analyzers import java_worker
from kotok.errors import KotokError

# A passage takes two seconds at worst. Starting a tagger takes 15 seconds on a busy machine.
TIMEOUT_SECONDS = 180.0


class JavaProcess:
    """The child process. It starts at the first call, and again at a call after it has ended."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def call(self, name: str, method: str, text: str, options: dict[str, Any]) -> Any:
        """Return the result of a method of the KoNLPy tagger `name`, such as "okt".

        The result is an empty list if the tagger fails on this text.
        """
        if self.process is None or self.process.poll() is not None:
            self._start(name)
        try:
            reply = self._request(name, method, text, options)
        except BaseException:
            self.stop()  # otherwise a late reply would be read as the reply to the next request
            raise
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
        package_folder("konlpy", name)  # raises if KoNLPy is not installed
        self.process = subprocess.Popen(
            python_command(java_worker.__file__),
            bufsize=0,  # a buffer's lock would stay locked in a forked child
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies = queue.SimpleQueue()
        arguments = (self.process.stdout, self._replies)
        threading.Thread(target=_forward_lines, args=arguments, daemon=True).start()

    def _request(self, name: str, method: str, text: str, options: dict[str, Any]) -> Any:
        assert self.process and self.process.stdin
        with contextlib.suppress(OSError):  # if the process has ended, the reply is empty
            self.process.stdin.write(json.dumps([name, method, text, options]).encode() + b"\n")
        try:
            line = self._replies.get(timeout=TIMEOUT_SECONDS)
        except queue.Empty:
            raise KotokError(
                f"{name} gave no answer for {text[:40]!r} in {TIMEOUT_SECONDS:.0f} seconds; "
                "try again on a less busy machine, or use another analyzer"
            ) from None
        if not line:
            raise KotokError(
                f"{name}'s Java process ended while it analyzed {text[:40]!r}; "
                "check that 1 GB of memory is free, or use another analyzer"
            )
        reply = json.loads(line)
        if "cannot_start" in reply:
            raise KotokError(
                f"{name} could not start Java ({' '.join(reply['cannot_start'].split())}); install "
                "a JDK, such as with `apt install default-jdk-headless`, or point JAVA_HOME to one"
            )
        return reply


def _forward_lines(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    """Put each line of `stream` on the queue, and an empty value when the stream ends."""
    line = b""
    with stream:
        while block := stream.read(1 << 16):
            line += block
            if line.endswith(b"\n"):
                lines.put(line)
                line = b""
    lines.put(b"")


JAVA = PerProcess(JavaProcess)
