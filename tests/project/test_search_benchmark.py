"""benchmarks/search.py, on sets that are small enough to score by hand."""

import gzip
import importlib
import json
import math
import sys

import pytest
from conftest import ROOT, SHARED, needs_corpora

PASSAGES = [
    {"_id": "a", "title": "바다", "text": "파도 소리"},
    {"_id": "b", "title": "", "text": "바다 바다 바다"},
    {"_id": 3, "text": "산길"},
]
QUERIES = [
    {"_id": "q1", "text": "바다"},
    {"_id": "unjudged", "text": "파도"},
    {"_id": "q2", "text": "산길"},
    {"_id": "q3", "text": "하늘"},
]
QRELS = "query-id\tcorpus-id\tscore\nq1\ta\t2\nq1\tb\t1\nq1\t3\t0\nq2\t3\t1\nq3\ta\t1\n"


@pytest.fixture
def search(monkeypatch, capfd):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["search.py", *map(str, arguments)])
        status = importlib.import_module("search").main()
        output, messages = capfd.readouterr()
        return status, [line.split() for line in output.splitlines()], messages

    return run


@pytest.fixture
def folder(write):
    write("sets/sea/corpus.jsonl", "\n".join(map(json.dumps, PASSAGES)))
    write("sets/sea/queries.jsonl", "\n".join(map(json.dumps, QUERIES)))
    return write("sets/sea/qrels/test.tsv", QRELS).parents[1]


def test_titles_and_grades_count_and_each_half_is_reported(search, folder):
    status, rows, _ = search(folder, "--terms", "bigrams")
    first = (1 + 2 / math.log2(3)) / (2 + 1 / math.log2(3))  # b comes before the better a
    assert status == 0
    scores = [float(row[1]) for row in rows if row[:1] == ["bigrams"]]
    assert scores == pytest.approx([(first + 1 + 0) / 3, 1, (first + 0) / 2], abs=0.0005)


def test_a_folder_of_sets_may_have_compressed_files_and_flat_qrels(search, folder):
    expected = search(folder, "--terms", "kotok")[1]
    (folder / "qrels" / "test.tsv").unlink()
    (folder / "qrels.tsv.gz").write_bytes(gzip.compress(QRELS.partition("\n")[2].encode()))
    assert search(folder.parent, "--terms", "kotok")[1] == expected


def test_a_rare_term_and_a_short_passage_rank_first(search):
    from search_parts.bm25 import Index

    index = Index([["a", "x", "x"], ["a"], ["b", "x", "x"], ["a"], [], *[["c"]] * 20])
    assert index.search(["a", "z"]) == [1, 3, 0]
    assert index.search(["a", "b"])[-2:] == [2, 0]
    assert index.search(["c"]) == list(range(5, 15))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("corpus.jsonl", '{"_id": "a"}', "corpus.jsonl, line 1 is not a record"),
        ("qrels/test.tsv", "q1\ta\t1\nq2 3 1", "test.tsv, line 2 is not a judgment"),
        ("qrels/test.tsv", "q1\tz\t1", "check the ids"),
    ],
)
def test_a_bad_file_is_named(search, folder, name, content, message):
    (folder / name).write_text(content, encoding="utf-8")
    status, _, messages = search(folder, "--terms", "bigrams")
    assert status == 1
    assert message in messages


def test_a_missing_split_lists_the_others(search, folder):
    assert "--split among test.tsv" in search(folder, "--terms", "bigrams", "--split", "dev")[2]


@pytest.mark.optional
@needs_corpora
def test_kotok_is_ahead_of_kiwi_and_is_timed_beside_it(search):
    rows = search(SHARED / "corpora" / "retrieval" / "parakqc", "--terms", "kotok", "kiwi")[1]
    assert float(rows[1][1]) > float(rows[2][1])
    assert [row[0] for row in rows[-2:]] == ["Passages", "Queries"]
