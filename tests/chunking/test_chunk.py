"""`Tokenizer.chunk` and `Tokenizer.truncate`."""

import functools
import pickle
import sys
import unicodedata
from itertools import pairwise

import awkward_text
import numpy as np
import pytest
import regex
from conftest import SAMPLE, trained
from hypothesis import given
from hypothesis import strategies as st
from other_tokenizers import LINES, OTHERS
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from kotok import KotokError
from kotok.chunking.splitting import Splitter
from kotok.chunking.truncation import truncate
from kotok.foreign.hugging_face import HuggingFaceTokenizer

TEXT = SAMPLE.read_text(encoding="utf-8")
FAMILY = "👨‍👩‍👧"


@functools.cache
def xlm_style():
    backend = Tokenizer(models.Unigram())
    backend.normalizer = normalizers.NFKC()
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    options = {"special_tokens": ["<unk>"], "unk_token": "<unk>", "show_progress": False}
    backend.train_from_iterator(LINES, trainers.UnigramTrainer(vocab_size=600, **options))
    return HuggingFaceTokenizer(backend.to_str(), "xlm-style")


OWN = {name: functools.partial(trained, name) for name in ("mecab+bpe-32k", "jamo-500")}
OWN["gpt-phrases"] = functools.partial(trained, "gpt-phrases+morphbpe-700")
TOKENIZERS = {**OWN, **OTHERS, "xlm_style": xlm_style}
every_tokenizer = pytest.mark.parametrize("name", TOKENIZERS)
any_tokenizer = st.sampled_from(list(TOKENIZERS))
separators = st.sampled_from([" ", ". ", "다. ", "\n", "\n\n", "\n# ", "🇰🇷🇯🇵🇺🇸"])
documents = st.lists(awkward_text.fragments | separators, min_size=8, max_size=60).map("".join)


def characters(text):
    """Return the spans of the characters that are not white space."""
    return [
        (word.start() + character.start(), word.start() + character.end())
        for word in regex.finditer(r"[^\s\x1c-\x1f]+", text)
        for character in regex.finditer(r"\X", word[0])
    ]


def checked_chunks(tok, text, max_tokens, overlap=0):
    """Return the chunks, after checking all that `chunk` promises about any text."""
    chunks = tok.chunk(text, max_tokens, overlap)
    spans = characters(text)
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}
    covered = set()
    for chunk in chunks:
        assert chunk.text == text[chunk.start : chunk.end] == chunk.text.strip() != ""
        assert len(tok.encode(chunk.text)) <= max_tokens
        assert chunk.start in starts and chunk.end in ends
        covered.update(range(chunk.start, chunk.end))
    assert covered >= starts
    for first, second in pairwise(chunks):
        assert first.start < second.start and first.end < second.end
        assert len(tok.encode(text[second.start : first.end])) <= overlap
        assert overlap or first.end <= second.start
    return chunks


def split(text, max_tokens, overlap=0):
    """Split with one token for each code point that is not white space."""

    def count_tokens(start, end):
        return len("".join(text[start:end].split()))

    splitter = Splitter(text, count_tokens, max_tokens, overlap)
    return [chunk.text for chunk in splitter.text_chunks()]


@pytest.mark.parametrize("overlap_share", [0, 0.3, 0.99])
@given(any_tokenizer, documents, st.integers(0, 30))
def test_the_promises_hold_for_any_text(overlap_share, name, text, spare):
    tok = TOKENIZERS[name]()
    costs = [len(tok.encode(text[start:end])) for start, end in characters(text)]
    max_tokens = max([1, *costs]) + spare
    chunks = checked_chunks(tok, text, max_tokens, int(overlap_share * max_tokens))
    if len(tok.encode(text.strip())) <= max_tokens:
        assert len(chunks) <= 1


@given(any_tokenizer, documents, st.integers(0, 60))
def test_truncate_gives_a_start_that_fits(name, text, max_tokens):
    tok = TOKENIZERS[name]()
    kept = tok.truncate(text, max_tokens)
    assert text.startswith(kept) and len(tok.encode(kept)) <= max_tokens
    assert tok.truncate(text, len(tok.encode(text))) == text
    if kept != text:
        ends = [end for _, end in characters(text)]
        assert len(kept) in (0, *ends)
        for end in [end for end in ends if end > len(kept)][:1]:
            assert len(tok.encode(text[:end])) > max_tokens


@every_tokenizer
@pytest.mark.parametrize("form", ["prose", "no spaces", "NFD"])
def test_chunks_are_large_and_overlap_is_as_asked(name, form):
    tok = TOKENIZERS[name]()
    prose = " ".join(LINES[:15])
    forms = {"no spaces": prose.replace(" ", "·"), "NFD": unicodedata.normalize("NFD", prose)}
    text = forms.get(form, prose)
    chunks = checked_chunks(tok, text, 80, 30)
    assert len(chunks) > 2
    for first, second in pairwise(chunks):
        assert len(tok.encode(first.text)) > 30
        shared = text[second.start : first.end]
        one_word_more = text[: second.start].rstrip().rpartition(" ")[2] + " " + shared
        assert len(tok.encode(shared)) > 0
        assert len(tok.encode(one_word_more if form != "no spaces" else shared * 2)) > 30


