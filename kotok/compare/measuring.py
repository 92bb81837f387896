"""Takes one tokenizer through the measures. Each part of the work is stored as it ends."""

import functools
from collections.abc import Callable, Iterator
from itertools import chain

from kotok._util.arguments import thread_count
from kotok._util.store import Store
from kotok.compare.inputs.annotations import Annotations
from kotok.compare.inputs.texts import Source, Texts, sample_lines
from kotok.compare.measures import lm_probe
from kotok.compare.measures.boundaries import boundary_scores, entity_scores
from kotok.compare.measures.linear_probe import linear_scores
from kotok.compare.measures.plain_text import parity_scores, text_scores
from kotok.compare.measures.scores import ALL, Score
from kotok.compare.options import Settings
from kotok.tokenizer import Tokenizer

# More than the model can get through with plain BPE, which reads the most for its compute.
_LM_TRAIN_CHARS_PER_TFLOP = 1_000_000
_LM_TEST_CHARS = 300_000

Part = Callable[[], list[Score]]


class Measurer:
    def __init__(
        self,
        settings: Settings,
        texts: Texts,
        annotations: Annotations,
        store: Store,
        tell: Callable[[str], None],
    ) -> None:
        self._settings, self._texts, self._annotations = settings, texts, annotations
        self._store, self._tell = store, tell
        self._threads = thread_count(settings.threads)
        self._tested = [Source.of("test", domain.name, domain.lines) for domain in texts.domains]
        self._annotated = {(source.role, source.name): source for source in annotations.sources()}
        train = [texts.train] if texts.train else []
        self.sources = [*train, *self._tested, *self._annotated.values()]

    def parts(self, name: str, tokenizer: Tokenizer, sha256: str) -> Iterator[Part]:
        """Yield the work in parts, so that one that fails does not take the others with it."""
        settings, threads = self._settings, self._threads
        gold, entities, parallel, tasks = self._annotations

        def stored(key: list[object], work: Callable[..., list[Score]], *arguments: object) -> Part:
            def run() -> list[Score]:
                self._tell(f"Measuring {name}")
                return work(*arguments)

            return lambda: list(map(Score.from_json, self._store.json([sha256, key], run)))

        def offsets(text: str) -> list[tuple[int, int]]:
            return tokenizer.align(text).offsets

        size = tokenizer.vocab_size
        yield lambda: [
            Score("vocab_size", ALL, size),
            Score("embedding_parameters", ALL, size * settings.width),
        ]
        options = (settings.context, settings.price)
        domains = self._texts.domains
        yield stored([self._tested, options], text_scores, tokenizer, domains, *options, threads)
        for (role, text), source in self._annotated.items():
            if role == "gold":
                yield stored([source], boundary_scores, offsets, text, gold[text])
            elif role == "entities":
                yield stored([source], entity_scores, offsets, text, entities[text])
            elif role == "parallel":
                yield stored([source], parity_scores, tokenizer, text, parallel[text], threads)
            else:
                key = [source, len(tasks[text].train), settings.seeds]
                yield stored(key, linear_scores, tokenizer, tasks[text], settings.seeds, threads)
        if settings.lm:
            yield lambda: self._lm_scores(name, tokenizer, sha256)

    def _lm_scores(self, name: str, tokenizer: Tokenizer, sha256: str) -> list[Score]:
        settings, test_lines = self._settings, self._lm_test_lines

        def run(seed: int) -> list[float]:
            self._tell(f"Training language model {seed + 1} of {settings.seeds} with {name}")
            flops = settings.lm_tflops * 1e12
            return lm_probe.lm_bits(
                tokenizer, self._lm_train_lines, test_lines, flops, seed, self._threads
            )

        lm_probe.check_keeps_text(tokenizer, test_lines, self._threads)
        key = [sha256, self._texts.train, self._tested, settings.lm_tflops]
        bits = [
            self._store.json([key, seed], functools.partial(run, seed))
            for seed in range(settings.seeds)
        ]
        return lm_probe.lm_scores(bits, test_lines)

    @functools.cached_property
    def _lm_train_lines(self) -> list[str]:
        characters = sum(map(len, self._texts.train_lines()))
        share = _LM_TRAIN_CHARS_PER_TFLOP * self._settings.lm_tflops / characters
        assert self._texts.train
        return sample_lines(self._texts.train_lines(), 1 + int(share * self._texts.train.lines))[0]

    @functools.cached_property
    def _lm_test_lines(self) -> list[str]:
        lines = list(chain(*(domain.lines for domain in self._texts.domains)))
        share = _LM_TEST_CHARS / sum(map(len, lines))
        return sample_lines(lines, 1 + int(share * len(lines)))[0]
