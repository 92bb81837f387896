"""Named entities, from KLUE-NER: `character<TAB>tag` on each line."""

import re
from pathlib import Path
from typing import NamedTuple

from kotok.compare.inputs.records import Row, read_sentences
from kotok.errors import KotokError

_TAG = re.compile(r"O|[BI]-\S+")


class TaggedSentence(NamedTuple):
    text: str
    entities: list[tuple[int, int]]


def read_entities(path: Path, encoding: str | None = None) -> list[TaggedSentence]:
    sentences = read_sentences(path, encoding, lambda line: line.lstrip().startswith("##"))
    tagged = list(map(_sentence, sentences))
    if not any(sentence.entities for sentence in tagged):
        raise KotokError(f"{path} has no entities; give KLUE-NER, or a file in its format")
    return tagged


def _sentence(rows: list[Row]) -> TaggedSentence:
    entities: list[tuple[int, int]] = []
    kind = ""
    for at, (fields, where) in enumerate(rows):
        if len(fields) != 2 or len(fields[0]) > 1 or not _TAG.fullmatch(fields[1]):
            raise KotokError(
                f"{where} is not a character and its tag; write one character, a tab, and O or "
                "a tag such as B-PS or I-PS"
            )
        tag = fields[1]
        if tag == f"I-{kind}":
            entities[-1] = (entities[-1][0], at + 1)
        elif tag != "O":
            entities.append((at, at + 1))
        kind = tag[2:]
    return TaggedSentence("".join(row.fields[0] or " " for row in rows), entities)
