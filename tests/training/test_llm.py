"""Teaching Korean to a Hugging Face tokenizer."""

import functools
import itertools
import json
import lzma
import pickle
import shutil
import unicodedata

import pytest
import tokenizers
from conftest import SAMPLE, SAMPLE_TWICE, SHARED, needs_corpora, python
from hub_models import hub_folder
from llm_bases import BUILDERS, KOREAN, LICENSE, byte_level
from tokenizers import models, pre_tokenizers
from transformers import AutoTokenizer

import kotok
from kotok import KotokError, KotokWarning
from kotok.foreign.hugging_face import BYTE_OF_LETTER
from kotok.tokenizer import codec_of
from kotok.training.llm.merges import pairs_of
from kotok.training.llm.spelling import Spelling

ADD = 400
HANGUL = {*range(0x1100, 0x1200), *range(0x3130, 0x3190), *range(0xA960, 0xA980)}
HANGUL |= {*range(0xAC00, 0xD800)}
OTHERS = [
    chr(code) for code in range(0x10000) if code not in HANGUL and not 0xD800 <= code < 0xE000
]
# Whatever shares a lead byte with Hangul, and a sample of the rest.
NEIGHBOURS = [c for c in OTHERS if c.encode()[0] in b"\xe1\xe3\xea" or ord(c) % 13 == 0]
WITHOUT_HANGUL = [*LICENSE[:40], "".join(NEIGHBOURS), " ".join(NEIGHBOURS), "<|user|>a<think> 🍜"]
LETTER_OF_BYTE = {byte: chr(letter) for letter, byte in BYTE_OF_LETTER.items()}

every_kind = pytest.mark.parametrize("kind", BUILDERS)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Gives the folders of a base and of its extension."""

    @functools.cache
    def make(kind):
        BUILDERS[kind](base := tmp_path_factory.mktemp(kind))
        kotok.extend(base, SAMPLE_TWICE, ADD).save(extended := tmp_path_factory.mktemp("extended"))
        return base, extended

    return make


def ids(tokenizer, texts):
    return tokenizer(texts).input_ids


def total(tokenizer, texts):
    return sum(map(len, tokenizer.encode_batch(texts)))


def texts_with(token, spelling):
    """Texts that hold the token's bytes, first of all its own."""
    data = spelling.bytes_of(token)
    for size in range(3):
        for rest in itertools.product(range(0x80, 0xC0), repeat=size):
            if "\ufffd" not in (text := (data + bytes(rest)).decode(errors="replace")):
                yield "0" + text


@every_kind
def test_old_ids_and_settings_stay_and_korean_gets_shorter(kind, made):
    old, new = map(AutoTokenizer.from_pretrained, made(kind))
    assert type(new) is type(old)
    assert len(new) == len(old) + ADD
    assert old.get_vocab().items() <= new.get_vocab().items()
    assert new.added_tokens_decoder == old.added_tokens_decoder
    assert new.special_tokens_map == old.special_tokens_map
    assert ids(new, WITHOUT_HANGUL) == ids(old, WITHOUT_HANGUL)
    chat = [{"role": "user", "content": "Hello"}]
    assert new.apply_chat_template(chat) == old.apply_chat_template(chat)
    assert new.batch_decode(ids(new, KOREAN)) == old.batch_decode(ids(old, KOREAN))
    assert sum(map(len, ids(new, KOREAN))) < 0.8 * sum(map(len, ids(old, KOREAN)))


@every_kind
def test_tokenizers_loads_the_same_and_some_text_gives_each_new_token(kind, made):
    base, folder = made(kind)
    backend = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    loaded = AutoTokenizer.from_pretrained(folder)
    assert backend.get_vocab() == loaded.get_vocab()
    assert [row.ids for row in backend.encode_batch(KOREAN)] == ids(loaded, KOREAN)
    spelling = Spelling(byte_level=kind in ("gpt2", "qwen2", "llama3"))
    for token_id in range(len(loaded) - ADD, len(loaded)):
        texts = texts_with(backend.id_to_token(token_id), spelling)
        assert any(token_id in backend.encode(text).ids for text in texts)
    old_pairs = pairs_of(json.loads(codec_of(kotok.load(base)).definition))
    assert pairs_of(json.loads(backend.to_str()))[: len(old_pairs)] == old_pairs


