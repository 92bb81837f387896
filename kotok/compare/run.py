"""A whole comparison: read the texts, train or load the tokenizers, and measure them."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from kotok._util.arguments import thread_count
from kotok._util.atomic_write import make_folder, write_atomically
from kotok._util.extras import require
from kotok._util.store import Store, digest
from kotok.compare import grid
from kotok.compare.explanation import readable_encoding
from kotok.compare.inputs.annotations import read_annotations
from kotok.compare.inputs.texts import TextRecord, Texts, all_lines, read_texts, sample_lines
from kotok.compare.measures import all_measures, lm_probe
from kotok.compare.measures.base import Candidate, NotMeasurable, Setup
from kotok.compare.measures.speed import speed_scores
from kotok.compare.options import CompareOptions
from kotok.compare.outputs import check_out_folder, tokenizer_path
from kotok.compare.results import Results, TokenizerResult, compare_scores, describe_environment
from kotok.compare.scores import Score
from kotok.compare.shared_units import SharedUnits
from kotok.compare.training import GridTrainer, in_training_order
from kotok.errors import KotokError
from kotok.foreign.tiktoken_ranks import needs_pattern
from kotok.loading import load, load_or_download
from kotok.tokenizer import Tokenizer

_SHOWN_SENTENCES = 3
_SHOWN_CHARS = range(20, 100)


def compare(options: CompareOptions, log: Callable[[str], None]) -> Results:
    """Run the comparison. `log` gets a message for each step, and for each failure."""
    log = functools.lru_cache(maxsize=1)(log)  # drops a message that repeats the one before
    threads = thread_count(options.threads)
    cells = grid.plan_cells(options)
    existing = grid.plan_existing(options, cells)
    baselines = grid.rank_baselines(options.baseline, cells, existing)
    takes_pattern = _sources_that_take_the_pattern(options)
    environment = describe_environment()
    if options.tasks:
        require("sklearn", "--tasks")
    if options.lm:
        environment["language model device"] = lm_probe.device_name()
    if options.out:
        check_out_folder(options.out, options, cells)
        make_folder(options.out)
    setup = _prepare(options, threads, log)

    results = {cell.name: TokenizerResult(cell.name, cell.family) for cell in cells}
    results |= {name: TokenizerResult(name, family) for name, family, _ in existing}
    tokenizers: dict[str, Tokenizer] = {}
    for name, _, source in existing:
        with _record_errors(results[name], log):
            if source in takes_pattern:
                tokenizers[name] = load(source, pattern=options.pattern)
            else:
                tokenizers[name] = load_or_download(source)
    trainer = GridTrainer(setup)
    for cell in in_training_order(cells):
        with _record_errors(results[cell.name], log):
            tokenizers[cell.name], data = trainer.train(cell)
            if options.out:
                path = tokenizer_path(options.out, cell)
                make_folder(path.parent)
                write_atomically(path, data)
    del trainer  # frees its unit counts

    log("Timing")
    scores: dict[str, list[Score]] = {name: [] for name in results}
    scores |= speed_scores(tokenizers, setup.texts.domains)

    sentences = list(options.show) or _choose_sentences(setup.texts)
    units = SharedUnits()
    notes = list(setup.texts.notes)
    for name, tokenizer in tokenizers.items():
        result = results[name]
        result.sha256 = digest(repr(tokenizer.__reduce__()[1]))
        with _record_errors(result, log):
            result.encodings = [readable_encoding(tokenizer, sentence) for sentence in sentences]
        shared = units.share_with(tokenizer)
        for measure_name, measure in all_measures().items():
            for job in measure.jobs(Candidate(name, shared, result.sha256, setup, measure_name)):
                with _record_errors(result, log):
                    try:
                        scores[name] += job()
                    except NotMeasurable as reason:
                        notes.append(str(reason))

    baseline = next((name for name in baselines if _has_length(scores[name])), None)
    for name, result in results.items():
        result.scores = compare_scores(scores[name], scores[baseline] if baseline else [])
    all_results = list(results.values())
    return Results(options, setup.records, all_results, baseline, sentences, notes, environment)


def _sources_that_take_the_pattern(options: CompareOptions) -> list[str]:
    """OpenAI's files keep their own patterns, so that they can stand beside another file."""
    if options.pattern is None:
        return []
    sources = list(filter(needs_pattern, options.tokenizers))
    if not sources:
        raise KotokError(
            "--pattern is for a tiktoken file that is not OpenAI's, and -t names none; leave it out"
        )
    return sources


def _prepare(options: CompareOptions, threads: int, log: Callable[[str], None]) -> Setup:
    """Read all inputs."""
    texts = read_texts(options, log)
    annotations = read_annotations(options, texts.domains)
    records = [texts.train] if texts.train else []
    records += [TextRecord.of("test", domain.name, domain.lines) for domain in texts.domains]
    records += annotations.records()
    store = Store(options.out / ".cache" if options.out else None)
    return Setup(options, texts, annotations, records, store, threads, log)


@contextlib.contextmanager
def _record_errors(result: TokenizerResult, log: Callable[[str], None]) -> Iterator[None]:
    """Put an error into `result` instead of raising it, so that the comparison continues."""
    try:
        yield
    except Exception as error:  # also another library's error, or MemoryError
        problem = str(error) if isinstance(error, KotokError) else repr(error)
        if problem not in result.errors:
            result.errors.append(problem)
            log(f"{result.name} failed: {problem}")


def _has_length(scores: list[Score]) -> bool:
    return any(score.measure == "tokens_per_line" for score in scores)


def _choose_sentences(texts: Texts) -> list[str]:
    """Return a few test lines of moderate length, for the report to show token by token."""
    lines = all_lines(texts.domains)
    fitting = [line for line in lines if len(line) in _SHOWN_CHARS] or lines
    return [line[: _SHOWN_CHARS.stop] for line in sample_lines(fitting, _SHOWN_SENTENCES)[0]]
