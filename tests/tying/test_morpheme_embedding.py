"""`MorphemeEmbedding` alone, in transformers models, and under `Trainer`."""

import copy
import functools
import pickle
import re
import shutil

import pytest
import transformers
from conftest import ROOT, SAMPLE, python, trained

import kotok
from kotok import KotokError

pytestmark = pytest.mark.optional

WIDTH = 16
SMALL = {"hidden_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
CAUSAL, MASKED = "AutoModelForCausalLM", "AutoModelForMaskedLM"
KINDS = {
    "gpt2": ("gpt2", CAUSAL, {}),
    "llama": ("llama", CAUSAL, {"intermediate_size": 8}),
    "tied llama": ("llama", CAUSAL, {"intermediate_size": 8, "tie_word_embeddings": True}),
    "bert": ("bert", MASKED, {"intermediate_size": 8}),
    "roberta": ("roberta", MASKED, {"intermediate_size": 8}),
    "classifier": ("bert", "AutoModelForSequenceClassification", {"intermediate_size": 8}),
}


@pytest.fixture(autouse=True)
def import_torch():
    """The everyday suite collects this file, and has no PyTorch."""
    global torch
    import torch


@functools.cache
def tokenizer():
    return trained("eojeol+bpe-1000")


def plain_model(kind, rows=1024, **options):
    model_type, auto_class, more = KINDS[kind]
    options = {"vocab_size": rows, "bos_token_id": 2, "eos_token_id": 3, **SMALL, **more, **options}
    config = transformers.AutoConfig.for_model(model_type, **options)
    return getattr(transformers, auto_class).from_config(config)


def tied_model(kind, seed=0):
    torch.manual_seed(seed)
    model = plain_model(kind)
    kotok.MorphemeEmbedding(tokenizer(), WIDTH).attach(model)
    return model


def some_ids():
    return torch.tensor(tokenizer().encode(SAMPLE.read_text(encoding="utf-8"))[:256]).view(-1, 16)


def logits(model):
    with torch.no_grad():
        return model.eval()(some_ids()).logits


def as_if_trained(model):
    """A bias that is lost would not show while it is zero."""
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    return model


def test_a_step_on_one_token_moves_those_that_share_a_part_with_it():
    parts = [(), (7, 8), (7, 9), (5, 8), (5, 9), (5, 7, 9), *[()] * 994]
    embedding = kotok.MorphemeEmbedding(tokenizer(), WIDTH, parts=parts)
    before = embedding.fold().weight
    embedding(torch.tensor([1])).sum().backward()
    torch.optim.SGD(embedding.parameters(), lr=1).step()
    moved = (embedding.fold().weight != before).any(1).nonzero().flatten()
    assert moved.tolist() == [1, 2, 3, 5]


def test_tokens_share_morphemes_and_end_syllables_and_english_shares_nothing():
    tok = kotok.load("eojeol+bpe-32k")
    embedding = kotok.MorphemeEmbedding(tok, 1)
    before = embedding.fold().weight
    embedding(torch.tensor(tok.encode("학교에서 because", bos="[CLS]"))).sum().backward()
    torch.optim.SGD(embedding.parameters(), lr=1).step()
    moved = (embedding.fold().weight != before).flatten()
    pieces = ["▁학교", "에서는", "▁학생", "▁사람", "▁be", "[SEP]"]
    assert [piece for piece in pieces if moved[tok.piece_to_id(piece)]] == pieces[:3]


def test_with_no_parts_at_all_each_token_has_only_its_own_row():
    embedding = kotok.MorphemeEmbedding(tokenizer(), WIDTH, parts=[()] * 1000)
    embedding(some_ids()).sum().backward()
    assert embedding.own_rows.grad.any()
    assert not embedding.shared_rows.grad.any()


def test_some_rows_are_those_of_the_whole_matrix():
    embedding = kotok.MorphemeEmbedding(tokenizer(), WIDTH)
    for ids in (some_ids(), torch.tensor(900), some_ids()[:0], some_ids().int()):
        assert torch.equal(embedding(ids), embedding.fold()(ids))
        assert torch.equal(embedding.output_rows(ids), embedding.output_rows()[ids])
    assert type(embedding.fold()) is torch.nn.Embedding
    assert not torch.equal(embedding.output_rows(), embedding.fold().weight)


def test_folded_models_give_the_same_logits_in_a_process_without_kotok(tmp_path):
    for kind in KINDS:
        model = as_if_trained(tied_model(kind))
        expected = logits(model)
        model.save_pretrained(tmp_path / kind / "attached")
        model.get_input_embeddings().fold_into(model)
        model.tie_weights()
        assert torch.equal(logits(model), expected)
        assert not any("kotok" in type(module).__module__ for module in model.modules())
        model.save_pretrained(tmp_path / kind / "folded")
        torch.save([KINDS[kind][1], some_ids(), expected], tmp_path / kind / "expected.pt")
    program = """
        import pathlib, sys
        sys.modules["kotok"] = None
        import torch, transformers
        for folder in pathlib.Path().glob("*/*/config.json"):
            folder = folder.parent
            auto_class, ids, expected = torch.load(folder.parent / "expected.pt")
            load = getattr(transformers, auto_class).from_pretrained
            model, report = load(folder, output_loading_info=True)
            assert not report["missing_keys"], (folder, report)
            assert folder.name == "attached" or not report["unexpected_keys"], (folder, report)
            torch.testing.assert_close(model(ids).logits, expected)
            print(folder)
    """
    result = python(program, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) == 2 * len(KINDS)


@pytest.mark.parametrize("kind", ["gpt2", "llama", "bert"])
def test_a_resumed_trainer_ends_as_one_that_never_stopped(kind, tmp_path):
    pytest.importorskip("accelerate", reason="Trainer needs accelerate")

    def train(model, checkpoint=None):
        arguments = transformers.TrainingArguments(
            tmp_path,
            max_steps=6,
            save_steps=3,
            per_device_train_batch_size=4,
            learning_rate=0.01,
            gradient_checkpointing=True,
            use_cpu=True,
            report_to=[],
        )
        examples = [{"input_ids": row, "labels": row} for row in some_ids()]
        transformers.Trainer(model, arguments, train_dataset=examples).train(checkpoint)
        return model

    def loss(model):
        return model.eval()(some_ids(), labels=some_ids()).loss

    whole = train(tied_model(kind))
    assert loss(whole) < loss(tied_model(kind)) - 0.2
    resumed = train(tied_model(kind, seed=1), str(tmp_path / "checkpoint-3"))
    assert torch.equal(logits(resumed), logits(whole))


@pytest.mark.parametrize("kind", ["gpt2", "bert"])
def test_a_strict_load_a_copy_and_a_pickle_keep_one_embedding(kind):
    model, loaded = as_if_trained(tied_model(kind)), tied_model(kind, seed=1)
    loaded.load_state_dict(model.state_dict(), strict=True)
    for other in (loaded, copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert torch.equal(logits(other), logits(model))
        assert other.get_output_embeddings().embedding is other.get_input_embeddings()


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_generate_gives_the_same_ids_before_and_after_folding(kind):
    model = as_if_trained(tied_model(kind)).eval()
    options = {"min_new_tokens": 8, "max_new_tokens": 8, "num_beams": 2}
    before = model.generate(some_ids()[:1], **options)
    model.get_input_embeddings().fold_into(model)
    assert torch.equal(model.generate(some_ids()[:1], **options), before)
    assert before.shape == (1, 24)


def test_the_embedding_takes_the_models_number_type():
    model = plain_model("llama", pad_token_id=0).to(torch.bfloat16)
    embedding = kotok.MorphemeEmbedding(tokenizer(), WIDTH)
    embedding.attach(model)
    model(some_ids(), labels=some_ids()).loss.backward()
    expected = logits(model)
    embedding.fold_into(model)
    assert torch.equal(logits(model), expected)
    assert {parameter.dtype for parameter in model.parameters()} == {torch.bfloat16}
    assert model.get_input_embeddings().padding_idx == 0


def other_model(model_type, **options):
    config = transformers.AutoConfig.for_model(model_type, vocab_size=1024, **SMALL, **options)
    return transformers.AutoModel.from_config(config)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "gpt2", "give a transformers model"),
        (lambda: plain_model("gpt2", rows=999), "set vocab_size=1000"),
        (lambda: plain_model("gpt2", hidden_size=8), r"MorphemeEmbedding\(tokenizer, 8\)"),
        (lambda: plain_model("gpt2").to("meta"), "not in memory"),
        (lambda: tied_model("gpt2"), "is a MorphemeEmbedding"),
        (lambda: other_model("t5", d_ff=8), "encoder-decoder"),
        (lambda: other_model("gemma3_text", intermediate_size=8), "ScaledWordEmbedding"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_and_unchanged(make, message):
    model = make()
    before = repr(model), repr(getattr(model, "config", None))
    with pytest.raises(KotokError, match=message):
        kotok.MorphemeEmbedding(tokenizer(), WIDTH).attach(model)
    assert (repr(model), repr(getattr(model, "config", None))) == before


def test_an_embedding_serves_one_model_and_folds_once():
    model = tied_model("gpt2")
    embedding = model.get_input_embeddings()
    with pytest.raises(KotokError, match="one for each model"):
        embedding.attach(plain_model("gpt2"))
    embedding.fold_into(model)
    with pytest.raises(KotokError, match="folded already"):
        embedding.fold_into(model)


def test_dropping_trained_rows_gives_a_warning(tmp_path):
    plain_model("gpt2").save_pretrained(tmp_path)
    config = transformers.AutoConfig.from_pretrained(tmp_path)
    auto = transformers.AutoModelForCausalLM
    kotok.MorphemeEmbedding(tokenizer(), WIDTH).attach(auto.from_config(config))
    with pytest.warns(kotok.KotokWarning, match="trained embeddings"):
        kotok.MorphemeEmbedding(tokenizer(), WIDTH).attach(auto.from_pretrained(tmp_path))


def test_bad_arguments():
    with pytest.raises(KotokError, match=r"kotok\.load"):
        kotok.MorphemeEmbedding("mecab+bpe-8k", WIDTH)
    with pytest.raises(KotokError, match="width"):
        kotok.MorphemeEmbedding(tokenizer(), 0)
    with pytest.raises(KotokError, match="one entry for each id"):
        kotok.MorphemeEmbedding(tokenizer(), WIDTH, parts=[(1,)])
    with pytest.raises(KotokError, match="whole numbers"):
        kotok.MorphemeEmbedding(tokenizer(), WIDTH, parts=["가"] * 1000)


def test_the_manuals_example_ends_in_a_folder_that_needs_no_kotok(tmp_path):
    pytest.importorskip("accelerate", reason="Trainer needs accelerate")
    page = (ROOT / "docs" / "morpheme-embeddings.md").read_text(encoding="utf-8")
    (example,) = re.findall("```python\n(.*?)```", page, re.DOTALL)
    shutil.copy(SAMPLE, tmp_path / "corpus.txt")
    use = """
        import sys
        sys.modules["kotok"] = None
        from transformers import pipeline
        assert pipeline("text-generation", "my-model")("학교에", max_new_tokens=2)
    """
    for program in (example, use):
        result = python(program, cwd=tmp_path)
        assert result.returncode == 0, result.stderr


def test_the_benchmark_gives_a_ratio():
    options = ["-t", "mecab+bpe-8k", "--layers", "1", "--width", "16", "--batch", "1"]
    program = f"""
        import sys, tying
        sys.argv[1:] = {[str(SAMPLE), *options]!r}
        sys.exit(tying.main())
    """
    result = python(program, cwd=ROOT / "benchmarks")
    assert result.returncode == 0, result.stderr
    assert float(result.stdout.split()[-1]) > 0
