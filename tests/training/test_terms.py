"""`kotok.propose_terms`."""

import pytest

import kotok

DRUGS = ["아토르바스타틴", "메트포르민"]
NOTES = [f"환자에게 {drug}{rest}" for drug in DRUGS for rest in ("을 준다.", "의 효과")] * 3


def test_python_gives_what_the_command_prints(command, write):
    path = write("a.csv", "번호,내용\n" + "".join(f"1,{note}\n" for note in NOTES), "utf-16")
    _, output, messages = command("terms", path)
    terms = kotok.propose_terms(path, column="내용", encoding="utf-16")
    assert {term.word for term in terms} == set(DRUGS)
    assert output.splitlines()[1:] == [
        f"{word}\tNNG\t# {saved}\t{times}\t{'+'.join(morphemes)}\t{example}"
        for word, saved, times, morphemes, example in terms
    ]
    assert "Read 12 texts" in messages
    assert "Found 2 terms," in messages
    assert "Found 1 term," in command("terms", path, "--top", "1")[2]


def test_terms_are_user_words_and_are_not_proposed_again():
    first, second = kotok.propose_terms(NOTES)
    assert kotok.propose_terms(iter(NOTES), top=1) == [first]
    assert kotok.propose_terms(NOTES, min_count=7) == []
    tok = kotok.extend("mecab+bpe-8k", NOTES, 2, user_words=[first])
    assert tok.user_words == (first.word,)
    assert [term.word for term in kotok.propose_terms(NOTES, tokenizer=tok, top=1)] == [second.word]


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [([" "], {}, "corpus is empty"), (NOTES, {"top": 0}, "top"), (NOTES, {"tokenizer": 3}, "is 3")],
)
def test_bad_arguments_are_refused(corpus, options, message):
    with pytest.raises(kotok.KotokError, match=message):
        kotok.propose_terms(corpus, **options)
