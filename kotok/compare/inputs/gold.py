"""Reads gold morphemes from KLUE-DP, CoNLL-U, or kotok's own format of three columns."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

from kotok.analyzers.mecab import MecabAnalyzer
from kotok.compare.inputs.annotated_lines import AnnotatedLine, read_sentences
from kotok.errors import KotokError
from kotok.text.chunks import WORD

# Common and proper nouns, in the Sejong tags (upper case) and the KAIST tags (lower case).
_NOUN_TAGS = {"NNG", "NNP", "ncn", "ncpa", "ncps", "nq"}
# The KAIST tags count the copula as a particle; the Sejong tags do not.
_KAIST_COPULA = "jp"


class GoldSentence(NamedTuple):
    """A sentence with the positions of its morpheme boundaries.

    Only eojeols whose morphemes join to exactly their text are scored: 봤다 (보+았+다) is not.
    """

    text: str
    scored: list[int]
    """Every position between two characters of those eojeols."""
    cuts: list[int]
    """The scored positions where a morpheme starts."""
    noun_edges: list[int]
    """The cuts between a noun and its particle."""


class _Eojeol(NamedTuple):
    """An eojeol as it is written, with its morphemes and their tags."""

    surface: str
    morphemes: list[str]
    tags: list[str]


def read_gold(path: Path, encoding: str | None = None) -> list[GoldSentence]:
    """Read a file of gold morphemes. The format is detected from the number of columns."""
    formats = {3: _from_three_columns, 6: _from_klue, 10: _from_conllu}
    sentences = list(read_sentences(path, encoding, _is_comment))
    columns = len(sentences[0][0].fields) if sentences else 0
    for line in chain.from_iterable(sentences):
        if columns not in formats or len(line.fields) != columns:
            raise _format_error(line)
    gold = [_join_eojeols(list(formats[columns](lines))) for lines in sentences]
    if not any(sentence.cuts for sentence in gold):
        raise KotokError(f"{path} has no eojeol with several morphemes; give gold morphemes")
    return gold


def analyze_with_mecab(lines: Iterable[str]) -> list[GoldSentence]:
    """Return MeCab-ko's analysis, to use in place of gold morphemes."""
    analyzer = MecabAnalyzer()
    sentences = []
    for line in lines:
        scored: list[int] = []
        for word in WORD.finditer(line):
            scored += range(word.start() + 1, word.end())
        neighbours = pairwise(analyzer.morphemes(line))
        pairs = [(left, right) for left, right in neighbours if left.end == right.start]
        edges = [left.end for left, right in pairs if _is_noun_edge(left.tag, right.tag)]
        sentences.append(GoldSentence(line, scored, [left.end for left, _ in pairs], edges))
    return sentences


def _is_comment(line: str) -> bool:
    # A hashtag starts with # too. But it has no space in it, and more fields follow it.
    first = line.partition("\t")[0].strip()
    return first.startswith("#") and (len(first.split()) > 1 or "\t" not in line.strip())


def _format_error(line: AnnotatedLine) -> KotokError:
    return KotokError(
        f"{line.where} is not a gold eojeol; write surface<TAB>morph1 morph2<TAB>TAG1 TAG2, or "
        "give KLUE-DP or CoNLL-U as published"
    )


def _from_three_columns(lines: list[AnnotatedLine]) -> Iterator[_Eojeol]:
    for line in lines:
        surface, morphemes, tags = map(str.split, line.fields)
        if len(surface) != 1 or len(morphemes) != len(tags):
            raise _format_error(line)
        yield _Eojeol(surface[0], morphemes, tags)


def _from_klue(lines: list[AnnotatedLine]) -> Iterator[_Eojeol]:
    for line in lines:
        surface, morphemes, tags = line.fields[1:4]
        yield _Eojeol(surface, morphemes.split(), tags.split("+"))


def _from_conllu(lines: list[AnnotatedLine]) -> Iterator[_Eojeol]:
    """Join words into eojeols, through ranges such as `3-4` and through `SpaceAfter=No`."""
    eojeol = _Eojeol("", [], [])
    last_in_range, is_joined = 0, False
    for line in lines:
        index, form, lemma, _, tags, *_, misc = line.fields
        first, dash, last = index.partition("-")
        if "." in index:  # an empty node: a word that is implied but not written
            continue
        if not (first.isdecimal() and (last.isdecimal() or not dash)):
            raise _format_error(line)
        pairs = (note.partition("=") for note in misc.split("|"))
        notes = {key: value for key, _, value in pairs}
        if int(first) > last_in_range:
            eojeol = eojeol._replace(surface=eojeol.surface + form)
            last_in_range, is_joined = int(last or first), notes.get("SpaceAfter") == "No"
        if not dash:
            # Treebanks shorten the lemma of an auxiliary, and keep the full one in OrigLemma.
            lemma = notes.get("OrigLemma", lemma)
            eojeol.morphemes.extend(lemma.split("+") if "+" in tags else [lemma])
            eojeol.tags.extend(tags.split("+"))
            if int(first) == last_in_range and not is_joined:
                yield eojeol
                eojeol = _Eojeol("", [], [])
    if eojeol.surface:
        yield eojeol


def _join_eojeols(eojeols: list[_Eojeol]) -> GoldSentence:
    sentence = GoldSentence(" ".join(eojeol.surface for eojeol in eojeols), [], [], [])
    start = 0
    for surface, morphemes, tags in eojeols:
        # The published treebanks have a few eojeols with a tag too many or too few.
        if "".join(morphemes) == surface and len(morphemes) == len(tags) and all(morphemes):
            sentence.scored.extend(range(start + 1, start + len(surface)))
            lengths = accumulate(map(len, morphemes[:-1]))
            for length, (left, right) in zip(lengths, pairwise(tags), strict=True):
                sentence.cuts.append(start + length)
                if _is_noun_edge(left, right):
                    sentence.noun_edges.append(start + length)
        start += len(surface) + 1
    return sentence


def _is_noun_edge(left: str, right: str) -> bool:
    return left in _NOUN_TAGS and right.startswith(("J", "j")) and right != _KAIST_COPULA
