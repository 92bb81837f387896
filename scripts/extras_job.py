"""The checks that `main_job.py --extras` adds: each export, and each library of an extra."""

import importlib
import importlib.util
import io
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import sentencepiece

import kotok

SAMPLE = Path(__file__).resolve().parents[1] / "tests" / "data" / "sample.txt"
LINES = SAMPLE.read_text(encoding="utf-8").splitlines()
TEXT = "학교에서도 만났다"
CHAT = "{% for message in messages %}[BOS]{{ message.content }}[EOS]{% endfor %}"

os.environ.update(TRANSFORMERS_VERBOSITY="error", TOKENIZERS_PARALLELISM="false")
transformers: Any = importlib.import_module("transformers")


def check_plain_folder() -> None:
    tok = kotok.load("mecab+bpe-32k").standalone()
    tok.export("plain", chat_template=CHAT, parse_special_tokens=True, check=SAMPLE)
    loaded = transformers.AutoTokenizer.from_pretrained("plain")
    assert loaded(LINES)["input_ids"] == kotok.load("plain").encode_batch(LINES)
    assert loaded(LINES)["input_ids"] == tok.encode_batch(LINES)
    chat = loaded.apply_chat_template([{"role": "user", "content": TEXT}], return_dict=True)
    assert chat["input_ids"] == tok.encode(TEXT, bos="[BOS]", eos="[EOS]")


def check_folder_that_runs_kotok() -> None:
    tok = kotok.load("mecab+bpe-32k")
    if transformers.__version__.startswith("4."):
        try:
            tok.export("runs-kotok")
        except kotok.KotokError as error:
            assert "needs transformers 5" in str(error)
            return
        raise AssertionError("transformers 4 cannot load what was exported")
    from kotok.export.auto_tokenizer import KotokTokenizer

    tok.export("runs-kotok", check=SAMPLE)
    loaded = KotokTokenizer.from_pretrained("runs-kotok")
    assert loaded(LINES)["input_ids"] == tok.encode_batch(LINES)


def check_other_exports() -> None:
    """Each export runs its library on the corpus, and raises if an id differs."""
    standalone = kotok.load("mecab+bpe-32k").standalone()
    standalone.export("ko.model", format="sentencepiece", check=SAMPLE)
    assert kotok.load("ko.model").encode(TEXT) == standalone.encode(TEXT)

    tok = kotok.train(SAMPLE, "regex+bbpe-600")
    tok.export("merges", format="merges", check=SAMPLE)
    tok.export("ko.tiktoken", format="tiktoken", check=SAMPLE)
    settings = json.loads(Path("ko.tiktoken.json").read_bytes())
    ranks = kotok.load("ko.tiktoken", pattern=settings["pattern"])
    assert ranks.encode(settings["prefix"] + TEXT) == tok.encode(TEXT)


def check_serving_exports() -> None:
    tok = kotok.load("gpt+morphbpe-64k")
    tok.export("llm", parse_special_tokens=True, check=SAMPLE)
    tok.export("llm.tiktoken", format="tiktoken", check=SAMPLE)
    tok.export("llm.gguf", format="gguf", check=SAMPLE)
    assert Path("llm.gguf").read_bytes().startswith(b"GGUF")


def check_extending_an_llm() -> None:
    """The base is only a SentencePiece model, which transformers converts with protobuf."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["hello world"]),
        model_writer=model,
        model_type="bpe",
        vocab_size=270,
        byte_fallback=True,
        normalization_rule_name="identity",
        minloglevel=2,
    )
    Path("llama").mkdir()
    Path("llama", "tokenizer.model").write_bytes(model.getvalue())
    Path("llama", "tokenizer_config.json").write_text('{"tokenizer_class": "LlamaTokenizer"}')
    extended = kotok.extend("llama", SAMPLE, 100)
    extended.save("llama-ko")
    loaded = transformers.AutoTokenizer.from_pretrained("llama-ko")
    assert loaded.encode(TEXT, add_special_tokens=False) == extended.encode(TEXT)
    assert len(loaded) == 370

    if importlib.util.find_spec("torch"):
        config = transformers.GPT2Config(vocab_size=270, n_embd=8, n_layer=1, n_head=1)
        network = transformers.AutoModelForCausalLM.from_config(config)
        kotok.resize_embeddings(network, "llama", extended)
        assert len(network.get_input_embeddings().weight) == 370


def check_parquet() -> None:
    table = importlib.import_module("pyarrow").table({"번호": range(len(LINES)), "후기": LINES})
    importlib.import_module("pyarrow.parquet").write_table(table, "reviews.parquet")
    assert list(kotok.Corpus("reviews.parquet", column="후기")) == LINES


def check_pre_tokenizers() -> None:
    names = ["kiwi", "mecab-stock", "moses", "nltk", "spacy"]
    if os.environ.get("JAVA_HOME") or shutil.which("java"):
        names.append("okt")
    else:
        print("(KoNLPy is not checked, since there is no Java)", end=" ", file=sys.stderr)
    for name in names:
        tok = kotok.train(SAMPLE, f"{name}+bpe-700")
        assert tok.decode(tok.encode(TEXT)) == TEXT, name

    tokenizer = {"@tokenizers": "kotok.KoreanTokenizer.v1"}
    nlp = importlib.import_module("spacy").blank("ko", config={"nlp": {"tokenizer": tokenizer}})
    assert [token.text for token in nlp("학교에")] == ["학교", "에"]


def check_kortok() -> None:
    """Its word strategy runs Perl."""
    folder = Path("word-64k")
    folder.mkdir()
    (folder / "tok.vocab").write_text("[UNK]\n학교\n,\n", encoding="utf-8")
    assert kotok.load(folder).encode("학교,") == [1, 2]


def check_ray() -> None:
    on_ray = kotok.train(SAMPLE, "mecab+bpe-700", ray="local", threads=2)
    assert on_ray.encode_batch(LINES) == kotok.train(SAMPLE, "mecab+bpe-700").encode_batch(LINES)


CHECKS = [
    check_plain_folder,
    check_folder_that_runs_kotok,
    check_other_exports,
    check_serving_exports,
    check_extending_an_llm,
    check_parquet,
    check_pre_tokenizers,
    check_kortok,
    check_ray,
]
