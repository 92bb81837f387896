"""A resource folder of kortok, the code of Park et al. 2020.

The files tell the strategy: `tok.json` means MeCab, `tok.model` SentencePiece, and with neither,
`tok.vocab` is of syllables, jamo or Moses words. An id is a line number of `tok.vocab`.
"""

import html
import json
import os
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from kotok._util.extras import require
from kotok._util.per_process import PerProcess
from kotok.analyzers.mecab_stock import MecabStockAnalyzer
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError
from kotok.foreign.base import ForeignCodec, ForeignTokenizer
from kotok.foreign.sentencepiece_model import open_processor
from kotok.foreign.tokenizer_file import TokenizerFile, read_file
from kotok.normalizers.base import Span
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS

# The start of a tok.vocab, or of a tok.json, which is a flat object.
_START_OF_ONE_FILE = re.compile(rb'(\xef\xbb\xbf)?(\[PAD\]\t|\{[^{]{0,1000}"space_symbol"\s*:)')
_FILES = ("tok.vocab", "tok.json", "tok.model")

Pieces = list[tuple[str, Span]]

# kortok gives MeCab a whole text. A longer part than this could lose its end, or fill memory.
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
    def __init__(self, files: dict[str, bytes], name: str) -> None:
        super().__init__(KortokCodec(files, name), files, name)


class KortokCodec(ForeignCodec):
    def __init__(self, files: dict[str, bytes], name: str) -> None:
        pieces = _read_vocabulary(files["tok.vocab"])
        special = [piece for piece in pieces if piece in DEFAULT_SPECIAL_TOKENS]
        if "[UNK]" not in special or len(set(pieces)) < len(pieces):
            raise KotokError("its tok.vocab lacks [UNK] or repeats a piece; copy the folder again")
        super().__init__(f"kortok {name}", Vocabulary(pieces, special, pieces.index("[UNK]")))
        self._space = _read_space_symbol(files["tok.json"]) if "tok.json" in files else "▁"
        self._processor: Any = "tok.model" in files and open_processor(files["tok.model"])

        ordinary = set(pieces) - set(special)
        self._split: Callable[[str], Pieces]
        if "tok.json" in files:
            self._split = self._morpheme_subwords if self._processor else self._morphemes
        elif self._processor:
            self._split = self._subwords
        elif any(len(piece) > 1 and piece.startswith("▁") for piece in ordinary):
            raise KotokError("it has subwords but no tok.model; copy the whole folder")
        elif "▃" in pieces[:20]:
            raise KotokError("it has morphemes but no tok.json; copy the whole folder")
        elif any(len(piece) > 1 for piece in ordinary):
            self._split = _words
        else:
            self._split = _syllables if any("가" <= char <= "힣" for char in ordinary) else _jamo
        self._encode_with_offsets("가")  # a missing library shows now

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
        if self._split is _words:
            return " ".join(pieces)
        text = "".join(pieces)
        if self._split == self._morpheme_subwords:
            text = text.replace("▁", "")
        if self._split is _jamo:
            text = unicodedata.normalize("NFKC", text)
        return text.replace(self._space, " ").strip()

    def _morphemes(self, text: str) -> Pieces:
        pieces: Pieces = []
        done = 0
        for part in _MECAB_PART.finditer(text.replace("\0", "\1")):
            for form, _, start, end, _ in MecabStockAnalyzer().analyze_chunk(part[0]):
                start, end = part.start() + start, part.start() + end
                if done < start:
                    pieces.append((self._space, (done, start)))
                pieces.append((form, (start, end)))
                done = end
        return pieces

    def _subwords(self, text: str) -> Pieces:
        encoded = self._processor.encode(text, return_type="offset_mapping")
        return list(zip(encoded["pieces"], encoded["offsets"], strict=True))

    def _morpheme_subwords(self, text: str) -> Pieces:
        morphemes = self._morphemes(text)
        # Where each position of the morphemes, joined by spaces, is in the text.
        positions = [
            position
            for form, (start, end) in morphemes
            for position in (*range(start, start + len(form)), end)
        ]
        pieces: Pieces = []
        for piece, (start, end) in self._subwords(" ".join(form for form, _ in morphemes)):
            if piece == self._space and pieces and pieces[-1][0] == "▁":
                pieces.pop()
            shown = self._space if piece == "▁" + self._space else piece
            pieces.append((shown, (positions[start], positions[end])))
        return pieces


def _syllables(text: str) -> Pieces:
    return [(char, (at, at + 1)) for at, char in enumerate(text.replace(" ", "▁"))]


def _jamo(text: str) -> Pieces:
    marked = text.replace(" ", "▁")
    spans = [(at, at + 1) for at, char in enumerate(marked) for _ in _nfkd(char)]
    return list(zip(_nfkd(marked), spans, strict=True))


def _nfkd(text: str) -> str:
    return unicodedata.normalize("NFKD", text)


def _words(text: str) -> Pieces:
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
    try:
        return require("mosestokenizer", "kortok's word strategy").MosesTokenizer()
    except OSError as error:
        raise KotokError(f"kortok's word strategy runs Perl ({error}); install perl") from None


_PERL_MOSES = PerProcess(_start_moses)


def _read_vocabulary(data: bytes) -> list[str]:
    try:
        # Not splitlines: U+2028 and the like can be pieces.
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
        raise KotokError("its tok.json names no space_symbol; copy the folder again")
    return symbol
