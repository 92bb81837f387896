"""Small Hugging Face tokenizers of each kind that can be extended."""

import io
import json

import sentencepiece
import tokenizers
import transformers
from conftest import ROOT, SAMPLE
from tokenizers import decoders, models, normalizers, pre_tokenizers, processors, trainers

KOREAN = SAMPLE.read_text(encoding="utf-8").splitlines()
LICENSE = (ROOT / "LICENSE").read_text(encoding="utf-8").splitlines()
CHAT = "{% for message in messages %}<|user|>{{ message.content }}{% endfor %}"
SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# A little Korean gives old merges across syllables, and Yi and Bopomofo share Hangul's bytes.
TRAINING = [*LICENSE, *KOREAN[:12], *["ꀀꀁ ꯹ ㄅㄆ 漢字"] * 9]


def byte_level(pre_tokenizer, **options):
    backend = tokenizers.Tokenizer(models.BPE(**options))
    backend.pre_tokenizer, backend.decoder = pre_tokenizer, decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=700, initial_alphabet=alphabet, show_progress=False)
    backend.train_from_iterator(TRAINING, trainer)
    return backend


def split_then_bytes():
    split = pre_tokenizers.Split(tokenizers.Regex(SPLIT), "isolated")
    bytes_only = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    return pre_tokenizers.Sequence([split, bytes_only])


def write_config(folder, **config):
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": CHAT, **config}))


def gpt2(folder):
    """Only vocab.json and merges.txt, and a class that only config.json names."""
    byte_level(pre_tokenizers.ByteLevel(add_prefix_space=False)).model.save(str(folder))
    write_config(folder, extra_special_tokens=["<|user|>"])
    (folder / "config.json").write_text('{"model_type": "gpt2"}')


def qwen2(folder):
    """Added tokens lie after the model's, and one of them is only in the config."""
    backend = byte_level(split_then_bytes())
    backend.normalizer = normalizers.NFC()
    backend.add_special_tokens(["<|endoftext|>", "<|user|>"])
    backend.add_tokens(["<tool_call>", "학교"])
    backend.save(str(folder / "tokenizer.json"))
    added = {n: token.__getstate__() for n, token in backend.get_added_tokens_decoder().items()}
    added[704] = {"content": "<think>", "special": False}
    write_config(folder, tokenizer_class="Qwen2Tokenizer", added_tokens_decoder=added)


def llama3(folder):
    backend = byte_level(split_then_bytes(), ignore_merges=True)
    backend.add_special_tokens(["<|begin|>", "<|user|>"])
    backend.post_processor = processors.TemplateProcessing(
        single="<|begin|> $A", special_tokens=[("<|begin|>", 700)]
    )
    backend.save(str(folder / "tokenizer.json"))
    write_config(folder, tokenizer_class="PreTrainedTokenizerFast", bos_token="<|begin|>")


def llama2(folder):
    """Only a SentencePiece model, which transformers converts."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TRAINING),
        model_writer=model,
        model_type="bpe",
        vocab_size=800,
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        minloglevel=2,
    )
    (folder / "tokenizer.model").write_bytes(model.getvalue())
    write_config(folder, tokenizer_class="LlamaTokenizer", add_bos_token=True)


def prepend_and_replace(folder):
    """The older tokenizer.json of Llama 2, and a chat template in a file of its own."""
    llama2(folder)
    backend = transformers.AutoTokenizer.from_pretrained(folder).backend_tokenizer
    backend.pre_tokenizer = None
    backend.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    backend.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    (folder / "chat_template.jinja").write_text(CHAT)


def gemma(folder):
    llama2(folder)
    transformers.AutoTokenizer.from_pretrained(folder).save_pretrained(folder)
    write_config(folder, tokenizer_class="GemmaTokenizer")
    transformers.AutoTokenizer.from_pretrained(folder).save_pretrained(folder)


BUILDERS = {
    build.__name__: build for build in (gpt2, qwen2, llama3, llama2, prepend_and_replace, gemma)
}
