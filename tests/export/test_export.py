"""The exports that run without kotok, where they are written, and the command."""

import base64
import json
import lzma
import unicodedata

import pytest
import sentencepiece
import tiktoken
import tokenizers
from awkward_text import texts
from conftest import SAMPLE, SHARED, needs_corpora, python, train_small, trained
from hypothesis import given
from transformers import AutoTokenizer

import kotok
from kotok import KotokError
from kotok.export import tokenizer_json

# The sample is small, and lacks the user words.
pytestmark = pytest.mark.filterwarnings("ignore:the corpus is too small|.* never took effect")

MARKERS = "[CLS] <0x41>▁가▃ ##다\n[SEP]\t<unk>  뷁🍜 "
CHAT = "{% for m in messages %}[BOS]{{ m.role }}\n{{ m.content }}[EOS]{% endfor %}"
WORDS = ("아토르바스타틴", "뷁뛟 나라")


def standalone(strategy="mecab+bpe-700", **options):
    return trained(strategy, **options).standalone()


def plain(folder):
    return tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(scope="module")
def shipped_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("standalone")
    standalone("mecab+bpe-32k").export(folder)
    return folder


def assert_same_without_kotok(folder, lines, tmp_path):
    expected = standalone("mecab+bpe-32k").encode_batch(lines)
    (tmp_path / "cases.json").write_text(json.dumps([lines, expected]))
    program = f"""
        import json, sys
        sys.modules["kotok"] = sys.modules["torch"] = None
        import tokenizers, transformers
        lines, expected = json.load(open("cases.json"))
        raw = tokenizers.Tokenizer.from_file({str(folder / "tokenizer.json")!r})
        assert [encoding.ids for encoding in raw.encode_batch_fast(lines)] == expected
        assert raw.decode_batch(expected) == lines
        auto = transformers.AutoTokenizer.from_pretrained({str(folder)!r})
        assert auto(lines[:2000])["input_ids"] == expected[:2000]
        assert auto.decode(expected[:2000]) == lines[:2000]
    """
    result = python(program, cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_the_standalone_form_runs_without_kotok(shipped_folder, sample_lines, tmp_path):
    assert_same_without_kotok(shipped_folder, [MARKERS, *sample_lines], tmp_path)


@pytest.mark.optional
@needs_corpora
def test_it_gives_the_same_ids_on_every_test_line(shipped_folder, tmp_path):
    files = sorted((SHARED / "corpora" / "test").glob("*.xz"))
    lines = [x for file in files for x in lzma.decompress(file.read_bytes()).decode().splitlines()]
    assert len(lines) > 70_000
    assert_same_without_kotok(shipped_folder, lines, tmp_path)


def test_it_has_the_offsets_and_word_ids_of_kotok(shipped_folder, sample_lines):
    tok, loaded = standalone("mecab+bpe-32k"), AutoTokenizer.from_pretrained(shipped_folder)
    for line in ["가[CLS]나 <0x41> 뷁 간다", *sample_lines]:
        line = " ".join(line.split())
        ours, theirs = tok.align(line), loaded(line, return_offsets_mapping=True)
        assert theirs.word_ids() == ours.word_ids
        assert [end for _, end in theirs["offset_mapping"]][1:] == [x for _, x in ours.offsets][1:]
        assert loaded(line.split(), is_split_into_words=True)["input_ids"] == ours.ids


def test_kotok_loads_it_back(shipped_folder):
    assert kotok.load(shipped_folder).encode(MARKERS) == standalone("mecab+bpe-32k").encode(MARKERS)


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        *((name, {}) for name in ("mecab+bpe-700", "eojeol+bpe-700", "eojeol+unigram-700")),
        *((name, {}) for name in ("regex+bbpe-700", "none+eojeol+bbpe-700", "syllable-700")),
        *((name, {}) for name in ("mecab-nouns+bpe-700", "sentence+bpe-700")),
        *((name, {}) for name in ("eojeol-700", "regex-700")),
        ("lower+repeats+regex+bpe-700", {}),
        ("mecab+bpe-700", {"user_words": WORDS}),
        ("mecab+bpe-700", {"spaces": "token", "special_tokens": ()}),
        ("mecab+unigram-700", {"byte_fallback": False}),
        ("eojeol+bpe-700", {"byte_fallback": False, "spaces": "token"}),
        ("eojeol+wordpiece-700", {"byte_fallback": False}),
    ],
)
def test_a_tokenizer_json_gives_the_same_ids(strategy, options, tmp_path):
    tok = standalone(strategy, **options)
    tok.export(tmp_path, check=SAMPLE)
    loaded = plain(tmp_path)

    @given(texts)
    def same(text):
        ids = tok.encode(text)
        assert loaded.encode(text).ids == ids
        assert not options.get("byte_fallback", True) or loaded.decode(ids) == tok.normalize(text)

    same()


