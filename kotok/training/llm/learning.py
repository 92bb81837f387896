"""Chooses the tokens to add, by continuing a base's merges with the rule of `morphbpe`."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from kotok.errors import KotokError
from kotok.learners.guided_merges import MergeRules, learn_guided_merges
from kotok.learners.morph_bpe import SHARE_BEFORE_PHRASES
from kotok.learners.piece_rules import PieceRules
from kotok.models.morph_bpe import Merge
from kotok.text.marks import MARK
from kotok.training.llm.merges import Merges
from kotok.training.llm.spelling import HANGUL, HANGUL_RUN, hangul_letters
from kotok.training.llm.text_stages import TextStages

_WORD = f"[{HANGUL}][{HANGUL}{MARK}]{{0,99}}"
_FRAGMENT = re.compile(f" ?{_WORD}")
_BARE_WORD = re.compile(_WORD)
_PHRASE_FRAGMENT = re.compile(f" ?{_WORD}(?:(?<=[가-힣])(?= [가-힣]) {_WORD})*")
_HANGUL_AND_SPACES = re.compile(f"[{HANGUL}▁]+")

_ALLOW_SPLITTING = "allow splitting with split_user_words=True (--split-user-words)"


def word_tokens(words: Iterable[str], stages: TextStages, merges: Merges, add: int) -> list[str]:
    """Return two tokens for each user word: with a leading space, and without."""
    tokens = []
    for word in words:
        for text in (" " + word, word):
            token = merges.spelling.token_of(text.encode())
            is_one_run = HANGUL_RUN.fullmatch(text) and stages.keeps_whole(text)
            if not is_one_run or merges.plan(token) is None:
                raise KotokError(
                    f"the user word {word!r} cannot be one token, because it is not one run of "
                    f"Hangul, or the base cuts it; remove it, or {_ALLOW_SPLITTING}"
                )
            tokens.append(token)
    ids_needed = len(_add_tokens(merges.copy(), tokens).new_tokens)
    if ids_needed > add:
        raise KotokError(
            f"the user words take {ids_needed:,} ids, with the tokens that they are merged from; "
            f"add at least that many, or {_ALLOW_SPLITTING}"
        )
    return tokens


def hangul_fragments(
    counts: Mapping[str, int], stages: TextStages, phrases: bool, rules: PieceRules
) -> Counter[str]:
    """Count the runs of Hangul in the units, with their marks, as the base's merges get them."""
    find_fragments = (_PHRASE_FRAGMENT if phrases else _FRAGMENT).findall
    changed_letters = stages.changed_letters()
    fragments: Counter[str] = Counter()
    for counted, count in counts.items():
        unit = counted.translate(changed_letters) if changed_letters else counted
        if rules.forbidden:
            unit = rules.forbidden.hidden_in(unit)
        for fragment in find_fragments(unit):
            fragments[fragment] += count
        # The first word of a text follows a space in a longer text, and some bases add that space.
        # Counting a rare word in both ways would make it look frequent.
        if rules.is_frequent(count) and (first_word := _BARE_WORD.match(unit)):
            fragments[" " + first_word[0]] += count
    return fragments


def rank_new_tokens(
    fragments: Mapping[str, int],
    stages: TextStages,
    merges: Merges,
    add: int,
    phrases: bool,
    rules: PieceRules,
) -> list[str]:
    """Return up to `add` new tokens, in the order of their merges."""
    spelling = merges.spelling

    def allows(piece: bytes) -> bool:
        text = piece.decode(errors="replace")
        if "\ufffd" in text and not spelling.byte_level:
            return False
        token = spelling.token_of(piece)
        if token in merges.vocab or spelling.starts_mid_character(token):
            return False
        if not spelling.needs_hangul(token):
            return False
        # A part of a character is cut as a whole syllable is.
        return stages.keeps_whole(text.replace("\ufffd", "가"))

    phrases_after = int(SHARE_BEFORE_PHRASES * add) if phrases else None
    learned = learn_guided_merges(
        fragments, _as_merges_of_bytes(merges), add, MergeRules(allows, pieces=rules), phrases_after
    )
    return [spelling.token_of(left + right) for left, right in learned]


def _as_merges_of_bytes(merges: Merges) -> list[Merge]:
    bytes_of = merges.spelling.bytes_of
    if merges.spelling.byte_level:
        return [(bytes_of(left), bytes_of(right)) for left, right in merges.pairs]
    # This base starts from letters, so build them first. A letter that has no token is left one
    # merge short. Then it competes for an id as any other merge does.
    letters = {letter: letter.encode() for letter in hangul_letters()}
    starts = dict.fromkeys((data[:1], data[1:2]) for data in letters.values())
    ends = [(data[:2], data[2:]) for letter, data in letters.items() if letter in merges.vocab]
    pairs = [pair for pair in merges.pairs if _HANGUL_AND_SPACES.fullmatch("".join(pair))]
    return [*starts, *ends, *((bytes_of(left), bytes_of(right)) for left, right in pairs)]


def extend_merges(base: Merges, ranked: Sequence[str], words: Sequence[str], add: int) -> Merges:
    """Return `base` with up to `add` new tokens: all of `words`, and the first tokens of `ranked`.

    The merges for the words come late, so that they do not break up more frequent tokens. How many
    ids the words take then depends on the tokens before them, so those are reduced until all fit.
    """
    limit = add
    while True:
        merges = _add_tokens(base.copy(), ranked, limit)
        _add_tokens(merges, words)
        if len(merges.new_tokens) <= add:
            return _add_tokens(merges, ranked, add)
        limit -= len(merges.new_tokens) - add


def _add_tokens(merges: Merges, tokens: Sequence[str], limit: float = math.inf) -> Merges:
    for token in tokens:
        if len(merges.new_tokens) >= limit:
            break
        merges.add_merges_for(token, limit)
    return merges
