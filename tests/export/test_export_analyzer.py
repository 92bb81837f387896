"""The folder for AutoTokenizer that runs kotok."""

import copy
import json
import os
import pickle
import subprocess

import pytest
from awkward_text import texts
from conftest import SAMPLE, python, trained
from hypothesis import given
from transformers import AutoTokenizer, DataCollatorForTokenClassification

import kotok
from kotok import KotokError
from kotok.export.auto_tokenizer import KotokTokenizer
from kotok.own_tokenizer import to_bytes

# The sample is small, and lacks the user words.
pytestmark = pytest.mark.filterwarnings("ignore:the corpus is too small|.* never took effect")

BERT = {"template": "[CLS] $A [SEP]"}
CHAT = (
    "{% for m in messages %}[BOS]{{ m.role }}\n{% if m.role == 'assistant' %}"
    "{% generation %}{{ m.content }}[EOS]{% endgeneration %}"
    "{% else %}{{ m.content | join }}{{ eos_token }}{% endif %}{% endfor %}"
)
TEXT = "비가 온다 2024년 [CLS]"


def exported(tok, folder, **options):
    tok.export(folder, **options)
    return KotokTokenizer.from_pretrained(folder)


def run(program, folder):
    env = {**os.environ, "HF_HOME": str(folder / "cache"), "HF_HUB_OFFLINE": "1"}
    result = python(program, cwd=folder, env=env, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        ("mecab+bpe-700", {"user_words": ("아토르바스타틴", "영치기 영차")}),
        ("jamo+mecab+bpe-700", {"spaces": "token"}),
        ("nfkc+lower+mecab+unigram-700", {"byte_fallback": False}),
        ("mecab+bbpe-700", {}),
        ("mecab-nouns+bpe-700", {}),
        ("eojeol+wordpiece-700", {}),
    ],
)
def test_ids_offsets_and_word_ids_are_those_of_kotok(strategy, options, tmp_path):
    tok = trained(strategy, **options)
    loaded = exported(tok, tmp_path, with_kotok=True, check=SAMPLE)
    assert to_bytes(kotok.load(tmp_path)) == to_bytes(tok)

    @given(texts)
    def same(text):
        ours, theirs = tok.align(text), loaded(text, return_offsets_mapping=True)
        assert (theirs["input_ids"], theirs["offset_mapping"]) == (ours.ids, ours.offsets)
        assert (theirs.word_ids(), theirs.tokens()) == (ours.word_ids, ours.pieces)
        assert loaded.decode(ours.ids) == tok.decode(ours.ids, keep_special=True)
        assert loaded.convert_tokens_to_string(ours.pieces) == loaded.decode(ours.ids)

    same()


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """One tokenizer as kotok runs it, and as tokenizers does by itself."""
    tok, folder = trained("eojeol+bpe-700"), tmp_path_factory.mktemp("twins")
    tok.export(folder / "plain", **BERT)
    through_kotok = exported(tok, folder / "kotok", with_kotok=True, **BERT)
    return through_kotok, AutoTokenizer.from_pretrained(folder / "plain")


OVERFLOW = {"max_length": 24, "stride": 3, "return_overflowing_tokens": True}


@pytest.mark.parametrize("pairs", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"add_special_tokens": False, "padding": True},
        {"padding": True, "pad_to_multiple_of": 16, "padding_side": "left"},
        {"padding": "max_length", "max_length": 20, "truncation": True},
        {"truncation": True, "padding": True, **OVERFLOW},
        {"truncation": "only_first", "padding": "max_length", **OVERFLOW},
    ],
)
def test_batches_come_out_as_from_tokenizers_itself(twins, options, pairs, sample_lines):
    lines = [" ".join(line.split()) for line in sample_lines[:6]]
    inputs = (lines, ["비가 온다", "눈", "간다"] * 2) if pairs else (lines,)
    ours, theirs = (x(*inputs, return_special_tokens_mask=True, **options) for x in twins)
    assert ours.data == theirs.data
    for row in range(len(theirs["input_ids"])):
        assert ours.word_ids(row) == theirs.word_ids(row)
        assert ours.sequence_ids(row) == theirs.sequence_ids(row)


