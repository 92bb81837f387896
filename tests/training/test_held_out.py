"""The report of how many tokens an extension saves on held-out texts."""

import random
import re

import pytest
from conftest import trained

import kotok
from kotok._util.progress import send_messages_to
from kotok.own_tokenizer import to_bytes
from kotok.training import sampling_reader
from kotok.training.counting import learner_input

pytestmark = pytest.mark.filterwarnings("ignore:the corpus has only")

NOUNS = ["손해", "배상", "청구", "금지", "원칙", "행정", "처분", "재산"]
# Each compound is in several texts.
SHARED_TERMS = [f"{a}{b}권은 {n}번 나온다" for a in NOUNS for b in NOUNS[:2] for n in range(5)]


def report(corpus, add=16, base="mecab+bpe-8k", **options):
    messages = []
    with send_messages_to(messages.append):
        tok = kotok.extend(trained(base), corpus, add, compounds=True, **options)
    return tok, "".join(messages[1:])


def shares(message):
    return list(map(float, re.findall(r"([0-9.]+)%", message)))


def test_it_gives_the_saving_at_three_sizes_and_the_same_tokenizer():
    tok, message = report(iter(SHARED_TERMS))  # like a pipe, this can be read only once
    assert re.search(r"held-out texts: \S+ with 16 new pieces, \S+ with 8, \S+ with 4\.", message)
    assert shares(message)[0] > shares(message)[-1]
    assert "too little text for a reliable figure" in message
    quiet, nothing = report(SHARED_TERMS, progress=False)
    assert (to_bytes(quiet), nothing) == (to_bytes(tok), "")


@pytest.mark.parametrize("weight", [1, 3])
def test_a_held_out_text_and_its_copies_are_not_learned_from(weight):
    texts = [f"{noun}권자들" for noun in NOUNS]
    corpus = [kotok.Corpus(texts * 2, weight=weight), kotok.Corpus([f" {t} " for t in texts])]
    reader = sampling_reader.SamplingReader(corpus)
    list(reader.batches())
    text = min(reader.held_out(), key=len)
    assert reader.held_out() == {text: 2 * weight, f" {text} ": 1}

    # Each text has a word of its own, which saves tokens only if that text was learned from.
    words = [letter * 2 for letter in "αβγδεζηθικλμ"]
    tok, message = report(kotok.Corpus(words * 2, weight=weight), 200)
    assert set(shares(message)) == {0}
    assert all(len(tok.encode(word)) == 1 for word in words)


def test_the_sample_has_a_limit_and_does_not_depend_on_the_order(monkeypatch):
    monkeypatch.setattr(sampling_reader, "_MAX_CHARS", 100)
    samples = []
    for seed in (1, 2):
        texts = [f"글 {number:03}" for number in range(1000)] * 2
        random.Random(seed).shuffle(texts)
        reader = sampling_reader.SamplingReader(texts)
        list(reader.batches())
        samples.append(reader.held_out())
    assert samples[0] == samples[1]
    assert (len(samples[0]), set(samples[0].values())) == (19, {2})


@pytest.mark.parametrize("base", ["mecab-nouns+bpe-700", "gpt+morphbpe-550"])
def test_other_kinds_of_base_have_a_report(base):
    assert shares(report(SHARED_TERMS, base=base)[1])[0] > 0


def test_a_hugging_face_base_has_a_report(tmp_path):
    trained("gpt+morphbpe-550").export(tmp_path / "base")
    messages = []
    with send_messages_to(messages.append):
        kotok.extend(tmp_path / "base", SHARED_TERMS, 16, user_words=["손해배상권"])
    assert "with 16 new pieces" in messages[-1]
    assert shares(messages[-1])[0] > 0


@pytest.mark.filterwarnings("ignore:to stay within the memory cap")
def test_it_says_why_it_cannot_measure(tmp_path, monkeypatch):
    assert "because the corpus is one text" in report(["손해배상청구권"] * 3)[1]
    kotok.count(SHARED_TERMS, "mecab", tmp_path / "a.counts", compounds=True)
    assert "because saved counts have no texts" in report(tmp_path / "a.counts")[1]
    monkeypatch.setattr(learner_input, "min_count_that_fits", lambda *_: 6)
    assert "because the memory cap left out" in report(SHARED_TERMS, memory="1GB")[1]


def test_the_command_reports_unless_it_is_quiet(command, write, tmp_path):
    corpus = write("a.txt", "\n".join(SHARED_TERMS))
    arguments = ["extend", "mecab+bpe-8k", corpus, "--add", 8, "--compounds", "-o", tmp_path / "t"]
    assert "Tokens saved on" in command(*arguments)[2]
    assert command(*arguments, "--quiet") == (0, "", "")


def test_there_is_no_figure_for_no_new_pieces():
    _, message = report(SHARED_TERMS, min_count=1000)
    assert "not measured, because the texts that were not held out give no new piece" in message