@pytest.mark.parametrize(
    ("max_tokens", "marked"),
    [
        (20, "비가 온다. 눈도 온다.\n\n÷해가 난다. 달도 뜬다. 별도 뜬다."),
        (20, "비가 온다. 눈도 온다.\r\n÷해가 난다. 달도 뜬다. 별도 뜬다."),
        (17, "비가 온다.\n\n÷눈도 온다.\n해가 난다.\n달도 뜬다."),
        (12, "비가 온다. 눈도 온다. ÷해가 난다. 달도 뜬다."),
        (12, "정말 감사합니다 ÷다음에 또 올게요 ÷안녕히 계세요"),
        (14, "비가 온다. ÷오늘은 우산을\n챙겨서 나간다."),  # a wrapped line
        (13, '그는 "비가 온다. ÷눈도 오고 해도 난다"고'),  # a long quotation
        (17, "비가 온다.\n\n÷제1장 날씨\n\n눈도 온다. 해가 난다."),
        (8, "사과 배 포도\n÷수박 참외 딸기"),
        (8, "아주 맑고 푸른 ÷가을날의 하늘"),
        (4, "가나다라÷마바사아÷자차"),
        (16, "비가 온다.\n\n÷# 날씨\n\n눈도 온다. 해가 난다."),
    ],
)
def test_a_chunk_ends_at_the_best_kind_of_break(max_tokens, marked):
    assert split(marked.replace("÷", ""), max_tokens) == list(map(str.strip, marked.split("÷")))


def test_a_tiny_chunk_is_made_only_to_keep_the_next_part_whole():
    assert (
        split("제목\n\n" + "비가 온다. " * 6, 20)[0] == "제목\n\n비가 온다. 비가 온다. 비가 온다."
    )
    assert split("제목\n\n" + "비가 온다. " * 4, 20)[0] == "제목"
    assert split("그 " + "가" * 30, 20) == ["그 " + "가" * 19, "가" * 11]


def test_the_last_chunk_is_not_tiny():
    assert [len(chunk) for chunk in split("가" * 21, 20)] == [15, 6]
    assert [chunk.count(".") for chunk in split("비가 온다. " * 9, 40)] == [6, 3]


def test_overlap_is_whole_words_and_gives_way_to_the_next_word():
    assert split("aa bb cc dd ee ff", 8, 5) == ["aa bb cc dd", "cc dd ee ff"]
    assert split("abcdefghijkl", 8, 4) == ["abcdefgh", "efghijkl"]
    assert split("aa bb cc dd eeeeee", 8, 4) == ["aa bb cc dd", "dd eeeeee"]


def test_a_long_gap_is_left_out_even_with_overlap():
    text = "비가 온다" + " " * 5000 + "눈이 온다"
    chunks = checked_chunks(OTHERS["tiktoken_ranks"](), text, 20, 10)
    assert [chunk.text for chunk in chunks] == ["비가 온다", "눈이 온다"]


@pytest.mark.parametrize("character", ["\u1112\u1161\u11ab", "e\u0323\u0301", FAMILY, "🇰🇷", "👍🏽"])
def test_a_character_is_never_cut(character):
    tok, text = OTHERS["tiktoken_ranks"](), character * 300
    size = len(tok.encode(character))
    assert {chunk.text for chunk in tok.chunk(text, 2 * size - 1)} == {character}
    assert tok.truncate(text, 201 * size - 1) == character * 200
    assert tok.truncate(text, size - 1) == ""
    with pytest.raises(KotokError, match=f"at position 2 takes {size} tokens.*at least {size}"):
        tok.chunk("a " + text, size - 1)


def test_a_pile_of_marks_is_no_character():
    text = "a" + "\u0301" * 500
    assert "".join(chunk.text for chunk in OTHERS["tiktoken_ranks"]().chunk(text, 128)) == text


@pytest.mark.parametrize("overlap", [0, 16])
@pytest.mark.parametrize("text", [TEXT * 8, "".join(TEXT.split()) * 8], ids=["prose", "no spaces"])
def test_each_part_of_the_text_is_encoded_only_a_few_times(shipped, text, overlap):
    encoded = []

    def count_tokens(start, end):
        encoded.append(end - start)
        return len(shipped.encode(text[start:end]))

    assert len(list(Splitter(text, count_tokens, 128, overlap).text_chunks())) > 20
    assert sum(encoded) < 10 * len(text)
    encoded.clear()
    text *= 100
    truncate(text, count_tokens, 128)
    assert sum(encoded) < 5000


def test_arguments_and_results(shipped):
    assert shipped.chunk("", 5) == shipped.chunk(" \n", 5) == []
    assert shipped.chunk(" 비가 온다\n", sys.maxsize) == [("비가 온다", 1, 6)]
    chunks = shipped.chunk(TEXT, np.int64(50), np.int32(5))
    assert pickle.loads(pickle.dumps(chunks)) == chunks == shipped.chunk(TEXT, 50, overlap=5)
    for call, message in [
        (lambda: shipped.chunk("가", 0), "max_tokens is 0"),
        (lambda: shipped.chunk("가", 8, 8), "overlap is 8; .* up to 7"),
        (lambda: shipped.chunk("가", 8, 0.1), "overlap is 0.1"),
        (lambda: shipped.chunk("가 " * 500 + "\ud800", 8), "at position 1000"),
        (lambda: shipped.truncate("가", -1), "max_tokens is -1"),
        (lambda: shipped.truncate(None, 8), "not a str"),
    ]:
        with pytest.raises(KotokError, match=message):
            call()
