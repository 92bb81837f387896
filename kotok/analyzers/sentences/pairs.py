"""Pairs the quotes and brackets of a line, and leaves out the marks that only look like them."""

import re

# A longer pair is more likely to be two marks that have nothing to do with each other.
_LONGEST_PAIR = 400

# Round and square brackets are one kind, so that an interval such as [0, 1) is a pair.
_KINDS = [("([（［", ")]）］"), *zip("{「『《〈【“‘\"'", "}」』》〉】”’\"'", strict=True)]
_KIND_OF_OPENER = {mark: openers for openers, _ in _KINDS for mark in openers}
_KIND_OF_CLOSER = {mark: openers for openers, closers in _KINDS for mark in closers}
CLOSERS = "".join(_KIND_OF_CLOSER)
CLOSING_BRACKETS = ")]）］}】"
_QUOTES = "“‘\"'"

_MARK = re.compile(f"[{re.escape(''.join([*_KIND_OF_OPENER, *CLOSERS]))}]")
_LOOKALIKE = re.compile(
    r"""
      (?<=[A-Za-z])['’](?=[A-Za-z])                   # it's
    | (?<![\w.!?])['‘’]\d\d(?:년|학년|학번|s\b|[.~/-]|\b(?!['’]))  # ‘05년, '90s, ’21. 3.
    | (?<=\d')' | (?<=\d)'(?=')                       # inches, as in 27''
    | (?:(?<=[:;])|(?<=[:;]-))\((?!\w)                # :(
    | (?:(?<=[:;])|(?<=[:;]-))\)                      # :)
    | (?<=[가-힣]\.\s\w)\)(?=\s)          # the list marker in "한다. 가) 사과"
    """,
    re.VERBOSE,
)
_UNIT = re.compile(r"(?<=[\d¼-¾⅐-⅞]).|(?<=\d ).\s")  # inches, feet, minutes or seconds


def find_pairs(line: str) -> dict[int, int]:
    """Return the position of each opening mark, by the position of the mark that closes it."""
    pairs = {}
    waiting: dict[str, list[int]] = {kind: [] for kind, _ in _KINDS}
    for match in _MARK.finditer(line):
        mark, position = match[0], match.start()
        if _LOOKALIKE.match(line, position):
            continue
        openers = waiting[_KIND_OF_CLOSER.get(mark) or _KIND_OF_OPENER[mark]]
        if openers and position - openers[-1] > _LONGEST_PAIR:
            openers.clear()
        if openers and _can_close(line, position):
            pairs[position] = openers.pop()
        elif _can_open(line, position):
            if mark in _QUOTES:
                openers.clear()  # a quote never holds another of its kind, so that one was stray
            openers.append(position)
    return pairs


def _can_close(line: str, position: int) -> bool:
    mark = line[position]
    if mark in "\"'":
        starts_word = line[position - 1].isspace() and line[position + 1 : position + 2].isalnum()
        return not starts_word
    return mark in _KIND_OF_CLOSER


def _can_open(line: str, position: int) -> bool:
    mark = line[position]
    if mark not in _QUOTES:
        return mark in _KIND_OF_OPENER
    before, after = line[position - 1 : position], line[position + 1 : position + 2]
    if _UNIT.match(line, position):
        return False
    if mark == "'":
        return not before.isalpha()
    is_after_word = bool(before.strip())
    return not (mark == '"' and is_after_word and after.isspace())
