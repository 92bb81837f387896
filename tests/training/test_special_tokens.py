"""Special tokens that `extend` adds. Their ids lie among those of the pieces."""

import functools
import json
import pickle

import gguf
import pytest
import sentencepiece
from conftest import SAMPLE, trained
from llm_bases import BUILDERS
from other_tokenizers import OTHERS
from promises import check_promises, reference_ids
from transformers import AutoTokenizer

import kotok
from kotok import KotokError
from kotok.export.auto_tokenizer import KotokTokenizer
from kotok.own_tokenizer import to_bytes
from kotok.training.llm.embeddings import old_ids_of_new_tokens

pytestmark = pytest.mark.filterwarnings("ignore:the corpus (is too small|has only)")

DRUGS = ["아토르바스타틴", "메트포르민", "에스시탈로프람", "히드로클로로티아지드"]
FIRST, SECOND = (
    [f"{before}{drug}{after}" for drug in drugs for before in ("", "곧 ") for after in "을은의"] * 3
    for drugs in (DRUGS[:2], DRUGS[2:])
)
ADDED = ["[환자]", "</s>", "<|약|>"]
TEXT = f"[환자] {' '.join(DRUGS)}을 뷁</s> <|약|>\n<|약|>"
STRATEGIES = ["mecab+bpe-700", "eojeol+unigram-700", "mecab+wordpiece-700", "mecab-700"]
STRATEGIES += ["jamo+mecab+bpe-700", "eojeol+bbpe-700", "gpt+morphbpe-700"]


@functools.cache
def extended_twice(strategy, **options):
    base = trained(strategy, **options)
    once = kotok.extend(base, [*FIRST, *ADDED[:2] * 9], 22, special_tokens=ADDED[:2])
    return base, once, kotok.extend(once, SECOND, 21, special_tokens=ADDED[1:])


def added_ids(base, once):
    return [base.vocab_size, base.vocab_size + 1, once.vocab_size]


def pieces(tok):
    return list(map(tok.id_to_piece, range(tok.vocab_size)))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_they_follow_the_old_ids_and_no_text_gets_them(strategy):
    base, once, twice = extended_twice(strategy)
    assert pieces(twice)[: once.vocab_size] == pieces(once)
    assert pieces(once)[: base.vocab_size] == pieces(base)
    assert twice.special_tokens == (*base.special_tokens, *ADDED)
    assert list(map(twice.piece_to_id, ADDED)) == added_ids(base, once)
    ids = check_promises(twice, TEXT)
    assert max(ids) > once.vocab_size
    assert ids == reference_ids(twice, TEXT) == pickle.loads(pickle.dumps(twice)).encode(TEXT)


def test_they_count_towards_the_new_ids(small):
    assert kotok.extend(small, FIRST, 5, special_tokens=ADDED).vocab_size == small.vocab_size + 5
    only = kotok.extend(small, FIRST, 3, special_tokens=["[CLS]", *ADDED])
    assert pieces(only) == [*pieces(small), *ADDED]
    assert only.encode_batch([""], eos=ADDED[-1]) == [[only.vocab_size - 1]]


@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "jamo+mecab+bpe-700", "gpt+morphbpe-700"])
def test_they_work_wherever_a_special_token_does(strategy, tmp_path):
    base, once, tok = extended_twice(strategy)
    first, second, third = added_ids(base, once)
    ids = tok.encode(TEXT, bos="[환자]", eos="<|약|>")
    assert ids == [first, *tok.encode(TEXT), third]
    assert tok.decode(ids) == tok.decode(tuple(ids)) == TEXT
    assert tok.decode(ids[1:], keep_special=True) == TEXT + "<|약|>"
    for keep in (False, True):
        stream = tok.decode_stream(keep_special=keep)
        assert "".join(map(stream.push, ids)) + stream.finish() == tok.decode(
            ids, keep_special=keep
        )
    assert tok.decode(tok.sample(TEXT, dropout=0.3, seed=1)) == TEXT
    batch = tok.model_input([TEXT, ""], template="[환자] $A <|약|>", pad_token="</s>")
    assert batch.input_ids.tolist() == [ids, [first, third, *[second] * (len(ids) - 2)]]
    shards = kotok.pack([TEXT], tok, tmp_path, bos="[환자]", eos="<|약|>")
    assert shards[0].tolist() == ids


