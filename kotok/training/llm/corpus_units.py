"""Chooses how the corpus is counted for a Hugging Face base."""

import os
import re

from kotok.corpus import Reader
from kotok.corpus.documents import open_documents
from kotok.corpus.formats import holds_counts
from kotok.normalizers.chain import Chain
from kotok.pre_tokenizers import Gpt, GptPhrases, Mecab, PreTokenizer
from kotok.training.counting.unit_counter import UnitCounter
from kotok.user_words.entries import UserWords

# Counts of morphemes have no noun beside its particle, so no merge is learned across them.
_PRE_TOKENIZERS = {b"gpt": Gpt, b"gpt-phrases": GptPhrases, b"mecab": Mecab}
_SAVED_PRE_TOKENIZER = re.compile(rb'"pre_tokenizer": \{"type": "([^"]*)"')


def unit_counter_for(
    reader: Reader, normalizer: Chain, words: UserWords, phrases: bool
) -> UnitCounter:
    """Text is counted in units with marks. If the corpus has saved counts, it follows those."""
    pre_tokenizer = GptPhrases() if phrases else _pre_tokenizer_of_saved_counts(reader) or Gpt()
    return UnitCounter(normalizer, pre_tokenizer, words, for_morphbpe=True)


def _pre_tokenizer_of_saved_counts(reader: Reader) -> PreTokenizer | None:
    for part in reader.parts:
        for file in filter(os.path.isfile, part.files):  # reading a pipe would take its text away
            # Counting reports a bad file later.
            for document in open_documents(file, on_bad=lambda error: None):
                if holds_counts(document, part.reading):
                    saved = _SAVED_PRE_TOKENIZER.search(document.stream.peek(1000))
                    return _PRE_TOKENIZERS.get(saved[1], Gpt)() if saved else None
    return None
