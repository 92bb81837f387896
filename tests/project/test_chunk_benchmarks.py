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
