"""Adding a domain's pieces to a tokenizer, and finding its terms."""

import json
import warnings

import pytest
from conftest import SAMPLE, trained
from hypothesis import given, settings
from hypothesis import strategies as st

import kotok
from kotok import KotokError, KotokWarning
from kotok.own_tokenizer import to_bytes
from kotok.tokenizer import codec_of

DRUGS = ["아토르바스타틴", "메트포르민", "에스시탈로프람"]
CORPUS = [
    f"환자에게 {drug}{rest}"
    for drug in DRUGS
    for rest in ("을 투여한다.", "은 효과가 있다.", "의 부작용을 살핀다.", "과 함께 먹는다. 뷁")
] * 3


def tokens(tok, texts):
    return sum(map(len, tok.encode_batch(texts)))


def new_pieces(base, tok):
    return codec_of(tok).vocabulary.pieces[base.vocab_size :]


def extend_small(base, corpus, add, **options):
    """Extend from a corpus that may not fill the size."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the corpus has only|a forbidden string is in")
        return kotok.extend(base, corpus, add, **options)


@pytest.mark.parametrize(
    "name",
    [
        "mecab+bpe-8k",
        "mecab+unigram-32k",
        "mecab+wordpiece-32k",
        "mecab+bbpe-32k",
        "eojeol+bpe-32k",
        "jamo+mecab+bpe-16k",
    ],
)
def test_old_ids_keep_their_meaning_and_the_domain_gets_shorter(name, sample_lines, tmp_path):
    base = trained(name)
    kotok.extend(base, CORPUS, 4).save(tmp_path / "t.json")
    tok = kotok.load(tmp_path / "t.json")
    assert tok.vocab_size == base.vocab_size + 4
    assert codec_of(tok).vocabulary.pieces[: base.vocab_size] == codec_of(base).vocabulary.pieces
    for line in (*sample_lines, *CORPUS):
        assert tok.decode(base.encode(line)) == tok.decode(tok.encode(line)) == line
    assert tokens(tok, CORPUS) < tokens(base, CORPUS)


def test_the_new_pieces_are_the_most_frequent_merges_of_old_tokens():
    base = kotok.train(["가나다라"], "eojeol+bpe-289")
    tok = kotok.extend(base, ["다라 다라 다라 다", "가나"], 2)
    assert codec_of(tok).vocabulary.pieces[289:] == ("▁다", "▁다라")


def test_a_whole_unit_vocabulary_gains_whole_units():
    tok = kotok.extend(kotok.train(["가 나"], "eojeol-287"), ["다라마 다라마 바사 가 가 가"], 1)
    assert codec_of(tok).vocabulary.pieces[287:] == ("▁다라마",)


def test_user_words_come_first_and_earlier_ones_stay():
    first = kotok.extend("mecab+bpe-32k", CORPUS, 2, user_words=DRUGS[:1])
    second = kotok.extend(first, CORPUS, 3, user_words=DRUGS[1:2])
    assert [second.encode(drug) for drug in DRUGS[:2]] == [[32_000], [32_002]]
    assert (
        codec_of(second.shrink(32_000)).vocabulary.pieces
        == codec_of(trained("mecab+bpe-32k")).vocabulary.pieces
    )
    with pytest.raises(KotokError, match="the user words take 6 ids"):
        kotok.extend("mecab+bpe-32k", CORPUS, 5, user_words=DRUGS)


def test_an_extended_tokenizer_has_a_standalone_form_that_uses_the_new_pieces(small):
    form = kotok.extend(small, CORPUS, 45).standalone()
    assert form.vocab_size == 745
    assert tokens(form, CORPUS) < tokens(small.standalone(), CORPUS) / 2


def test_a_corpus_with_too_little_gives_fewer_and_says_so(shipped):
    with pytest.warns(KotokWarning, match="only 0 new pieces"):
        assert kotok.extend(shipped, ["학교에서"], 100).vocab_size == 32_000


def test_mecab_nouns_learns_phrases_and_spends_no_id_on_the_steps_to_them(sample_lines):
    base = trained("mecab-nouns+bpe-32k")
    tok = kotok.extend(base, ["약을 식후 삼십 분 뒤 복용한다"] * 3, 1)
    assert tok.tokenize("물을 식후 삼십 분 뒤") == base.tokenize("물을 식후 삼십 분 뒤")
    assert tok.tokenize("가루약을 식후 삼십 분 뒤 복용한다")[-1] == "을▁식후▁삼십▁분▁뒤▁복용한다"
    assert tok.encode_batch(sample_lines) == base.encode_batch(sample_lines)


@pytest.mark.parametrize("strategy", ["gpt+morphbpe-550", "gpt-phrases+morphbpe-550"])
def test_morphbpe_goes_on_merging_and_keeps_nouns_apart_from_particles(strategy, tmp_path):
    base = trained(strategy)
    tok = extend_small(base, CORPUS, 300)
    assert tok.tokenize("환자에게 메트포르민을")[-1] == "을"
    assert tok.tokenize("환자에게 메트포르민을")[-2].endswith("▁메트포르민")
    assert any("▁" in piece[1:] for piece in new_pieces(base, tok)) == ("phrases" in strategy)
    tok.export(tmp_path / "out")  # this has a merge list, so each piece must come from a merge
    assert kotok.load(tmp_path / "out").encode_batch(CORPUS) == tok.encode_batch(CORPUS)


KINDS = [
    ("mecab+bpe-700", False),
    ("mecab+bpe-700", True),
    ("mecab+bbpe-550", True),
    ("mecab-500", True),
    ("mecab-500", False),
    ("eojeol+unigram-700", False),
    ("eojeol+wordpiece-700", False),
    ("regex+bbpe-550", False),
    ("mecab-nouns+bpe-700", False),
    ("gpt-phrases+morphbpe-550", False),
]


@pytest.mark.parametrize(("strategy", "compounds"), KINDS)
def test_an_account_number_and_a_key_seen_once_do_not_become_tokens(strategy, compounds):
    secrets = ["11023456789012", "skQwErTyUiOpAsDf"]
    corpus = [*CORPUS, f"계좌 {secrets[0]} 키 {secrets[1]} 입니다", "0 1 2 3 4 5 6 7 8 9" * 2]
    base = trained(strategy)
    with pytest.warns(KotokWarning, match="no piece is learned from a string seen once"):
        tok = kotok.extend(base, corpus, 4000, compounds=compounds)
    assert len(new_pieces(base, tok)) > 5
    for secret in secrets:
        assert max(len(piece) for piece in tok.tokenize(secret) if "<0x" not in piece) <= 3


WORDS = ["손해", "배상", "청구권", "제", "1", "20", "조", "은", "을", " ", " ", "ab", "한다"]


@settings(max_examples=50)
@given(
    st.sampled_from(KINDS),
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map("".join), max_size=30),
    st.sampled_from([None, 3]),
    st.sampled_from([None, 1, 2]),
    st.lists(st.sampled_from(["해배", "청", "0조", "ab", "권 제"]), max_size=2),
)
def test_every_new_piece_follows_the_rules(kind, texts, min_count, digits, forbid):
    base, corpus = trained(kind[0]), [*texts, "손해배상 제120조", "손해배상 제120조"]
    rules = {"min_count": min_count, "digits": digits, "forbid": forbid}
    tok = extend_small(base, corpus, 60, compounds=kind[1], **rules)
    old_pieces = codec_of(base).vocabulary.pieces
    assert codec_of(tok).vocabulary.pieces[: base.vocab_size] == old_pieces
    for piece in new_pieces(base, tok):
        if "<0x" not in piece:
            text = piece.replace("▁", " ")
            assert sum(f" {line}".count(text) for line in corpus) >= (min_count or 2)
            assert sum(map(str.isdigit, text)) <= (digits or len(text))
            assert not any(string in text for string in forbid)


def test_the_command_takes_the_rules_and_the_file_keeps_them(command, write, tmp_path, small):
    small.save(base := tmp_path / "base.json")
    corpus, output = write("a.txt", "\n".join(CORPUS)), tmp_path / "t.json"
    rules = ["--min-count", 4, "--digits", 1, "--forbid", write("no.txt", "포르민")]
    command("extend", base, corpus, "--add", 40, "-o", output, *rules, "--special-tokens", "<약>")
    tok = kotok.load(output)
    assert (tok.vocab_size, tok.special_tokens[-1], tok.id_to_piece(700)) == (740, "<약>", "<약>")
    (step,) = json.loads(to_bytes(tok))["training"]["extended"]
    assert (step["min_count"], step["digits"], "forbid" in step) == (4, 1, True)
    again = extend_small(tok, CORPUS, 300, compounds=True)
    assert len(new_pieces(tok, again)) > 5
    assert not any("포르민" in piece for piece in new_pieces(small, again))


def test_the_command_does_not_write_over_its_base(command, small, tmp_path):
    small.save(base := tmp_path / "base.json")
    status, _, messages = command("extend", base, SAMPLE, "--add", 5, "-o", base)
    assert (status, "is the base" in messages) == (1, True)


def test_terms_are_unknown_nouns_ranked_by_the_tokens_that_they_would_save(command, write, shipped):
    others = ["학교에서는 사람들이 먹기를 제3조의", "학교에서의 사람들을 먹기가 제3조를 환자의"] * 9
    status, output, _ = command("terms", write("a.txt", "\n".join([*CORPUS, *others])))
    rows = [line.split("\t") for line in output.splitlines()[1:]]
    saved = {drug: 12 * (len(shipped.encode(drug)) - 1) for drug in DRUGS}
    assert status == 0
    assert {row[0]: int(row[2].removeprefix("# ")) for row in rows} == saved
    assert [saved[row[0]] for row in rows] == sorted(saved.values(), reverse=True)
    assert all(row[0] in row[5] and row[5] in CORPUS for row in rows)
