"""Decides which stops and final endings of one line end a sentence."""

import re
from collections.abc import Iterator

from kotok.analyzers.sentences.dots import LOWERCASE_WORD, is_inner_dot
from kotok.analyzers.sentences.endings import Ending, Tagger, read_words
from kotok.analyzers.sentences.pairs import CLOSING_BRACKETS, find_pairs
from kotok.analyzers.sentences.tails import Tail, read_tail

# A writer who puts a stop this soon after an ending would have put one at the ending too.
_STOP_IS_NEAR = {Ending.CLEAR: 0, Ending.PLAIN: 30, Ending.AMBIGUOUS: 200}
_STOP_AFTER_WORD = re.compile(r"(?<=\S[^\s\d])[.!?…]")
# Only short, casual sentences end in 있어 or 없어. In a long one, it gives a reason.
_LONGEST_CASUAL_SENTENCE = 40
_NOTE_CLOSERS = CLOSING_BRACKETS + ">〉"
_WIDE_STOPS = "。！？"

_SPACE = re.compile(r"\s*")
# Words that never start a sentence, so they continue it even after a full stop.
_PARTICLE = re.compile(r"(?:이?라(?:고|며|면서|는)|[는을를에의]|에서|으로|이다|입니다)\b|,")
# The same syllables as nouns: the second party to a contract, and silver.
_NOUN_LIKE_PARTICLE = re.compile(r"(?<=다\.\s)[을은]\s")
# Words that continue a sentence after a quotation, a question or a final ending.
_QUOTING_WORD = re.compile(
    r"(?:이?[라란]|(?:이?라|하|했)?(?:고|며|면서|는|던|더니)|하[여니면]|하길래|하기에|해[서도]"
    r"|[한했]다|합니다|하였다|했[습었]\w+|등\w?)\b|싶"
)
# These are also common first words, so after a stop or a polite ending they need a closing quote.
_QUOTING_WORD_OR_FIRST_WORD = re.compile(r"(?:이란|등[이은에도을]?|해도|하면)\b")
# Words that continue a sentence after a final ending that is not polite: 올까 봐, 하다 보니.
_AUXILIARY = re.compile(
    r"(?:봐[서요]?|보[니면다네]|보니까|봅니다|봤\w*|말[까고든다]|마[나는냐]|못해|못하\w+|볼"
    r"|할|할지\w+|해|해야|했\w*|하[나네지]|하더\w+|하겠\w+|치[고자면]|않\w+|아니[하한할]\w*"
    r"|(?:생각|판단|고민|걱정|반복)[하했한합해되]\w*|모르\w+|몰라\w?)\b"
)
_POLITE = re.compile("(?<=요)|(?<=니다)")
# Whole phrases with a final ending inside them. The pattern matches where that ending ends.
_PHRASE = re.compile(
    r"(?<=까 봐)|(?<=까봐)"  # 올까 봐 우산을 챙겼다
    r"|(?<=까) (?:무서|두려|겁|걱정|말까)"  # 늦을까 두려워 뛰었다
    r"|(?<=좋아요|싫어요) (?:버튼|누[르른를]|눌[러렀]|개?수[가는를]?\b)"
    r"|(?<=있다) 없다"
    r"|(?<=[함됨]에 있어)"  # 이를 판단함에 있어
)
_SEMICOLON = re.compile(r"(?<=[가-힣)]);")  # not the one in a smiley such as ^^;
_DASH = re.compile(r"[-–—]+\s")


def sentence_ends(line: str, tagger: Tagger) -> Iterator[int]:
    """Yield the position after each sentence of the line but the last."""
    endings, stops = read_words(line, tagger)
    rules = _Rules(line, endings)
    sentence_start = read_to = 0
    for position in sorted({*endings, *stops}):
        if position < read_to:
            continue
        tail = read_tail(line, position, rules.openers)
        read_to = tail.end
        if tail.end < len(line) and rules.is_end(sentence_start, position, tail):
            yield tail.end
            sentence_start = _skip_space(line, tail.end)


