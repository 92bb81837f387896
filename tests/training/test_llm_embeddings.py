"""Resizing a model for an extended tokenizer. The tests that make a model need PyTorch."""

import pytest
import transformers
from conftest import SAMPLE, SAMPLE_TWICE, python, trained
from hub_models import hub_folder
from llm_bases import BUILDERS, KOREAN

import kotok
from kotok import KotokError, resize_embeddings
from kotok.training.llm.embeddings import old_ids_of_new_tokens

SMALL = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}


@pytest.fixture(scope="module", params=["qwen2", "llama2"])
def pair(request, tmp_path_factory):
    BUILDERS[request.param](folder := tmp_path_factory.mktemp("base"))
    return kotok.load(folder), kotok.extend(folder, SAMPLE, 100)


def phi(rows):
    """Its head is untied and has a bias."""
    import torch

    model = transformers.PhiForCausalLM(transformers.PhiConfig(vocab_size=rows, **SMALL))
    torch.nn.init.normal_(model.lm_head.bias)
    return model


def tables(model):
    head = model.get_output_embeddings()
    found = (model.get_input_embeddings().weight, head.weight, head.bias)
    return [table.detach().clone() for table in found if table is not None]


def check_resizing(model, base, extended, rows, **options):
    import torch

    before = tables(model)
    resize_embeddings(model, base, extended, **options)
    assert model.config.vocab_size == rows
    for old, new in zip(before, tables(model), strict=True):
        assert (len(new), new.dtype) == (rows, old.dtype)
        assert torch.equal(new[: min(len(old), base.vocab_size)], old[: base.vocab_size])
        means = torch.stack(
            [old[row].float().mean(0) for row in old_ids_of_new_tokens(base, extended)]
        )
        torch.testing.assert_close(new[base.vocab_size : extended.vocab_size], means.to(old.dtype))


def test_the_old_pieces_of_a_token_spell_it(pair):
    base, extended = pair
    for token_id, pieces in enumerate(old_ids_of_new_tokens(base, extended), base.vocab_size):
        assert len(pieces) > 1
        assert base.decode(pieces) == extended.decode([token_id])


@pytest.mark.optional
@pytest.mark.parametrize(("padding", "growth"), [(0, 100), (30, 100), (150, 150)])
def test_new_rows_are_means_and_take_the_place_of_padding(pair, padding, growth):
    size = pair[0].vocab_size
    check_resizing(phi(size + padding), *pair, size + growth)


@pytest.mark.optional
def test_a_tied_head_stays_tied_also_when_padded_and_saved(pair, tmp_path):
    import torch

    base, extended = pair
    config = transformers.LlamaConfig(vocab_size=base.vocab_size, tie_word_embeddings=True, **SMALL)
    model = transformers.LlamaForCausalLM(config).to(torch.bfloat16)
    check_resizing(model, base, extended, 1024, pad_to_multiple_of=256)
    assert model.lm_head.weight is model.get_input_embeddings().weight
    model.save_pretrained(tmp_path)
    extended.save(tmp_path)
    loaded = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)
    batch = transformers.AutoTokenizer.from_pretrained(tmp_path)(KOREAN[0], return_tensors="pt")
    assert batch.input_ids.max() >= base.vocab_size
    assert loaded(batch.input_ids, labels=batch.input_ids).loss.isfinite()


@pytest.fixture(
    scope="module",
    params=["mecab+bpe-700", "mecab+bbpe-700", "mecab+unigram-700", "jamo+mecab+bpe-700"],
)
def own_pair(request):
    base = trained(request.param)
    return base, kotok.extend(base, SAMPLE_TWICE, 30, user_words=["학교"], split_user_words=True)


def test_the_old_pieces_of_kotoks_own_token_spell_it(own_pair):
    base, extended = own_pair
    for token_id, pieces in enumerate(old_ids_of_new_tokens(base, extended), base.vocab_size):
        assert base.decode(pieces) == extended.decode([token_id])


@pytest.mark.optional
def test_kotoks_own_tokenizers_resize_a_masked_model(own_pair):
    import torch

    base, extended = own_pair
    model = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=700, **SMALL))
    torch.nn.init.normal_(model.get_output_embeddings().bias)
    check_resizing(model, base, extended, 730)
    assert model(torch.tensor([[729]])).logits.shape == (1, 1, 730)


@pytest.mark.optional
def test_barts_bias_gets_means_too(pair):
    import torch

    base, extended = pair
    sizes = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1}
    config = transformers.BartConfig(vocab_size=base.vocab_size, **sizes)
    model = transformers.BartForConditionalGeneration(config)
    bias = model.final_logits_bias.normal_()[0].clone()
    check_resizing(model, base, extended, extended.vocab_size)
    last = bias[old_ids_of_new_tokens(base, extended)[-1]].mean()
    torch.testing.assert_close(model.final_logits_bias[0, -1], last)


@pytest.mark.optional
def test_a_token_added_afterwards_starts_from_its_spelling(pair, tmp_path):
    import torch

    base, extended = pair
    extended.save(tmp_path)
    loaded = transformers.AutoTokenizer.from_pretrained(tmp_path)
    loaded.add_special_tokens({"pad_token": "<my pad>"})
    model = phi(base.vocab_size)
    resize_embeddings(model, base, loaded)
    assert loaded.pad_token_id == extended.vocab_size == len(model.lm_head.bias) - 1
    expected = model.lm_head.bias[base.encode("<my pad>")].mean()
    torch.testing.assert_close(model.lm_head.bias[-1], expected)


@pytest.mark.optional
def test_mistakes_are_refused_before_the_model_changes(pair):
    base, extended = pair
    model = phi(base.vocab_size)
    with pytest.raises(KotokError, match="is not an extension of"):
        resize_embeddings(model, extended, base)
    with pytest.raises(KotokError, match="the model has 300 embeddings"):
        resize_embeddings(phi(300), base, extended)
    with pytest.raises(KotokError, match="give a transformers model"):
        resize_embeddings("gpt2", base, extended)
    with pytest.raises(KotokError, match="not in memory"):
        resize_embeddings(phi(base.vocab_size).to("meta"), base, extended)
    assert len(model.lm_head.weight) == base.vocab_size


def test_importing_it_loads_no_optional_library():
    result = python("""
        import sys, kotok.training.llm.embeddings
        print({"torch", "numpy", "tokenizers", "transformers"} & set(sys.modules))
    """)
    assert result.stdout == "set()\n"


@pytest.mark.optional
def test_distilgpt2_starts_from_a_lower_loss_than_with_random_rows():
    import torch

    base = transformers.AutoTokenizer.from_pretrained(hub_folder("distilbert/distilgpt2"))
    try:
        model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    except OSError:
        pytest.skip("cannot download the weights of distilgpt2")
    extended = kotok.extend(base, SAMPLE_TWICE, 500)
    ids = torch.tensor([extended.encode(" ".join(KOREAN[:4]))])
    resize_embeddings(model, base, extended)
    with torch.no_grad():
        from_pieces = model(ids, labels=ids).loss
        generator = torch.Generator().manual_seed(0)
        model.lm_head.weight[len(base) :].normal_(0, 0.02, generator=generator)
        assert from_pieces < model(ids, labels=ids).loss
