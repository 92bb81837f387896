"""Special tokens, masks, spans and chat templates, in both kinds of folder."""

import json
import pickle

import pytest
import tokenizers
import transformers
from conftest import trained
from transformers import AutoTokenizer

from kotok import KotokError, KotokWarning
from kotok.export.auto_tokenizer import KotokTokenizer

pytestmark = pytest.mark.filterwarnings("ignore:the corpus is too small")

CHATML = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>{% endfor %}"
SENTENCE = "어제 민수는 부산에서 친구를 만났다"

both_kinds = pytest.mark.parametrize("with_kotok", [False, True])


def exported(tok, folder, **options):
    tok.export(folder, **options)
    return (KotokTokenizer if options.get("with_kotok") else AutoTokenizer).from_pretrained(folder)


def standalone(strategy, **options):
    return trained(strategy, **options).standalone()


@both_kinds
@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "regex+bbpe-700", "gpt+morphbpe-700"])
def test_a_text_with_special_tokens_decodes_to_itself(strategy, with_kotok, tmp_path):
    tok = standalone(strategy)
    loaded = exported(tok, tmp_path, parse_special_tokens=True, with_kotok=with_kotok)
    loaded.save_pretrained(tmp_path / "again")
    again = type(loaded).from_pretrained(tmp_path / "again")
    for text in (
        "비가 온다[EOS]눈이 온다",
        "[BOS] 비가 [EOS]  눈[SEP][SEP]\n뷁[EOS]🍜[EOS]",
        " [CLS] [SEP] 가[MASK]나[MASK] 다",
    ):
        assert loaded.decode(loaded.encode(text)) == text
        assert again.decode(again.encode(text)) == text
        assert loaded.convert_tokens_to_string(loaded.tokenize(text)) == text
    assert loaded.decode(tok.encode("글자 [EOS] 그대로")) == "글자 [EOS] 그대로"


@both_kinds
@pytest.mark.parametrize("parses", [False, True])
@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "eojeol+bpe-700", "regex+bbpe-700"])
def test_no_space_is_added_after_a_mask(strategy, parses, with_kotok, tmp_path):
    tok = standalone(strategy)
    loaded = exported(tok, tmp_path, parse_special_tokens=parses, with_kotok=with_kotok)
    mask, before = [loaded.mask_token_id], tok.encode("나는")

    def after(text):
        return tok.encode(f"\x1c{text}")[len(tok.encode("\x1c")) :]

    for text, ids in [
        ("나는 [MASK] 간다", before + mask + tok.encode("간다")),
        ("나는 [MASK]에 간다", before + mask + after("에 간다")),
        ("나는[MASK][MASK]에", before + mask + mask + after("에")),
        ("[MASK]에 간다", mask + after("에 간다")),
        ("[MASK]", mask),
        ("[CLS][MASK]에[SEP]간다", [4, *mask, *after("에"), 5, *tok.encode("간다")]),
    ]:
        assert loaded(text, split_special_tokens=False)["input_ids"] == ids, text


def test_a_mask_that_the_normalizer_changes_needs_kotok(tmp_path):
    with pytest.raises(KotokError, match=r"changes \[MASK\].*with_kotok=True"):
        trained("lower+eojeol+bpe-700").export(tmp_path, parse_special_tokens=True)


@pytest.mark.parametrize(
    ("special_tokens", "unknown"),
    [(("[PAD]", "[UNK]"), "[UNK]"), (("</s>", "<unk>"), "<unk>"), (("<|endoftext|>",), "<0xFF>")],
)
def test_javascript_gets_the_real_unknown_token(special_tokens, unknown, tmp_path):
    tok = standalone("mecab+bpe-700", special_tokens=special_tokens)
    tok.export(tmp_path)
    model = json.loads((tmp_path / "tokenizer.json").read_bytes())["model"]
    assert tok.id_to_piece(model["unk_id"]) == unknown
    loaded = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    assert loaded.encode("좋아요 😊").ids == tok.encode("좋아요 😊")


