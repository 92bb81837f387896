"""The exports of the gpt pre-tokenizers. scripts/check_serving.py runs llama.cpp and JavaScript."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import unicodedata

import gguf
import pytest
import tokenizers
from awkward_text import texts
from conftest import ROOT, SAMPLE, trained
from hypothesis import given
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

import kotok
from kotok import KotokError
from kotok.export.auto_tokenizer import KotokTokenizer
from kotok.stages.chat import CHAT_TEMPLATE, CHAT_TOKENS

pytestmark = pytest.mark.filterwarnings("ignore:the corpus is too small|.* never took effect")

CHAT = [{"role": "user", "content": "안녕"}]


def for_chat(strategy="gpt+morphbpe-700"):
    return trained(strategy, special_tokens=CHAT_TOKENS)


@pytest.mark.parametrize(
    "strategy",
    ["gpt+morphbpe-700", "gpt-phrases+morphbpe-700", "gpt+bbpe-700", "eojeol+morphbpe-700"],
)
def test_the_folder_and_the_ranks_give_the_same_ids(strategy, tmp_path):
    tok = for_chat(strategy)
    tok.export(tmp_path / "hf", check=SAMPLE)
    tok.export(tmp_path / "ranks", format="tiktoken", check=SAMPLE)
    settings = json.loads((tmp_path / "ranks.json").read_bytes())
    ranks = kotok.load(tmp_path / "ranks", pattern=settings["pattern"])
    plain = tokenizers.Tokenizer.from_file(str(tmp_path / "hf" / "tokenizer.json"))

    @given(texts.map(lambda text: f"{text}<think>{text}"))
    def same(text):
        ready = settings["prefix"] + unicodedata.normalize("NFC", text)
        assert plain.encode(text).ids == ranks.encode(ready) == tok.encode(text)

    same()


def test_the_folder_has_the_shape_that_serving_stacks_know(tmp_path):
    for_chat().export(tmp_path)
    document = json.loads((tmp_path / "tokenizer.json").read_bytes())
    split, as_bytes = document["pre_tokenizer"]["pretokenizers"]
    assert split["pattern"]["Regex"] == kotok.pre_tokenizers.Gpt.pattern
    assert (as_bytes["type"], document["model"]["ignore_merges"]) == ("ByteLevel", False)
    assert all(isinstance(merge, str) for merge in document["model"]["merges"])
    assert {file.name for file in tmp_path.iterdir()} == {"tokenizer.json", "tokenizer_config.json"}


def test_the_chat_template_comes_where_its_tokens_can_be_found(command, tmp_path):
    (tok := for_chat()).save(saved := tmp_path / "tok.json")
    assert "--parse-special-tokens" in command("export", "-t", saved, "-o", tmp_path / "text")[2]
    assert AutoTokenizer.from_pretrained(tmp_path / "text").chat_template is None

    turn = tok.encode("user\n안녕", bos="<|im_start|>", eos="<|im_end|>") + tok.encode("\n")
    tok.export(tmp_path / "plain", parse_special_tokens=True)
    tok.export(tmp_path / "kotok", with_kotok=True)
    plain = AutoTokenizer.from_pretrained(tmp_path / "plain")
    for loaded in (plain, KotokTokenizer.from_pretrained(tmp_path / "kotok")):
        assert loaded.apply_chat_template(CHAT)["input_ids"] == turn
    assert plain.encode(plain.apply_chat_template(CHAT, tokenize=False)) == turn
    config = json.loads((tmp_path / "plain" / "tokenizer_config.json").read_bytes())
    assert config["chat_template"] == CHAT_TEMPLATE  # where transformers.js looks


@pytest.mark.parametrize(("stage", "name"), [("gpt", "qwen2"), ("gpt-phrases", "exaone-moe")])
def test_a_gguf_file_holds_the_vocabulary_of_the_folder(stage, name, command, tmp_path):
    (tok := for_chat(f"{stage}+morphbpe-700")).save(saved := tmp_path / "tok.json")
    assert command("export", "-t", saved, "--format", "gguf", "-o", tmp_path / "ko.gguf")[0] == 0
    tok.export(tmp_path / "hf")
    model = json.loads((tmp_path / "hf" / "tokenizer.json").read_bytes())["model"]
    fields = gguf.GGUFReader(tmp_path / "ko.gguf").fields
    values = {key.rpartition(".")[2]: field.contents() for key, field in fields.items()}
    assert (values["model"], values["pre"], values["add_bos_token"]) == ("gpt2", name, False)
    assert (values["tokens"], values["merges"]) == (list(model["vocab"]), model["merges"])
    assert values["token_type"] == [3] * len(CHAT_TOKENS) + [1] * (700 - len(CHAT_TOKENS))
    assert tok.id_to_piece(values["eos_token_id"]) == "<|endoftext|>"
    assert values["chat_template"] == CHAT_TEMPLATE


@pytest.mark.parametrize(
    ("strategy", "options", "reason"),
    [
        ("regex+bbpe-700", {}, "only its own split patterns"),
        ("mecab+bpe-700", {}, "only its own split patterns"),
        ("gpt+bpe-700", {}, "merges bytes"),
        ("gpt+bbpe-700", {}, "have no merge"),
        ("lower+gpt+morphbpe-700", {}, "no normalizer"),
        ("jamo+gpt+morphbpe-700", {}, "no normalizer"),
        ("gpt+morphbpe-700", {"user_words": ("메트포르민",)}, "its user words"),
    ],
)
def test_what_llama_cpp_would_run_with_other_ids_is_refused(strategy, options, reason, tmp_path):
    with pytest.raises(KotokError, match=reason):
        trained(strategy, **options).export(tmp_path / "ko.gguf", format="gguf")
    assert not list(tmp_path.iterdir())


def test_exports_in_a_corpus_folder_are_not_read_as_text(write, tmp_path):
    folder = write("corpus/a.txt", "비가 온다\n").parent
    write("corpus/notes.model", "GGUF 이야기\n")
    for_chat().export(folder / "ko.gguf", format="gguf")
    for_chat().export(folder / "ko.tiktoken", format="tiktoken")
    for_chat().export(folder / "ranks", format="tiktoken")
    trained("mecab+bpe-700").standalone().export(folder / "ko.model", format="sentencepiece")
    assert list(kotok.Corpus(folder)) == ["비가 온다", "GGUF 이야기"]


def test_a_chat_gets_the_ids_that_a_server_gives_it(tmp_path):
    from transformers import AutoTokenizer

    tok = kotok.train(SAMPLE, "gpt+morphbpe-500", special_tokens=CHAT_TOKENS)
    tok.export(tmp_path, parse_special_tokens=True)
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    chat = [{"role": "assistant", "content": "<think>음</think>네"}]
    ids = loaded.apply_chat_template(chat, return_dict=True)["input_ids"]
    assert ids == loaded(loaded.apply_chat_template(chat, tokenize=False))["input_ids"]
    assert tok.piece_to_id("<think>") in ids


def test_another_normalizer_is_another_tokenizer(tmp_path):
    lines = ["학교에 간다", "학교에서 왔다"]
    kotok.train(lines, "gpt+morphbpe-285").export(tmp_path)
    with pytest.raises(kotok.KotokError, match="has another tokenizer"):
        kotok.train(lines, "lower+gpt+morphbpe-285").export(tmp_path)


def test_extending_ranks_with_a_gap_leaves_no_id_unused(tmp_path):
    from transformers import AutoTokenizer

    ranks = [b"%s %d\n" % (base64.b64encode(bytes([byte])), byte) for byte in range(256)]
    (tmp_path / "a.tiktoken").write_bytes(b"".join(ranks) + base64.b64encode(b"ab") + b" 260\n")
    base = kotok.load(tmp_path / "a.tiktoken", pattern=kotok.pre_tokenizers.Gpt.pattern)
    with pytest.warns(kotok.KotokWarning, match="lists no special tokens"):
        kotok.extend(base, SAMPLE, 20).save(tmp_path / "ko")
    loaded = AutoTokenizer.from_pretrained(tmp_path / "ko")
    loaded.add_special_tokens({"pad_token": "<|pad|>"})
    assert sorted(loaded.get_vocab().values()) == list(range(282))


def test_compare_takes_the_pattern_of_a_tiktoken_file(command, tmp_path):
    (tok := for_chat()).save(saved := tmp_path / "tok.json")
    tok.export(ranks := tmp_path / "ko.tiktoken", format="tiktoken")
    words = ("compare", "--test", SAMPLE, "-t", saved)
    pattern = ("--pattern", kotok.pre_tokenizers.Gpt.pattern)
    status, output, messages = command(*words, ranks)
    assert (status, "--pattern" in output + messages) == (1, True)
    status, output, _ = command(*words, ranks, *pattern)
    assert (status, "ko.tiktoken" in output) == (0, True)
    assert "-t names none" in command(*words, *pattern)[2]
    for other in (("explain", "학교에"), ("terms", SAMPLE)):
        assert (command(*other, "-t", ranks)[0], command(*other, "-t", ranks, *pattern)[0]) == (
            1,
            0,
        )
    assert "use it as it is" in command("export", "-t", ranks, "-o", tmp_path / "out")[2]


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("npm") and (shutil.which("micromamba") or shutil.which("llama-tokenize"))),
    reason="needs npm, and micromamba or llama.cpp",
)
def test_all_five_programs_give_the_same_ids(tmp_path):
    for_chat("gpt-phrases+morphbpe-700").save(tmp_path / "tok.json")
    script = [sys.executable, ROOT / "scripts" / "check_serving.py"]
    subprocess.run([*script, SAMPLE, "-t", tmp_path / "tok.json"], check=True)


@pytest.mark.optional
@pytest.mark.skipif(
    not (os.environ.get("KOTOK_TEST_LLAMA_CPP") and shutil.which("llama-tokenize")),
    reason="needs llama.cpp's programs on the PATH, and its source in KOTOK_TEST_LLAMA_CPP",
)
@pytest.mark.parametrize(
    ("stage", "name", "model_type"),
    [("gpt", "qwen2", "llama"), ("gpt-phrases", "exaone-moe", "qwen2")],
)
def test_the_manuals_way_through_the_converter_keeps_the_ids(stage, name, model_type, tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout

    page = (ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
    (recipe,) = re.findall("```python\n(import sys\n.*?)```", page, re.DOTALL)
    (tmp_path / "convert.py").write_text(recipe)
    (tmp_path / "llama.cpp").symlink_to(os.environ["KOTOK_TEST_LLAMA_CPP"])
    tok = for_chat(f"{stage}+morphbpe-700")
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2, "max_position_embeddings": 256}
    config = AutoConfig.for_model(model_type, vocab_size=tok.vocab_size, **sizes, **heads)
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path / "model")
    tok.export(tmp_path / "model", parse_special_tokens=True, overwrite=True)
    run(sys.executable, "convert.py", name, "model", "--outfile", "model.gguf")

    text = SAMPLE.read_text(encoding="utf-8")
    (tmp_path / "text.txt").write_text(f"<|im_start|>{text}", encoding="utf-8")
    ids = run("llama-tokenize", "-m", "model.gguf", "-f", "text.txt", "--ids", "--no-escape")
    assert json.loads(ids) == tok.encode(text, bos="<|im_start|>")
    assert "학교".encode() in run("llama-simple", "-m", "model.gguf", "-n", "4", "학교")
