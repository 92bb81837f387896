"""Training on phrases under a memory cap: counts on disk, a sample for merging, and cutting."""

import json
import random
import subprocess
import sys
from collections import Counter
from itertools import islice

import pytest
from conftest import ROOT, SAMPLE, SHARED, needs_corpora

import kotok
from kotok import KotokWarning
from kotok._util import stored_counts
from kotok._util.stored_counts import StoredCounts
from kotok.corpus import read_corpus
from kotok.learners import bpe
from kotok.learners.sampling import sample_rows, sampling_threshold
from kotok.own_tokenizer import parts_of, to_bytes
from kotok.training import trainer
from kotok.training.counting import resources, table

STRATEGY = "mecab-nouns+bpe-1000"
WORDS = SAMPLE.read_text(encoding="utf-8").split()


def made_up_lines(count, seed):
    """Nearly every phrase is distinct, as in real text, and some words often follow each other."""
    generator = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(WORDS) + 1)]
    lines = (generator.choices(range(len(WORDS)), weights, k=4) for _ in range(count))
    return [" ".join(word for at in line for word in WORDS[at : at + 2]) for line in lines]


CORPUS, HELD_OUT = made_up_lines(2500, seed=0), made_up_lines(500, seed=1)


def length(tok):
    return sum(map(len, tok.encode_batch(HELD_OUT)))


@pytest.fixture(scope="module")
def uncapped():
    return kotok.train(CORPUS, STRATEGY)


def test_a_cap_that_holds_a_third_of_the_phrases_costs_under_2_percent(uncapped, monkeypatch):
    thresholds = []

    def recording(fragments, threshold):
        thresholds.append(threshold)
        return sample_rows(fragments, threshold)

    monkeypatch.setattr(bpe, "sample_rows", recording)
    monkeypatch.setattr(resources, "_SAMPLE_CHAR_BYTES", 6000)
    corpus = [*CORPUS, "계좌 110482937561 zqxjkvwpfg"]
    capped = kotok.train(corpus, STRATEGY, memory="400MB")
    assert thresholds[0] > 3
    assert capped.vocab_size == uncapped.vocab_size
    assert length(capped) <= 1.02 * length(uncapped)
    assert to_bytes(kotok.train(corpus[::-1], STRATEGY, memory="400MB")) == to_bytes(capped)


@pytest.mark.filterwarnings("ignore:the corpus is too small")
def test_a_sample_does_not_make_a_string_seen_once_frequent(monkeypatch):
    monkeypatch.setattr(bpe, "DEFAULT_SAMPLE_CHARS", 2000)
    text = "".join(f" {line}" for line in SAMPLE.read_text(encoding="utf-8").splitlines())
    pieces = parts_of(kotok.train(SAMPLE, "mecab-nouns+bpe-9k")).model.learned_pieces
    assert pieces
    assert [piece for piece in pieces if len(piece) > 1 and text.count(piece) < 2] == []


def test_counts_on_disk_give_the_same_file(uncapped, monkeypatch):
    monkeypatch.setattr(table, "_UNIT_BYTES", 200_000)
    monkeypatch.setattr(stored_counts, "_BYTES_IN_MEMORY", 1)
    monkeypatch.setattr(trainer, "_UNITS_IN_MEMORY", 500)
    assert to_bytes(kotok.train(CORPUS, STRATEGY)) == to_bytes(uncapped)


def test_a_sample_fits_and_keeps_the_shares():
    fragments = {"a": 5000} | {f"b{number}": 1 + number % 2 for number in range(10_000)}
    assert sampling_threshold(fragments, 10**6) == 1
    sample = dict(sample_rows(fragments, sampling_threshold(fragments, 20_000)))
    assert 10_000 < sum(map(len, sample)) < 20_000
    assert sample["a"] / sum(sample.values()) == pytest.approx(1 / 4, rel=0.05)


def test_stored_counts_can_be_read_by_several_readers_at_once():
    counts = Counter(map(str, range(5000))) + Counter(["7"])
    stored = StoredCounts(counts.items())
    assert dict(zip(stored, stored.values(), strict=True)) == counts
    assert (len(stored), stored["7"], "x" in stored) == (5000, 2, False)


def test_a_learner_that_gets_only_words_loses_nothing_to_a_cap(monkeypatch):
    expected = to_bytes(kotok.train(CORPUS, "mecab-nouns+wordpiece-800"))
    monkeypatch.setattr(resources, "_LEARNER_UNIT_BYTES", 100_000)
    assert to_bytes(kotok.train(CORPUS, "mecab-nouns+wordpiece-800", memory="400MB")) == expected


def test_morphbpe_cuts_rare_phrases_before_it_drops_any_unit(monkeypatch):
    strategy = "gpt-phrases+morphbpe-1000"
    free = kotok.train(CORPUS, strategy)
    monkeypatch.setattr(resources, "_LEARNER_UNIT_BYTES", 50_000)
    with pytest.warns(KotokWarning, match="rare phrases were cut into words"):
        capped = kotok.train(CORPUS, strategy, memory="400MB")
    record = json.loads(to_bytes(capped))["training"]
    assert record["phrases_cut"]
    assert "rarest_unit" not in record
    assert length(capped) <= 1.05 * length(free)


@pytest.mark.slow
@needs_corpora
def test_800_mb_on_ten_million_characters_costs_under_2_percent(tmp_path):
    lines = read_corpus(SHARED / "corpora" / "train")
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("\n".join(islice(lines, 0, None, 8)), encoding="utf-8")
    assert len(corpus.read_text(encoding="utf-8")) >= 10_000_000
    options = ["-s", "mecab-nouns+bpe-16k", "--memory", "800MB", "--test", SHARED / "corpora/test"]
    command = [sys.executable, ROOT / "benchmarks" / "training.py", corpus, *options]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    *_, peak_mb, _, ratio = output.splitlines()[-1].split()
    assert int(peak_mb.replace(",", "")) <= 800
    assert float(ratio) <= 1.02
