"""Gold morphemes: `surface<TAB>morph1 morph2<TAB>TAG1 TAG2`, and a blank line after a sentence."""

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

from kotok.corpus.lines import read_lines
from kotok.errors import KotokError

# Common and proper nouns, in the Sejong tags (upper case) and the KAIST tags (lower case).
_NOUN_TAGS = {"NNG", "NNP", "ncn", "ncpa", "ncps", "nq"}
# KAIST files the copula under the particles; Sejong does not.
_KAIST_COPULA = "jp"


class GoldSentence(NamedTuple):
    """Positions in `text`, only inside the eojeols whose morphemes spell their surface."""

    text: str
    judged: set[int]
    cuts: set[int]
    noun_edges: set[int]


class _Eojeol(NamedTuple):
    surface: str
    morphemes: list[str]
    tags: list[str]


def read_gold(path: Path) -> Iterator[GoldSentence]:
    eojeols: list[_Eojeol] = []
    for number, line in enumerate(chain(*read_lines(path), [""]), 1):
        if line.strip():
            eojeols.append(_parse(line, f"{path}, line {number}"))
        elif eojeols:
            yield _sentence(eojeols)
            eojeols = []


def _parse(line: str, where: str) -> _Eojeol:
    columns = [column.split() for column in line.strip().split("\t")]
    if len(columns) != 3 or len(columns[0]) != 1 or len(columns[1]) != len(columns[2]):
        raise KotokError(
            f"{where} is not a gold eojeol; write surface<TAB>morph1 morph2<TAB>TAG1 TAG2"
        )
    return _Eojeol(columns[0][0], columns[1], columns[2])


def _sentence(eojeols: list[_Eojeol]) -> GoldSentence:
    sentence = GoldSentence(" ".join(eojeol.surface for eojeol in eojeols), set(), set(), set())
    start = 0
    for surface, morphemes, tags in eojeols:
        if "".join(morphemes) == surface:
            sentence.judged.update(range(start + 1, start + len(surface)))
            lengths = accumulate(map(len, morphemes[:-1]))
            for length, (left, right) in zip(lengths, pairwise(tags), strict=True):
                sentence.cuts.add(start + length)
                if left in _NOUN_TAGS and right[0] in "Jj" and right != _KAIST_COPULA:
                    sentence.noun_edges.add(start + length)
        start += len(surface) + 1
    return sentence
