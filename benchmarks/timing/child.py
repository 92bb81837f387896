"""Jobs that need a process of their own: `python -m timing.child JOB TOKENIZER [FILE]`.

An older kotok runs this file too, so it uses only kotok's public names.
"""

import functools
import pickle
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import kotok
from timing.race import seconds_for


def build_lattice_tables(tokenizer: kotok.Tokenizer) -> None:
    """A process builds them when it first sees each character. No contestant should pay for it."""
    tokenizer.encode(" ".join(map(chr, range(ord("가"), ord("힣") + 1))))


def time_on_request(tokenizer: kotok.Tokenizer) -> None:
    """Answer each pickled batch on standard input with its ids, or with the seconds it took."""
    build_lattice_tables(tokenizer)
    encode = functools.partial(tokenizer.encode_batch, threads=1)
    while True:
        try:
            request, texts = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        answer = encode(texts) if request == "ids" else seconds_for(encode, texts)
        sys.stdout.buffer.write(pickle.dumps(answer))
        sys.stdout.buffer.flush()


def encode_on_request(tokenizer: kotok.Tokenizer, text: str) -> None:
    """Encode the text each time that a line arrives on standard input, and then print a line."""
    lines = text.split("\n")
    for _ in sys.stdin:
        rows = tokenizer.encode_batch(lines, 1)
        print(len(rows), flush=True)
        del rows


def repeat(tokenizer: kotok.Tokenizer, text: str) -> None:
    """Encode 1, 10 and 100 copies of the text. Print the seconds, the ids and the added memory."""
    tokenizer.encode(text[:3000])
    for times in (1, 10, 100):
        long = text * times
        before, start = _memory_status("VmRSS"), time.process_time()
        count = len(tokenizer.encode(long))
        print(time.process_time() - start, count, _memory_status("VmHWM") - before)


def _memory_status(key: str) -> float:
    """Return this process's figure for `key` in bytes, or NaN on other systems than Linux."""
    path = Path("/proc/self/status")
    match = re.search(f"{key}:\\s*([0-9]+)", path.read_text()) if path.exists() else None
    return 1024 * float(match[1] if match else "nan")


if __name__ == "__main__":
    job, source, *files = sys.argv[1:]
    jobs: dict[str, Callable[..., None]] = {
        "time_on_request": time_on_request,
        "encode_on_request": encode_on_request,
        "repeat": repeat,
    }
    jobs[job](kotok.load(source), *(Path(file).read_bytes().decode() for file in files))
