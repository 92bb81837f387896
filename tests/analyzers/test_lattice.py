"""Compares the lattice with python-mecab-ko, and fills its tables from threads and forks."""

import functools
import os
import random

import pytest
from awkward_text import texts
from conftest import ROOT, needs_reference, python
from hypothesis import given
from lattices import CODE_PATHS, morpheme_splitter, new_dictionary, plain_tagger

from kotok import _native
from kotok.analyzers.loose_jamo import PLAIN_RULES
from kotok.analyzers.mecab import ReferenceMecabAnalyzer, with_rules
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.text.chunks import chunks

SYLLABLES = [chr(code) for code in range(0xAC00, 0xD7A4)]
WORDS_THAT_END_IN_A_SPACE = ["내셔날 ", "에듀 ", "캘리 ", "콜라비 "]
reference = functools.cache(with_rules(ReferenceMecabAnalyzer(), PLAIN_RULES).analyze_chunk)


@pytest.fixture(scope="module", params=CODE_PATHS)
def check(request):
    tagger = plain_tagger(new_dictionary(request.param))

    def check_chunk(text):
        if chunk := text.strip(" "):
            assert repr(tagger.morphemes(chunk)) == repr(reference(chunk))  # with their parts

    return check_chunk


@needs_reference
def test_sentences(check, sample_lines):
    for line in sample_lines:
        check(line)
        check(line.replace(" ", ""))


@needs_reference
def test_awkward_text(check):
    @given(texts)
    def check_text(text):
        for chunk, _ in chunks(text):
            check(chunk)

    check_text()


@needs_reference
def test_nonsense_with_many_ties(check, sample_lines):
    rng = random.Random(0)
    for characters in ("".join(sample_lines), [*SYLLABLES, *" a1.漢🍜" * 300]):
        for _ in range(500):
            pool = rng.choices(characters, k=rng.choice([1, 2, 3, 40]))
            check("".join(rng.choices(pool, k=rng.randint(1, 60))))


@needs_reference
def test_words_that_end_in_a_space(check):
    rng = random.Random(0)
    parts = [*WORDS_THAT_END_IN_A_SPACE, " ", "는", "를", "에서", "이", "학교", "a", ".", "뷁"]
    for _ in range(1000):
        check("".join(rng.choices(parts, k=rng.randint(2, 6))))


@needs_reference
def test_long_words_far_cheaper_than_their_parts(check):
    for word in ("프리드리히빌헬름", "블라디보스토크", "오스트랄로피테쿠스", "콘스탄티노폴리스"):
        check(f"{word}에서 {word}{word}")


@needs_reference
def test_syllables_with_many_entries_between_any_neighbours(check, sample_lines):
    """The index leaves out entries that can never win, with or without a space before them."""
    rng = random.Random(0)
    neighbours = "".join(sample_lines)
    for syllable in "이하가지해서나와다어도한" * 100:
        before, after = rng.choices(neighbours, k=2)
        check(before + rng.choice(["", " "]) + syllable + after)


@needs_reference
def test_characters_that_differ_from_a_syllable_only_in_their_plane(check):
    for plane in range(1, 17):
        check("학" + chr(plane * 0x10000 + ord("교")) + "에서")


def test_costs_too_large_for_16_bits_give_the_same_path(sample_lines):
    """Every path pays one penalty for each space here, so its size cannot matter."""
    files = open_dictionary()[1:5]
    usual, large = (
        plain_tagger(_native.Dictionary(*files, dict.fromkeys(range(1000), penalty)))
        for penalty in (0, 30_000)
    )
    for line in sample_lines[:200]:
        assert large.morphemes(line) == usual.morphemes(line)


def test_threads_fill_one_dictionary_together(sample_lines):
    lines = tuple(sample_lines * 4)
    alone, together = (morpheme_splitter(new_dictionary()).count(lines, n) for n in (1, 4))
    assert together == alone


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_while_a_thread_fills_the_dictionary():
    program = """
        import os, signal, threading, warnings
        from lattices import morpheme_splitter, new_dictionary

        warnings.simplefilter("ignore", DeprecationWarning)
        split = morpheme_splitter(new_dictionary()).split
        thread = threading.Thread(target=split, args=["".join(map(chr, range(0xAC00, 0xD7A4)))])
        thread.start()
        for _ in range(5):
            if os.fork() == 0:
                signal.alarm(60)
                os._exit(split("학교에 🍜") != [" 학교", "에", " 🍜"])
            print(os.wait()[1])
        thread.join()
    """
    assert python(program, cwd=ROOT / "tests" / "support").stdout.split() == ["0"] * 5
