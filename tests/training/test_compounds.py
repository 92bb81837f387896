"""Pieces that join the nouns of a compound."""

import functools
import json
import pickle
from dataclasses import replace

import pytest
from awkward_text import fragments
from conftest import SAMPLE, train_small, trained
from hypothesis import given
from hypothesis import strategies as st
from promises import check_promises

import kotok
from kotok import KotokError
from kotok.core import engines
from kotok.core.own_codec import unit_rules
from kotok.own_tokenizer import parts_of, to_bytes

TERMS = ["손해배상청구권", "과잉금지원칙", "제37조제2항", "비영리법인들"]
CORPUS = [
    f"그 {term}{rest}" for term in TERMS for rest in ("까지 남는다.", "에 따른다.", "부터 본다.")
]
# Nouns of every kind, whole compounds, and their parts, to put side by side.
NOUNS = [*TERMS, "손해", "배상", "청구권", "제", "37", "조", "X", "漢", "들", "의자", "메트포르민"]
noun_texts = st.lists(st.sampled_from(NOUNS) | fragments, max_size=12).map("".join)


@functools.cache
def extended(name="mecab+bpe-8k"):
    return kotok.extend(trained(name), CORPUS, len(TERMS), compounds=True)


@functools.cache
def of_each_kind():
    lines = [*SAMPLE.read_text(encoding="utf-8").splitlines(), *CORPUS * 3, "메트포르민"]
    options = {"compounds": True, "user_words": ["메트포르민", "배상"]}
    return [
        extended(),
        train_small(lines, "mecab+unigram-800", spaces="token", **options),
        train_small(lines, "jamo+mecab+bpe-800", **options),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "mecab+bpe-8k",
        "mecab+unigram-32k",
        "mecab+wordpiece-32k",
        "mecab+bbpe-32k",
        "mecab-32k",
        "jamo+mecab+bpe-16k",
    ],
)
def test_a_compound_takes_one_id_and_other_text_keeps_its_ids(name, sample_lines):
    base, tok = trained(name), extended(name)
    new_ids = [tok.encode(f"{term}까지")[0] for term in TERMS]
    assert sorted(new_ids) == list(range(base.vocab_size, tok.vocab_size))
    assert [tok.decode([token_id]) for token_id in new_ids] == TERMS
    # A compound that has no piece is cut as before, also where its piece needs a space.
    others = [*sample_lines, "손해배상책임은", "금지원칙들", "가\n손해배상청구권"]
    assert tok.encode_batch(others) == base.encode_batch(others)


def test_a_compound_is_found_inside_a_longer_one_but_not_inside_a_morpheme():
    assert extended().tokenize("과잉금지원칙위반")[0] == "▁과잉금지원칙"
    assert "▁손해배상청구권" not in extended().tokenize("손해배상청구권리")


@pytest.mark.filterwarnings("ignore:the corpus has only")
@pytest.mark.parametrize("name", ["mecab+bpe-32k", "mecab-nouns+bpe-32k", "jamo+mecab+bpe-16k"])
def test_no_piece_joins_a_noun_with_its_particle(name):
    corpus = ["손해배상청구권은 없다", "제조업자ㆍ수입업자는 없다"] * 5
    tok = kotok.extend(trained(name), corpus, 100, compounds=True)
    for text in corpus[:2]:
        assert text.index(" ") - 1 in [start for start, _ in tok.align(text).offsets]
    assert len(tok.encode(corpus[1])) < len(trained(name).encode(corpus[1]))


@pytest.mark.filterwarnings("ignore:the corpus has only")
@pytest.mark.parametrize("compounds", [False, True])
@pytest.mark.parametrize("text", ["언론ㆍ출판의 자유", "법원ㆍ헌법재판소의 권한"])
def test_a_particle_that_needs_the_next_word_to_be_seen_stays_apart(text, compounds):
    tok = kotok.extend(trained("mecab+bpe-32k"), [text] * 5, 100, compounds=compounds)
    assert "의" in tok.tokenize(text)


def test_the_first_ids_go_to_the_compounds_that_save_most():
    corpus = ["손해배상청구권은"] * 9 + ["손해배상은"] * 4 + ["과잉금지는"] * 2
    tok = kotok.extend(trained("mecab+bpe-8k"), corpus, 3, compounds=True)
    pieces = list(map(tok.id_to_piece, range(8000, 8003)))
    assert pieces == ["▁손해배상청구권", "▁손해배상", "▁과잉금지"]


@given(noun_texts)
def test_the_promises_hold_and_the_twins_agree(text):
    for tok in of_each_kind():
        check_promises(tok, text)
        parts, normalized = parts_of(tok), tok.normalize(text)
        joining = unit_rules(parts)
        for rules in (joining, replace(joining, compounds=(), marks_runs=True)):
            native = engines.for_pre_tokenizer(rules, parts.user_words)
            assert engines.is_native(native)
            assert native.split(normalized) == engines.in_python(rules, parts.user_words).split(
                normalized
            )