def test_no_other_character_has_bytes_that_count_as_hangul():
    spelling = Spelling(byte_level=True)

    def letters(text):
        return text.encode().decode("latin-1").translate(LETTER_OF_BYTE)

    assert not spelling.needs_hangul(letters("".join([*OTHERS, *map(chr, range(65536, 140000))])))
    assert all(spelling.needs_hangul(letters(chr(code))) for code in HANGUL)


def test_a_syllable_is_built_from_its_lead_byte_and_a_letter_with_no_safe_way_stays_bytes():
    vocab = {letter: byte for byte, letter in LETTER_OF_BYTE.items()}
    base = tokenizers.Tokenizer(models.BPE(vocab, []))
    base.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    with pytest.warns(KotokWarning, match="only 3 new pieces"):
        tok = kotok.extend(base, ["가 ㄱ"] * 5, 10)
    added = [
        Spelling(byte_level=True).bytes_of(piece) for piece in codec_of(tok).vocabulary.pieces[256:]
    ]
    assert added == [b"\xea\xb0", "가".encode(), " 가".encode()]


def test_words_whose_syllables_an_old_merge_glues_still_become_one_token():
    glue = (LETTER_OF_BYTE[0x99], LETTER_OF_BYTE[0xEA])  # the end of 학, and the start of 교
    vocab = {letter: byte for byte, letter in LETTER_OF_BYTE.items()} | {"".join(glue): 256}
    base = tokenizers.Tokenizer(models.BPE(vocab, [glue]))
    base.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tok = kotok.extend(base, ["학교"] * 5, 5)
    assert tok.encode(" 학교") == [261]
    assert tok.encode("ęꀀ") == base.encode("ęꀀ").ids == [0xC4, 256, 0x80, 0x80]


@pytest.mark.parametrize("kind", ["gpt2", "llama2"])
@pytest.mark.parametrize("add", [1, 2, 3, 57])
def test_exactly_so_many_are_added_and_they_are_the_first_of_more(kind, add, made):
    base, more = map(kotok.load, made(kind))
    assert (
        codec_of(kotok.extend(base, SAMPLE_TWICE, add)).vocabulary.pieces
        == codec_of(more).vocabulary.pieces[: base.vocab_size + add]
    )


def test_new_tokens_follow_morphemes_and_missing_syllables_come_first(made):
    with pytest.warns(KotokWarning, match="new pieces to give"):
        tok = kotok.extend(made("llama2")[0], ["떡볶이를 좋아한다"] * 9, 100)
    assert tok.tokenize("떡볶이를") == ["▁떡볶이", "를"]
    assert tok.piece_to_id("볶") < tok.piece_to_id("▁떡볶이")


def test_every_way_to_give_the_base_and_the_corpus_gives_the_same(made, tmp_path):
    folder, expected = made("llama3")
    kotok.count(SAMPLE_TWICE, "gpt", path=(counts := tmp_path / "sample.counts"))
    file = shutil.copy(folder / "tokenizer.json", tmp_path / "alone.json")
    decomposed = [unicodedata.normalize("NFD", line) for line in reversed(SAMPLE_TWICE)]
    for base, corpus in [
        (AutoTokenizer.from_pretrained(folder), counts),
        (tokenizers.Tokenizer.from_file(str(file)), decomposed),
        (pickle.loads(pickle.dumps(kotok.load(folder))), SAMPLE_TWICE),
        (file, SAMPLE_TWICE),
    ]:
        pickle.loads(pickle.dumps(kotok.extend(base, corpus, ADD))).save(tmp_path / "out")
        loaded = AutoTokenizer.from_pretrained(tmp_path / "out")
        shutil.rmtree(tmp_path / "out")
        assert ids(loaded, KOREAN) == ids(AutoTokenizer.from_pretrained(expected), KOREAN)
    with pytest.warns(KotokWarning, match="give its folder"):
        kotok.extend(folder / "tokenizer.json", SAMPLE, 1)


