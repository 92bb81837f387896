"""The learner `morphbpe`: its rule, its twins, and what other libraries make of its merges."""

from collections import Counter
from itertools import pairwise
from unittest import mock

import pytest
import tiktoken
import tokenizers
from awkward_text import texts
from conftest import SAMPLE, SAMPLE_TWICE, train_small, trained
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok import KotokError
from kotok.learners import MorphBpeLearner, guided_merges
from kotok.learners.guided_merges import MergeRules, learn_guided_merges
from kotok.learners.pair_scores import ReferencePairScores
from kotok.models import MorphBpe
from kotok.models.byte_bpe import as_characters, spell
from kotok.models.morph_bpe import merges_of
from kotok.own_tokenizer import parts_of, to_bytes
from kotok.text.marks import MARK

# Few letters, so that pairs overlap, tie and recur.
units = st.text(f"aab 가각{MARK}", min_size=1, max_size=14)
unit_counts = st.dictionaries(units, st.integers(1, 30), max_size=12)


def marked(counts):
    return {unit.replace("|", MARK): count for unit, count in counts.items()}


def learned(counts, penalty=12, **options):
    return MorphBpeLearner(400, penalty=penalty, **options).learn(marked(counts)).learned_pieces


@given(unit_counts, unit_counts, st.sampled_from([0, 1, 12]), st.none() | st.integers(0, 9))
def test_the_twins_learn_the_same_merges(old_counts, counts, penalty, phrases_after):
    base = learn_guided_merges(old_counts, [], 6, MergeRules(penalty=0))
    arguments = (counts, base, 40, MergeRules(penalty=penalty), phrases_after)
    natively = learn_guided_merges(*arguments)
    with mock.patch.object(guided_merges, "_pair_scores_class", lambda: ReferencePairScores):
        assert learn_guided_merges(*arguments) == natively


@given(unit_counts, st.sampled_from([0, 12]), st.none() | st.integers(0, 9))
def test_the_order_of_the_pieces_tells_the_merges(counts, penalty, phrases_after):
    merges = learn_guided_merges(counts, [], 40, MergeRules(penalty=penalty), phrases_after)
    assert merges_of(MorphBpe([spell(left + right) for left, right in merges])) == merges


@given(unit_counts, st.integers(0, 20))
def test_learning_in_two_steps_gives_the_same_merges(counts, first_step):
    rules = MergeRules()
    base = learn_guided_merges(counts, [], first_step, rules)
    rest = learn_guided_merges(counts, base, 20 - len(base), rules)
    assert base + rest == learn_guided_merges(counts, [], 20, rules)


def test_a_penalty_of_0_always_merges_a_most_frequent_pair():
    counts = marked({" 학교|에서": 5, " 학생|은": 4, "학교": 2, " 학년|에": 3})
    rows = {unit: [bytes([byte]) for byte in unit.replace(MARK, "").encode()] for unit in counts}
    for merge in learn_guided_merges(counts, [], 100, MergeRules(penalty=0)):
        pairs = Counter()
        for unit, row in rows.items():
            pairs.update(list(pairwise(row)) * counts[unit])
            for position in range(len(row)):
                if tuple(row[position : position + 2]) == merge:
                    row[position : position + 2] = [b"".join(merge)]
        assert pairs[merge] == max(pairs.values())
    assert all(len(row) == 1 for row in rows.values())


def test_an_occurrence_across_a_mark_costs_the_penalty():
    assert learned({"ab": 14, "a|b": 1}) == ("ab",)
    assert learned({"ab": 13, "a|b": 1}) == ()
    assert learned({"ab": 13, "a|b": 1}, penalty=11) == ("ab",)
    assert learned({"ab": 14, "a|b": 1}, min_count=3) == ()


def test_a_pair_is_merged_once_its_marked_occurrences_are_gone():
    assert learned({"ab": 5, "xa|b": 3}) == ("xa", "ab")


def test_a_merge_applies_across_marks_too():
    # Once ab is merged, a|bc has no b left to join its c.
    assert learned({"ab": 100, "a|bc": 2}) == ("ab", "abc")


def test_no_piece_joins_part_of_a_character_to_its_neighbour():
    counts = {"a가": 2, "a각": 2, "a간": 2}
    assert "a<0xEA>" in learned(counts, penalty=0)
    assert set(learned(counts)) == {"<0xEA><0xB0>", "a가", "a각", "a간"}
    assert " <0xEA><0xB0>" in learned({" 가": 2, " 각": 2, " 간": 2})


def test_pieces_that_span_spaces_come_last_and_end_in_no_space():
    pieces = parts_of(trained("gpt-phrases+morphbpe-900")).model.pieces
    spanning = [number for number, piece in enumerate(pieces) if " " in piece.lstrip()]
    assert spanning
    assert spanning[0] >= int(0.85 * len(pieces))
    phrases = [f"봄 {letter}" for letter in "abcdefgh"]
    tok = train_small(phrases, "gpt-phrases+morphbpe-400")
    assert tok.tokenize("봄 a") == ["봄", "▁", "a"]


