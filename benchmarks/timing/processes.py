"""What a new process costs: the time to its first ids, and its memory."""

import contextlib
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import kotok
from timing.bench import LLM, Bench, Report

_START_UPS = 3
_WORKER_MEGABYTES = 1.0

Worker = subprocess.Popen[bytes]


def measure(bench: Bench) -> Report:
    file = bench.write_text_file(bench.mixed_lines(min(_WORKER_MEGABYTES, bench.megabytes)))
    program = "import sys, kotok; print(kotok.load(sys.argv[1]).encode('\\ud559\\uad50'))"
    rows = [["", "Seconds to the first ids", "Own MB of a second worker"]]
    for name, source in (bench.sources | {LLM: LLM}).items():
        times = [wall_seconds(bench, "-c", program, source) for _ in range(1 + _START_UPS)]
        with workers(source, file, 2) as both:
            encode_in(both)
            memory = _own_megabytes(both[1].pid)
        rows.append([name, f"{statistics.median(times[1:]):.3f}", memory])
    yield "A new process, with a read-only home", rows


def wall_seconds(bench: Bench, *arguments: str | Path) -> float:
    """Run Python, and return the seconds. The first run compiles the modules, as pip would have."""
    home = bench.folder / "home"
    home.mkdir(0o555, exist_ok=True)
    places = {"HOME": home, "XDG_CACHE_HOME": home, "PYTHONPYCACHEPREFIX": bench.folder / "pyc"}
    environment = os.environ | {key: str(path) for key, path in places.items()}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with open(bench.folder / "output", "wb") as output:
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], env=environment, stdout=output, check=True)
        return time.perf_counter() - start


def start_child(*arguments: str | Path, older: Path | None = None) -> Worker:
    """Start a job of child.py, with pipes. `older` is the folder of another kotok to run."""
    package_folder = older or Path(kotok.__file__).parent.parent
    search_path = [str(package_folder.resolve()), *filter(None, [os.environ.get("PYTHONPATH")])]
    return subprocess.Popen(
        [sys.executable, "-m", "timing.child", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parent.parent,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
    )


@contextlib.contextmanager
def workers(source: str, file: Path, count: int) -> Iterator[list[Worker]]:
    with contextlib.ExitStack() as stack:
        yield [
            stack.enter_context(start_child("encode_on_request", source, file))
            for _ in range(count)
        ]


def encode_in(chosen: Sequence[Worker]) -> None:
    """Make the workers encode their file at the same time, and wait for them."""
    for worker in chosen:
        assert worker.stdin
        worker.stdin.write(b"\n")
        worker.stdin.flush()
    for worker in chosen:
        if not (worker.stdout and worker.stdout.readline()):
            raise ChildProcessError("a worker ended early")


def _own_megabytes(pid: int) -> str:
    """Return the memory that the process shares with no other, Python included. Linux only."""
    path = Path(f"/proc/{pid}/smaps_rollup")
    if not path.exists():
        return "unknown"
    kilobytes = re.findall(r"Private_(?:Clean|Dirty):\s*([0-9]+)", path.read_text())
    return f"{sum(map(int, kilobytes)) * 1024 / 1e6:.0f}"