def test_a_transformers_object_keeps_what_was_added_to_it(made, tmp_path):
    base = AutoTokenizer.from_pretrained(made("gpt2")[0])
    base.add_special_tokens({"pad_token": "<pad>"})
    kotok.extend(kotok.extend(base, SAMPLE, 5), SAMPLE, 5).save(tmp_path)
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    assert (len(loaded), loaded.pad_token_id) == (len(base) + 10, len(base) - 1)
    assert loaded.chat_template == base.chat_template


@pytest.mark.parametrize("kind", ["qwen2", "llama2"])
def test_user_words_become_one_token_within_the_ids_asked_for(kind, made):
    base, words = kotok.load(made(kind)[0]), ["아토르바스타틴", "메트포르민"]
    tok = kotok.extend(base, SAMPLE_TWICE, 200, user_words=words)
    assert tok.vocab_size == base.vocab_size + 200
    for text in (*words, *(f" {word}" for word in words)):
        assert len(tok.encode(f"1{text}")) == len(tok.encode("1")) + 1
    with pytest.raises(KotokError, match="the user words take"):
        kotok.extend(base, SAMPLE, 5, user_words=words)
    with pytest.raises(KotokError, match="'제2형 당뇨병' cannot be one token"):
        kotok.extend(base, SAMPLE_TWICE, 200, user_words=["제2형 당뇨병"])
    split = kotok.extend(base, SAMPLE, 5, user_words=["제2형 당뇨병"], split_user_words=True)
    assert split.vocab_size == base.vocab_size + 5


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (models.WordPiece({"[UNK]": 0}), "WordPiece tokenizer"),
        (models.Unigram([("a", 0.0)]), "Unigram tokenizer"),
        (models.BPE({"a": 0}, []), "has no byte fallback"),
        (models.BPE({"a": 0}, [], end_of_word_suffix="</w>"), "end of words"),
        (models.BPE({"a": 0}, [], dropout=0.1), "has dropout"),
        (models.BPE({"<0xEA>": 0}, [], byte_fallback=True), "does not write a space"),
    ],
)
def test_other_kinds_are_refused_with_the_reason(model, reason):
    with pytest.raises(KotokError, match=reason):
        kotok.extend(tokenizers.Tokenizer(model), SAMPLE, 5)


def test_what_cannot_be_done_is_refused(made):
    with pytest.raises(KotokError, match="the model's Hugging Face folder"):
        kotok.extend(made("llama2")[0] / "tokenizer.model", SAMPLE, 5)
    with pytest.raises(KotokError, match="has no Hangul"):
        kotok.extend(made("gpt2")[0], LICENSE, 5)
    with pytest.raises(KotokError, match=r"use save\(folder\)"):
        kotok.extend(made("gpt2")[0], SAMPLE, 5).export("unused")
    with pytest.raises(KotokError, match="base is 7"):
        kotok.extend(7, SAMPLE, 5)
    # With this special token in the model, its spelling in a text would become it.
    base = byte_level(pre_tokenizers.ByteLevel(add_prefix_space=False), ignore_merges=True)
    base.add_special_tokens(["STOPHERE"])
    with pytest.raises(KotokError, match="'0STOPHERE0' would get other ids"):
        kotok.extend(base, SAMPLE, 5)


def test_saving_beside_the_old_files_updates_or_names_them(made, tmp_path):
    base, expected = made("gpt2")
    (folder := tmp_path / "links").mkdir()
    before = {path: path.read_bytes() for path in base.iterdir()}
    for path in before:
        (folder / path.name).symlink_to(path)
    kotok.extend(base, SAMPLE_TWICE, ADD).save(folder)
    assert {path: path.read_bytes() for path in base.iterdir()} == before
    (folder / "tokenizer.json").unlink()
    assert kotok.load(folder).encode_batch(KOREAN) == kotok.load(expected).encode_batch(KOREAN)

    base, expected = made("llama2")
    folder = shutil.copytree(base, tmp_path / "copy")
    with pytest.warns(KotokWarning, match=r"tokenizer\.model is from another tokenizer"):
        kotok.extend(base, SAMPLE_TWICE, ADD).save(folder)
    assert kotok.load(folder).encode_batch(KOREAN) == kotok.load(expected).encode_batch(KOREAN)


