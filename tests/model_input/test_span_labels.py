"""Character spans become token labels and come back, or are reported as misfits."""

import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from awkward_text import texts
from conftest import train_small, trained
from hypothesis import given, settings
from hypothesis import strategies as st
from other_tokenizers import OTHERS

from kotok import KotokError, KotokWarning

SINGLE, PAIR = "[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1"
NAMES = ["O", "B-LC", "I-LC", "B-PS", "I-PS"]
TOKENIZERS = {
    "bpe": lambda: trained("mecab+bpe-700"),
    "bbpe": lambda: trained("eojeol+bbpe-700"),
    "nouns": lambda: trained("mecab-nouns+bpe-900"),
    "nfd": lambda: trained("nfd+eojeol+bpe-500"),
    "lossy": lambda: trained("nfkc+lower+eojeol+bpe-700", spaces="token", byte_fallback=False),
    **{name: OTHERS[name] for name in ("byte_level", "bert_style", "sentencepiece_bpe")},
}


def tags(labels):
    return " ".join("-" if label == -100 else NAMES[label] for label in labels)


@pytest.mark.parametrize("name", TOKENIZERS)
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data(), text=texts, on_misfit=st.sampled_from(["adjust", "ignore"]))
def test_every_span_comes_back_or_is_reported(name, data, text, on_misfit):
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=8)))
    kinds = st.sampled_from(["LC", "PS", None])
    spans = [(*span, data.draw(kinds)) for span in pairwise(edges)]
    spans = [span for span in spans if span[2]]
    cuts = [{}, {"max_length": 9}, {"max_length": 9, "overlap": 4}]
    sides = st.sampled_from(["left", "right"])
    options = data.draw(st.sampled_from(cuts))
    options = options and {**options, "truncation_side": data.draw(sides)}
    batch = TOKENIZERS[name]().model_input(
        ["", text], offsets=True, padding_side=data.draw(sides), **options
    )

    labels, misfits = batch.bio_labels([[], spans], NAMES, on_misfit=on_misfit)
    became = {misfit.span: misfit.labelled for misfit in misfits}
    assert all(span != labelled for span, labelled in became.items())
    labelled_spans = [(became.get((start, end), (start, end)), kind) for start, end, kind in spans]
    expected = [(*span, kind) for span, kind in labelled_spans if span]
    assert batch.bio_spans(labels, NAMES, strict=True) == [[], expected]
    for start, end, _ in spans[:2]:
        *positions, misfits = batch.answer_labels([None, (start, end)], on_misfit=on_misfit)
        answer = misfits[0].labelled if misfits else (start, end)
        assert set(batch.answer_spans(*positions)) == {None, answer}


def test_unknown_text_does_not_swallow_an_entity(small, shipped):
    for tok in (small, shipped):
        batch = tok.model_input(["부산에서뷁뛟 왔다"], template=SINGLE, offsets=True)
        labels, misfits = batch.bio_labels([[(0, 2, "LC"), (5, 6, "PS")]], NAMES)
        assert not misfits
        assert batch.bio_spans(labels, NAMES) == [[(0, 2, "LC"), (5, 6, "PS")]]


def test_spaces_and_bytes_get_the_right_labels(small):
    batch = small.model_input(["뷁 뛟  뷁"], template=SINGLE, offsets=True)
    labels, _ = batch.bio_labels([[(2, 6, "PS"), (0, 1, "LC")]], NAMES)
    assert tags(labels[0]) == "- O B-LC I-LC I-LC O B-PS" + " I-PS" * 7 + " -"


def test_decomposed_text_is_counted_as_it_was_given(shipped):
    batch = shipped.model_input([unicodedata.normalize("NFD", "서울 간다")], offsets=True)
    assert batch.bio_spans(batch.bio_labels([[(0, 5, "LC")]], NAMES).labels, NAMES)[0] == [
        (0, 5, "LC")
    ]
    (misfit,) = batch.bio_labels([[(0, 4, "LC")]], NAMES, on_misfit="adjust").misfits
    assert misfit == (0, (0, 4), "cut", (0, 5))


def test_a_user_word_of_several_eojeols_has_one_label():
    tok = train_small(["뉴욕 타임스 기자"], user_words=["뉴욕 타임스"])
    batch = tok.model_input(["뉴욕 타임스"] * 2, offsets=True)
    assert batch.input_ids.shape == (2, 1)
    labels, misfits = batch.bio_labels([[(0, 6, "LC")], [(3, 6, "PS")]], NAMES, on_misfit="ignore")
    assert tags(labels[:, 0]) == "B-LC -"
    assert misfits == [(1, (3, 6), "cut", None)]


