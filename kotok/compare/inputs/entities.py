"""Reads named entities in the format of KLUE-NER: `character<TAB>tag` on each line."""

import re
from pathlib import Path
from typing import NamedTuple

from kotok.compare.inputs.annotated_lines import AnnotatedLine, read_sentences
from kotok.errors import KotokError

_TAG = re.compile(r"O|[BI]-\S+")


class TaggedSentence(NamedTuple):
    """A sentence, and the span of each named entity in it."""

    text: str
    entities: list[tuple[int, int]]


def read_entities(path: Path, encoding: str | None = None) -> list[TaggedSentence]:
    sentences = read_sentences(path, encoding, lambda line: line.lstrip().startswith("##"))
    tagged = list(map(_parse_sentence, sentences))
    if not any(sentence.entities for sentence in tagged):
        raise KotokError(f"{path} has no entities; give KLUE-NER, or a file in its format")
    return tagged


def _parse_sentence(lines: list[AnnotatedLine]) -> TaggedSentence:
    entities: list[tuple[int, int]] = []
    kind = ""
    for position, (fields, where) in enumerate(lines):
        if len(fields) != 2 or len(fields[0]) > 1 or not _TAG.fullmatch(fields[1]):
            raise KotokError(
                f"{where} is not a character and its tag; write one character, a tab, and O or "
                "a tag such as B-PS or I-PS"
            )
        tag = fields[1]
        if tag == f"I-{kind}":
            entities[-1] = (entities[-1][0], position + 1)
        elif tag != "O":
            entities.append((position, position + 1))
        kind = tag[2:]
    return TaggedSentence("".join(line.fields[0] or " " for line in lines), entities)
