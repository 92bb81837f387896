"""How well a small transformer predicts the test text with each tokenizer."""

import functools
from collections.abc import Iterator

from kotok._util.extras import require
from kotok._util.store import digest
from kotok.compare.language_models import plan
from kotok.compare.language_models.scored_text import ScoredText
from kotok.compare.language_models.streams import shuffled_sample
from kotok.compare.measures.base import Candidate, Job, Measure, NotMeasurable, ScoreFormat
from kotok.compare.scores import Score

# Beyond this, the score would be mostly the price of repairs.
_MAX_DAMAGED_SHARE = 0.01


def device_name() -> str:
    require("torch", "the language model probe")
    from kotok.compare.language_models import training

    return training.device_name()


def _probe(candidate: Candidate) -> list[Score]:
    setup = candidate.setup
    domains = plan.sample_domains(setup.texts.domains)
    test = ScoredText(candidate.tokenizer, domains, setup.threads)
    if test.damaged_share > _MAX_DAMAGED_SHARE:
        reason = f"{candidate.name} loses text, so no language model was trained with it."
        raise NotMeasurable(reason)
    runs = [_stored_run(candidate, test, seed) for seed in range(setup.options.seeds)]
    return plan.scores_of(runs, test)


def _stored_run(candidate: Candidate, test: ScoredText, seed: int) -> plan.Run:
    from kotok.compare.language_models.probe import run_probe

    name, tokenizer, sha256, setup, _ = candidate
    options, settings = setup.options, plan.Plan(setup.options.lm_tflops)
    key = [sha256, setup.texts.train, setup.records_of("test"), settings, plan.METHOD, seed]
    checkpoint = options.out / ".cache" / f"{digest(key)}.checkpoint" if options.out else None

    def train() -> plan.Run:
        setup.log(f"Training language model {seed + 1} of {options.seeds} with {name}")
        return run_probe(
            tokenizer,
            shuffled_sample(setup.texts.train_lines(), settings.sample_characters, seed),
            test.stream,
            settings,
            seed=seed,
            threads=setup.threads,
            checkpoint_path=checkpoint,
            log=setup.log,
        )

    run = plan.Run(*setup.store.json(key, train))
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return run


def _jobs(candidate: Candidate) -> Iterator[Job]:
    if candidate.setup.options.lm:
        yield functools.partial(_probe, candidate)


MEASURE = Measure(
    {
        **{
            name: ScoreFormat(f"{share:.0%} of the compute", 3)
            for name, share in plan.CURVE.items()
        },
        plan.EQUAL_COMPUTE: ScoreFormat("Bits/character", 3),
        plan.EQUAL_TEXT: ScoreFormat("At equal text", 3),
        plan.SAME_TEXT_NGRAM: ScoreFormat("5-gram", 3),
        plan.CHARACTERS_READ: ScoreFormat("Characters read", 0),
        plan.PASSES: ScoreFormat("Passes", 1),
    },
    _jobs,
)
