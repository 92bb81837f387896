"""The n-gram measure: a true probability, with no free bits for lost text."""

import json
import math
import random
import sys
import unicodedata
from collections import Counter

import numpy as np
import pytest
from conftest import SAMPLE

import kotok
from kotok.compare.inputs.texts import Domain
from kotok.compare.language_models import kneser_ney
from kotok.compare.language_models.scored_text import ScoredText
from kotok.compare.language_models.streams import Stream, shuffled_sample
from kotok.compare.measures.ngram import ngram_scores

END = 6


def stream_of(rows):
    return Stream(np.array([END, *(token for row in rows for token in (*row, END))]), END)


def random_rows(count, seed):
    generator = random.Random(seed)
    weights = [16, 8, 4, 2, 1]  # the id 5 is never used
    return [generator.choices(range(5), weights, k=generator.randrange(9)) for _ in range(count)]


def textbook_probability(rows, context, target):
    """Kneser-Ney with dictionaries. "start" is the start of a line."""
    lines = [("start", *row, END) for row in rows]
    seen = Counter(
        line[start:end]
        for line in lines
        for end in range(2, len(line) + 1)
        for start in range(max(0, end - 5), end)
    )
    predecessors = Counter(gram[1:] for gram in seen)
    history, probability = ("start", *context), 1 / (END + 1)
    for order in range(1, min(5, len(history) + 1) + 1):
        counts = {
            gram: seen[gram] if order == 5 or gram[0] == "start" else predecessors[gram]
            for gram in seen
            if len(gram) == order
        }
        discounts = kneser_ney._discounts(np.array(list(counts.values()), int))
        before = history[len(history) - order + 1 :]
        after = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == before}
        if after:
            kept = {token: count - discounts[min(count, 3)] for token, count in after.items()}
            total = sum(after.values())
            probability = (kept.get(target, 0) + (total - sum(kept.values())) * probability) / total
    return probability


@pytest.mark.parametrize("rows", [[[]], [[0]], random_rows(200, 0)], ids=["empty", "one", "many"])
@pytest.mark.parametrize("context", [[], [0], [5], [0, 1, 0], [0, 0, 0, 0], [4, 5, 0, 0, 1, 0]])
def test_the_next_id_has_the_textbook_probabilities_which_sum_to_one(rows, context):
    probabilities = []
    for target in range(END + 1):
        test = stream_of([[1, 0], [*context, target]])
        probabilities.append(2 ** -kneser_ney.token_bits(stream_of(rows), test)[3 + len(context)])
    assert sum(probabilities) == pytest.approx(1)
    expected = [textbook_probability(rows, context, target) for target in range(END + 1)]
    assert probabilities == pytest.approx(expected)


def bits_a_character(tokenizer, train, test):
    return ngram_scores(tokenizer, train, [Domain.of("test", test)], 1)[0].value


def test_it_needs_the_bits_that_chance_does():
    letters = kotok.train(["a"], "byte-263", spaces="token")
    text = "".join(random.Random(1).choices("abcd", k=60_000))
    assert bits_a_character(letters, [text[:50_000]], [text[50_000:]]) == pytest.approx(2, abs=0.05)
    assert bits_a_character(letters, ["abacad" * 500], ["abacad" * 500]) < 0.05


@pytest.mark.parametrize(
    ("strategy", "options", "alphabet"),
    [("syllable-30", {"byte_fallback": False}, "나다라마"), ("lower+byte-263", {}, "aAbB")],
)
def test_lost_text_is_not_free(strategy, options, alphabet):
    generator = random.Random(0)
    lines = ["".join(generator.choices(alphabet, k=20)) for _ in range(600)]
    lossy = kotok.train(["가"], strategy, **options)
    assert bits_a_character(lossy, lines[100:], lines[:100]) > 2 * 20 / 21


def test_only_the_damaged_part_of_a_line_is_repaired():
    lower = kotok.train(["a"], "lower+byte-263")
    test = ScoredText(lower, [Domain.of("kept", ["abcdefg"]), Domain.of("lost", ["abcDefg"])], 1)
    _, kept, lost = test.scores("bits", [[0, 0]])
    assert test.damaged_share == 0.5
    assert kept.value * 8 == pytest.approx(1)
    assert lost.value * 8 == pytest.approx(1 + 2 * math.log2(8) + 16)


def test_decomposed_text_gets_the_same_score(shipped, sample_lines):
    train, test = sample_lines[5:], sample_lines[:5]
    decomposed = [unicodedata.normalize("NFD", line) for line in test]
    assert bits_a_character(shipped, train, decomposed) == bits_a_character(shipped, train, test)


def test_a_larger_sample_starts_with_the_smaller_one():
    lines = [str(number) * (number % 7 + 1) for number in range(500)]
    small, large, whole = (shuffled_sample(lines, size, 3) for size in (300, 2000, 10**6))
    assert (small, large) == (whole[: len(small)], whole[: len(large)])
    assert len("\n".join(small[:-1])) + 1 < 300 <= len("\n".join(small)) + 1
    assert sorted(whole) == sorted(lines)
    assert shuffled_sample(lines, 300, 4) != small


def test_compare_runs_it_without_pytorch(command, write, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    tests = [write("a.txt", "기차를 탄다\n책을 본다"), write("b.txt", "비가 온다")]
    arguments = ["--train", SAMPLE, "--test", *tests, "-s", "eojeol+bpe-700", "mecab+bpe-700"]
    status, output, _ = command("compare", *arguments, "--ngram", "--out", tmp_path / "out")
    assert (status, "Kneser-Ney 5-gram" in output) == (0, True)
    figures = json.loads((tmp_path / "out" / "results.json").read_bytes())["tokenizers"][1][
        "figures"
    ]
    ours = {row["text"]: row for row in figures if row["measure"] == "ngram_bits_per_character"}
    assert ours["all"]["value"] * 19 == pytest.approx(
        ours["a"]["value"] * 13 + ours["b"]["value"] * 6
    )
    assert ours["all"]["low"] <= ours["all"]["difference"] <= ours["all"]["high"]


def test_it_needs_training_text(command):
    status, _, messages = command("compare", "--test", SAMPLE, "--ngram")
    assert (status, "--ngram needs text to learn from" in messages) == (1, True)
