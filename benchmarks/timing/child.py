"""Jobs that need a process of their own: `child.py JOB TOKENIZER FILE`. It imports only kotok."""

import re
import sys
import time
from pathlib import Path

import kotok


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
    job, source, file = sys.argv[1:]
    jobs = {"encode_on_request": encode_on_request, "repeat": repeat}
    jobs[job](kotok.load(source), Path(file).read_bytes().decode())