def test_a_folder_that_would_change_the_ids_is_left_as_it_was(made, write):
    config = write("model/config.json", '{"model_type": "qwen2"}')
    with pytest.raises(KotokError, match="would load other ids"):
        kotok.extend(made("llama2")[0], SAMPLE, 5).save(config.parent)
    assert list(config.parent.iterdir()) == [config]


def test_the_command_writes_a_folder_and_spares_its_inputs(command, made, tmp_path, write):
    base, expected = made("qwen2")
    twice = write("twice.txt", "\n".join(SAMPLE_TWICE))
    status, _, messages = command("extend", base, twice, "--add", ADD, "-o", tmp_path / "a" / "b")
    assert (status, f"{ADD} of them new" in messages) == (0, True)
    for path in expected.iterdir():
        assert (tmp_path / "a" / "b" / path.name).read_bytes() == path.read_bytes()
    corpus = write("corpus/a.txt", KOREAN[0])
    for given, output, reason in [
        (base, base, "is the base"),
        (base / "tokenizer.json", base, "is the base"),
        (base, made("gpt2")[0], "holds a model"),
        (base, corpus, "a folder, not a file"),
        (base, tmp_path / "new.json", "a folder, not a file"),
        (base, corpus.parent / "out", "read it as part of the corpus"),
    ]:
        status, _, messages = command("extend", given, corpus.parent, "--add", 5, "-o", output)
        assert (status, reason in messages) == (1, True)


def test_the_folder_loads_without_kotok(made):
    folder = made("qwen2")[1]
    result = python(f"""
        import sys
        sys.modules["kotok"] = sys.modules["torch"] = None
        from transformers import AutoTokenizer
        print(AutoTokenizer.from_pretrained({str(folder)!r})({KOREAN[0]!r}).input_ids)
    """)
    assert json.loads(result.stdout) == kotok.load(folder).encode(KOREAN[0])


@pytest.mark.optional
def test_smollm2_keeps_its_chat_template_and_its_own_tokenizer_json(command, write, tmp_path):
    base = hub_folder(name := "HuggingFaceTB/SmolLM2-135M-Instruct")
    corpus, out = write("twice.txt", "\n".join(SAMPLE_TWICE)), tmp_path / "out"
    assert command("extend", name, corpus, "--add", 500, "-o", out)[0] == 0
    old, new = (AutoTokenizer.from_pretrained(folder) for folder in (base, out))
    chat = [{"role": "user", "content": "What is  12 + 30?"}]
    assert len(new) == len(old) + 500
    assert new.apply_chat_template(chat) == old.apply_chat_template(chat)
    assert ids(new, WITHOUT_HANGUL) == ids(old, WITHOUT_HANGUL)
    # Its class drops the stage of tokenizer.json that splits digits.
    old, new = (kotok.load(f"{folder}/tokenizer.json") for folder in (base, out))
    assert new.encode("a  12") == old.encode("a  12")
    assert total(new, KOREAN) < total(old, KOREAN) / 2


@pytest.mark.optional
@needs_corpora
def test_gpt2_with_8000_more_needs_under_three_tenths_of_its_tokens():
    def lines(path, size):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            return file.readlines(size)

    def part(split, size):
        paths = sorted((SHARED / "corpora" / split).glob("*.xz"))
        korean = [path for path in paths if not path.name.startswith("english")]
        return [line.rstrip("\n") for path in korean for line in lines(path, size)]

    base = kotok.load(hub_folder("openai-community/gpt2"))
    tok = kotok.extend(base, part("train", 150_000), 8000)
    assert tok.vocab_size == base.vocab_size + 8000
    assert total(tok, part("test", 10_000)) <= 0.30 * total(base, part("test", 10_000))
    english = lines(SHARED / "corpora" / "test" / "english.txt.xz", 100_000)
    assert tok.encode_batch(english) == base.encode_batch(english)
