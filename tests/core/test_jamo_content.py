"""The native twin of `jamo-content` after `mecab`."""

import functools

from awkward_text import texts
from hypothesis import given
from hypothesis import strategies as st

from kotok.core import engines
from kotok.core.units import UnitRules
from kotok.normalizers import Jamo
from kotok.pre_tokenizers import Mecab
from kotok.text.chunks import CHUNK_CHARS


@functools.cache
def both_twins(folds=True, chunk_chars=CHUNK_CHARS, compounds=()):
    rules = UnitRules(Mecab(), Jamo(content_only=True), folds, chunk_chars, compounds=compounds)
    engine = engines.for_pre_tokenizer(rules)
    assert engines.is_native(engine)
    return engine, engines.in_python(rules)


@given(texts, st.booleans(), st.sampled_from([7, CHUNK_CHARS]))
def test_both_twins_keep_the_same_syllables(text, folds, chunk_chars):
    fast, slow = both_twins(folds, chunk_chars)
    assert fast.split(text) == slow.split(text)


def test_both_twins_agree_on_real_sentences_with_compounds(sample_lines):
    compound = " 동네책방".translate(Jamo().spellings())
    fast, slow = both_twins(compounds=(compound,))
    text = "\n".join(["동네책방에서", *sample_lines])
    assert fast.split(text)[:2] == [compound, "에서"]
    assert fast.split(text) == slow.split(text)


def test_the_spellings_of_a_subclass_leave_endings_as_they_are():
    class WithLatin(Jamo):
        def spellings(self):
            return super().spellings() | {ord("ㅂ"): "q"}

    rules = UnitRules(Mecab(), WithLatin(content_only=True))
    units = engines.for_pre_tokenizer(rules).split("가ㅂ니다")
    assert units == rules.split("가ㅂ니다")
    assert units[-1] == "ㅂ니다"
