"""Other libraries' tokenizers give those libraries' ids."""

import base64
import json
import lzma
import pickle
import shutil
import subprocess
import sys

import pytest
import sentencepiece
import tiktoken
import tokenizers
from conftest import SAMPLE, SHARED, python
from hub_models import hub_folder

import kotok
from kotok import KotokError, KotokWarning

KORTOK = SHARED / "reference" / "kortok"
LINES = [*SAMPLE.read_text(encoding="utf-8").splitlines(), "", "  두  칸\t🍜 "]
KORTOK_SPECIALS = ["[PAD]", "[UNK]", "[BOS]", "[EOS]", "[CLS]", "[SEP]", "[MASK]"]


def train_sentencepiece(prefix, **options):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES),
        model_prefix=prefix,
        model_type="bpe",
        vocab_size=700,
        minloglevel=2,
        **options,
    )
    return prefix.with_suffix(".model")


def write_ranks(path, tokens):
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens))
    path.write_bytes(b"".join(lines))
    return path


def check_interface(tok, expected):
    assert isinstance(tok, kotok.Tokenizer)
    assert [tok.encode(line) for line in LINES] == expected
    assert tok.encode_batch(LINES) == tok.encode_batch(LINES, threads=1) == expected
    assert pickle.loads(pickle.dumps(tok)).encode_batch(LINES) == expected
    for line, ids in zip(LINES, expected, strict=True):
        encoding = tok.align(line)
        assert encoding.ids == ids == [tok.piece_to_id(piece) for piece in tok.tokenize(line)]
        assert all(0 <= start <= end <= len(line) for start, end in encoding.offsets)
        assert set(encoding.word_ids) - {None} == set(range(len(line.split())))
    with pytest.raises(KotokError, match="at position 2;"):
        tok.encode("좋아\ud83d요")
    with pytest.raises(KotokError, match="out of range"):
        tok.decode([tok.vocab_size])
    with pytest.raises(KotokError, match="copy its own files"):
        tok.save("never.json")
    with pytest.raises(KotokError, match="use its library"):
        tok.sample("가", seed=1)


@pytest.mark.optional
@pytest.mark.skipif(not KORTOK.is_dir(), reason="kortok's folders are not beside this checkout")
@pytest.mark.parametrize("name", ["mecab_sp-32k", "sp-32k", "mecab-32k", "char-2k", "jamo-200"])
def test_kortok_folders_give_the_published_ids(name):
    lines = (KORTOK / name / "tok.vocab").read_text(encoding="utf-8").split("\n")
    ids = {line.partition("\t")[0]: number for number, line in enumerate(lines)}
    with lzma.open(KORTOK / "expected.jsonl.xz") as file:
        rows = [json.loads(line) for line in file]
    tok = kotok.load(KORTOK / name)
    assert len(rows) == 501
    assert tok.encode_batch([row["text"] for row in rows]) == [
        [ids.get(piece, ids["[UNK]"]) for piece in row[name]] for row in rows
    ]
    assert tok.decode(tok.encode("나랑 쇼핑하자.", bos="[CLS]")) == "나랑 쇼핑하자."
    assert not tok.lossless
    check_interface(tok, tok.encode_batch(LINES))


@pytest.mark.parametrize(
    ("pieces", "settings", "expected"),
    [
        ("▁ 나 랑", None, "나 랑 ▁ [UNK] [UNK] [UNK]"),
        (
            "▁ \u1102 \u1161 .",
            None,
            "\u1102 \u1161 [UNK] \u1161 [UNK] ▁ [UNK] \u1161 [UNK] \u1161 .",
        ),
        ("▃ 나 랑 .", {"space_symbol": "▃"}, "나 랑 ▃ [UNK] [UNK] ."),
        pytest.param(
            "나랑 .",
            None,
            "나랑 [UNK] .",
            marks=pytest.mark.skipif(not shutil.which("perl"), reason="Moses needs Perl"),
        ),
    ],
    ids=["char", "jamo", "mecab", "word"],
)
def test_a_kortok_folder_is_recognized_by_its_files(tmp_path, pieces, settings, expected):
    lines = [f"{piece}\t-1\r\n" for piece in [*KORTOK_SPECIALS, *pieces.split()]]
    (tmp_path / "tok.vocab").write_bytes("".join(lines).encode("utf-8-sig"))
    if settings:
        (tmp_path / "tok.json").write_text(json.dumps(settings))
    tok = kotok.load(tmp_path)
    assert tok.tokenize(" 나랑 가자.") == expected.split()
    assert tok.align(" 나랑 가자.").offsets[-1] == (6, 7)


