"""Finds nouns that the dictionary splits or lacks, and ranks them by the tokens they save."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

from kotok._util.arguments import check_flag, check_whole_number
from kotok.analyzers import Analyzer
from kotok.analyzers.mecab import MecabAnalyzer
from kotok.corpus import Reader, Source
from kotok.errors import KotokError, explain_os_errors
from kotok.normalizers import NFC
from kotok.text.display import excerpt
from kotok.tokenizer import Tokenizer
from kotok.training.llm.tokenizer_argument import GivenTokenizer, as_tokenizer
from kotok.training.terms.nouns import RELIABLE_PARTICLES, WORD, Noun, find_nouns

DEFAULT_TOKENIZER = "mecab+bpe-32k"
DEFAULT_TOP = 1000
DEFAULT_MIN_COUNT = 5

# With more words than this, the rarest are dropped, which limits memory to about a gigabyte.
_MAX_WORDS = 4_000_000
_MIN_RELIABLE_SHARE = 0.1

# Another particle can follow these particles and endings, as in 학교에서의 and 먹는지를.
_CASE_PARTICLES = ("에", "에서", "에게", "로", "로서", "와", "과")
_AUXILIARY_PARTICLES = ("만", "까지", "부터", "마다", "뿐")
_QUESTION_ENDINGS = ("는지", "은지", "인지", "한지", "할지", "될지", "는가", "인가", "냐")
_BEFORE_PARTICLES = _CASE_PARTICLES + _AUXILIARY_PARTICLES + _QUESTION_ENDINGS
# A word that ends in one of these morphemes is not a term.
_NON_TERM_ENDS = ("들", "등", "끼리", "적", "것", "거")


class Term(NamedTuple):
    """A proposed user word. `user_words` takes a list of these as it is.

    Attributes:
        word: The noun, in NFC.
        tokens_saved: How many fewer tokens the corpus would take if the word were one token.
        occurrences: How often the corpus has the word, alone or before a particle.
        morphemes: How MeCab-ko splits the word when it is not a user word.
        example: One use of the word, with the text around it.

    Example:
        >>> (term,) = kotok.propose_terms(["메트포르민을 먹는다", "메트포르민의 효과"] * 3)
        >>> term.word, term.occurrences, term.example
        ('메트포르민', 6, '메트포르민을 먹는다')
    """

    word: str
    tokens_saved: int
    occurrences: int
    morphemes: list[str]
    example: str


def propose_terms(
    corpus: Source,
    *,
    tokenizer: GivenTokenizer = DEFAULT_TOKENIZER,
    top: int = DEFAULT_TOP,
    min_count: int = DEFAULT_MIN_COUNT,
    column: str | int | None = None,
    encoding: str | None = None,
    progress: bool = True,
) -> list[Term]:
    """Propose user words: frequent nouns that MeCab-ko's dictionary lacks or splits into parts.

    Args:
        corpus: The text to look in, as in `kotok.train`. A `weight` of a `Corpus` has no effect.
        tokenizer: The tokenizer whose tokens would be saved, or its name or path. Its own user
            words are not proposed again.
        top: The most words to propose.
        min_count: Propose only words that occur at least this many times.
        column, encoding: How to read the corpus, as in `kotok.train`.
        progress: Whether to show a progress bar on a terminal.

    Returns:
        Named tuples with the fields `word`, `tokens_saved`, `occurrences`, `morphemes` and
        `example`. The word that saves the most tokens is first. Pass the list, or a part of it,
        as `user_words`.

    Raises:
        KotokError: If an argument is not valid, or the corpus is empty or cannot be read.

    Example:
        >>> notes = ["메트포르민을 먹는다", "메트포르민의 효과"] * 3
        >>> terms = kotok.propose_terms(notes)
        >>> [term.word for term in terms]
        ['메트포르민']
        >>> kotok.extend("mecab+bpe-32k", notes, 2, user_words=terms).tokenize("메트포르민은")
        ['▁메트포르민', '은']
    """
    top = check_whole_number("top", top, 1, 10**9)
    min_count = check_whole_number("min_count", min_count, 1, 10**9)
    check_flag("progress", progress)
    loaded = as_tokenizer(tokenizer, "tokenizer")
    reader = Reader(corpus, column, encoding)
    batches = reader.batches("Reading" if progress else None)
    texts = chain.from_iterable(batch.texts for batch in batches)
    terms = find_terms(texts, loaded, MecabAnalyzer(), min_count, top)
    if not reader.tally.texts:
        raise KotokError("the corpus is empty or only white space; give a corpus with text")
    return terms


def find_terms(
    texts: Iterable[str], tokenizer: Tokenizer, analyzer: Analyzer, min_count: int, limit: int
) -> list[Term]:
    known = set(tokenizer.user_words)
    # The examples come from a copy of the texts, since a pipe cannot be read twice.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as copy:
        terms, usual_forms = [], {}
        for noun in find_nouns(_count_words(texts, copy), min_count):
            if noun.word not in known and (morphemes := _morphemes_if_unknown(noun, analyzer)):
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
                yield match[0], excerpt(line.removesuffix("\n"), *match.span())
