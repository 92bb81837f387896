"""Finds the tail of a sentence: its stop, and the marks after its last word that belong to it."""

from collections.abc import Container
from typing import NamedTuple

import regex

from kotok.analyzers.sentences.pairs import CLOSERS

STOP = regex.compile("(?!!=)[.!?…。！？．‼⁉]+")  # not the ! of the operator !=

# Emoji and other symbols, invisible characters, raised digits, and smileys such as ㅠㅠ and ^^;
_DECORATION = regex.compile(
    r"[\d#]\ufe0f?\u20e3"  # a keycap emoji
    r"|[ⓒ©]\w*"  # a credit
    r"|[:;]-?[()]|(?!\s)[\p{S}\p{M}\p{Cf}\p{Cc}\p{Cn}\u3164¹²³⁰-⁾*†‡※;_ㄱ-ㅣ]"
)
# A footnote mark, a caption or a remark. It may hold one more pair of round brackets.
_NOTE = (
    r"(?:\((?!주\))(?:[^()]|\([^()]{0,40}\)){1,200}+\)|\[[^\[\]]{1,200}+\]|<[^<>]{1,200}+>"
    r"|（[^（）]{1,200}+）|【[^【】]{1,200}+】|〈[^〈〉]{1,200}+〉"
    r"|［[^［］]{1,200}+］|〔[^〔〕]{1,200}+〕|《[^《》]{1,200}+》(?=\s))"
)
_ATTACHED_NOTE = regex.compile(
    rf"""{_NOTE}
      | (?<=[가-힣][.!?]["'”’]?)
        (?: (?:[,–-]?주?\d{{1,3}}(?!\d)\)?){{1,8}}+         # 3 and 주2) and 5-7
          | [\#&§¶⑴-⒇₀-₉\p{{Lm}}]{{1,3}} | \{{\w{{1,3}}\}}  # other footnote marks
          | [-@T]_+[-@T] | [:;]-?[DPp]                      # smileys
          | /[가-힣A-Z]{{2,10}}                             # a credit, such as /연합뉴스
        )(?=\s|$)
      | (?<=\]):\d[\d–-]{{0,8}}                             # the pages in [1]:23
    """,
    regex.VERBOSE,
)
_SUPERSCRIPT = regex.compile(r"<sup>.{1,200}?</sup>")
# Such as (사진=연합뉴스), (그림 1) and (웃음). [그림 1] starts a title more often than it ends one.
_CAPTION_START = (
    r".(?:사진|출처|자료|영상)\s?(?:제공|[=:)\]>])"
    r"|\((?:그림|표)\s?\d|\((?:웃음|박수)\)|\(단위\s?:|.[^()\[\]<>]{1,30}참조[)\]>]"
    r"|\([^()]{1,40},\s(?:19|20)\d\d[a-z]?\)"  # a citation
    r"|[<\[](?:전문|본조|제목)?(?:개정|신설)\s"  # the history of a law's article
)
# After a space, a mark could also start the next sentence. These do not.
_AFTER_SPACE = regex.compile(
    rf"""\s{{1,3}}(?:
          {_NOTE}(?=[.,])                                 # 입니다. (임원 제외).
        | {_NOTE}(?<![가-힣A-Za-z][.!?].)$                # 한다. <개정 2020. 1. 1.>
        | \[(?:\^|주\s?)?\d{{1,3}}(?:[,–-]\s?\d{{1,3}})*\](?=[\s\[]|$)  # [1] and [3, 4]
        | (?={_CAPTION_START}){_NOTE}(?=\s)
        | [:;]-?[()](?=\s|$)
        | [ㅋㅎㅠㅜㄷㅡ^;~♥♡❤☺⭐✨\p{{Cf}}\ufe0f\U0001f1e6-\U0001faff]++(?=[\s.!?]|$)
    )""",
    regex.VERBOSE,
)
# Before the stop, round brackets hold a remark, unless they hold a list marker.
_REMARK = regex.compile(rf"\s{{1,3}}(?=\([^()]{{3}}){_NOTE}")
_SPACE_BEFORE_STOP = regex.compile(r"\s{1,3}(?=[.!?…]++(?!\w))")


class Tail(NamedTuple):
    end: int
    stops: str
    """All the stops in the tail, but not those inside a note."""
    last_closer: int | None
    """The position of the last closing quote or bracket, unless a stop follows it."""


def read_tail(line: str, start: int, openers: Container[int]) -> Tail:
    """`openers` holds the positions of opening quotes, which belong to the next sentence."""
    end = start
    stops: list[str] = []
    last_closer = None
    while end < len(line):
        if stop := STOP.match(line, end):
            stops.append(stop[0])
            end = stop.end()
            last_closer = None
        elif line[end] in CLOSERS and end not in openers:
            last_closer = end
            end += 1
        elif not stops and (remark := _REMARK.match(line, end)):
            end = remark.end()
        elif mark := _next_mark(line, end):
            end = mark.end()
        else:
            break
    return Tail(end, "".join(stops), last_closer)


def _next_mark(line: str, position: int) -> regex.Match[str] | None:
    if line[position].isspace():
        return _AFTER_SPACE.match(line, position) or _SPACE_BEFORE_STOP.match(line, position)
    note = _SUPERSCRIPT.match(line, position) or _ATTACHED_NOTE.match(line, position)
    return note or _DECORATION.match(line, position)
