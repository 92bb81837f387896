"""`kotok.extend` for a Hugging Face base."""

import json
from collections.abc import Mapping

from kotok._util.progress import stopwatch
from kotok.corpus import Reader
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.normalizers import NFC
from kotok.normalizers.chain import Chain
from kotok.pre_tokenizers import Mecab
from kotok.stages.layout import Layout
from kotok.tokenizer import Tokenizer, codec_of
from kotok.training.counting.learnable import learnable_counts
from kotok.training.counting.resources import Resources
from kotok.training.counting.run import count_corpus
from kotok.training.counting.unit_counter import UnitCounter
from kotok.training.given_words import GivenWords, checked_words
from kotok.training.llm.atoms import AtomFinder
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
    codec = codec_of(base)
    if not isinstance(codec, HuggingFaceCodec):
        raise KotokError(
            f"{codec.name} cannot be extended in this form; give a tokenizer that kotok trained, "
            "or the model's Hugging Face folder"
        )
    document = json.loads(codec.backend.to_str())
    merges = Merges(document, spelling_of(document, codec.name))
    finder = AtomFinder(document, merges)
    normalizer = Chain([NFC()])
    words = checked_words(user_words, normalizer.normalize, base.special_tokens)
    whole = [] if split_user_words else word_tokens(words, finder, merges, add)

    counts = _count(reader, UnitCounter(normalizer, Mecab(), words), resources)
    with stopwatch(f"Learning from {len(counts):,} distinct units", resources.progress):
        merges = grown(merges, wanted_tokens(counts, finder, merges, add), whole, add)

    extended = ExtendedTokenizer(
        json.dumps(with_merges(document, merges.vocab, merges.pairs), ensure_ascii=False),
        f"{codec.source_name}+{len(merges.new_tokens)}",
        extended_files(codec.files, json.loads(codec.definition), merges.vocab, merges.pairs),
    )
    check_extension(codec, codec_of(extended), merges.spelling)
    return extended


def _count(reader: Reader, counter: UnitCounter, resources: Resources) -> Mapping[str, int]:
    table = count_corpus(reader, counter, resources)
    # There is no file to list the unused words in, and they become tokens all the same.
    counts, _ = learnable_counts(table, counter, Layout(), resources.memory, _GROWTH, ())
    if not any(map(HANGUL_RUN.search, counts)):
        raise KotokError(
            "the corpus has no Hangul, and a Hugging Face tokenizer gains only tokens for Hangul; "
            "give Korean text, and check its column and encoding"
        )
    return counts