@pytest.mark.parametrize("text", ["▁▁ a▁b", "<0xEA> <0x41>", "[CLS] [CLS]", "\0\0", "a b"])
@pytest.mark.parametrize("name", ["gpt-phrases", "eojeol"])
def test_no_piece_looks_like_another_id(name, text):
    tok = train_small([text] * 9, f"{name}+morphbpe-400", special_tokens=["[CLS]", "a▁b"])
    assert tok.decode(tok.encode(text)) == text
    assert min(tok.encode(text)) >= 2


@pytest.fixture(scope="module", params=["gpt", "gpt-phrases"])
def with_other_libraries(request):
    base = trained(f"{request.param}+morphbpe-900")
    tok = kotok.extend(base, SAMPLE_TWICE, 100)
    parts = parts_of(tok)
    pattern, first_id = parts.pre_tokenizer.pattern, len(tok.special_tokens)
    ids = {piece: id_ for id_, piece in enumerate(parts.model.over_bytes.pieces, first_id)}
    ranks = {piece.encode("latin-1"): id_ for piece, id_ in ids.items()}
    by_ranks = tiktoken.Encoding("test", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    merges = [(a.decode("latin-1"), b.decode("latin-1")) for a, b in merges_of(parts.model)]
    assert len(merges) == len(parts.model.pieces)
    model = tokenizers.models.BPE(ids, merges)
    split = tokenizers.pre_tokenizers.Split(tokenizers.Regex(pattern), "isolated")

    def by_merges(text):
        units = [as_characters(unit) for unit, _ in split.pre_tokenize_str(text)]
        return [token.id for unit in units for token in model.tokenize(unit)]

    return tok, by_ranks.encode_ordinary, by_merges


@given(text=texts)
def test_ranks_and_merges_give_the_same_ids(with_other_libraries, text):
    tok, by_ranks, by_merges = with_other_libraries
    assert by_ranks(tok.normalize(text)) == by_merges(tok.normalize(text)) == tok.encode(text)


@pytest.mark.parametrize("name", ["gpt", "gpt-phrases", "eojeol", "sentence", "jamo+gpt"])
def test_nouns_stay_apart_from_their_particles(name):
    tok = train_small(["학교에서 만났다"] * 9, f"{name}+morphbpe-500")
    assert 2 in [end for _, end in tok.align("학교에서 만났다").offsets]
    assert len(tok.encode("학교에서 만났다")) <= 3


@pytest.mark.parametrize("strategy", ["gpt+morphbpe", "gpt-phrases+morphbpe", "gpt+bpe"])
def test_saved_counts_and_checkpoints_give_the_same_file(strategy, sample_lines, tmp_path):
    corpus = [*sample_lines, 'if a:\r\n\t\tb = "\\n"\n\n    c\u2028\x85\x1c\0 \x7f'] * 2
    expected = to_bytes(kotok.train(corpus, f"{strategy}-700"))
    kotok.count(corpus, strategy.partition("+")[0], tmp_path / "counts")
    assert to_bytes(kotok.train(tmp_path / "counts", f"{strategy}-700")) == expected
    for _ in range(2):
        tok = kotok.train(corpus, f"{strategy}-700", checkpoint=tmp_path / "saved", memory="1GB")
        assert to_bytes(tok) == expected


def test_counts_without_marks_are_refused(tmp_path):
    kotok.count(SAMPLE, "eojeol", tmp_path / "counts")
    with pytest.raises(KotokError, match=r"other settings, marks=null; .* count the text again"):
        kotok.train(tmp_path / "counts", "eojeol+morphbpe-700")


def test_indentation_is_learned_from_documents():
    tok = train_small(["if a:\n" + " " * 12 + "b\n"] * 9, "gpt+morphbpe-400")
    assert tok.tokenize("if a:\n" + " " * 12 + "b") == ["if", "▁a", ":\n", "▁" * 11, "▁b"]


def test_a_smaller_vocabulary_is_the_start_of_a_larger_one():
    smaller = trained("gpt+morphbpe-900").shrink(700)
    assert parts_of(smaller).model.pieces == parts_of(trained("gpt+morphbpe-700")).model.pieces


@pytest.mark.parametrize("penalty", [-1, 1001, 1.5, "12"])
def test_a_bad_penalty_is_refused(penalty):
    with pytest.raises(KotokError, match="penalty"):
        MorphBpeLearner(400, penalty=penalty)


def test_counts_that_would_overflow_are_refused():
    with pytest.raises(KotokError, match="too large for morphbpe; lower the weights"):
        learned({"ab" * 100: 10**15})


def test_byte_fallback_cannot_be_turned_off():
    with pytest.raises(KotokError, match="morphbpe is made of bytes"):
        kotok.train(SAMPLE, "gpt+morphbpe-700", byte_fallback=False)
