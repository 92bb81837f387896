"""Tells a full stop from the dot of a date, a list marker, an initial or an abbreviation."""

import re

_LOOK_BACK = 32

_LIST_LETTER = re.compile("[가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허ㄱ-ㅎ]")
# A dot after these is part of an initial, a title, a list number or a date.
_BEFORE_INNER_DOT = re.compile(
    r"(?:(?<![A-Za-z])(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Mt|Co|Jr|Sr|No|Fig|Vol|vs|pp|cf|al|[IVX]+)"
    r"|[\dⅠ-ⅿ])$"
)
# These often end an English sentence, but a Korean sentence ends in Korean.
_ABBREVIATION = re.compile(r"(?<![A-Za-z])(?:Inc|Ltd|Corp|etc)$")
_ENGLISH_NUMBER = re.compile(r"[a-z,] [$€£]?[\d.,]*\d$")  # as in "in 1990. The"
_CAPITALIZED_WORD = re.compile(r"[A-Z][a-z]*\b")
LOWERCASE_WORD = re.compile(r"[a-z]+(?!\w)")

# A value can end a sentence that has no verb. 9.5. alone may also be a date or a section, so
# either the word before the value or its shape must rule that out.
_VALUE = re.compile(
    r"""(?:
        (?:점수|평점|별점|학점|총점|만점에|등급|평균|합계|가격|[가-힣]?값|시력|확률|비율|지수|버전)
        [은는이가:]?\ (?:\d{1,3}(?:\.\d+)*|[A-F])
      | [가-힣]\ (?: \d{1,3}(?:,\d{3})+               # 3,000
                   | \d+:\d+                          # 3:2
                   | 0\.\d+ | \d{1,3}\.(?:0|[4-9]\d)  # no month or day is 0, or over 39
                 )
      | [은는]\ (?:[가-힣A-Za-z]+\ )?\d{3}             # too large for a day or a list
    )$""",
    re.VERBOSE,
)
_CONJUNCTION = re.compile(r"(?:그래도|그래서|그러나|그런데|근데|하지만|따라서)\b")


def is_inner_dot(line: str, sentence_start: int, position: int, next_word: int) -> bool:
    """Whether the dot at `position` lies inside its sentence."""
    if _LIST_LETTER.fullmatch(line, sentence_start, position):
        return True
    start = max(sentence_start, position - _LOOK_BACK)
    if _ENGLISH_NUMBER.search(line, start, position):
        return not _CAPITALIZED_WORD.match(line, next_word)
    if _ABBREVIATION.search(line, start, position):
        return not _CAPITALIZED_WORD.match(line, next_word)
    if _BEFORE_INNER_DOT.search(line, start, position):
        return not _ends_in_value(line[start:position], line, next_word)
    is_after_english = line[position - 1].isascii() and line[position - 1].isalpha()
    return is_after_english and bool(LOWERCASE_WORD.match(line, next_word))  # "approx. ten"


def _ends_in_value(before: str, line: str, next_word: int) -> bool:
    if line[next_word].isdigit():  # the rest of a date
        return False
    if _VALUE.search(before):
        return True
    is_first_word = " " not in before
    return not is_first_word and bool(_CONJUNCTION.match(line, next_word))