def test_shrinking_keeps_those_below_the_new_size():
    base, once, twice = extended_twice("mecab+bpe-700")
    for size in (base.vocab_size - 1, base.vocab_size + 1, once.vocab_size, once.vocab_size + 2):
        shrunk = twice.shrink(size)
        assert pieces(shrunk) == pieces(twice)[:size]
        assert set(shrunk.special_tokens) == set(twice.special_tokens) & set(pieces(shrunk))
        check_promises(shrunk.standalone(), TEXT)


def test_only_a_file_with_added_special_tokens_needs_version_2():
    base, once, twice = extended_twice("gpt+morphbpe-700")
    document = json.loads(to_bytes(twice))
    assert (document["version"], document["added_special_ids"]) == (2, added_ids(base, once))
    document = json.loads(to_bytes(twice.shrink(base.vocab_size)))
    assert (document["version"], "added_special_ids" in document) == (1, False)


@pytest.mark.parametrize(
    "ids", [[700, 701, 702], [701, 700, 722], [0, 701, 722], [700, 701, 2**40], ["700"], 700, []]
)
def test_a_file_with_other_ids_is_refused(ids, write):
    document = json.loads(to_bytes(extended_twice("gpt+morphbpe-700")[2]))
    with pytest.raises(KotokError, match="damaged or was edited"):
        kotok.load(write("tok.json", json.dumps({**document, "added_special_ids": ids})))


def test_the_standalone_form_scores_the_same_pieces(small):
    plain = kotok.extend(small, FIRST, 10).standalone()
    with_tokens = kotok.extend(small, FIRST, 13, special_tokens=ADDED).standalone()
    assert json.loads(to_bytes(with_tokens))["model"] == json.loads(to_bytes(plain))["model"]
    assert with_tokens.tokenize(TEXT) == plain.tokenize(TEXT)


@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "gpt+morphbpe-700"])
def test_a_new_row_starts_from_the_spelling_of_its_token(strategy):
    base, _, tok = extended_twice(strategy)
    rows = old_ids_of_new_tokens(base, tok)
    for token_id, old_ids in enumerate(rows, base.vocab_size):
        assert base.decode(old_ids) == tok.decode([token_id], keep_special=True)
    assert len(rows) == tok.vocab_size - base.vocab_size


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        ("mecab+bpe-700", {}),
        ("eojeol+unigram-700", {}),
        ("eojeol+unigram-700", {"parse_special_tokens": True}),
        ("gpt+morphbpe-700", {"parse_special_tokens": True}),
    ],
)
def test_a_transformers_folder_has_them(strategy, options, tmp_path):
    *_, tok = extended_twice(strategy)
    tok.export(tmp_path, template="[환자] $A <|약|>", **options)
    loader = KotokTokenizer if strategy.startswith("mecab") else AutoTokenizer
    loaded = loader.from_pretrained(tmp_path)
    ids = loaded(TEXT, split_special_tokens=True).input_ids
    assert ids == tok.encode(TEXT, bos="[환자]", eos="<|약|>")
    assert loaded.decode(ids, skip_special_tokens=True) == TEXT
    assert loaded.eos_token == "[EOS]"


def test_an_added_token_fills_only_a_free_role(tmp_path):
    base = trained("gpt+morphbpe-700", special_tokens=("<|endoftext|>",))
    tok = kotok.extend(base, FIRST, 9, special_tokens=["</s>", "<pad>"])
    tok.export(tmp_path / "a.gguf", format="gguf")
    fields = gguf.GGUFReader(tmp_path / "a.gguf").fields
    eos, pad, types = (
        fields[f"tokenizer.ggml.{name}"].contents()
        for name in ("eos_token_id", "padding_token_id", "token_type")
    )
    assert (eos, pad) == (0, base.vocab_size + 1)
    controls = [token_id for token_id, kind in enumerate(types) if kind == gguf.TokenType.CONTROL]
    assert controls == [0, base.vocab_size, base.vocab_size + 1]


