"""A whole comparison: read the texts, make the tokenizers, measure them."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from itertools import chain

from kotok._util.arguments import thread_count
from kotok._util.atomic_write import make_folder, write_atomically
from kotok._util.extras import require
from kotok._util.store import Store, digest
from kotok.compare import grid
from kotok.compare.explanation import readable
from kotok.compare.inputs.annotations import read_annotations
from kotok.compare.inputs.texts import TextRecord, Texts, read_texts, sample_lines
from kotok.compare.measures import all_measures, lm_probe
from kotok.compare.measures.base import Candidate, NotMeasurable, Setup
from kotok.compare.measures.speed import speed_scores
from kotok.compare.options import CompareOptions
from kotok.compare.results import Results, TokenizerResult, environment, figures_against
from kotok.compare.scores import Score
from kotok.compare.training import GridTrainer, by_analysis
from kotok.compare.unit_counts import SharedUnits
from kotok.corpus.paths import folder_holding
from kotok.errors import KotokError
from kotok.loading import load_or_download
from kotok.tokenizer import Tokenizer

_SHOWN_SENTENCES = 3
_SHOWN_CHARS = range(20, 100)


def compare(settings: CompareOptions, tell: Callable[[str], None]) -> Results:
    """`tell` hears of each step, and of each failure as it happens."""
    tell = functools.lru_cache(maxsize=1)(tell)  # the same step is told once
    threads = thread_count(settings.threads)
    cells = grid.plan_cells(settings)
    given = grid.plan_given(settings, cells)
    baselines = grid.baselines(settings.baseline, cells, given)
    machine = environment()
    if settings.tasks:
        require("sklearn", "--tasks")
    if settings.lm:
        machine["language model device"] = lm_probe.device_name()
    _check_out(settings)
    texts = read_texts(settings, tell)
    annotations = read_annotations(settings, texts.domains)
    store = Store(settings.out and settings.out / ".cache")

    entries = {cell.name: TokenizerResult(cell.name, cell.family) for cell in cells}
    entries |= {one.name: TokenizerResult(one.name, one.family) for one in given}
    tokenizers: dict[str, Tokenizer] = {}

    @contextlib.contextmanager
    def failing_alone(name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a library's own, or no memory
            problem = str(error) if isinstance(error, KotokError) else repr(error)
            if problem not in entries[name].errors:
                entries[name].errors.append(problem)
                tell(f"{name} failed: {problem}")

    for name, _, source in given:
        with failing_alone(name):
            tokenizers[name] = load_or_download(source)
    trainer = GridTrainer(texts, store, threads, tell, not settings.quiet)
    for cell in by_analysis(cells):
        with failing_alone(cell.name):
            tokenizers[cell.name], data = trainer.train(cell)
            if settings.out:
                make_folder(settings.out / "tokenizers")
                write_atomically(settings.out / "tokenizers" / f"{cell.name}.json", data)
    del trainer  # and its counts

    tell("Timing")
    scores: dict[str, list[Score]] = {name: [] for name in entries}
    scores |= speed_scores(tokenizers, texts.domains)

    records = [texts.train] if texts.train else []
    records += [TextRecord.of("test", domain.name, domain.lines) for domain in texts.domains]
    records += annotations.sources()
    setup = Setup(settings, texts, annotations, records, store, threads, tell)
    sentences = list(settings.show) or _some_sentences(texts)
    units = SharedUnits()
    notes = list(texts.notes)
    for name, tokenizer in tokenizers.items():
        sha256 = entries[name].sha256 = digest(repr(tokenizer.__reduce__()[1]))
        with failing_alone(name):
            entries[name].shown = [readable(tokenizer, sentence) for sentence in sentences]
        candidate = Candidate(name, units.shared(tokenizer), sha256, setup)
        for job in chain.from_iterable(measure.jobs(candidate) for measure in all_measures()):
            with failing_alone(name):
                try:
                    scores[name] += job()
                except NotMeasurable as reason:
                    notes.append(str(reason))

    has_length = [name for name in baselines if any(map(_is_length, scores[name]))]
    baseline = has_length[0] if has_length else None
    for name, entry in entries.items():
        entry.figures = figures_against(scores[name], scores[baseline] if baseline else [])
    return Results(settings, records, list(entries.values()), baseline, sentences, notes, machine)


def _is_length(score: Score) -> bool:
    return score.measure == "tokens_per_line"


def _check_out(settings: CompareOptions) -> None:
    if not settings.out:
        return
    if folder := folder_holding(settings.out, (*settings.train, *settings.test, *settings.tasks)):
        raise KotokError(
            f"{settings.out} is in {folder}, so the next run would read the results as text; "
            "give --out a folder outside it"
        )
    make_folder(settings.out)


def _some_sentences(texts: Texts) -> list[str]:
    lines = list(chain(*(domain.lines for domain in texts.domains)))
    fitting = [line for line in lines if len(line) in _SHOWN_CHARS] or lines
    return [line[: _SHOWN_CHARS.stop] for line in sample_lines(fitting, _SHOWN_SENTENCES)[0]]
