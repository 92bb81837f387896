"""Reads a resource folder of kortok, which is the code of Park et al. 2020.

The files show the strategy: `tok.json` means MeCab, and `tok.model` means SentencePiece. With
neither, `tok.vocab` holds syllables, jamo or Moses words. An id is a line number of `tok.vocab`.
"""

import html
import json
import os
import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

from kotok._util.extras import require
from kotok._util.per_process import PerProcess
from kotok.analyzers.mecab_stock import MecabStockAnalyzer
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError, explain_os_errors
from kotok.foreign import TokenizerFile, read_file
from kotok.foreign.base import ForeignCodec, ForeignTokenizer
from kotok.foreign.sentencepiece_model import open_processor
from kotok.normalizers.base import Span
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS

# Matches the start of a tok.vocab, or of a tok.json, which is an object with no nested objects.
_START_OF_ONE_FILE = re.compile(rb'(\xef\xbb\xbf)?(\[PAD\]\t|\{[^{]{0,1000}"space_symbol"\s*:)')
_FILES = ("tok.vocab", "tok.json", "tok.model")

Pieces = list[tuple[str, Span]]

# kortok gives MeCab the whole text. But MeCab could drop the end of a longer text, or fill memory.
_MECAB_PART = re.compile(r".{1,20000}(?= |\Z)|.{1,20000}", re.DOTALL)


def load_if_recognized(file: TokenizerFile) -> "KortokTokenizer | None":
    folder = file.path.absolute()
    if _START_OF_ONE_FILE.match(file.data):
        raise KotokError(
            f"it is only one file of a kortok tokenizer; load its folder, {folder.parent}"
        )
    if not os.path.isfile(folder / "tok.vocab"):
        return None
    files = {name: read_file(folder / name) for name in _FILES if os.path.lexists(folder / name)}
    return KortokTokenizer(files, folder.name)


class KortokTokenizer(ForeignTokenizer):
    r"""A tokenizer from a kortok folder. `kotok.Tokenizer` describes its methods.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("tok.vocab").write_text("[UNK]\n▁\n학\n교\n", encoding="utf-8")
        >>> kotok.load(".").tokenize("학교 앞")
        ['학', '교', '▁', '[UNK]']
    """

    def __init__(self, files: dict[str, bytes], name: str) -> None:
        super().__init__(KortokCodec(files, name), files, name)