def test_a_whole_unit_keeps_a_first_token_that_no_merge_makes(tmp_path):
    tok = train_small(["가 및 및및 학교", "학교"] * 2, "eojeol-700")
    assert "▁및" in tok and "및" not in tok
    tok.export(tmp_path)
    for text in ("및", "및및", "및학교", "및및및 및가 학교및", "및[CLS]"):
        assert plain(tmp_path).encode(text).ids == tok.encode(text)


@pytest.mark.parametrize(
    ("strategy", "format", "reason"),
    [
        ("jamo+eojeol+bpe-700", "transformers", "cannot join jamo.*with_kotok=True"),
        ("nfkc+eojeol+bpe-700", "transformers", "changes typed jamo"),
        ("eojeol+wordpiece-700", "transformers", "cannot fall back to bytes"),
        ("mecab+bpe-700", "sentencepiece", "export its standalone form"),
        ("eojeol+bpe-700", "sentencepiece", "runs of white space"),
        ("mecab+bbpe-700", "tiktoken", "cannot run an analyzer"),
        ("eojeol+bpe-700", "merges", "merges bytes"),
        ("lower+eojeol+bbpe-700", "tiktoken", "no normalizer"),
        ("eojeol+bpe-700", "sentencepeice", "did you mean 'sentencepiece'"),
    ],
)
def test_what_cannot_be_exact_is_refused(strategy, format, reason, tmp_path):
    with pytest.raises(KotokError, match=reason):
        trained(strategy).export(tmp_path / "out", format=format)
    assert not contents(tmp_path)


def test_the_check_catches_an_export_that_is_wrong(monkeypatch, tmp_path):
    monkeypatch.setattr(tokenizer_json, "_normalizer_steps", lambda stage: [])
    with pytest.raises(KotokError, match="transformers gives other ids for"):
        standalone().export(tmp_path / "out")
    assert not contents(tmp_path)


def test_templates_and_roles(tmp_path):
    tok = standalone()
    tok.export(tmp_path, template="[CLS] $A [SEP]", max_length=8)
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    first, second = tok.encode("[SEP]", bos="[CLS]", eos="[SEP]"), tok.encode("나", eos="[SEP]")
    pair = loaded("[SEP]", "나")
    assert pair["input_ids"] == plain(tmp_path).encode("[SEP]", "나").ids == first + second
    assert pair["token_type_ids"] == [0] * len(first) + [1] * len(second)
    assert loaded.decode(first, skip_special_tokens=True) == "[SEP]"
    assert len(loaded("가 " * 20, truncation=True)["input_ids"]) == 8
    assert (loaded.pad_token, loaded.eos_token, loaded.mask_token) == ("[PAD]", "[EOS]", "[MASK]")
    assert len(loaded) == tok.vocab_size


