"""Hides known nouns from the dictionary, and counts how many `kotok terms` brings back."""

import argparse
import random
import struct
import sys
from collections import Counter
from pathlib import Path

import kotok
from kotok import _native
from kotok.analyzers.mecab import MecabAnalyzer, from_features
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.analyzers.morpheme import Morpheme
from kotok.cli.console import OneLineParser, run_command, write_lines
from kotok.corpus import read_corpus
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.text.chunks import CHUNK_CHARS
from kotok.text.display import aligned
from kotok.training.terms.proposal import propose_terms

_HEADER_BYTES = 72
_TRIE_UNIT = struct.Struct("<iI")
_MIN_COUNT = 5
_BANDS = ((5, 20), (20, 100), (100, sys.maxsize))


class ForgetfulMecab(MecabAnalyzer):
    def __init__(self, hidden: list[str]) -> None:
        files = open_dictionary()
        self.dictionary = _native.Dictionary(
            without(bytearray(files.sys_dic), hidden),
            files.unk_dic,
            files.matrix_bin,
            files.char_bin,
            files.space_penalties(),
        )

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        return [from_features(chunk, *found) for found in self.dictionary.tag(chunk)]


def without(sys_dic: bytearray, words: list[str]) -> bytes:
    """Walk the trie to the unit that ends each word, and make it end none."""
    for word in words:
        base, _ = _TRIE_UNIT.unpack_from(sys_dic, _HEADER_BYTES)
        for byte in word.encode():
            base, _ = _TRIE_UNIT.unpack_from(sys_dic, _HEADER_BYTES + 8 * (base + byte + 1))
        _TRIE_UNIT.pack_into(sys_dic, _HEADER_BYTES + 8 * base, 0, 0)
    return bytes(sys_dic)


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, metavar="PATH", help="a row for each")
    parser.add_argument(
        "--hide", type=int, default=200, metavar="N", help="for each band of counts"
    )
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    bands = [f"Seen {low}+ times" for low, _ in _BANDS]
    rows = [["Corpus", *bands, "Proposals", "Without hiding"]]
    shipped = kotok.load("mecab+bpe-32k")
    assert isinstance(shipped, OwnTokenizer)
    for path in arguments.corpus:
        lines = list(read_corpus(path))
        samples = nouns_to_hide(lines, arguments.hide)
        analyzer = ForgetfulMecab([noun for sample in samples for noun in sample])
        pre_tokenizer = _native.PreTokenizerEngine(
            _native.Units.MORPHEMES, analyzer.dictionary, {}, CHUNK_CHARS, True, False
        )
        tokenizer = OwnTokenizer(parts_of(shipped), pre_tokenizer)
        found, before = (
            {term.word for term in propose_terms(lines, *stages, _MIN_COUNT, sys.maxsize)}
            for stages in ((tokenizer, analyzer), (shipped, MecabAnalyzer()))
        )
        back = [f"{len(found.intersection(sample))} of {len(sample)}" for sample in samples]
        rows.append([path.name, *back, f"{len(found):,}", f"{len(before):,}"])
    write_lines(aligned(rows))


def nouns_to_hide(lines: list[str], size: int) -> list[list[str]]:
    """Draw from the nouns of two syllables or more, by how often they start an eojeol."""
    analyzer = MecabAnalyzer()
    counts = Counter(
        one.form
        for line in lines
        for one in analyzer.morphemes(line)
        if one.tag in ("NNG", "NNP") and not line[one.start - 1 : one.start].isalnum()
    )
    nouns = sorted(noun for noun in counts if noun[1:] and all("가" <= x <= "힣" for x in noun))
    in_bands = [[noun for noun in nouns if low <= counts[noun] < high] for low, high in _BANDS]
    return [random.Random(0).sample(band, min(size, len(band))) for band in in_bands]


if __name__ == "__main__":
    sys.exit(main())
