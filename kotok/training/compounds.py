"""What `compounds=True` means for each pre-tokenizer."""

from kotok.errors import KotokError
from kotok.pre_tokenizers import Gpt, MecabNouns, PreTokenizer
from kotok.pre_tokenizers.compounds import JOINS_COMPOUNDS


def needs_compounds(pre_tokenizer: PreTokenizer, is_morphbpe: bool) -> bool:
    """Whether nouns must be joined after this pre-tokenizer, so that a piece can be a compound.

    It is False where a piece may join nouns anyway, and is kept apart from their particles. Any
    other pre-tokenizer is refused.
    """
    if type(pre_tokenizer) in JOINS_COMPOUNDS:
        return True
    if isinstance(pre_tokenizer, MecabNouns) or (is_morphbpe and isinstance(pre_tokenizer, Gpt)):
        return False
    choices = ", ".join(stage.name for stage in JOINS_COMPOUNDS)
    raise KotokError(
        f"compounds needs to know which morphemes are nouns, and {pre_tokenizer.name} does not "
        f"tell that; leave compounds out, or use one of: {choices}, mecab-nouns, gpt+morphbpe"
    )
