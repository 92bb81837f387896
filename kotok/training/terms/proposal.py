"""Ranks the nouns that the dictionary lacks or shatters by the tokens that they would save."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from kotok.analyzers import Analyzer
from kotok.errors import KotokError, describe
from kotok.normalizers import NFC
from kotok.tokenizer import Tokenizer
from kotok.training.terms.nouns import SUREST, WORD, Noun, find_nouns

# Past this, the rarest words are forgotten, which bounds memory at about a gigabyte.
_MAX_WORDS = 4_000_000
_EXAMPLE_MARGIN = 20
_MIN_SURE_SHARE = 0.1

# Particles and endings that a further particle can follow: 학교에서의, 먹는지를.
_BEFORE_PARTICLES = (
    *("에", "에서", "에게", "로", "로서", "와", "과", "만", "까지", "부터", "마다", "뿐"),
    *("는지", "은지", "인지", "한지", "할지", "될지", "는가", "인가", "냐"),
)
_NO_NOUN_ENDS = ("들", "등", "끼리", "적", "것", "거")


class Term(NamedTuple):
    word: str
    tokens_saved: int
    occurrences: int
    morphemes: list[str]
    """As the dictionary has it now."""
    example: str


def propose_terms(
    texts: Iterable[str], tokenizer: Tokenizer, analyzer: Analyzer, min_count: int, limit: int
) -> list[Term]:
    # A copy serves for the examples, since a pipe cannot be read twice.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as copy:
        terms, forms = [], {}
        for noun in find_nouns(_word_counts(texts, copy), min_count):
            if morphemes := _shattered(noun, analyzer):
                saved = noun.occurrences * (len(tokenizer.encode(noun.word)) - 1)
                terms.append(Term(noun.word, saved, noun.occurrences, morphemes, ""))
                forms[noun.word] = noun.word + _usual_particles(noun)[0]
        terms.sort(key=lambda term: (-term.tokens_saved, -term.occurrences, term.word))
        del terms[limit:]
        copy.seek(0)
        examples = dict(_examples(copy, {forms[term.word] for term in terms}))
    return [term._replace(example=examples[forms[term.word]]) for term in terms]


def _word_counts(texts: Iterable[str], copy: IO[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in map(NFC().normalize, texts):
        try:
            copy.write(text + "\n")
        except OSError as error:
            raise KotokError(
                f"cannot keep a copy of the text: {describe(error)}; set TMPDIR to a larger disk"
            ) from None
        counts.update(WORD.findall(text))
        if len(counts) > _MAX_WORDS:
            middle = sorted(counts.values())[len(counts) // 2]
            counts = Counter({word: count for word, count in counts.items() if count > middle})
    return counts


def _usual_particles(noun: Noun) -> list[str]:
    return sorted(noun.particles, key=lambda particle: (-noun.particles[particle], particle))


def _shattered(noun: Noun, analyzer: Analyzer) -> list[str]:
    """Return its morphemes, or none if the dictionary has it or it is an inflected word."""
    size = len(noun.word)
    readings = [
        [one for one in analyzer.morphemes(noun.word + particle) if one.start < size]
        for particle in (*_usual_particles(noun)[:2], "")
    ]
    whole = [found for found in readings if found[-1].end == size and found[-1].tag != "UNKNOWN"]
    sure = sum(count for particle, count in noun.particles.items() if particle[0] in SUREST)
    is_surely_a_noun = sure >= _MIN_SURE_SHARE * noun.occurrences
    for *before, last in whole:
        last_tag = last.tag.rpartition("+")[2]
        is_known = not before and last_tag.startswith(("N", "XR", "M"))
        # MeCab often ends a noun that it lacks with an ending or a particle.
        is_inflected = last_tag.startswith(("J", "E")) and (
            not is_surely_a_noun or last_tag == "ETN" or noun.word.endswith(_BEFORE_PARTICLES)
        )
        if is_known or is_inflected or (before and last.form in _NO_NOUN_ENDS):
            return []
    return [one.form for one in (whole or readings)[0]]


def _examples(lines: Iterable[str], wanted: set[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        if not wanted:
            return
        for found in WORD.finditer(line):
            if found[0] in wanted:
                wanted.remove(found[0])
                start, end = max(0, found.start() - _EXAMPLE_MARGIN), found.end() + _EXAMPLE_MARGIN
                cut = " ".join(line[start:end].split())
                yield found[0], "…" * (start > 0) + cut + "…" * (end < len(line) - 1)
