"""The rule that extends an LLM's merges, phrases, and tiktoken files as bases."""

import json
import shutil

import pytest
import tokenizers
from awkward_text import texts
from conftest import SAMPLE, SAMPLE_TWICE, SHARED, trained
from hypothesis import given
from llm_bases import BUILDERS, KOREAN, LICENSE, SPLIT, byte_level
from tokenizers import normalizers, pre_tokenizers
from transformers import AutoTokenizer

import kotok
from kotok import KotokError, KotokWarning
from kotok.corpus import Reader
from kotok.training.counting.resources import Resources
from kotok.training.llm.extension import extend_hugging_face
from kotok.training.llm.spelling import HANGUL_RUN
from kotok.training.steering import checked_steering

pytestmark = pytest.mark.filterwarnings("ignore:the corpus has only|the corpus is too small")

SAMPLE_TEXT = "\n".join(KOREAN)
PHRASES = ["그는 갈 수 있다", "나도 할 수 있다", "너도 볼 수 있다."] * 9


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in BUILDERS}
    for kind, folder in folders.items():
        BUILDERS[kind](folder)
    return folders


def last_token(tok, text):
    return tok.decode(tok.encode(text)[-1:]).strip()


def new_tokens(tok, base):
    return [tok.decode([token_id]) for token_id in range(base.vocab_size, tok.vocab_size)]


@pytest.mark.parametrize("kind", ["qwen2", "llama2"])
def test_a_merge_is_judged_by_the_noun_edges_that_it_would_cross(kind, bases):
    # A merge for the noun 도로 would also join 속도 to its particle.
    roads = ["넓은 고속도로 옆"] * 5
    assert "도로" in last_token(kotok.extend(bases[kind], roads, 100), "고속도로")
    careful = kotok.extend(bases[kind], [*roads, *["빠른 속도로 달린다"] * 5], 100)
    assert last_token(careful, "빠른 속도로") == "로"


@pytest.mark.parametrize("strategy", ["mecab", "gpt-phrases"])
def test_other_saved_counts_work_too(strategy, bases, tmp_path):
    base = kotok.load(bases["gpt2"])
    kotok.count(SAMPLE, strategy, path=(counts := tmp_path / "ko.counts"))
    tok = kotok.extend(base, [counts, SAMPLE], 300)
    assert tok.vocab_size == base.vocab_size + 300
    assert len(tok.encode(SAMPLE_TEXT)) < 0.8 * len(base.encode(SAMPLE_TEXT))
    assert not any(" " in token[1:] for token in new_tokens(tok, base))


def test_phrases_need_counts_that_span_spaces(bases, tmp_path):
    kotok.count(SAMPLE, "gpt", path=(counts := tmp_path / "ko.counts"))
    with pytest.raises(KotokError, match="counted with other settings"):
        kotok.extend(bases["gpt2"], counts, 5, phrases=True)


def test_no_token_crosses_a_cut_or_misses_the_normalizer_of_the_base():
    hangul_apart = pre_tokenizers.Split(tokenizers.Regex("[가-힣]+"), "isolated")
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False)
    base = byte_level(pre_tokenizers.Sequence([hangul_apart, as_bytes]))
    base.normalizer = normalizers.NFKC()
    corpus = ["어제 떡볶이 ㅋㅋㅋㅋ"] * 9
    tok = kotok.extend(base, corpus, 100)
    assert " 떡볶이" not in new_tokens(tok, kotok.extend(base, corpus, 1))
    assert len(tok.encode("떡볶이")) == len(tok.encode(" ㅋㅋㅋㅋ")) == 1


@pytest.mark.parametrize("kind", BUILDERS)
def test_phrases_span_spaces_and_change_nothing_else(kind, bases, tmp_path):
    base = kotok.load(bases[kind])
    tok = kotok.extend(base, PHRASES, 200, phrases=True)
    assert "수 있다" in last_token(tok, "0 또 갈 수 있다")
    assert not any(token.endswith(" ") for token in new_tokens(tok, base))
    tok.save(tmp_path)
    old, new = AutoTokenizer.from_pretrained(bases[kind]), AutoTokenizer.from_pretrained(tmp_path)
    alone = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    assert new.encode(PHRASES[0], add_special_tokens=False) == tok.encode(PHRASES[0])
    assert alone.encode(PHRASES[0]).ids == new.encode(PHRASES[0])
    assert new.special_tokens_map == old.special_tokens_map
    assert new.added_tokens_decoder == old.added_tokens_decoder
    assert new(LICENSE[:40]) == old(LICENSE[:40])
    chat = [{"role": "user", "content": "Hello"}]
    assert new.apply_chat_template(chat) == old.apply_chat_template(chat)
    assert new.decode(new.encode(PHRASES[0])) == old.decode(old.encode(PHRASES[0]))

    @given(texts.map(lambda text: HANGUL_RUN.sub("", text.replace("㈜", ""))))
    def same(text):
        assert tok.encode(text) == base.encode(text)

    if kind in ("gpt2", "llama3"):  # one of each kind of pattern, with no normalizer
        same()