@given(noun_texts)
def test_no_text_gets_longer(text):
    assert len(extended().encode(text)) <= len(trained("mecab+bpe-8k").encode(text))


@pytest.mark.parametrize(
    "strategy",
    [
        "mecab+bpe-1k",
        "mecab+unigram-1k",
        "mecab+wordpiece-1k",
        "mecab+bbpe-1k",
        "mecab+morphbpe-1k",
        "mecab-1k",
        "jamo-content+mecab+bpe-1k",
        "mecab-stock+bpe-1k",
        pytest.param("kiwi+bpe-1k", marks=pytest.mark.optional),
    ],
)
def test_training_learns_compounds_with_every_learner(strategy):
    tok = train_small(CORPUS * 2, strategy, compounds=True)
    assert tok.align("그 손해배상청구권에").offsets[-2:] == [(1, 9), (9, 10)]
    assert len(train_small(CORPUS * 2, strategy).encode("손해배상청구권")) > 1


@pytest.mark.parametrize("strategy", ["eojeol+bpe", "sentence+bpe", "syllable", "gpt+bbpe"])
def test_a_pre_tokenizer_that_knows_no_nouns_is_refused_by_name(strategy):
    message = f"compounds .* and {strategy.partition('+')[0]} does not"
    with pytest.raises(KotokError, match=message):
        kotok.train(CORPUS, f"{strategy}-1k", compounds=True)
    with pytest.raises(KotokError, match=message):
        kotok.extend(train_small(CORPUS, f"{strategy}-1k"), CORPUS, 1, compounds=True)


@pytest.mark.parametrize("strategy", ["mecab-nouns+bpe-1k", "gpt+morphbpe-1k"])
def test_it_changes_nothing_where_pieces_join_nouns_anyway(strategy):
    tok = train_small(CORPUS, strategy, compounds=True)
    assert to_bytes(tok) == to_bytes(train_small(CORPUS, strategy))


def test_the_file_and_a_pickle_keep_the_compounds(tmp_path):
    extended().save(path := tmp_path / "t.json")
    for copy in (kotok.load(path), pickle.loads(pickle.dumps(extended()))):
        assert copy.encode_batch(CORPUS) == extended().encode_batch(CORPUS)
    document = json.loads(path.read_bytes())
    assert document["version"] == 2
    for value in (document["compounds_from"] + 1, -1, "0", 1.5):
        path.write_text(json.dumps({**document, "compounds_from": value}), encoding="utf-8")
        with pytest.raises(KotokError, match="damaged or was edited"):
            kotok.load(path)


def test_shrinking_gives_the_base_back_and_extending_again_goes_on():
    base = trained("mecab+bpe-8k")
    assert extended().shrink(8000).encode_batch(CORPUS) == base.encode_batch(CORPUS)
    again = kotok.extend(extended(), ["손해배상청구권행사는"] * 2, 1)
    assert again.tokenize("손해배상청구권행사는") == ["▁손해배상청구권행사", "는"]
    assert again.encode_batch(CORPUS) == extended().encode_batch(CORPUS)


def test_the_standalone_form_and_the_exports_use_the_compounds(tmp_path):
    form = extended().standalone()
    form.export(tmp_path / "plain")
    form.export(tmp_path / "ko.model", format="sentencepiece")
    extended().export(tmp_path / "with-kotok")
    for tok in (form, *map(kotok.load, tmp_path.iterdir())):
        assert tok.encode("손해배상청구권만") == extended().encode("손해배상청구권만")


def test_saved_counts_and_checkpoints_give_the_same_tokenizer(command, write, tmp_path):
    base, corpus = trained("mecab+bpe-8k"), write("a.txt", "\n".join(CORPUS))
    command("count", corpus, "-s", "mecab", "--compounds", "-o", tmp_path / "with.counts")
    kotok.count(corpus, "mecab", tmp_path / "without.counts")
    kotok.extend(base, corpus, 1, checkpoint=tmp_path / "work")
    for source in (tmp_path / "with.counts", corpus, corpus):
        tok = kotok.extend(base, source, 4, compounds=True, checkpoint=tmp_path / "work")
        assert to_bytes(tok) == to_bytes(extended())
    with pytest.raises(KotokError, match="counted without compounds; count the text again with"):
        kotok.extend(base, tmp_path / "without.counts", 4, compounds=True)
    with pytest.raises(KotokError, match="counted with compounds"):
        kotok.extend(base, tmp_path / "with.counts", 4)


def test_a_user_word_stays_one_token_inside_a_compound():
    corpus = ["메트포르민처방환자는"] * 3
    tok = kotok.extend(
        trained("mecab+bpe-8k"), corpus, 3, compounds=True, user_words=["메트포르민"]
    )
    assert tok.tokenize(corpus[0]) == ["▁메트포르민", "처방환자", "는"]