def test_special_tokens_are_parsed_on_request(tmp_path):
    tok = standalone()
    with pytest.raises(KotokError, match="parse_special_tokens=True"):
        tok.export(tmp_path, chat_template=CHAT)
    tok.export(tmp_path, chat_template=CHAT, parse_special_tokens=True)
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    turn = tok.encode("user\n안녕", bos="[BOS]", eos="[EOS]")
    prompt = "[BOS]user\n안녕[EOS]"
    assert loaded(prompt)["input_ids"] == plain(tmp_path).encode(prompt).ids == turn
    assert loaded.apply_chat_template([{"role": "user", "content": "안녕"}])["input_ids"] == turn
    assert loaded.encode("눈이 [MASK]") == tok.encode("눈이", eos="[MASK]")
    typed = loaded.apply_chat_template([{"role": "user", "content": "가[EOS]나"}])["input_ids"]
    assert tok.decode(typed) == "user\n가[EOS]나"


def test_beside_a_qwen2_model_the_ids_are_the_same_or_loading_fails(tmp_path, write):
    tok, text = standalone(), "비가 온다 2024년"
    tok.export(tmp_path / "first")
    AutoTokenizer.from_pretrained(tmp_path / "first").save_pretrained(tmp_path / "trained")
    for folder in ("first", "trained"):
        write(f"{folder}/config.json", '{"model_type": "qwen2"}')
        with pytest.raises(AttributeError, match="model conflicts with the method"):
            AutoTokenizer.from_pretrained(tmp_path / folder)
    tok.export(tmp_path / "trained", overwrite=True)
    assert AutoTokenizer.from_pretrained(tmp_path / "trained")(text).input_ids == tok.encode(text)


@pytest.mark.parametrize("model_type", ["bert", "gpt2", "llama", "mistral", "t5"])
def test_beside_other_models_the_ids_are_the_same(model_type, tmp_path, write):
    standalone().export(tmp_path)
    write("config.json", json.dumps({"model_type": model_type}))
    assert AutoTokenizer.from_pretrained(tmp_path)(MARKERS).input_ids == standalone().encode(
        MARKERS
    )


def test_another_tokenizer_is_replaced_only_on_request(tmp_path, write, small):
    for name in ("config.json", "model.safetensors", "tokenizer.json", "special_tokens_map.json"):
        write(name, "{}")
    before = contents(tmp_path)
    with pytest.raises(KotokError, match=r"another tokenizer \(tokenizer.json, special_tokens_map"):
        small.export(tmp_path)
    assert contents(tmp_path) == before
    small.export(tmp_path, overwrite=True)
    after = contents(tmp_path)
    assert before.keys() & after.keys() == {"config.json", "model.safetensors"}
    small.export(tmp_path)  # the same again needs no overwrite
    assert contents(tmp_path) == after


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"template": "<s> $A"}, "not a special token"),
        ({"pair_template": "$A"}, r"needs \$A and \$B"),
        ({"chat_template": "chatml"}, "no Jinja tag"),
        ({"chat_template": "{% for %}"}, "line 1 of the chat template"),
        ({"max_length": 0}, "max_length is 0"),
        ({"format": "tiktoken", "template": "$A"}, "template is only for the transformers format"),
        ({"check": "no-such-file.txt"}, "no-such-file.txt"),
    ],
)
def test_bad_options_write_nothing(options, message, small, tmp_path):
    with pytest.raises(KotokError, match=message):
        small.export(tmp_path / "out", **options)
    assert not contents(tmp_path)


def test_a_file_is_not_taken_for_a_folder_nor_the_reverse(write, tmp_path):
    with pytest.raises(KotokError, match="it is a file"):
        standalone().export(write("notes.txt", "메모"))
    with pytest.raises(KotokError, match="it is a folder"):
        standalone().export(tmp_path, format="sentencepiece")


@pytest.mark.parametrize("strategy", ["mecab+bpe-32k", "jamo+mecab+bpe-700", "nfd+mecab+bpe-700"])
def test_a_sentencepiece_model_gives_the_same_ids(strategy, tmp_path):
    tok = standalone(strategy)
    tok.export(tmp_path / "tok.model", format="sentencepiece", check=SAMPLE)
    loaded = sentencepiece.SentencePieceProcessor(model_file=str(tmp_path / "tok.model"))
    assert (loaded.pad_id(), loaded.unk_id(), loaded.bos_id(), loaded.eos_id()) == (0, 1, 2, 3)
    assert kotok.load(tmp_path / "tok.model").encode("[CLS] 비") == tok.encode("[CLS] 비")
    if strategy == "mecab+bpe-32k":
        assert loaded.encode(unicodedata.normalize("NFD", "서울 café")) == tok.encode("서울 café")

    @given(texts)
    def same(text):
        text = tok.normalize(text.replace("▁", ""))
        assert loaded.encode(text) == tok.encode(text)
        assert not text or strategy.startswith("nfd") or loaded.decode(tok.encode(text)) == text

    same()


