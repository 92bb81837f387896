"""What a run of the probe reads, where it is scored, and what it gives. It needs no PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple

from kotok.compare.inputs.texts import Domain, sample_lines
from kotok.compare.language_models.recipe import Recipe
from kotok.compare.language_models.scored_text import ScoredText
from kotok.compare.scores import ALL, Score

METHOD = 2
"""Part of the key of each stored run. Raise it with any change that gives other scores."""

EQUAL_COMPUTE = "bits_per_character"
EQUAL_TEXT = "bits_per_character_equal_text"
SAME_TEXT_NGRAM = "bits_per_character_same_text_ngram"
CURVE = {"bits_per_character_quarter": 0.25, "bits_per_character_half": 0.5, EQUAL_COMPUTE: 1.0}
"""The scores at equal compute, each with the share of the compute that it is taken at."""
CHARACTERS_READ = "lm_characters"
PASSES = "lm_passes"

_TEST_CHARACTERS = 200_000
# Morpheme tokenizers have about this many characters in a token. So they get to the score at equal
# text and the one at equal compute at about the same time.
_EQUAL_TEXT_CHARACTERS_PER_TOKEN = 2
_MAX_CHARACTERS_PER_TOKEN = 6


class Plan(NamedTuple):
    """The settings that all runs of one comparison share."""

    tflops: float
    recipe: Recipe = Recipe()

    def steps(self, ids: int) -> int:
        """Return the steps that the compute pays for, if the model has this many ids."""
        return max(1, round(self.tflops * 1e12 / self.recipe.flops_per_step(ids)))

    @property
    def equal_text_characters(self) -> int:
        return _EQUAL_TEXT_CHARACTERS_PER_TOKEN * self._tokens

    @property
    def sample_characters(self) -> int:
        """Enough training text that no run has to read a line twice."""
        return _MAX_CHARACTERS_PER_TOKEN * self._tokens

    @property
    def _tokens(self) -> int:
        return self.steps(self.recipe.samples) * self.recipe.tokens_per_step


class Run(NamedTuple):
    """The result of one seed. It is a JSON value."""

    line_bits: dict[str, list[float]]
    """For the name of each score, the bits of each test line."""
    characters: int
    """The training text that the model read with all its compute, counted once."""
    passes: float
    """How often it read that text. This is 1, unless there was too little text."""


def sample_domains(domains: Sequence[Domain]) -> list[Domain]:
    """Return the part of the test text that the probe is scored on: equal shares of all domains."""
    share = _TEST_CHARACTERS / sum(int(domain.characters.sum()) for domain in domains)
    return [
        Domain.of(domain.name, sample_lines(domain.lines, 1 + int(share * len(domain.lines)))[0])
        for domain in domains
    ]


def scores_of(runs: Sequence[Run], test: ScoredText) -> list[Score]:
    """Return the scores of one tokenizer, from its run with each seed."""
    scores = []
    for name in runs[0].line_bits:
        scores += test.scores(name, [run.line_bits[name] for run in runs])
    scores.append(Score(CHARACTERS_READ, ALL, sum(run.characters for run in runs) / len(runs)))
    scores.append(Score(PASSES, ALL, max(run.passes for run in runs)))
    return scores
