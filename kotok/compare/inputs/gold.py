"""Gold morphemes, from kotok's three columns, KLUE-DP or CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from kotok.analyzers.mecab import MecabAnalyzer
from kotok.compare.inputs.records import Row, read_sentences
from kotok.errors import KotokError
from kotok.text.chunks import WORD

# Common and proper nouns, in the Sejong tags (upper case) and the KAIST tags (lower case).
_NOUN_TAGS = {"NNG", "NNP", "ncn", "ncpa", "ncps", "nq"}
# KAIST files the copula under the particles; Sejong does not.
_KAIST_COPULA = "jp"


class GoldSentence(NamedTuple):
    """Positions in `text`, only inside the eojeols whose morphemes spell their surface."""

    text: str
    judged: list[int]
    cuts: list[int]
    noun_edges: list[int]


class _Eojeol(NamedTuple):
    surface: str
    morphemes: list[str]
    tags: list[str]


def read_gold(path: Path, encoding: str | None = None) -> list[GoldSentence]:
    """The number of columns tells the format."""
    formats = {3: _from_three_columns, 6: _from_klue, 10: _from_conllu}
    sentences = list(read_sentences(path, encoding, _is_comment))
    columns = len(sentences[0][0].fields) if sentences else 0
    for row in (row for rows in sentences for row in rows):
        if columns not in formats or len(row.fields) != columns:
            raise _not_gold(row)
    gold = [_sentence(list(formats[columns](rows))) for rows in sentences]
    if not any(sentence.cuts for sentence in gold):
        raise KotokError(f"{path} splits no eojeol into morphemes; give a file of gold morphemes")
    return gold


def read_by_mecab(lines: Iterable[str]) -> list[GoldSentence]:
    """Stand in for gold with MeCab-ko's analysis."""
    analyzer = MecabAnalyzer()
    sentences = []
    for line in lines:
        judged = [at for word in WORD.finditer(line) for at in range(word.start() + 1, word.end())]
        pairs = [
            pair for pair in pairwise(analyzer.morphemes(line)) if pair[0].end == pair[1].start
        ]
        edges = [left.end for left, right in pairs if _is_noun_edge(left.tag, right.tag)]
        sentences.append(GoldSentence(line, judged, [left.end for left, _ in pairs], edges))
    return sentences


def _is_comment(line: str) -> bool:
    # A hashtag is an eojeol too, but an eojeol has no space.
    first = line.partition("\t")[0].strip()
    return first.startswith("#") and (len(first.split()) > 1 or "\t" not in line.strip())


def _not_gold(row: Row) -> KotokError:
    return KotokError(
        f"{row.where} is not a gold eojeol; write surface<TAB>morph1 morph2<TAB>TAG1 TAG2, or "
        "give KLUE-DP or CoNLL-U as published"
    )


def _from_three_columns(rows: list[Row]) -> Iterator[_Eojeol]:
    for row in rows:
        surface, morphemes, tags = map(str.split, row.fields)
        if len(surface) != 1 or len(morphemes) != len(tags):
            raise _not_gold(row)
        yield _Eojeol(surface[0], morphemes, tags)


def _from_klue(rows: list[Row]) -> Iterator[_Eojeol]:
    for (_, surface, morphemes, tags, *_), _ in rows:
        yield _Eojeol(surface, morphemes.split(), tags.split("+"))


def _from_conllu(rows: list[Row]) -> Iterator[_Eojeol]:
    eojeol = _Eojeol("", [], [])
    last_in_range, is_joined = 0, False
    for row in rows:
        index, form, lemma, _, tags, *_, misc = row.fields
        first, dash, last = index.partition("-")
        if "." in index:  # a word that is understood but not written
            continue
        if not (first.isdecimal() and (last.isdecimal() or not dash)):
            raise _not_gold(row)
        notes = dict(note.partition("=")[::2] for note in misc.split("|"))
        if int(first) > last_in_range:
            eojeol = eojeol._replace(surface=eojeol.surface + form)
            last_in_range, is_joined = int(last or first), notes.get("SpaceAfter") == "No"
        if not dash:
            # Treebanks shorten the lemma of an auxiliary, and keep all its morphemes here.
            lemma = notes.get("OrigLemma", lemma)
            eojeol.morphemes.extend(lemma.split("+") if "+" in tags else [lemma])
            eojeol.tags.extend(tags.split("+"))
            if int(first) == last_in_range and not is_joined:
                yield eojeol
                eojeol = _Eojeol("", [], [])
    if eojeol.surface:
        yield eojeol


def _sentence(eojeols: list[_Eojeol]) -> GoldSentence:
    sentence = GoldSentence(" ".join(eojeol.surface for eojeol in eojeols), [], [], [])
    start = 0
    for surface, morphemes, tags in eojeols:
        # The published treebanks have a few eojeols with a tag too many or too few.
        if "".join(morphemes) == surface and len(morphemes) == len(tags) and all(morphemes):
            sentence.judged.extend(range(start + 1, start + len(surface)))
            lengths = accumulate(map(len, morphemes[:-1]))
            for length, (left, right) in zip(lengths, pairwise(tags), strict=True):
                sentence.cuts.append(start + length)
                if _is_noun_edge(left, right):
                    sentence.noun_edges.append(start + length)
        start += len(surface) + 1
    return sentence


def _is_noun_edge(left: str, right: str) -> bool:
    return left in _NOUN_TAGS and right.startswith(("J", "j")) and right != _KAIST_COPULA
