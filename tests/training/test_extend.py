"""Adding a domain's pieces to a tokenizer, and finding its terms."""

import pytest
from conftest import SAMPLE, trained

import kotok
from kotok import KotokError, KotokWarning
from kotok.tokenizer import codec_of

DRUGS = ["아토르바스타틴", "메트포르민", "에스시탈로프람"]
CORPUS = [
    f"환자에게 {drug}{rest}"
    for drug in DRUGS
    for rest in ("을 투여한다.", "은 효과가 있다.", "의 부작용을 살핀다.", "과 함께 먹는다. 뷁")
] * 3


def tokens(tok, texts):
    return sum(map(len, tok.encode_batch(texts)))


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
