"""`gpt` and `gpt-phrases` cut as tokenizers does, in Python and in the native module."""

import functools
import sys

import pytest
import tokenizers
from awkward_text import fragments
from conftest import SAMPLE, train_small, trained
from hypothesis import given
from hypothesis import strategies as st
from promises import check_promises

import kotok
from kotok.core import engines
from kotok.core.engines.marking import MarkingEngine
from kotok.core.units import UnitRules
from kotok.pre_tokenizers import Gpt, GptPhrases
from kotok.text.marks import MARK

both = pytest.mark.parametrize("stage", [Gpt, GptPhrases])

# One character of each kind that the patterns tell apart.
KINDS = "'sSſtrRevmlLd가\u0301\u00b2 1/.\r\n\t\x1c\x85\u3000🍜\0"
texts = st.lists(st.text(KINDS, max_size=8) | fragments, max_size=12).map("".join)


def rules_of(stage):
    return UnitRules(stage(), folds_spaces=False)


@functools.cache
def splitter_of(stage):
    return tokenizers.pre_tokenizers.Split(tokenizers.Regex(stage.pattern), "isolated")


def check_units(stage, text):
    expected = [unit for unit, _ in splitter_of(stage).pre_tokenize_str(text)]
    engine = engines.for_pre_tokenizer(rules_of(stage))
    assert engines.is_native(engine)
    assert engine.split(text) == expected
    assert rules_of(stage).split(text) == expected


@both
@given(text=texts)
def test_both_twins_cut_as_tokenizers_does(stage, text):
    check_units(stage, text)


@both
def test_no_rule_of_kotok_cuts_a_long_run(stage):
    check_units(stage, "".join(run * 2500 + "!" for run in ("가", " ", "가 ", "\n", "=", " \n")))


@pytest.mark.slow
def test_every_character_is_of_the_kind_that_tokenizers_gives_it():
    """If a later tokenizers fails this, it has a later Unicode. kotok's tables must stay."""
    characters = [chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000]
    check_units(GptPhrases, "".join(f"a{c}{c}a1{c}{c}1" for c in characters))


@both
def test_letters_of_later_unicode_versions_stay_symbols(stage):
    in_unicode_16, in_unicode_17 = "\U000105c0", "\U000323b0"
    text = f"a{in_unicode_16}{in_unicode_17}"
    expected = [f"a{in_unicode_16}", in_unicode_17]
    assert rules_of(stage).split(text) == expected
    assert engines.for_pre_tokenizer(rules_of(stage)).split(text) == expected


@both
@given(text=texts)
def test_both_twins_put_the_same_marks(stage, text):
    twin = MarkingEngine(engines.for_pre_tokenizer(rules_of(stage)), ())
    assert engines.for_marked_units(rules_of(stage), {}).split(text) == twin.split(text)


def test_a_mark_stands_between_a_noun_and_its_particle():
    units = engines.for_marked_units(rules_of(Gpt), {}).split("그는 학교에서도 3을\n  봤다")
    shown = [unit.replace(MARK, "|") for unit in units]
    assert shown == ["그는", " 학교|에서도", " ", "3", "을", "\n", " ", " 봤다"]


@pytest.mark.parametrize("name", ["gpt", "gpt-phrases"])
class TestATrainedTokenizer:
    @given(text=texts)
    def test_the_promises_hold(self, name, text):
        check_promises(trained(f"{name}+morphbpe-900"), text)

    @given(text=texts)
    def test_a_long_text_keeps_its_ids_when_threads_share_it(self, name, text):
        tok = trained(f"{name}+morphbpe-900")
        long_text = text * (20_000 // (len(text) + 1))
        assert tok.encode_batch([long_text], threads=2) == [tok.encode(long_text)]

    def test_no_space_is_added_or_dropped(self, name):
        tok = trained(f"{name}+morphbpe-900")
        assert tok.tokenize("a") == ["a"]
        assert tok.decode(tok.encode(" a")) == " a"

    def test_a_user_word_is_one_token(self, name):
        words = ["메트포르민", "한국 은행"]
        tok = train_small(
            ["메트포르민을 한국 은행에"] * 2, f"{name}+morphbpe-400", user_words=words
        )
        assert tok.tokenize("메트포르민을 한국 은행에 ") == [
            "메트포르민",
            "을",
            "▁한국▁은행",
            "에",
            "▁",
        ]

    def test_spaces_cannot_be_tokens(self, name):
        with pytest.raises(kotok.KotokError, match="spaces cannot be tokens; leave"):
            kotok.train(SAMPLE, f"{name}+morphbpe-900", spaces="token")


def test_a_token_that_starts_with_a_tab_belongs_to_its_word():
    encoding = train_small(["a\tif\n"] * 3, "gpt+morphbpe-400").align("a\tif\n")
    assert (encoding.pieces, encoding.word_ids) == (["a", "\tif", "<0x0A>"], [0, 1, None])


@given(start=texts, letter=st.sampled_from("가sl"), word=texts)
def test_with_gpt_another_word_never_changes_the_ids_before_it(start, letter, word):
    tok = trained("gpt+morphbpe-900")
    ids = tok.encode(start + letter)
    assert tok.encode(f"{start}{letter} {word}")[: len(ids)] == ids