def test_overflowing_rows_point_into_the_context(small, sample_lines, tmp_path):
    loaded, context = exported(small, tmp_path, **BERT), " ".join(sample_lines[:4])
    rows = loaded(
        "언제?", context, truncation="only_second", return_offsets_mapping=True, **OVERFLOW
    )
    seen = []
    for row, offsets in enumerate(rows["offset_mapping"]):
        inside = [x for x, part in zip(offsets, rows.sequence_ids(row), strict=True) if part == 1]
        seen += inside[3 if row else 0 :]
    assert row > 3
    assert seen == small.align(context).offsets


def test_words_are_encoded_as_their_sentence(shipped, tmp_path):
    loaded = exported(shipped, tmp_path, **BERT)
    words = ["학교에서도", "뷁", "서울 시청에", "갔다"]
    one = loaded(words, is_split_into_words=True, return_offsets_mapping=True)
    assert one["input_ids"] == shipped.encode(" ".join(words), bos="[CLS]", eos="[SEP]")
    assert one.word_ids()[:9] == [None, 0, 0, 0, 1, 1, 1, 1, 2]
    assert one["offset_mapping"][1:6] == [(0, 2), (2, 4), (4, 5), (0, 0), (0, 1)]
    assert one.word_ids()[-3:] == [3, 3, None]
    batch = loaded([words, words[:2]], [["비"], ["비", "눈"]], is_split_into_words=True)
    assert batch.word_ids(1)[-4:] == [None, 0, 1, None]
    assert batch["input_ids"][0][: len(one["input_ids"])] == one["input_ids"]
    features = [{"input_ids": ids, "labels": [0] * len(ids)} for ids in batch["input_ids"]]
    collated = DataCollatorForTokenClassification(loaded, return_tensors="np")(features)
    assert collated["labels"][1, -1] == -100


def test_special_tokens_in_a_text_are_parsed_only_on_request(small, tmp_path):
    text = "비가[SEP]온다 눈"
    parsed = small.encode("비가", eos="[SEP]") + small.encode("온다 눈")
    loaded = exported(small, tmp_path / "default")
    assert loaded.encode(text) == small.encode(text)
    asked = loaded(text, split_special_tokens=False, return_offsets_mapping=True)
    assert asked["input_ids"] == parsed
    assert asked["offset_mapping"][parsed.index(loaded.sep_token_id)] == (2, 7)
    assert (asked.word_ids()[0], asked.word_ids()[-1]) == (0, 1)
    assert exported(small, tmp_path / "parsing", parse_special_tokens=True).encode(text) == parsed
    with pytest.raises(KotokError, match="position 2"):
        loaded("좋아\ud83d요")


def test_a_mask_stands_for_one_piece_of_a_word(shipped, tmp_path):
    loaded = exported(shipped, tmp_path, parse_special_tokens=True)
    masked = loaded("수도는 [MASK]입니다 정말", return_offsets_mapping=True)
    assert masked.tokens() == ["▁수도", "는", "[MASK]", "입니다", "▁정말"]
    assert masked.word_ids() == [0, 0, 1, 1, 2]
    assert masked["offset_mapping"][2:] == [(3, 10), (10, 13), (13, 16)]
    assert loaded.convert_tokens_to_string(["▁학교", "에서도", "▁정말"]) == "학교에서도 정말"