def test_a_span_inside_a_token_of_particles_and_verbs_is_cut():
    text = "학교에서도 할 수 있다."
    tok = train_small([text] * 5, "mecab-nouns+bpe-1k")
    assert tok.tokenize(text) == ["▁학교", "에서도▁할▁수▁있다."]
    batch = tok.model_input([text], offsets=True)
    labels, misfits = batch.bio_labels([[(0, 2, "LC"), (6, 7, "PS")]], NAMES, on_misfit="adjust")
    assert (tags(labels[0]), misfits) == ("B-LC B-PS", [(0, (6, 7), "cut", (2, 13))])


def test_a_cut_span_is_never_adjusted_silently(shipped):
    batch = shipped.model_input(["그는 학교에 간다"], offsets=True)
    spans = [[(3, 4, "LC"), (4, 5, "PS"), (6, 9, "PS")]]
    with pytest.warns(KotokWarning, match=r"2 cut, 1 trimmed\): '학' at \(3, 4\) .* '학교'"):
        labels, misfits = batch.bio_labels(spans, NAMES)
    assert tags(labels[0]) == "O O B-LC O B-PS"
    assert [misfit.labelled for misfit in misfits] == [(3, 5), None, (7, 9)]
    with pytest.raises(KotokError, match="is cut"):
        batch.bio_labels(spans, NAMES, on_misfit="raise")
    with pytest.warns(KotokWarning, match="1 cut"):
        batch.answer_labels([(3, 4)])


def test_a_truncated_entity_is_left_out_of_the_loss(shipped):
    batch = shipped.model_input(["그는 학교에 간다"], max_length=3, offsets=True)
    with pytest.warns(KotokWarning, match="1 truncated"):
        assert tags(batch.bio_labels([[(3, 6, "LC")]], NAMES).labels[0]) == "O O -"


def test_ill_formed_predictions(shipped):
    batch = shipped.model_input(["서울 부산 대구 광주"], template=SINGLE, offsets=True)
    predicted = [[NAMES.index(tag) for tag in ["B-PS", "I-PS", "B-LC", "I-PS", "I-PS", "I-PS"]]]
    assert batch.bio_spans(predicted, NAMES) == [[(0, 2, "PS"), (3, 5, "LC"), (6, 11, "PS")]]
    assert batch.bio_spans(predicted, NAMES, strict=True) == [[(3, 5, "LC")]]


def test_answers_in_the_windows_of_a_pair(shipped):
    batch = shipped.model_input(
        ["어디", "어디"],
        ["서울 부산 대구 광주 대전", "서울"],
        template=PAIR,
        max_length=7,
        truncation="second",
        overlap=1,
        padding_side="left",
        offsets=True,
    )
    starts, ends, _ = batch.answer_labels([(6, 11), None], within="second")
    assert (starts.tolist(), ends.tolist()) == ([0, 3, 2], [0, 4, 2])
    assert batch.answer_spans(starts, ends, within="second") == [None, (6, 11), None]
    assert batch.answer_spans([1, 4, 5], [4, 3, 99], within="second") == [None] * 3
    labels, _ = batch.bio_labels([[(6, 11, "LC")], []], NAMES, within="second")
    assert list(map(tags, labels[:2])) == ["- - - O O - -", "- - - B-LC I-LC O -"]
    with pytest.raises(KotokError, match="'first' or 'second'"):
        batch.answer_labels([None, None])


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("bio_labels", ([[(0, 2, "LC"), (1, 3, "PS")]], NAMES), "overlap"),
        ("bio_labels", ([[(0, 9, "LC")]], NAMES), "outside its 6 characters"),
        ("bio_labels", ([[(2, 2, "LC")]], NAMES), "is empty"),
        ("bio_labels", ([[(0, 2)]], NAMES), "wrong form"),
        ("bio_labels", ([(0, 2, "LC")], NAMES), "wrong form"),
        ("bio_labels", ([[(0, 2, "DT")]], NAMES), "add 'B-DT'"),
        ("bio_labels", ([[], []], NAMES), "one for each text"),
        ("bio_labels", ([[]], ["LC", "PS"]), "give each label once"),
        ("bio_spans", (np.zeros((1, 3, 5)), NAMES), "argmax"),
        ("bio_spans", ([[0, 5, 0]], NAMES), "label 5 has no name"),
        ("answer_labels", ([(-1, 2)],), "outside"),
        ("answer_spans", ([[0.5]], [0]), "argmax"),
    ],
)
def test_a_mistake_is_named(shipped, method, arguments, message):
    batch = shipped.model_input(["서울에 간다"], offsets=True)
    with pytest.raises(KotokError, match=message):
        getattr(batch, method)(*arguments)
