"""The name of a trained tokenizer. It stands apart from strategy.py, which loads the learners."""

from kotok import pre_tokenizers
from kotok.models import Model, WholeUnits
from kotok.normalizers.chain import Chain


def strategy_name(
    normalizer: Chain, pre_tokenizer: pre_tokenizers.PreTokenizer, model: Model, size: int
) -> str:
    words = [*normalizer.words, pre_tokenizer.word]
    if type(model) is not WholeUnits and type(pre_tokenizer) is not pre_tokenizers.Byte:
        words.append(model.word)
    if words[-2:] == ["jamo", "syllable"]:
        words.pop()
    size_word = f"{size // 1000}k" if size % 1000 == 0 else str(size)
    return f"{'+'.join(words)}-{size_word}"