class _Rules:
    """In each method, `position` is where the last word ends and its tail starts."""

    def __init__(self, line: str, endings: dict[int, Ending]) -> None:
        self.line = line
        self.endings = endings
        self.pairs = find_pairs(line)
        self.openers = set(self.pairs.values())
        self.is_enclosed = bytearray(len(line) + 1)
        for closer, opener in self.pairs.items():
            self.is_enclosed[opener + 1 : closer + 1] = b"\1" * (closer - opener)

    def is_end(self, sentence_start: int, position: int, tail: Tail) -> bool:
        line = self.line
        next_word = _skip_space(line, tail.end)
        if position == sentence_start or self.is_enclosed[tail.end]:
            return False
        if _PARTICLE.match(line, next_word) and not _NOUN_LIKE_PARTICLE.match(line, next_word):
            return False
        if next_word == tail.end and not self._ends_with_no_space(position, tail):
            return False
        if not tail.stops:
            return self._ends_with_no_stop(sentence_start, position, tail)
        if tail.last_closer in self.pairs and self._is_inserted(sentence_start, tail):
            return False
        if tail.stops in (".", "。") and tail.last_closer is None:
            is_dot = line.startswith(".", position)
            return not (is_dot and is_inner_dot(line, sentence_start, position, next_word))
        if line[position - 1].isascii() and LOWERCASE_WORD.match(line, next_word):
            return False
        return not self._is_quoted_by(next_word, tail)

    def _ends_with_no_space(self, position: int, tail: Tail) -> bool:
        """As in 간다.그리고, and in Chinese and Japanese."""
        if tail.last_closer is not None:
            return tail.end in self.openers
        if tail.stops and tail.stops[-1] in _WIDE_STOPS:
            return True
        first = self.line[tail.end]
        starts_sentence = first.isalnum() or first in "-#" or tail.end in self.openers
        ends_in_smiley = position < tail.end and self.line[tail.end - 1] not in _NOTE_CLOSERS
        return position in self.endings and starts_sentence and bool(tail.stops or ends_in_smiley)

    def _ends_with_no_stop(self, sentence_start: int, position: int, tail: Tail) -> bool:
        line = self.line
        next_word = _skip_space(line, tail.end)
        is_quoted = tail.last_closer is not None
        if is_quoted and self.pairs.get(tail.end - 1) != sentence_start:
            return False  # a title or a remark, as in (이하 "법"이라 한다)
        if _SEMICOLON.match(line, tail.end - 1):
            return False
        if self._is_quoted_by(next_word, tail) or _PHRASE.match(line, position):
            return False
        if _AUXILIARY.match(line, next_word) and (is_quoted or not _POLITE.match(line, position)):
            return False
        is_long = position - sentence_start > _LONGEST_CASUAL_SENTENCE
        if is_long and line.endswith(("있어", "없어"), 0, position):
            return False
        is_doubtful = is_quoted or _DASH.match(line, next_word)
        near = _STOP_IS_NEAR[Ending.AMBIGUOUS if is_doubtful else self.endings[position]]
        return not _STOP_AFTER_WORD.search(line, next_word, next_word + near)

    def _is_quoted_by(self, next_word: int, tail: Tail) -> bool:
        """Whether the next word makes a quotation of what comes before it."""
        if tail.last_closer is None and _QUOTING_WORD_OR_FIRST_WORD.match(self.line, next_word):
            return not tail.stops and not _POLITE.match(self.line, tail.end)
        return bool(_QUOTING_WORD.match(self.line, next_word))

    def _is_inserted(self, sentence_start: int, tail: Tail) -> bool:
        """Whether the tail closes a remark or a title in the middle of a sentence."""
        assert tail.last_closer is not None
        opener = self.pairs[tail.last_closer]
        if opener <= sentence_start:
            return False
        if self.line[tail.last_closer] in CLOSING_BRACKETS:
            return True
        is_introduced = self.line[max(0, opener - 2) : opener].rstrip().endswith((",", ":"))
        return not (is_introduced or tail.stops.endswith("."))


def _skip_space(line: str, position: int) -> int:
    space = _SPACE.match(line, position)
    assert space  # the pattern matches the empty string too
    return space.end()