class KortokCodec(ForeignCodec):
    """Splits text as kortok does, with the strategy that the files show."""

    def __init__(self, files: dict[str, bytes], name: str) -> None:
        pieces = _read_vocabulary(files["tok.vocab"])
        special = [piece for piece in pieces if piece in DEFAULT_SPECIAL_TOKENS]
        if "[UNK]" not in special or len(set(pieces)) < len(pieces):
            raise KotokError("its tok.vocab lacks [UNK] or repeats a piece; copy the folder again")
        super().__init__(f"kortok {name}", Vocabulary(pieces, special, pieces.index("[UNK]")))
        self._space = _read_space_symbol(files["tok.json"]) if "tok.json" in files else "▁"
        self._processor: Any = open_processor(files["tok.model"]) if "tok.model" in files else None

        ordinary = set(pieces) - set(special)
        self._split: Callable[[str], Pieces]
        if "tok.json" in files and self._processor:
            self._split = self._split_morpheme_subwords
        elif "tok.json" in files:
            self._split = self._split_morphemes
        elif self._processor:
            self._split = self._split_subwords
        elif any(len(piece) > 1 and piece.startswith("▁") for piece in ordinary):
            raise KotokError("it has subwords but no tok.model; copy the whole folder")
        elif "▃" in pieces[:20]:
            raise KotokError("it has morphemes but no tok.json; copy the whole folder")
        elif any(len(piece) > 1 for piece in ordinary):
            self._split = _split_words
        else:
            has_syllables = any("가" <= char <= "힣" for char in ordinary)
            self._split = _split_syllables if has_syllables else _split_jamo
        self._encode_with_offsets("가")  # reports a missing library while loading

    def _encode_with_offsets(self, text: str) -> tuple[list[int], list[Span]]:
        shift = len(text) - len(text.lstrip())
        pieces = self._split(text.strip()) if text.strip() else []
        ids = self.vocabulary.ids
        return (
            [ids.get(piece, ids["[UNK]"]) for piece, _ in pieces],
            [(shift + start, shift + end) for _, (start, end) in pieces],
        )

    def decode(self, ids: list[int], keep_special: bool) -> str:
        pieces = self.pieces_of(ids)
        if not keep_special:
            pieces = ["\ufffd" if piece == "[UNK]" else piece for piece in pieces]
            pieces = [piece for piece in pieces if piece not in self.vocabulary.special_tokens]
        if self._split is _split_words:
            return " ".join(pieces)
        text = "".join(pieces)
        if self._split == self._split_morpheme_subwords:
            text = text.replace("▁", "")
        if self._split is _split_jamo:
            text = normalize("NFKC", text)
        return text.replace(self._space, " ").strip()

    def _split_morphemes(self, text: str) -> Pieces:
        pieces: Pieces = []
        previous_end = 0
        for part in _MECAB_PART.finditer(text.replace("\0", "\1")):
            for form, _, start, end, _ in MecabStockAnalyzer().analyze_chunk(part[0]):
                start, end = part.start() + start, part.start() + end
                if previous_end < start:
                    pieces.append((self._space, (previous_end, start)))
                pieces.append((form, (start, end)))
                previous_end = end
        return pieces

    def _split_subwords(self, text: str) -> Pieces:
        encoded = self._processor.encode(text, return_type="offset_mapping")
        return list(zip(encoded["pieces"], encoded["offsets"], strict=True))

    def _split_morpheme_subwords(self, text: str) -> Pieces:
        morphemes = self._split_morphemes(text)
        # SentencePiece gets the morphemes joined by spaces. This maps its offsets to the text.
        positions: list[int] = []
        for form, (start, end) in morphemes:
            positions += [*range(start, start + len(form)), end]
        pieces: Pieces = []
        for piece, (start, end) in self._split_subwords(" ".join(form for form, _ in morphemes)):
            if piece == self._space and pieces and pieces[-1][0] == "▁":
                pieces.pop()
            shown = self._space if piece == "▁" + self._space else piece
            pieces.append((shown, (positions[start], positions[end])))
        return pieces


def _split_syllables(text: str) -> Pieces:
    return [(char, (start, start + 1)) for start, char in enumerate(text.replace(" ", "▁"))]


def _split_jamo(text: str) -> Pieces:
    spans = [span for char, span in _split_syllables(text) for _ in normalize("NFKD", char)]
    return list(zip(normalize("NFKD", text.replace(" ", "▁")), spans, strict=True))


def _split_words(text: str) -> Pieces:
    with _PERL_MOSES.use() as moses:
        words = [word for line in text.splitlines() if line.strip() for word in moses(line)]
    pieces: Pieces = []
    end = 0
    for word in words:
        written = "-" if word == "@-@" else html.unescape(word)
        start = text.find(written, end)
        start, end = (start, start + len(written)) if start >= 0 else (end, end)
        pieces.append((word, (start, end)))
    return pieces


def _start_moses() -> Any:
    with explain_os_errors("kortok's word strategy cannot start Perl", "install perl"):
        return require("mosestokenizer", "kortok's word strategy").MosesTokenizer()


_PERL_MOSES = PerProcess(_start_moses)


def _read_vocabulary(data: bytes) -> list[str]:
    try:
        # splitlines would also split at characters such as U+2028, which can be pieces.
        lines = data.decode("utf-8-sig").rstrip("\r\n").split("\n")
    except UnicodeError:
        raise KotokError("its tok.vocab is not UTF-8; copy the folder again") from None
    return [line.removesuffix("\r").partition("\t")[0] for line in lines]


def _read_space_symbol(data: bytes) -> str:
    try:
        symbol = json.loads(data)["space_symbol"]
    except (ValueError, KeyError, TypeError):
        symbol = None
    if not (isinstance(symbol, str) and len(symbol) == 1):
        raise KotokError("its tok.json has no valid space_symbol; copy the folder again")
    return symbol
