"""Times batch encoding beside the peers, and beside an older kotok."""

import contextlib
import warnings
from collections.abc import Iterable, Iterator

from peers import with_sentencepiece

import kotok
from kotok.cli.console import note
from timing.bench import MAIN, NOUNS, PLAIN, STANDALONE, VOCAB_SIZE, Bench, Report, Rows, figure
from timing.older import older_contestant
from timing.race import Contestant, one_core, race
from timing.ways import documents_with, list_contestant

_REGEX = "regex+bpe-32k"
_OLDER = f"{MAIN}, older kotok"
_SENTENCEPIECE = "Plain sentencepiece"
_RATIOS = (
    (MAIN, _OLDER),
    (MAIN, _SENTENCEPIECE),
    (MAIN, "By hand"),
    (NOUNS, MAIN),
    (_REGEX, _SENTENCEPIECE),
    (STANDALONE, _SENTENCEPIECE),
    (PLAIN, _SENTENCEPIECE),
)
_TURN_SECONDS = 0.12


def measure(bench: Bench) -> Report:
    note("Training the peers' vocabularies")
    contestants = list(_contestants(bench))
    documents = documents_with("\n")(bench.mixed_lines(bench.megabytes))
    texts = dict(bench.texts)
    if len(documents) >= 10:  # enough for a document in each round
        texts["documents"] = documents
    with one_core(), contextlib.ExitStack() as stack:
        if bench.older:
            older = older_contestant(_OLDER, MAIN, bench.older, bench.tokenizers[MAIN])
            contestants.insert(1, stack.enter_context(older))
        columns = {
            name: race(contestants, lines, turn_seconds=_TURN_SECONDS)
            for name, lines in texts.items()
        }
    yield "Batches, in MB/s", speed_rows(columns)
    yield "Batches, as ratios", ratio_rows(columns, _RATIOS)


def _contestants(bench: Bench) -> Iterator[Contestant]:
    for name, tokenizer in bench.tokenizers.items():
        yield list_contestant(name, tokenizer)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", kotok.KotokWarning)  # a small text gives fewer ids
        regex = kotok.train(bench.training_lines, f"regex+bpe-{VOCAB_SIZE}", progress=False)
    yield list_contestant(_REGEX, regex)
    yield with_sentencepiece(_SENTENCEPIECE, None, bench.plain_sentencepiece)
    yield from bench.morpheme_peers.pipelines()


def speed_rows(columns: dict[str, dict[str, float]]) -> Rows:
    """`columns` has the result of a race for each text."""
    speeds = list(columns.values())
    rows = [[name, *(figure(speed[name]) for speed in speeds)] for name in speeds[0]]
    return [["", *columns], *rows]


def _ratio_name(ours: str, other: str) -> str:
    """Name the tokenizer only once, if both run it."""
    tokenizer = ours.partition(", ")[0]
    return f"{ours} ÷ {other.removeprefix(f'{tokenizer}, ')}"


def ratio_rows(columns: dict[str, dict[str, float]], pairs: Iterable[tuple[str, str]]) -> Rows:
    """A pair is left out if one of the two did not run."""
    speeds = list(columns.values())
    rows = [
        [_ratio_name(ours, other), *(figure(speed[ours] / speed[other]) for speed in speeds)]
        for ours, other in pairs
        if other in speeds[0]
    ]
    return [["", *columns], *rows]
