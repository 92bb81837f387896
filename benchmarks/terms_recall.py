"""Hides known nouns from the dictionary, and counts how many `kotok terms` finds again."""

import argparse
import random
import re
import struct
import sys
from collections import Counter
from pathlib import Path

import kotok
from kotok import _native
from kotok.analyzers.loose_jamo import LATEST_RULES
from kotok.analyzers.mecab import MecabAnalyzer, new_tagger
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.analyzers.morpheme import Morpheme
from kotok.cli.console import OneLineParser, run_command, write_lines
from kotok.cli.options import add_option
from kotok.corpus import read_corpus
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.text.chunks import CHUNK_CHARS
from kotok.text.display import aligned
from kotok.training.terms.proposal import find_terms

_HEADER_BYTES = 72
_TRIE_ENTRY = struct.Struct("<iI")
_MIN_COUNT = 5
_BANDS = ((5, 20), (20, 100), (100, sys.maxsize))


class ForgetfulMecab(MecabAnalyzer):
    """MeCab-ko with some words removed from its dictionary."""

    def __init__(self, hidden: list[str]) -> None:
        files = open_dictionary()
        self.dictionary = _native.Dictionary(
            remove_words(bytearray(files.sys_dic), hidden),
            files.unk_dic,
            files.matrix_bin,
            files.char_bin,
            files.space_penalties(),
        )
        self.tagger = new_tagger(LATEST_RULES, dictionary=self.dictionary)

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        return self.tagger.morphemes(chunk)


def remove_words(sys_dic: bytearray, words: list[str]) -> bytes:
    """Walk the trie to the entry that marks the end of each word, and clear that entry."""
    for word in words:
        base, _ = _TRIE_ENTRY.unpack_from(sys_dic, _HEADER_BYTES)
        for byte in word.encode():
            base, _ = _TRIE_ENTRY.unpack_from(sys_dic, _HEADER_BYTES + 8 * (base + byte + 1))
        _TRIE_ENTRY.pack_into(sys_dic, _HEADER_BYTES + 8 * base, 0, 0)
    return bytes(sys_dic)


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, metavar="PATH", help="the texts to use")
    help = "how many nouns to hide in each band of frequency"
    add_option(parser, "--hide", "N", help, type=int, default=200)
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
            _native.Units.MORPHEMES, analyzer.dictionary, {}, CHUNK_CHARS, True, False, None
        )
        tokenizer = OwnTokenizer(parts_of(shipped), pre_tokenizer)
        proposed = proposed_words(lines, tokenizer, analyzer)
        before = proposed_words(lines, shipped, MecabAnalyzer())
        recall = [f"{len(proposed.intersection(sample))} of {len(sample)}" for sample in samples]
        rows.append([path.name, *recall, f"{len(proposed):,}", f"{len(before):,}"])
    write_lines(aligned(rows))


def proposed_words(lines: list[str], tokenizer: kotok.Tokenizer, mecab: MecabAnalyzer) -> set[str]:
    return {term.word for term in find_terms(lines, tokenizer, mecab, _MIN_COUNT, sys.maxsize)}


def nouns_to_hide(lines: list[str], size: int) -> list[list[str]]:
    """Return a sample of nouns of two syllables or more, for each band of frequency.

    A noun's frequency is how often it starts an eojeol.
    """
    analyzer = MecabAnalyzer()
    counts = Counter(
        morpheme.form
        for line in lines
        for morpheme in analyzer.morphemes(line)
        if morpheme.tag in ("NNG", "NNP")
        and not line[morpheme.start - 1 : morpheme.start].isalnum()
    )
    nouns = sorted(noun for noun in counts if re.fullmatch("[가-힣]{2,}", noun))
    in_bands = [[noun for noun in nouns if low <= counts[noun] < high] for low, high in _BANDS]
    return [random.Random(0).sample(band, min(size, len(band))) for band in in_bands]


if __name__ == "__main__":
    sys.exit(main())
