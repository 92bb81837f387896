"""`kotok.extend` for a Hugging Face base."""

import json
from collections.abc import Mapping

from kotok._util.progress import stopwatch
from kotok.core.user_words.entries import GivenWords, checked_words
from kotok.corpus import Reader
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceTokenizer
from kotok.normalizers import NFC
from kotok.normalizers.chain import Chain
from kotok.pre_tokenizers import Mecab
from kotok.stages.layout import Layout
from kotok.tokenizer import Tokenizer
from kotok.training.counting.analysis import Analysis
from kotok.training.counting.learnable import learnable_counts
from kotok.training.counting.resources import Resources
from kotok.training.counting.run import count_corpus
from kotok.training.llm.atoms import AtomCutter
from kotok.training.llm.checks import check_extension
from kotok.training.llm.extended import ExtendedTokenizer
from kotok.training.llm.folder import extended_files
from kotok.training.llm.learning import grown, wanted_tokens, word_tokens
from kotok.training.llm.merges import Merges, with_merges
from kotok.training.llm.spelling import HANGUL_RUN, spelling_of

# Beside the counts, there are the fragments and their rows of atoms.
_GROWTH = 3


def extend_hugging_face(
    base: Tokenizer,
    reader: Reader,
    add: int,
    user_words: GivenWords | None,
    split_user_words: bool,
    resources: Resources,
) -> ExtendedTokenizer:
    if not isinstance(base, HuggingFaceTokenizer):
        raise KotokError(
            f"{base._name} cannot be extended in this form; give a tokenizer that kotok trained, "
            "or the model's Hugging Face folder"
        )
    document = json.loads(base._backend.to_str())
    merges = Merges(document, spelling_of(document, base._name))
    cutter = AtomCutter(document, merges)
    normalizer = Chain([NFC()])
    words = checked_words(user_words, normalizer.normalize, base.special_tokens)
    whole = [] if split_user_words else word_tokens(words, cutter, merges, add)

    counts = _count(reader, Analysis(normalizer, Mecab(), words), resources)
    with stopwatch(f"Learning from {len(counts):,} distinct units", resources.progress):
        merges = grown(merges, wanted_tokens(counts, cutter, merges, add), whole, add)

    extended = ExtendedTokenizer(
        json.dumps(with_merges(document, merges.vocab, merges.pairs), ensure_ascii=False),
        f"{base._source}+{len(merges.new_tokens)}",
        extended_files(base._files, json.loads(base._definition), merges.vocab, merges.pairs),
    )
    check_extension(base, extended, merges.spelling)
    return extended


def _count(reader: Reader, analysis: Analysis, resources: Resources) -> Mapping[str, int]:
    table = count_corpus(reader, analysis, resources)
    # There is no file to list the unused words in, and they become tokens all the same.
    counts, _ = learnable_counts(table, analysis, Layout(), resources.memory, _GROWTH, ())
    if not any(map(HANGUL_RUN.search, counts)):
        raise KotokError(
            "the corpus has no Hangul, and a Hugging Face tokenizer gains only tokens for Hangul; "
            "give Korean text, and check its column and encoding"
        )
    return counts
