"""What is measured in a process of its own: `child.py JOB TOKENIZER FILE`. It loads only kotok."""

import re
import sys
import time
from pathlib import Path

import kotok


def serve(tokenizer: kotok.Tokenizer, text: str) -> None:
    """Encode the lines whenever a line arrives, and answer with one."""
    lines = text.split("\n")
    for _ in sys.stdin:
        rows = tokenizer.encode_batch(lines, 1)
        print(len(rows), flush=True)
        del rows


def repeat(tokenizer: kotok.Tokenizer, text: str) -> None:
    """For the text 1, 10 and 100 times over, print the seconds, the ids and the memory added."""
    tokenizer.encode(text[:3000])
    for times in (1, 10, 100):
        long = text * times
        before, start = _status("VmRSS"), time.process_time()
        count = len(tokenizer.encode(long))
        print(time.process_time() - start, count, _status("VmHWM") - before)


def _status(key: str) -> float:
    """In bytes. Only Linux tells."""
    path = Path("/proc/self/status")
    found = re.search(f"{key}:\\s*([0-9]+)", path.read_text()) if path.exists() else None
    return 1024 * float(found[1] if found else "nan")


if __name__ == "__main__":
    job, source, file = sys.argv[1:]
    {"serve": serve, "repeat": repeat}[job](kotok.load(source), Path(file).read_bytes().decode())
