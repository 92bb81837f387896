"""The benchmarks of sentences and of text chunks."""

import importlib
import sys

import pytest
from conftest import ROOT, SAMPLE


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


def test_only_lines_of_one_sentence_are_joined(script):
    kept = ["비가 온다.", "가. 2024. 3. 5. 고친다.", '"왔니?"']
    dropped = ["비가 온다. 눈도 온다.", "왔니? 응.", "제목", "It rains. We stay."]
    assert list(script("sentences").single_sentences(dropped + kept)) == kept


def test_f1_counts_wrong_and_missed_ends_but_not_the_end_of_the_text(script):
    tally = script("sentences").score(lambda text: [1, 4, len(text)], ["가 나.", "다.", "라."])
    assert (tally.true, tally.found, tally.both, tally.f1) == (2, 2, 1, 0.5)


@pytest.mark.parametrize("marker", ["②", "•", "(1)", "12.", "가)"])
def test_a_list_marker_may_go_with_either_sentence(script, marker):
    score = script("sentences").score
    sentences = ["간다.", f"{marker} 또 온다."]
    before, after = 3, 4 + len(marker)
    for ends in ([before], [after], [before, after]):
        assert score(lambda text, ends=ends: ends, sentences).f1 == 1
    assert score(lambda text: [after + 2], sentences).f1 == 0


def test_chunks_are_checked_and_timed(script, monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", ["chunking.py", str(SAMPLE), "--megabytes", "0.01"])
    chunking = script("chunking")
    assert chunking.main() == 0
    assert "no spaces" in capfd.readouterr().out
    assert chunking.loses_text("가 나", [chunking.TextChunk("가", 0, 1)])


@pytest.mark.optional
def test_sentences_are_scored_beside_kiwi(script, monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", ["sentences.py", str(SAMPLE)])
    assert script("sentences").main() == 0
    assert "None: Kiwi" in capfd.readouterr().out