def test_the_other_formats_have_them(tmp_path):
    *_, tok = extended_twice("gpt+morphbpe-700")
    ids = {token: tok.piece_to_id(token) for token in tok.special_tokens}
    tok.export(tmp_path / "ranks", format="tiktoken", check=[TEXT])
    assert json.loads((tmp_path / "ranks.json").read_bytes())["special_tokens"] == ids
    tok.export(tmp_path / "merges", format="merges", check=[TEXT])
    assert json.loads((tmp_path / "merges" / "vocab.json").read_bytes()).items() >= ids.items()

    base, once, tok = extended_twice("mecab+bpe-700")
    tok.standalone().export(tmp_path / "a.model", format="sentencepiece", check=[TEXT])
    loaded = sentencepiece.SentencePieceProcessor(str(tmp_path / "a.model"))
    assert loaded.piece_to_id(ADDED) == added_ids(base, once)
    assert all(loaded.is_control(added_ids(base, once)))


@pytest.mark.parametrize("kind", BUILDERS)
def test_a_hugging_face_base_gets_added_special_tokens(kind, tmp_path):
    (folder := tmp_path / "base").mkdir()
    BUILDERS[kind](folder)
    base, tokens = AutoTokenizer.from_pretrained(folder), ["[환자]", "<|drug|>"]
    tok = kotok.extend(folder, FIRST, 20, special_tokens=tokens)
    tok.save(tmp_path / "new")
    loaded, ids = AutoTokenizer.from_pretrained(tmp_path / "new"), [len(base), len(base) + 1]
    assert len(loaded) == tok.vocab_size == len(base) + 20
    assert loaded.get_vocab().items() >= base.get_vocab().items()
    assert loaded("".join(tokens), add_special_tokens=False).input_ids == ids
    assert set(loaded.all_special_tokens) == {*base.all_special_tokens, *tokens}
    assert loaded.decode(ids, skip_special_tokens=True) == ""
    assert tok.encode("", bos="[환자]", eos="<|drug|>") == ids
    assert set(ids).isdisjoint(tok.encode("[환자] <|drug|>"))


def test_they_may_take_all_new_ids_of_a_tiktoken_base():
    base = OTHERS["tiktoken_ranks"]()
    with pytest.warns(kotok.KotokWarning, match="lists no special tokens"):
        tok = kotok.extend(base, FIRST, 1, special_tokens=["<|drug|>"])
    assert (tok.special_tokens, tok.vocab_size) == (("<|drug|>",), base.vocab_size + 1)
    with pytest.raises(KotokError, match="would encode the text 'USER' as that special token"):
        kotok.extend(tok, FIRST, 1, special_tokens=["USER"])


@pytest.mark.parametrize(
    ("make_base", "tokens", "message"),
    [
        (lambda: trained("mecab+bpe-700"), ["다"], "'다' is an ordinary piece"),
        (lambda: trained("gpt+morphbpe-700"), ["\1"], "is an ordinary piece"),
        (lambda: trained("mecab+bpe-700"), ["<a>", "<b>", "<c>"], "take 3 ids"),
        (lambda: trained("mecab+bpe-700"), "<a>", "give a list"),
        (lambda: trained("mecab+bpe-700"), ["<a>", "<a>"], "given twice"),
        (OTHERS["byte_level"], ["a"], "'a' is an ordinary piece"),
        (OTHERS["kortok_jamo"], ["<a>"], "cannot get special tokens"),
    ],
)
def test_bad_special_tokens_are_refused(make_base, tokens, message):
    with pytest.raises(KotokError, match=message):
        kotok.extend(make_base(), FIRST, 2, special_tokens=tokens)


def test_the_command_adds_them(command, small, tmp_path):
    small.save(base := tmp_path / "base.json")
    output = tmp_path / "new.json"
    options = ("--add", 9, "--special-tokens", *ADDED, "-o", output)
    assert command("extend", base, SAMPLE, *options)[0] == 0
    assert kotok.load(output).special_tokens == (*small.special_tokens, *ADDED)