def test_a_chat_has_the_special_tokens_of_its_template_alone(small, tmp_path):
    loaded = exported(small, tmp_path, chat_template=CHAT)
    chat = [
        {"role": "user", "content": ["끝은 [EOS]다 [BO", "S]"]},
        {"role": "assistant", "content": "네 [BOS]"},
    ]
    turns = ("user\n끝은 [EOS]다 [BOS]", "assistant\n네 [BOS]")
    first, second = (small.encode(turn, bos="[BOS]", eos="[EOS]") for turn in turns)
    result = loaded.apply_chat_template(chat, return_assistant_tokens_mask=True)
    assert result["input_ids"] == first + second
    answer = [x for x, mask in zip(first + second, result["assistant_masks"], strict=True) if mask]
    assert loaded.decode(answer) == "네 [BOS][EOS]"
    assert loaded.apply_chat_template([chat, chat[:1]]).input_ids == [first + second, first]
    assert loaded.apply_chat_template(chat[:1], tokenize=False) == f"[BOS]{turns[0]}[EOS]"


def test_added_tokens_are_found_copied_and_saved(small, tmp_path):
    loaded = exported(small, tmp_path / "first", chat_template=CHAT, **BERT)
    loaded.add_tokens(["<표>"])
    loaded.add_special_tokens({"pad_token": "<빈칸>"})
    (tmp_path / "second").mkdir()
    (tmp_path / "second" / "tokenizer.json").write_text("{}")
    loaded.save_pretrained(tmp_path / "second")
    assert not (tmp_path / "second" / "tokenizer.json").exists()
    expected = [4, *small.encode("앞"), small.vocab_size, *small.encode("뒤 <빈칸>"), 5]
    again = KotokTokenizer.from_pretrained(tmp_path / "second")
    for one in (loaded, again, copy.deepcopy(loaded), pickle.loads(pickle.dumps(loaded))):
        assert one.encode("앞<표> 뒤 <빈칸>") == expected
        assert one.decode([*expected, 701], skip_special_tokens=True) == "앞<표> 뒤 <빈칸>"
        assert (len(one), one.pad_token_id, one.chat_template) == (702, 701, CHAT)


def test_its_backend_cannot_be_taken_out(small, tmp_path):
    with pytest.raises(AttributeError, match="export its standalone form"):
        exported(small, tmp_path).backend_tokenizer.to_str()


@pytest.mark.optional
def test_it_works_in_a_fresh_process_beside_a_qwen2_model(small, sample_lines, write, tmp_path):
    write("hf/config.json", '{"model_type": "qwen2"}')
    small.export(tmp_path / "hf")
    program = f"""
        import json, pickle, datasets, transformers
        from datasets.fingerprint import Hasher

        def load(folder):
            return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=True)

        load("hf").save_pretrained("again")
        loaded = load("again")
        fingerprint = Hasher.hash(loaded)
        table = datasets.Dataset.from_dict({{"text": {[TEXT, *sample_lines]!r}}})
        mapped = table.map(lambda rows: loaded(rows["text"]), batched=True, num_proc=2)
        loaded("비", padding="max_length", max_length=9)
        assert Hasher.hash(loaded) == fingerprint == Hasher.hash(load("again"))
        with open("tok.pickle", "wb") as file:
            pickle.dump(loaded, file)
        print(json.dumps(list(mapped["input_ids"])))
    """
    assert json.loads(run(program, tmp_path)) == small.encode_batch([TEXT, *sample_lines])
    assert pickle.loads((tmp_path / "tok.pickle").read_bytes()).encode(TEXT) == small.encode(TEXT)


def test_it_fails_loudly_without_kotok_or_without_trust(small, write, tmp_path):
    models = ("none", "qwen2", "bert", "llama", "gpt2")
    for name in models:
        small.export(tmp_path / name)
    for name in models[1:]:
        write(f"{name}/config.json", json.dumps({"model_type": name}))
    program = f"""
        import json, sys
        sys.modules["kotok"] = sys.modules["torch"] = None
        import transformers
        errors = []
        for folder in {models!r}:
            for trust in (True, False, None):
                try:
                    transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=trust)
                except Exception as error:
                    errors.append(str(error))
        print("\\n" + json.dumps(errors))
    """
    errors = json.loads(run(program, tmp_path).splitlines()[-1])
    assert len(errors) == 3 * len(models)
    assert all("this tokenizer runs kotok" in error for error in errors[::3])
    assert not any("pip install kotok" in error for error in errors)