def test_the_pattern_for_phrases_holds_beside_a_qwen2_model(bases, command, write, tmp_path):
    corpus = write("corpus.txt", "\n".join(PHRASES))
    first, second = tmp_path / "first", tmp_path / "second"
    assert command("extend", bases["qwen2"], corpus, "--add", 99, "--phrases", "-o", first)[0] == 0
    kotok.extend(first, SAMPLE, 5).save(second)  # it also holds through another extension
    for folder in (first, second):
        (folder / "config.json").write_text('{"model_type": "qwen2"}')
        assert "수 있다" in last_token(kotok.load(folder), "또 갈 수 있다")


def test_phrases_are_refused_where_they_cannot_work():
    with pytest.raises(KotokError, match="cannot change for Hangul alone"):
        base = byte_level(pre_tokenizers.ByteLevel(add_prefix_space=True))
        kotok.extend(base, PHRASES, 5, phrases=True)
    with pytest.raises(KotokError, match="phrases is for a Hugging Face base"):
        kotok.extend("mecab+bpe-8k", PHRASES, 5, phrases=True)


@pytest.mark.parametrize("name", ["tokenizer_config.json", "merges.txt"])
def test_saving_spares_the_corpus(name, bases, write):
    corpus = write(f"out/{name}", json.dumps({"text": "학교"}, ensure_ascii=False))
    before = corpus.read_bytes()
    with pytest.raises(KotokError, match="part of the corpus"):
        kotok.extend(bases["gpt2"], corpus, 1).save(corpus.parent)
    assert [file.read_bytes() for file in corpus.parent.iterdir()] == [before]


def test_extend_takes_the_pattern_of_a_tiktoken_file(command, tmp_path):
    own = trained("gpt+morphbpe-400", special_tokens=())
    own.export(ranks := tmp_path / "ko.tiktoken", format="tiktoken")
    words = ("extend", ranks, SAMPLE, "--add", 50, "-o", tmp_path / "out")
    status, _, messages = command(*words)
    assert (status, "--pattern" in messages) == (1, True)
    status, _, messages = command(*words, "--pattern", SPLIT)
    assert (status, "lists no special tokens" in messages) == (0, True)
    tok = kotok.load(tmp_path / "out")
    assert tok.vocab_size == 450
    assert tok.encode_batch(LICENSE) == own.encode_batch(LICENSE)
    assert len(tok.encode(SAMPLE_TEXT)) < len(own.encode(SAMPLE_TEXT))


@pytest.mark.parametrize("pattern", ["gpt2", "cl100k_base", "o200k_base"])
def test_a_tiktoken_base_keeps_its_ids_with_openais_patterns(pattern, tmp_path):
    trained("gpt+morphbpe-400", special_tokens=()).export(tmp_path / "ko", format="tiktoken")
    base = kotok.load(tmp_path / "ko", pattern=pattern)
    with pytest.warns(KotokWarning, match="new ids start at 400"):
        tok = kotok.extend(base, SAMPLE, 5)
    assert tok.encode("\n".join(LICENSE)) == base.encode("\n".join(LICENSE))


@pytest.mark.optional
def test_o200k_keeps_its_special_tokens(tmp_path):
    if not (file := SHARED / "reference" / "o200k_base.tiktoken").exists():
        pytest.skip("needs the ranks of o200k in ../shared/reference")
    base = kotok.load(shutil.copy(file, tmp_path))
    kotok.extend(base, SAMPLE_TWICE, 50).save(tmp_path / "out")
    tok = kotok.load(tmp_path / "out")
    assert tok.vocab_size == base.vocab_size + 50
    assert tok.piece_to_id("<|endoftext|>") == base.piece_to_id("<|endoftext|>")
    assert tok.encode("\n".join(LICENSE)) == base.encode("\n".join(LICENSE))


def test_a_base_learns_nothing_seen_once_or_forbidden_and_remembers_the_rule(tmp_path):
    def extend(base, **options):
        corpus = Reader(["뷁똠쀍 계좌", *["홍길동 고객", "고객 홍길동"] * 9])
        steering = checked_steering(**options)
        return extend_hugging_face(base, corpus, 99, None, False, False, Resources(1), steering)

    def new_texts(tok, base):
        return [tok.decode([one]) for one in range(base.vocab_size, tok.vocab_size)]

    (tmp_path / "base").mkdir()
    BUILDERS["gpt2"](tmp_path / "base")
    base = kotok.load(tmp_path / "base")
    texts = new_texts(extend(base), base)
    assert " 홍길동" in texts
    assert not any(char in text for text in texts for char in "뷁똠쀍")
    assert " 홍길동" not in new_texts(extend(base, min_count=99), base)

    extend(base, forbid=["길동"]).save(tmp_path / "first")
    assert "길동" not in (tmp_path / "first" / "tokenizer_config.json").read_text("utf-8")
    texts = new_texts(extend(first := kotok.load(tmp_path / "first")), base)
    assert " 고객" in texts
    assert not any("길동" in text for text in texts)
    with pytest.warns(kotok.KotokWarning, match="forbidden string is in 2 of the old pieces"):
        extend(first, forbid=["고객"])
