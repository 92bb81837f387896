"""Finds the lines of a text, and joins those that were wrapped in mid-sentence."""

import re

from kotok.analyzers.sentences.endings import Tagger

Span = tuple[int, int]

_BREAKS = "\n\r\u2028\u2029"
LINE_BREAK = re.compile(f"[{_BREAKS}]")
LINE = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")
"""A line that is not blank, without the white space around it."""
BLANK_LINE = re.compile(rf"(?:\r\n|\r(?!\n)|[\n\u2028])[^\S{_BREAKS}]*[{_BREAKS}]|\u2029")

HEADING = re.compile(r"#{1,6}\s|(?:제\s?\d+\s?[편장절]|[Ⅰ-Ⅻ]\.)\s[^.]{1,30}$")
"""Matches a line that is a Markdown heading, or the heading of a chapter."""

# A heading, a code fence, a table row or a rule.
_STANDS_ALONE = re.compile(HEADING.pattern + r"|```|~~~|\||[-=*_]{3,}$")
_LIST_ITEM = re.compile(
    r"""
      [•◦▪▫■□●○◎◆◇▶▷►※☞✓✔➢①-⒇㉠-㉻❶-❿\uf0a7\uf0b7]
    | (?: [-–*+>·ㆍ∙ㅇ]
        | (?:\d{1,2}|[A-Za-zⅠ-ⅿ]|[IVX]+)[.)]
        | \d{1,2}(?:\.\d{1,2})+\.
        | \((?:\d{1,2}|[a-z가나다라마바사아자차카타파하])\)
        | (?P<letter>[가나다라마바사아자차카타파하])[.)]
      )\s
    | 제\s?\d+조(?:의\d+)?\s?\([^()]{1,60}\)(?:\s|$)
    """,
    re.VERBOSE,
)
_LIST_LETTERS = "가나다라마바사아자차카타파하"
_START_OF_DATE = re.compile(r"\d\d\d\d\.(?: ?\d\d?\.)?$")
_BEFORE_FINAL_DA = "니한된는있없했였었았겠이"
_END_OF_WORD = re.compile(r"(?:[는을를에의로과]|에서|으로|이다|다(?=\.)|니다)\b")
# Particles, endings that join or modify, determiners and adverbs, in the tags of each analyzer.
_UNFINISHED_TAGS = ("J", "EC", "ETM", "ETD", "MM", "MD", "MA", "Adverb", "Determiner")
# A line that is shorter than this share of the longest line near it was not wrapped.
_FULL_LINE = 0.75
_LINES_NEAR = 2
_LOOK_BACK = 40


def joined_lines(text: str, lines: list[Span], tagger: Tagger) -> list[Span]:
    """Merge the span of each wrapped line with the next."""
    texts = [text[start:end] for start, end in lines]
    joined: list[Span] = []
    last_list_letter = ""
    for index, (start, end) in enumerate(lines):
        line = texts[index]
        if index == 0 or BLANK_LINE.search(text, lines[index - 1][1], start):
            previous = ""
        else:
            previous = texts[index - 1]

        item = _LIST_ITEM.match(line)
        if item and _starts_list_item(item, previous, last_list_letter):
            last_list_letter = item["letter"] or last_list_letter
            continues = False
        elif not previous or _STANDS_ALONE.match(previous) or _STANDS_ALONE.match(line):
            continues = False
        else:
            near = texts[max(0, index - 1 - _LINES_NEAR) : index + _LINES_NEAR]
            continues = _is_full(previous, line, near) or _is_unfinished(previous, line, tagger)

        if continues:
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined


def _starts_list_item(item: re.Match[str], previous: str, last_list_letter: str) -> bool:
    """A wrap can put the end of a word or of a date first in a line: 합니⏎다. or 2024.⏎3. 5."""
    letter = item["letter"]
    if not letter:
        return not (item[0][0].isdigit() and _START_OF_DATE.search(previous[-_LOOK_BACK:]))
    if letter == "가" or not previous[-1:].isalpha():
        return True
    is_next_in_list = _LIST_LETTERS[_LIST_LETTERS.index(letter) - 1] == last_list_letter
    return is_next_in_list and not (letter == "다" and previous[-1] in _BEFORE_FINAL_DA)


def _is_full(line: str, next_line: str, near: list[str]) -> bool:
    """Whether the line had no room for the next word, or is nearly as long as those near it."""
    with_next_word = f"{line} {next_line.split(maxsplit=1)[0]}"
    # Some programs wrap at a number of characters, and others at a width.
    for size in (len, _width):
        longest = max(map(size, near))
        if size(line) >= _FULL_LINE * longest or size(with_next_word) > longest:
            return True
    return False


def _width(line: str) -> int:
    """Hangul is about twice as wide as ASCII."""
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def _is_unfinished(line: str, next_line: str, tagger: Tagger) -> bool:
    if line.endswith(",") or (line[-1].isascii() and next_line[0].islower()):
        return True
    if _END_OF_WORD.match(next_line):
        return True
    morphemes = tagger.morphemes(line[-_LOOK_BACK:])
    # Headings hardly ever have a topic, as 연구는 is.
    if any(one.form in ("은", "는") and one.tag.startswith("J") for one in morphemes):
        return True
    return bool(morphemes) and morphemes[-1].tag.rpartition("+")[2].startswith(_UNFINISHED_TAGS)
