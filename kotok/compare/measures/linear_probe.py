"""The accuracy of a linear classifier that sees a text only as a bag of tokens."""

import random
import warnings
from collections.abc import Iterator, Sequence

from kotok._util.extras import require
from kotok.compare.inputs.annotations import Example, Task
from kotok.compare.measures.base import Candidate, Job, Measure, ScoreFormat
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer

_FEW_EXAMPLES = 2000
_REGULARIZATION = 0.3  # scikit-learn's C

_Encoded = list[tuple[list[int], str]]
"""The ids and the label of each example."""


def linear_scores(tokenizer: Tokenizer, task: Task, seeds: int, threads: int) -> list[Score]:
    train, test = _encode(tokenizer, task.train, threads), _encode(tokenizer, task.test, threads)
    scores = []
    if len(train) > _FEW_EXAMPLES:
        samples = [random.Random(seed).sample(train, _FEW_EXAMPLES) for seed in range(seeds)]
        scores += ratio("accuracy_2k", task.name, [_hits(sample, test) for sample in samples], 1)
    # The fit is convex, so a seed would not change the result with all examples.
    return scores + ratio("accuracy_full", task.name, _hits(train, test), 1)


def _encode(tokenizer: Tokenizer, examples: Sequence[Example], threads: int) -> _Encoded:
    texts, labels = zip(*examples, strict=True)
    return list(zip(tokenizer.encode_batch(texts, threads), labels, strict=True))


def _hits(train: _Encoded, test: _Encoded) -> list[int]:
    """Train a classifier. Return 100 for each test example that it gets right, and 0 otherwise."""
    features = require("sklearn.feature_extraction.text", "the linear probe")
    svm = require("sklearn.svm", "the linear probe")
    vectorizer = features.TfidfVectorizer(analyzer=list, sublinear_tf=True)
    classifier = svm.LinearSVC(C=_REGULARIZATION, random_state=0)
    train_ids, train_labels = zip(*train, strict=True)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        classifier.fit(vectorizer.fit_transform(train_ids), train_labels)
    guesses = classifier.predict(vectorizer.transform([ids for ids, _ in test]))
    return [100 if guess == label else 0 for guess, (_, label) in zip(guesses, test, strict=True)]


def _jobs(candidate: Candidate) -> Iterator[Job]:
    setup, seeds = candidate.setup, candidate.setup.options.seeds
    for record in setup.records_of("tasks"):
        task = setup.annotations.tasks[record.name]
        key = [record, len(task.train), seeds]
        yield candidate.stored_job(key, linear_scores, task, seeds, setup.threads)


MEASURE = Measure(
    {
        "accuracy_2k": ScoreFormat("Accuracy % at 2,000 examples", 1),
        "accuracy_full": ScoreFormat("Accuracy % with all examples", 1),
    },
    _jobs,
)
