"""The stages that a text goes through, side by side for several tokenizers."""

import dataclasses
from collections.abc import Iterator, Mapping
from itertools import groupby

from kotok.analyzers import Analyzer
from kotok.analyzers.mecab import MecabAnalyzer
from kotok.analyzers.morpheme import slices
from kotok.core.alignment import Encoding
from kotok.core.own_codec import OwnCodec
from kotok.models import Bpe, ByteBpe, Model, Unigram
from kotok.models.bpe import merge_steps
from kotok.models.byte_bpe import as_characters, spell
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.pre_tokenizers.morphemes import MorphemePreTokenizer
from kotok.text.display import aligned, visible
from kotok.tokenizer import Tokenizer, codec_of

_GOES_ON = "│"

_Item = tuple[int, int, str]
"""A span of the text, and what to show beside it."""


def explain(text: str, tokenizers: Mapping[str, Tokenizer]) -> Iterator[str]:
    """Yield a table with a row for each character, and then each model's steps."""
    columns = [
        ["Character", *(visible(char) if char != " " else "␣" for char in text)],
        ["Bytes", *(char.encode().hex(" ").upper() for char in text)],
    ]
    for analyzer in _analyzers(tokenizers):
        morphemes = [
            (start, end, "+".join(f"{visible(one.form)}/{one.tag}" for one in group))
            for start, end, group in slices(analyzer.morphemes(text))
        ]
        columns.append([f"Morphemes ({analyzer.name})", *_beside(text, morphemes)])
    counts = []
    for name, tokenizer in tokenizers.items():
        encoding = readable(tokenizer, text)
        for heading, cells in ((name, encoding.pieces), ("Ids", map(str, encoding.ids))):
            items = [(*span, visible(x)) for span, x in zip(encoding.offsets, cells, strict=True)]
            columns.append([visible(heading), *_beside(text, items, heading == name)])
        counts.append(len(encoding))
    yield from aligned(list(zip(*columns, strict=True)), len(columns))

    for (name, tokenizer), count in zip(tokenizers.items(), counts, strict=True):
        yield from ("", f"{visible(name)}: {count} token{'s' * (count != 1)}")
        if (normalized := tokenizer.normalize(text)) != text:
            yield f"  Decodes as: {visible(normalized)}"
        codec = codec_of(tokenizer)
        if isinstance(codec, OwnCodec):
            yield from (f"  {line}" for line in aligned(_steps(codec, normalized), 3))


def readable(tokenizer: Tokenizer, text: str) -> Encoding:
    """Return `align`'s result, with the pieces spelled for people."""
    encoding = tokenizer.align(text)
    return dataclasses.replace(
        encoding, pieces=codec_of(tokenizer).readable_pieces_of(encoding.ids)
    )


def _analyzers(tokenizers: Mapping[str, Tokenizer]) -> list[Analyzer]:
    stages = [
        parts_of(one).pre_tokenizer for one in tokenizers.values() if isinstance(one, OwnTokenizer)
    ]
    used = {
        stage.name: stage.analyzer for stage in stages if isinstance(stage, MorphemePreTokenizer)
    }
    return list(used.values()) or [MecabAnalyzer()]


def _beside(text: str, items: list[_Item], draws_spans: bool = True) -> list[str]:
    """Put each item in the row of its first character, and a bar beside its others."""
    cells = [""] * len(text)
    for start, end, _ in items if draws_spans else ():
        cells[start + 1 : end] = [_GOES_ON] * len(cells[start + 1 : end])
    for row, group in groupby(items, lambda item: min(item[0], len(text) - 1)):
        cells[row] = " ".join([cells[row], *(shown for _, _, shown in group)]).lstrip()
    return cells


def _steps(codec: OwnCodec, normalized: str) -> list[list[str]]:
    """Return rows of a unit, its parts after each step, and why."""
    model, mark = codec.parts.model, codec.parts.layout.space_mark
    rows = [["Unit", "Pieces", "Step"]]
    for unit in dict.fromkeys(codec.units(normalized)):
        pieces = codec.pieces_of(codec.model_engine.encode((unit,)))
        steps = [
            ([part.replace(" ", mark) for part in parts], made.replace(" ", mark))
            for parts, made in _merges(model, unit)
        ]
        steps = [
            (
                parts,
                f"merge into {visible(made)}, id {codec.vocabulary.ids[made]}" if made else "start",
            )
            for parts, made in steps
        ]
        if not steps or steps[-1][0] != pieces:
            steps.append((pieces, _reason(codec, unit, pieces)))
        for number, (parts, reason) in enumerate(steps):
            first = "" if number else visible(unit.replace(" ", mark))
            rows.append([first, " ".join(map(visible, parts)), reason])
    return rows


def _merges(model: Model, unit: str) -> list[tuple[list[str], str]]:
    """Return the parts at the start and after each merge, with the piece that it made."""
    if isinstance(model, ByteBpe):
        return [
            ([spell(part.encode("latin-1")) for part in parts], spell(made.encode("latin-1")))
            for parts, made in _merges(model.over_bytes, as_characters(unit))
        ]
    if not isinstance(model, Bpe):
        return []
    return [(list(unit), ""), *((list(parts), parts[at]) for parts, at in merge_steps(model, unit))]


def _reason(codec: OwnCodec, unit: str, pieces: list[str]) -> str:
    model, layout = codec.parts.model, codec.parts.layout
    if not isinstance(model, ByteBpe) and not all(x in model.index for x in model.segment(unit)):
        return f"what has no piece becomes {layout.unknown_token or 'bytes'}"
    if isinstance(model, Unigram):
        scores = (model.scores[model.index[part]] for part in model.segment(unit))
        return "best score: " + " ".join(f"{score:.2f}" for score in scores)
    if len(pieces) == 1:
        return "the unit is a piece"
    return {"wordpiece": "longest piece first", "whole": "by characters"}.get(
        model.name, model.name
    )
