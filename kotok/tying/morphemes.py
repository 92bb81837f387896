"""`Tokenizer.morpheme_parts`: finds the morphemes in each piece of any tokenizer."""

import re
from collections import Counter
from functools import cache
from typing import cast

from kotok.core import engines
from kotok.core.file_format import PIECE_COUNTS
from kotok.loading import load
from kotok.models import Unigram
from kotok.models.unigram import log_shares
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.stages.layout import piece_ids
from kotok.text.jamo import compatibility_table
from kotok.tokenizer import Tokenizer
from kotok.training.review.pieces import list_pieces

# Checkpoints hold rows for these ids. A shipped name keeps its ids, so they stay valid.
MORPHEME_VOCABULARY = "mecab+bpe-32k"

_SPACE_OR_BYTE = re.compile(r"\s|<0x[0-9A-F]{2}>")
_LOOSE_JAMO = re.compile("[\u1100-\u11ff]")
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")


def morpheme_parts(tokenizer: Tokenizer) -> list[tuple[int, ...]]:
    """Return the ids of the morphemes of each id, in the order of the text."""
    return list(map(_splitter().split, _words_of_pieces(tokenizer)))


def korean_texts(tokenizer: Tokenizer) -> list[str]:
    """Return the text of each id without spaces, or "" if it has no Hangul."""
    return ["".join(words) if _is_korean(words) else "" for words in _words_of_pieces(tokenizer)]


def _words_of_pieces(tokenizer: Tokenizer) -> list[tuple[str, ...]]:
    """Return the runs of whole characters in each piece. Special tokens and bytes have none."""
    words: list[tuple[str, ...]] = [()] * tokenizer.vocab_size
    for piece in list_pieces(tokenizer):
        if not piece.is_fixed:
            text = _LOOSE_JAMO.sub(_as_typed, piece.text)
            words[piece.id] = tuple(filter(None, _SPACE_OR_BYTE.split(text)))
    return words


def _as_typed(jamo: re.Match[str]) -> str:
    """The morpheme vocabulary has jamo only as a keyboard types them, such as ㄴ."""
    return jamo[0].translate(compatibility_table())


def _is_korean(words: tuple[str, ...]) -> bool:
    return any(map(_HANGUL.search, words))


class _Splitter:
    """Splits text into the likeliest pieces of the morpheme vocabulary.

    An analyzer needs a sentence around a piece, and its results depend on its dictionary. This
    needs only the counts of the pieces. `▁학교` and `학교` count as one morpheme.
    """

    def __init__(self) -> None:
        vocabulary = parts_of(cast(OwnTokenizer, load(MORPHEME_VOCABULARY)))
        pieces, layout = vocabulary.model.pieces, vocabulary.layout
        ids = piece_ids(layout, len(pieces))
        counts: Counter[str] = Counter()
        self._id_of_morpheme: dict[str, int] = {}
        for piece, piece_id, count in zip(
            pieces, ids, vocabulary.training[PIECE_COUNTS], strict=True
        ):
            if morpheme := piece.strip():
                counts[morpheme] += count
                if piece == morpheme or morpheme not in self._id_of_morpheme:
                    self._id_of_morpheme[morpheme] = piece_id

        unigram = Unigram(list(counts), log_shares(list(counts.values())))
        self._engine = engines.for_model(unigram, layout)
        # The engine has its own ids. Those of its bytes are left out, so they give no part.
        self._id_of_engine_id = {
            engine_id: self._id_of_morpheme[morpheme]
            for engine_id, morpheme in zip(piece_ids(layout, len(counts)), counts, strict=True)
        }

    def split(self, words: tuple[str, ...]) -> tuple[int, ...]:
        if not _is_korean(words):
            # A Korean vocabulary would cut English and code into letters, which say little.
            return tuple(self._id_of_morpheme[one] for one in words if one in self._id_of_morpheme)
        ids = self._id_of_engine_id
        return tuple(ids[one] for one in self._engine.encode(words) if one in ids)


@cache
def _splitter() -> _Splitter:
    return _Splitter()