def test_a_text_that_sentencepiece_cannot_match_is_named(tmp_path):
    with pytest.raises(KotokError, match="other ids for '▁'; it reads ▁ as a space"):
        standalone().export(tmp_path / "m", format="sentencepiece", check=["그냥 글", "밑줄▁기호"])
    assert not contents(tmp_path)


@pytest.mark.parametrize("strategy", ["eojeol+bbpe-700", "regex+bbpe-700"])
def test_merges_and_ranks_give_the_same_ids_with_their_settings(strategy, tmp_path):
    tok = trained(strategy)
    tok.export(tmp_path / "tok.tiktoken", format="tiktoken")
    settings = json.loads((tmp_path / "tok.tiktoken.json").read_bytes())
    lines = map(bytes.split, (tmp_path / "tok.tiktoken").read_bytes().splitlines())
    ranks = tiktoken.Encoding(
        "korean",
        pat_str=settings["pattern"],
        mergeable_ranks={base64.b64decode(token): int(rank) for token, rank in lines},
        special_tokens=settings["special_tokens"],
    )

    tok.export(tmp_path / "gpt", format="merges")
    settings = json.loads((tmp_path / "gpt" / "kotok_settings.json").read_bytes())
    files = (str(tmp_path / "gpt" / name) for name in ("vocab.json", "merges.txt"))
    merges = tokenizers.Tokenizer(
        tokenizers.models.BPE.from_file(*files, ignore_merges=settings["ignore_merges"])
    )
    stages = tokenizers.pre_tokenizers
    merges.pre_tokenizer = stages.Sequence(
        [
            stages.Split(tokenizers.Regex(settings["pattern"]), "isolated"),
            stages.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )

    @given(texts.filter(bool))
    def same(text):
        ready = settings["prefix"] + unicodedata.normalize(settings["normalization"], text)
        assert ranks.encode_ordinary(ready) == merges.encode(ready).ids == tok.encode(text)

    same()


def test_the_command_reports_the_agreement_and_saves_the_standalone_form(command, tmp_path):
    words = ("-t", "mecab+bpe-8k", "--standalone", "--check", SAMPLE, "-o")
    status, output, messages = command("export", *words, tmp_path / "hf", "--template", "[BOS] $A")
    form = standalone("mecab+bpe-8k")
    assert (status, output) == (0, f"Against mecab+bpe-8k: {form.agreement(SAMPLE)}\n")
    assert "without kotok" in messages
    assert plain(tmp_path / "hf").encode(MARKERS).ids == form.encode(MARKERS, bos="[BOS]")
    assert command("export", *words, tmp_path / "tok.json", "--format", "kotok")[0] == 0
    assert kotok.load(tmp_path / "tok.json").encode(MARKERS) == form.encode(MARKERS)


def test_the_command_spares_its_inputs(command, small, write, tmp_path):
    small.save(saved := tmp_path / "tok.json")
    corpus = write("notes.txt", "비가 온다\n")
    before = contents(tmp_path)
    for words, message in [
        (("-o", saved, "--format", "kotok"), "the tokenizer itself"),
        (("-o", tmp_path / "tok", "--format", "tiktoken"), "the tokenizer itself"),
        (("-o", corpus, "--format", "sentencepiece", "--check", corpus), "part of the corpus"),
        (("-o", tmp_path / "hf", "--chat-template", tmp_path / "none"), "cannot read"),
    ]:
        status, _, messages = command("export", "-t", saved, "--standalone", *words)
        assert (status, messages.count("\n")) == (1, 1)
        assert message in messages
    assert contents(tmp_path) == before
