"""The tables of the runs that have finished."""

import functools
from collections.abc import Iterator, Sequence

from kotok.compare.inputs.texts import Domain, all_lines
from kotok.compare.language_models import plan
from kotok.compare.language_models.scored_text import ScoredText
from kotok.compare.scores import Score, difference_interval, pool_texts
from kotok.text.display import aligned
from lm_parts import design
from lm_parts.design import BASELINE, Row
from lm_parts.work_folder import WorkFolder

_MISSING = "–"


class Results:
    """The finished runs in a folder."""

    def __init__(self, folder: WorkFolder, domains: Sequence[Domain]) -> None:
        self.runs: dict[Row, dict[int, plan.Run]] = {}
        for row, seed in design.runs_in_order():
            if run := folder.run(row, seed):
                self.runs.setdefault(row, {})[seed] = run
        self.rows = [row for row in design.ROWS if row in self.runs]
        self._domains = [domain.name for domain in domains]
        self._tests: dict[str, ScoredText] = {}
        self._tokens: dict[str, int] = {}
        for name in {row.tokenizer for row in self.rows}:
            tokenizer = folder.load_tokenizer(name)
            self._tests[name] = ScoredText(tokenizer, plan.sample_domains(domains), 1)
            self._tokens[name] = sum(map(len, tokenizer.encode_batch(all_lines(domains), 1)))

    def length(self, row: Row) -> str:
        plain = self._tokens.get(design.PLAIN)
        return f"{self._tokens[row.tokenizer] / plain:.3f}" if plain else _MISSING

    def value(self, row: Row, measure: str, seeds: Sequence[int] = ()) -> str:
        score = self._score(row, measure, seeds or list(self.runs[row]), self._domains)
        return f"{score.value:.3f}"

    def shared_seeds(self, row: Row, other: Row) -> list[int]:
        return [seed for seed in self.runs.get(row, {}) if seed in self.runs.get(other, {})]

    def difference(self, row: Row, other: Row, measure: str, left_out: bool = False) -> str:
        """A seed also chooses the training text, so only the seeds that both have are compared."""
        seeds = self.shared_seeds(row, other)
        domains = [name for name in self._domains if name in design.LEFT_OUT or not left_out]
        if row == other or not (seeds and domains):
            return _MISSING
        ours, theirs = (self._score(one, measure, seeds, domains) for one in (row, other))
        text = f"{ours.value - theirs.value:+.3f}"
        interval = difference_interval(ours, theirs)
        return f"{text} [{interval[0]:+.3f}, {interval[1]:+.3f}]" if interval else text

    def _score(self, row: Row, measure: str, seeds: Sequence[int], domains: list[str]) -> Score:
        bits = [self.runs[row][seed].line_bits[measure] for seed in seeds]
        scores = self._tests[row.tokenizer].scores(measure, bits)
        (pooled,) = pool_texts([score for score in scores if score.text in domains])
        return pooled


def report_lines(results: Results) -> Iterator[str]:
    for table in (_scores, _differences, _contrasts):
        header, *rows = table(results)
        if rows:
            yield from (str(table.__doc__), *aligned([header, *rows]), "")
    finished = sum(map(len, results.runs.values()))
    yield f"{finished} of {len(design.runs_in_order())} runs have finished."


def _scores(results: Results) -> Iterator[list[str]]:
    """Bits a character. The 5-gram has read the same text as the model with all its compute."""
    curve = [f"{share:.0%}" for share in plan.CURVE.values()]
    yield ["", "Length", *curve, "By seed", "5-gram", "Equal text"]
    for row in results.rows:
        value = functools.partial(results.value, row)
        by_seed = " ".join(value(plan.EQUAL_COMPUTE, [seed]) for seed in results.runs[row])
        others = [value(plan.SAME_TEXT_NGRAM), value(plan.EQUAL_TEXT)]
        yield [str(row), results.length(row), *map(value, plan.CURVE), by_seed, *others]


def _differences(results: Results) -> Iterator[list[str]]:
    """Differences from plain BPE, with 95% intervals. With one seed, they cover only test lines."""
    return _pair_table(results, {str(row): (row, BASELINE) for row in results.rows})


def _contrasts(results: Results) -> Iterator[list[str]]:
    """What is owed to each choice"""
    return _pair_table(results, design.CONTRASTS)


def _pair_table(results: Results, pairs: dict[str, tuple[Row, Row]]) -> Iterator[list[str]]:
    yield ["", "Seeds", "Equal compute", "On left-out domains", "Equal text"]
    for name, (row, other) in pairs.items():
        seeds = results.shared_seeds(row, other)
        if seeds and row != other:
            yield [
                name,
                str(len(seeds)),
                results.difference(row, other, plan.EQUAL_COMPUTE),
                results.difference(row, other, plan.EQUAL_COMPUTE, left_out=True),
                results.difference(row, other, plan.EQUAL_TEXT),
            ]