@both_kinds
@pytest.mark.parametrize("strategy", ["mecab+bpe-8k", "regex+bbpe-700", "gpt+morphbpe-700"])
def test_trimmed_spans_leave_out_the_space(strategy, with_kotok, tmp_path):
    tok = standalone(strategy)
    options = {"trim_offsets": True, "template": "[CLS] $A [SEP]", "with_kotok": with_kotok}
    first = exported(tok, tmp_path, **options)
    first.save_pretrained(tmp_path / "again")
    again = type(first).from_pretrained(tmp_path / "again")
    expected = [
        (start + (SENTENCE[start] == " "), end) for start, end in tok.align(SENTENCE).offsets
    ]
    for loaded in (first, again, pickle.loads(pickle.dumps(first))):
        pair = loaded(SENTENCE, SENTENCE, return_offsets_mapping=True)
        assert pair["input_ids"][1 : 1 + len(expected)] == tok.encode(SENTENCE)
        # A lone space gets an empty span, and the two kinds of folder may place it differently.
        spans = [(start, end) for start, end in pair["offset_mapping"] if start < end]
        assert {start for start, _ in spans} == {start for start, end in expected if start < end}
        assert not any(" " in SENTENCE[start:end] for start, end in spans)
    words = first(["어제", "부산"], is_split_into_words=True, return_offsets_mapping=True)
    assert max(end for _, end in words["offset_mapping"]) == 2


def test_trimming_after_special_tokens_needs_kotok(command, tmp_path):
    words = ("export", "-t", "mecab+bpe-8k", "--trim-offsets", "--parse-special-tokens", "-o")
    status, _, messages = command(*words, tmp_path / "plain", "--standalone")
    assert (status, "--with-kotok" in messages) == (1, True)
    assert command(*words, tmp_path / "kotok")[0] == 0
    encoded = KotokTokenizer.from_pretrained(tmp_path / "kotok")(
        "학교[SEP]부산 [MASK]", return_offsets_mapping=True
    )
    assert encoded["offset_mapping"] == [(0, 2), (2, 7), (7, 9), (10, 16)]


@pytest.mark.optional
@both_kinds
def test_the_token_classification_pipeline_gives_the_span_of_the_word(with_kotok, tmp_path):
    options = {"trim_offsets": True, "template": "[CLS] $A [SEP]", "with_kotok": with_kotok}
    loaded = exported(standalone("mecab+bpe-8k"), tmp_path, **options)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=8000, **sizes)
    model = transformers.BertForTokenClassification(config)
    tagger = transformers.pipeline("token-classification", model=model, tokenizer=loaded)
    assert (7, 9) in [(token["start"], token["end"]) for token in tagger(SENTENCE)]


@pytest.mark.parametrize(
    ("template", "options", "message"),
    [
        (CHATML, {}, r"writes <\|im_start\|>, <\|im_end\|>, but .*--special-tokens"),
        (CHATML, {"with_kotok": True}, "im_start"),
        (CHATML, {"format": "gguf", "parse_special_tokens": False}, "im_start"),
        ("[BOS]{{ '[INST] ' + messages[0].content + ' [/INST]' }}", {}, r"writes \[INST\], \[/I"),
        ("{{ '<|' + messages[0].role + '|>' }}", {}, r"writes <\|user\|>,"),
        ("{% if tools %}<start_of_turn>{% endif %}{{ 1 }}", {}, "<start_of_turn>"),
    ],
)
def test_a_template_with_unknown_special_tokens_warns(template, options, message, tmp_path):
    options = {"parse_special_tokens": True, "chat_template": template, **options}
    with pytest.warns(KotokWarning, match=message):
        trained("gpt+morphbpe-700").export(tmp_path / "out", **options)
    assert (tmp_path / "out").exists()


def test_a_template_warns_of_an_unfilled_role_but_not_of_ordinary_text(tmp_path):
    tok = trained("gpt+morphbpe-700", special_tokens=("<|im_start|>", "<|im_end|>"))
    ordinary = CHATML + "<tools>[1]</tools>{% set ROLE = 0 %}{{ messages[ROLE] }}{{ eos_token }}"
    tok.export(tmp_path / "quiet", chat_template=ordinary, parse_special_tokens=True)
    with pytest.warns(KotokWarning, match="uses bos_token"):
        tok.export(tmp_path / "loud", chat_template="{{ bos_token }}", parse_special_tokens=True)
