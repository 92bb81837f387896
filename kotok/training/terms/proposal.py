"""Finds nouns that the dictionary splits or lacks, and ranks them by the tokens they save."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from kotok.analyzers import Analyzer
from kotok.errors import explain_os_errors
from kotok.normalizers import NFC
from kotok.tokenizer import Tokenizer
from kotok.training.terms.nouns import RELIABLE_PARTICLES, WORD, Noun, find_nouns

# With more words than this, the rarest are dropped, which limits memory to about a gigabyte.
_MAX_WORDS = 4_000_000
_CONTEXT_CHARS = 20
_MIN_RELIABLE_SHARE = 0.1

# Another particle can follow these particles and endings, as in 학교에서의 and 먹는지를.
_CASE_PARTICLES = ("에", "에서", "에게", "로", "로서", "와", "과")
_AUXILIARY_PARTICLES = ("만", "까지", "부터", "마다", "뿐")
_QUESTION_ENDINGS = ("는지", "은지", "인지", "한지", "할지", "될지", "는가", "인가", "냐")
_BEFORE_PARTICLES = _CASE_PARTICLES + _AUXILIARY_PARTICLES + _QUESTION_ENDINGS
# A word that ends in one of these morphemes is not a term.
_NON_TERM_ENDS = ("들", "등", "끼리", "적", "것", "거")


class Term(NamedTuple):
    """A proposed user word."""

    word: str
    tokens_saved: int
    occurrences: int
    morphemes: list[str]
    """How the analyzer splits the word when it is not a user word."""
    example: str


def propose_terms(
    texts: Iterable[str], tokenizer: Tokenizer, analyzer: Analyzer, min_count: int, limit: int
) -> list[Term]:
    # The examples come from a copy of the texts, since a pipe cannot be read twice.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as copy:
        terms, usual_forms = [], {}
        for noun in find_nouns(_count_words(texts, copy), min_count):
            if morphemes := _morphemes_if_unknown(noun, analyzer):
                saved = noun.occurrences * (len(tokenizer.encode(noun.word)) - 1)
                terms.append(Term(noun.word, saved, noun.occurrences, morphemes, ""))
                usual_forms[noun.word] = noun.word + _particles_by_count(noun)[0]
        terms.sort(key=lambda term: (-term.tokens_saved, -term.occurrences, term.word))
        del terms[limit:]
        copy.seek(0)
        examples = dict(_find_examples(copy, {usual_forms[term.word] for term in terms}))
    return [term._replace(example=examples[usual_forms[term.word]]) for term in terms]


def _count_words(texts: Iterable[str], copy: IO[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in map(NFC().normalize, texts):
        with explain_os_errors("cannot keep a copy of the text", "set TMPDIR to a larger disk"):
            copy.write(text + "\n")
        counts.update(WORD.findall(text))
        if len(counts) > _MAX_WORDS:
            median = sorted(counts.values())[len(counts) // 2]
            counts = Counter({word: count for word, count in counts.items() if count > median})
    return counts


def _particles_by_count(noun: Noun) -> list[str]:
    return sorted(noun.particles, key=lambda particle: (-noun.particles[particle], particle))


def _morphemes_if_unknown(noun: Noun, analyzer: Analyzer) -> list[str]:
    """Return the noun's morphemes, or [] if the dictionary has it or it is an inflected word."""
    length = len(noun.word)
    analyses = [
        [morpheme for morpheme in analyzer.morphemes(noun.word + suffix) if morpheme.start < length]
        for suffix in (*_particles_by_count(noun)[:2], "")
    ]
    # The analyses that have a known morpheme which ends exactly where the noun ends.
    aligned = [row for row in analyses if row[-1].end == length and row[-1].tag != "UNKNOWN"]
    reliable_count = sum(
        count for particle, count in noun.particles.items() if particle[0] in RELIABLE_PARTICLES
    )
    is_surely_a_noun = reliable_count >= _MIN_RELIABLE_SHARE * noun.occurrences
    for *earlier, last in aligned:
        last_tag = last.tag.rpartition("+")[2]
        is_known = not earlier and last_tag.startswith(("N", "XR", "M"))
        # MeCab often reads the end of an unknown noun as an ending or a particle.
        is_inflected = last_tag.startswith(("J", "E")) and (
            not is_surely_a_noun or last_tag == "ETN" or noun.word.endswith(_BEFORE_PARTICLES)
        )
        if is_known or is_inflected or (earlier and last.form in _NON_TERM_ENDS):
            return []
    return [morpheme.form for morpheme in (aligned or analyses)[0]]


def _find_examples(lines: Iterable[str], words: set[str]) -> Iterator[tuple[str, str]]:
    """Yield each word with the text around its first use. This empties `words`."""
    for line in lines:
        if not words:
            return
        for match in WORD.finditer(line):
            if match[0] in words:
                words.remove(match[0])
                start, end = max(0, match.start() - _CONTEXT_CHARS), match.end() + _CONTEXT_CHARS
                opening = "…" if start > 0 else ""
                closing = "…" if end < len(line) - 1 else ""
                yield match[0], opening + " ".join(line[start:end].split()) + closing