def test_a_kortok_model_without_its_folder_gets_a_warning(tmp_path):
    model = train_sentencepiece(tmp_path / "tok", unk_piece="[UNK]")
    (tmp_path / "tok.json").write_text('{"space_symbol": "\\u2583"}')
    with pytest.warns(KotokWarning, match="load its folder"):
        kotok.load(model)
    model.unlink()
    (tmp_path / "tok.json").unlink()
    with pytest.raises(KotokError, match=r"no tok\.model; copy the whole folder"):
        kotok.load(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tok.vocab", "[PAD]\t-1\n[UNK]\t-1\n"),
        ("tok.json", json.dumps({"vocab_size": 8000, "space_symbol": "▃"}, indent=4)),
    ],
)
def test_one_file_of_kortok_points_to_its_folder(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(KotokError) as raised:
        kotok.load(tmp_path / name)
    assert str(raised.value).endswith(f"load its folder, {tmp_path}")


def test_a_sentencepiece_model(tmp_path):
    path = train_sentencepiece(tmp_path / "sp")
    processor, tok = sentencepiece.SentencePieceProcessor(str(path)), kotok.load(path)
    check_interface(tok, processor.encode(LINES))
    ids = tok.encode("학교에 간다", bos="<s>", eos="</s>")
    assert ids == processor.encode("학교에 간다", add_bos=True, add_eos=True)
    assert tok.decode(ids) == "학교에 간다"
    assert tok.decode(ids, keep_special=True) == "<s> 학교에 간다</s>"
    assert not tok.lossless
    assert "lossy: white space, " in repr(tok)


def test_byte_pieces_of_sentencepiece_share_their_characters_span(tmp_path):
    tok = kotok.load(train_sentencepiece(tmp_path / "sp", byte_fallback=True))
    assert tok.align("가뷁").offsets[-3:] == [(1, 2)] * 3


@pytest.fixture
def byte_level(tmp_path):
    library = tokenizers.ByteLevelBPETokenizer()
    library.train_from_iterator(LINES, 500, special_tokens=["<s>"], show_progress=False)
    expected = [encoding.ids for encoding in library.encode_batch(LINES)]
    library.enable_truncation(3)
    library.enable_padding(length=3)
    library.save(str(tmp_path / "tokenizer.json"))
    return tmp_path, expected


def test_a_tokenizer_json_is_never_truncated_and_leaves_text_as_text(byte_level):
    folder, expected = byte_level
    tok = kotok.load(folder / "tokenizer.json")
    check_interface(tok, expected)
    assert kotok.load(folder).encode_batch(LINES) == expected
    assert tok.lossless
    assert pickle.loads(pickle.dumps(tok)).encode("<s>", bos="<s>").count(0) == 1


@pytest.mark.optional
@pytest.mark.parametrize(
    ("name", "lossless"),
    [("openai-community/gpt2", True), ("google-bert/bert-base-multilingual-cased", False)],
)
def test_a_model_folder_gives_the_ids_of_transformers(name, lossless, tmp_path):
    from transformers import AutoTokenizer

    folder = hub_folder(name)
    expected = AutoTokenizer.from_pretrained(folder)(LINES, add_special_tokens=False).input_ids
    tok = kotok.load(folder)
    check_interface(tok, expected)
    assert tok.lossless == lossless
    older = shutil.copytree(
        folder, tmp_path / "old", ignore=shutil.ignore_patterns("tokenizer.json")
    )
    assert kotok.load(older).encode_batch(LINES) == expected


def test_a_model_folder_with_no_vocabulary_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(KotokError, match="download all of its tokenizer files"):
        kotok.load(tmp_path)


@pytest.mark.optional
def test_openais_ranks_need_no_pattern(tmp_path):
    """GPT-2's vocabulary, written as ranks, is the file of r50k_base."""
    library = tokenizers.Tokenizer.from_file(
        hub_folder("openai-community/gpt2") + "/tokenizer.json"
    )
    printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    byte_of = {chr(byte): byte for byte in printable}
    byte_of |= {chr(256 + n): b for n, b in enumerate(sorted(set(range(256)) - set(printable)))}
    tokens = [bytes(map(byte_of.get, library.id_to_token(rank))) for rank in range(50_256)]
    tok = kotok.load(write_ranks(tmp_path / "renamed", tokens))
    check_interface(tok, [encoding.ids for encoding in library.encode_batch(LINES)])
    assert tok.encode("", eos="<|endoftext|>") == [50_256]
    assert tok.lossless


def test_other_ranks_need_their_pattern(tmp_path):
    tokens = [*(bytes([byte]) for byte in range(256)), b"\xed\x95", "학".encode(), b"20", b"202"]
    path = write_ranks(tmp_path / "mine.tiktoken", tokens)
    with pytest.raises(KotokError, match=r"give its pattern, .* one of: .*cl100k_base"):
        kotok.load(path)
    ranks = {token: rank for rank, token in enumerate(tokens)}
    library = tiktoken.Encoding("mine", pat_str=r"\S|\s", mergeable_ranks=ranks, special_tokens={})
    check_interface(kotok.load(path, pattern=r"\S|\s"), library.encode_ordinary_batch(LINES))
    assert kotok.load(path, pattern="cl100k_base").tokenize("학 2020") == ["학", "▁", "202", "0"]

    command = [sys.executable, "-m", "kotok", "encode", "-t", path, "--pattern", "cl100k_base"]
    assert subprocess.run(command, input=b"2020", capture_output=True).stdout == b"202 0\n"


@pytest.fixture
def byte_ranks(tmp_path):
    return write_ranks(tmp_path / "bytes.tiktoken", [bytes([byte]) for byte in range(256)])


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("cl100k", "did you mean 'cl100k_base'"),
        ("o200k", "did you mean 'o200k_base'"),
        ("CL100K_BASE ", "did you mean 'cl100k_base'"),
        ("gpt-4o", "did you mean 'o200k_base'"),
        ("llama3.1", "unknown pattern 'llama3.1'.* or give a regular expression"),
        ("", "matches the empty string"),
        (r"\w*", "matches the empty string"),
        (r"\b|\s|\S", "matches the empty string"),
        (r"\S+", "skips ' '"),
        (r"[\x00-\x7f]", "skips 'é'"),
        (".", r"skips '\\n'"),
        ("(", "tiktoken refuses the pattern"),
    ],
)
def test_a_pattern_that_would_lose_text_is_refused(byte_ranks, pattern, message, capfd):
    with pytest.raises(KotokError, match=message):
        kotok.load(byte_ranks, pattern=pattern)
    assert capfd.readouterr().err == ""


def test_a_panic_of_tiktoken_becomes_an_error(byte_ranks):
    tok = kotok.load(byte_ranks, pattern=r"(?=뷁)|\s|\S")
    assert tok.encode("a b") == [97, 32, 98]
    with pytest.raises(KotokError, match="can never match the empty string"):
        tok.encode("뷁")
    assert repr(tok) == "<kotok.Tokenizer tiktoken bytes.tiktoken, lossy: rare characters>"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"IQ== 0\nIg== x\n", "line 2 is not a base64 token"),
        (b"IQ== 0\n", "some bytes have no rank"),
        (b"\n\x0e\n\x05<unk>\x15\x00\x00", "sentencepiece cannot read it"),
        (b'{"model": {"vocab": 3}}', "tokenizers cannot read it"),
    ],
)
def test_a_damaged_file_gets_cause_and_cure(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(KotokError, match=f"cannot load .*bad: {message}"):
        kotok.load(tmp_path / "bad")


def test_a_missing_library_gives_the_command(byte_level):
    program = "import sys, kotok; sys.modules['tokenizers'] = None; kotok.load('.')"
    assert python(program, cwd=byte_level[0]).stderr.endswith("Run: pip install tokenizers\n")
