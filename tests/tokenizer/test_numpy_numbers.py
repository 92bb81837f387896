"""A NumPy number does what Python's does, and leaves no trace in a file or a pickle."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLE, trained

import kotok
from kotok import KotokError, learners, models, normalizers, pre_tokenizers

TEXT = "학교에서도 친구를 만날 수 있었다 " * 40


def as_numpy(number):
    """The narrowest type, whose arithmetic would overflow first."""
    return (
        np.float32(number) if isinstance(number, float) else np.min_scalar_type(number).type(number)
    )


def files_in(folder):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def rows(tok, n):
    options = {"max_length": n(200), "overlap": n(100), "padding": "max_length", "threads": n(1)}
    return tok.model_input([TEXT], offsets=True, **options)


def packed(tok, n):
    shards = kotok.pack(SAMPLE, tok, "out", shard_tokens=n(250), threads=n(1))
    windows = shards.windows(n(255), stride=n(200))
    return files_in("out"), shards[n(2)], windows[n(2)], windows.documents(n(2))


def second_column(n):
    Path("a.csv").write_text("번호,후기\n1,배송이 빨라요\n", encoding="utf-8")
    corpus = kotok.Corpus("a.csv", column=n(2))
    return corpus.column, list(corpus)


def exported(tok, n):
    tok.standalone().export("out", max_length=n(128))
    return files_in("out")


CALLS = {
    "train": lambda tok, n: kotok.train(
        kotok.Corpus(SAMPLE, weight=n(200), sample=n(0.9)),
        "regex+bpe-650",
        reserved=n(2),
        min_count=n(2),
        character_coverage=n(0.99),
        digits=n(1),
        threads=n(1),
        memory=n(10**9),
    ),
    "extend": lambda tok, n: kotok.extend(tok, SAMPLE, n(5)),
    "column": lambda tok, n: second_column(n),
    "shrink": lambda tok, n: tok.shrink(n(690)),
    "dropout": lambda tok, n: tok.sample(TEXT, dropout=n(0.1), seed=n(1)),
    "alpha": lambda tok, n: trained("mecab+unigram-32k").sample(TEXT, alpha=n(0.1), seed=n(1)),
    "nbest": lambda tok, n: trained("mecab+unigram-32k").nbest("학교에서도 친구를", n(255)),
    "threads": lambda tok, n: (tok.encode_batch([TEXT], n(2)), tok.encode_flat([TEXT], n(2))),
    "ids": lambda tok, n: (tok.id_to_piece(n(255)), tok.decode_stream().push(n(400))),
    "model_input": rows,
    "answers": lambda tok, n: rows(tok, n).answer_spans(
        *[[n(190)] * len(rows(tok, n).examples)] * 2
    ),
    "pack": packed,
    "export": exported,
    "stages": lambda tok, n: (
        normalizers.ShortenRepeats(n(2)),
        pre_tokenizers.Regex(digits=n(1)),
        learners.UnigramLearner(n(300), min_count=n(2), character_coverage=n(0.9)),
        models.Unigram(["가"], [n(-1.5)]).scores,
    ),
    "learn": lambda tok, n: [
        learner(n(290)).learn({" 학교": n(200), " 학생": n(200), "학": n(250)}).settings()
        for learner in (learners.BpeLearner, learners.UnigramLearner, learners.WordPieceLearner)
    ],
}


@pytest.mark.parametrize("call", CALLS)
def test_the_result_is_the_same(call, small, tmp_path, monkeypatch):
    results = []
    for name, convert in (("python", lambda number: number), ("numpy", as_numpy)):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        results.append(pickle.dumps(CALLS[call](small, convert)))
    assert results[0] == results[1]


@pytest.mark.parametrize("wrong", [np.True_, np.float64(2.5), np.array([2, 3]), np.int8(0)])
def test_a_wrong_number_is_still_refused(small, wrong):
    with pytest.raises(KotokError, match="max_length is"):
        small.model_input(["가"], max_length=wrong)
    with pytest.raises(KotokError, match="threads is"):
        small.model_input(["가"], threads=-1 * wrong, offsets=True)
