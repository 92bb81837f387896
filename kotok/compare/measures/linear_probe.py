"""How well a linear classifier does when a text is only the bag of its tokens."""

import random
import warnings
from collections.abc import Iterator

from kotok._util.extras import require
from kotok.compare.inputs.annotations import Task
from kotok.compare.measures.base import Candidate, Column, Job, Measure
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer

FEW_EXAMPLES = 2000
_REGULARIZATION = 0.3  # scikit-learn's C


def linear_scores(tokenizer: Tokenizer, task: Task, seeds: int, threads: int) -> list[Score]:
    train, test = (
        list(zip(tokenizer.encode_batch(texts, threads), labels, strict=True))
        for texts, labels in (zip(*half, strict=True) for half in (task.train, task.test))
    )
    scores = []
    if len(train) > FEW_EXAMPLES:
        samples = [random.Random(seed).sample(train, FEW_EXAMPLES) for seed in range(seeds)]
        scores += ratio("accuracy_2k", task.name, [_hits(sample, test) for sample in samples], 1)
    # The fit is convex, so with all examples a seed has nothing to change.
    return scores + ratio("accuracy_full", task.name, _hits(train, test), 1)


def _hits(train: list[tuple[list[int], str]], test: list[tuple[list[int], str]]) -> list[int]:
    """Return 100 for each test example that gets its label, and 0 for the others."""
    features = require("sklearn.feature_extraction.text", "the linear probe")
    vectorizer = features.TfidfVectorizer(analyzer=list, sublinear_tf=True)
    classifier = require("sklearn.svm", "the linear probe").LinearSVC(
        C=_REGULARIZATION, random_state=0
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        classifier.fit(
            vectorizer.fit_transform([ids for ids, _ in train]), [label for _, label in train]
        )
    guesses = classifier.predict(vectorizer.transform([ids for ids, _ in test]))
    return [100 * (guess == label) for guess, (_, label) in zip(guesses, test, strict=True)]


def _jobs(candidate: Candidate) -> Iterator[Job]:
    setup, seeds = candidate.setup, candidate.setup.options.seeds
    for record in setup.records_of("tasks"):
        task = setup.annotations.tasks[record.name]
        key = [record, len(task.train), seeds]
        yield candidate.stored_job(key, linear_scores, task, seeds, setup.threads)


MEASURE = Measure(
    {
        "accuracy_2k": Column("Accuracy % at 2,000 examples", 1),
        "accuracy_full": Column("Accuracy % with all examples", 1),
    },
    _jobs,
)
