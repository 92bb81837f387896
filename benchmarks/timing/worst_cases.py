"""Times single texts that are hard for tokenizers, at three sizes."""

import random

from timing.bench import LLM, NOUNS, Bench, Report
from timing.processes import start_child

_TIMES = (1, 10, 100)


def measure(bench: Bench) -> Report:
    size, file = int(bench.megabytes * 1e6 / _TIMES[-1]), bench.folder / "hard.txt"
    sizes = [f"{size * times / 1e6:g} MB" for times in _TIMES]
    rows = [["", "", *(f"MB/s at {label}" for label in sizes), "Million ids", "MB added"]]
    sources = {name: source for name, source in bench.sources.items() if name != NOUNS} | {LLM: LLM}
    for case, text in _cases(bench, size).items():
        file.write_bytes(text.encode()[:size].decode(errors="ignore").encode())
        for name, source in sources.items():
            with start_child("repeat", source, file) as child:
                output, _ = child.communicate()
            if child.returncode:
                raise ChildProcessError(f"{name} failed on {case}")
            runs = [list(map(float, line.split())) for line in output.splitlines()]
            speeds = [
                f"{size * times / 1e6 / max(seconds, 1e-9):.1f}"
                for times, (seconds, _, _) in zip(_TIMES, runs, strict=True)
            ]
            _, ids, memory = runs[-1]
            rows.append([case, name, *speeds, f"{ids / 1e6:.2f}", f"{memory / 1e6:.0f}"])
    yield f"Worst cases, with the ids and the peak memory at {sizes[-1]}", rows


def _cases(bench: Bench, size: int) -> dict[str, str]:
    syllables = random.Random(0).choices(range(0xAC00, 0xD7A4), k=size)
    return {
        "aaa": "a" * size,
        "ㅋㅋㅋ": "ㅋ" * size,
        "no spaces": "".join("".join(bench.mixed_lines(2 * size / 1e6)).split()),
        "random syllables": "".join(map(chr, syllables)),
        "combining marks": "\u0301\u0316" * size,
    }
