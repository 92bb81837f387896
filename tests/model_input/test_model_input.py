"""`Tokenizer.model_input`: truncation, overlap and padding."""

import pickle

import numpy as np
import pytest
import tokenizers
from conftest import trained
from hub_models import hub_folder
from hypothesis import assume, given
from hypothesis import strategies as st
from other_tokenizers import OTHERS

import kotok
from kotok import KotokError
from kotok.foreign.hugging_face import HuggingFaceTokenizer

SINGLE, PAIR = "[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1"
DIGITS = {token: index for index, token in enumerate(["[PAD]", "[CLS]", "[SEP]", *"0123456789"])}
digits = st.text("0123456789", max_size=14)


def digit_backend():
    backend = tokenizers.Tokenizer(tokenizers.models.BPE(DIGITS, []))
    backend.add_special_tokens(["[PAD]", "[CLS]", "[SEP]"])
    return backend


def pieces(tok, batch):
    return [" ".join(map(tok.id_to_piece, row)) for row in batch.input_ids]


@given(
    st.lists(st.tuples(digits, digits), min_size=1, max_size=3),
    st.integers(5, 20),
    st.sampled_from(["longest", "first", "second"]),
    st.sampled_from(["left", "right"]),
    st.sampled_from(["left", "right"]),
    st.sampled_from(["longest", "max_length"]),
)
def test_rows_are_those_of_tokenizers(pairs, length, truncation, cut_side, pad_side, padding):
    backend = digit_backend()
    tok = HuggingFaceTokenizer(backend.to_str(), "digits")
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        SINGLE, PAIR, [("[CLS]", 1), ("[SEP]", 2)]
    )
    strategy = "longest_first" if truncation == "longest" else f"only_{truncation}"
    backend.enable_truncation(length, strategy=strategy, direction=cut_side)
    backend.enable_padding(direction=pad_side, length=length if padding == "max_length" else None)
    # tokenizers stops reading a text at the limit, which changes the text that gets a spare token.
    assume(truncation != "longest" or all(min(map(len, pair)) < length for pair in pairs))

    def build():
        options = {"truncation": truncation, "truncation_side": cut_side, "max_length": length}
        options |= {"padding": padding, "padding_side": pad_side}
        return tok.model_input(*zip(*pairs, strict=True), template=PAIR, offsets=True, **options)

    try:
        expected = backend.encode_batch(pairs)
    except Exception:
        with pytest.raises(KotokError, match="leaves room for 0 tokens"):
            build()
        return
    batch = build()
    assert batch["input_ids"].tolist() == [row.ids for row in expected]
    assert batch["attention_mask"].tolist() == [row.attention_mask for row in expected]
    assert batch["token_type_ids"].tolist() == [row.type_ids for row in expected]
    assert batch.offsets.tolist() == [list(map(list, row.offsets)) for row in expected]


def test_windows_repeat_the_question_and_overlap():
    tok = HuggingFaceTokenizer(digit_backend().to_str(), "digits")
    options = {"template": PAIR, "max_length": 8, "truncation": "second", "overlap": 1}
    batch = tok.model_input(["9", "8"], ["01234567", "5"], **options)
    assert pieces(tok, batch) == [
        "[CLS] 9 [SEP] 0 1 2 3 [SEP]",
        "[CLS] 9 [SEP] 3 4 5 6 [SEP]",
        "[CLS] 9 [SEP] 6 7 [SEP] [PAD] [PAD]",
        "[CLS] 8 [SEP] 5 [SEP] [PAD] [PAD] [PAD]",
    ]
    assert batch.examples.tolist() == [0, 0, 0, 1]
    assert batch.sequence_ids[3].tolist() == [-1, 0, -1, 1, -1, -1, -1, -1]
    from_the_end = tok.model_input(["01234"], max_length=3, overlap=0, truncation_side="left")
    assert pieces(tok, from_the_end) == ["2 3 4", "0 1 [PAD]"]


def test_offsets_and_word_ids_follow_the_padding(shipped):
    texts = ["학교에  간다", "[CLS]", ""]
    batch = shipped.model_input(texts, template=SINGLE, padding_side="left", offsets=True)
    assert (batch.input_ids == shipped.piece_to_id("[CLS]")).sum() == 3
    assert batch.offsets[0, -5:].tolist() == [[0, 2], [2, 3], [3, 4], [4, 7], [0, 0]]
    assert batch.word_ids[0, -5:].tolist() == [0, 0, -1, 1, -1]
    plain = pickle.loads(pickle.dumps(shipped.model_input(iter(texts), template=SINGLE)))
    assert list(plain) == ["input_ids", "attention_mask"]
    assert plain.attention_mask.sum(1).tolist() == batch.attention_mask.sum(1).tolist()
    assert {array.dtype for array in (*plain.values(), plain.token_type_ids)} == {np.dtype("int64")}
    with pytest.raises(KotokError, match="offsets=True"):
        _ = plain.offsets
    assert shipped.model_input([]).input_ids.shape == (0, 0)


def test_a_tokenizer_without_a_pad_token_still_pads():
    for name, pad in {"byte_level": "<|endoftext|>", "sentencepiece_bpe": "</s>"}.items():
        tok = OTHERS[name]()
        batch = tok.model_input(["비", "비가 많이 온다"])
        assert batch.input_ids[0, -1] == batch.pad_id == tok.piece_to_id(pad)
        assert tok.decode(batch.input_ids[0]) == "비"
    assert OTHERS["tiktoken_ranks"]().model_input(["a", "ab"]).input_ids[0].tolist() == [97, 0]
    assert trained("jamo-500").model_input(["가"], pad_token="[EOS]").pad_id == 3


@pytest.mark.optional
def test_gpt2_gets_what_transformers_gives_it():
    from transformers import AutoTokenizer

    folder, texts = hub_folder("openai-community/gpt2"), ["꽃이 핀다", "Hello"]
    theirs = AutoTokenizer.from_pretrained(folder, pad_token="<|endoftext|>", padding_side="left")
    ours = kotok.load(folder).model_input(texts, padding_side="left")
    assert {name: array.tolist() for name, array in ours.items()} == theirs(texts, padding=True)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["비가 온다"], {}, "give a list, also for one text"),
        ([[("가", "나")]], {}, "two lists"),
        ([["가", None]], {}, r"texts\[1\] is None"),
        ([["가"], ["좋아\ud83d"]], {}, r"pairs\[0\] has a lone surrogate"),
        ([["가"], []], {}, "1 texts and 0 pairs"),
        ([["가"]], {"template": PAIR}, r"no \$B"),
        ([["가"]], {"template": SINGLE, "max_length": 2}, "from 3 up"),
        ([["가"]], {"padding": "max_length"}, "give max_length"),
        ([["가"]], {"padding": True}, "choose from: longest, max_length"),
        ([["가"]], {"overlap": 2}, "give max_length"),
        ([["가"]], {"overlap": 4, "max_length": 4}, "up to 3"),
        ([["가"]], {"truncation": "second", "max_length": 4}, "is for pairs"),
        ([["가"], ["나"]], {"overlap": 1, "max_length": 4}, "'first' or 'second'"),
        ([["가"]], {"pad_token": "<pad>"}, "not a special token"),
    ],
)
def test_a_mistake_is_named(shipped, arguments, options, message):
    with pytest.raises(KotokError, match=message):
        shipped.model_input(*arguments, **options)
