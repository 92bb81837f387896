"""Compares an export with its tokenizer, on texts that are made to expose any difference."""

import random
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, product

from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.stages.layout import BYTE_PIECES
from kotok.text.chunks import CHUNK_CHARS, WHITE_SPACE

# The fixes that the message of a `NotExact` ends with.
USE_TRANSFORMERS = "export it for transformers"
USE_WITH_KOTOK = f"{USE_TRANSFORMERS} with with_kotok=True (--with-kotok)"

_PIECES_PER_TEXT = 50
_RARE_CHAR = "\U0010fffd"  # a private-use character, which has no piece

_AWKWARD_GROUPS = (
    ("", " ", "학교에서도 친구를 만날 수 있었다.", "  첫째  줄\r\n\t둘째 줄 ", "가방\0나라 \3"),
    ("가뷁뛟나 🍜👨‍👩‍👧 \ufeff\uffff\ufffd", "웃겨ㅋㅋㅋㅋㅋ ㅠㅠ 각 가ㄱ", "▁", "가▁나 ▁▁다"),
    ("▃ 가▃나 ▅ ##다 ##", "Kim's GPT-4o_x, I'LL 3.14159 (café)!? 1234567원 m's² n't_"),
    ("\u1109\u1165\u110b\u116e\u11af 하\u11ab \u11a8\u1161 \u1100\u034f\u1161", "\u1100\u119e"),
    ("e\u0301 \uf914 \u212b \u0958", "a\u0307\u0323 \u0301\u0316", "㈜ ① ｶﾞ Ａ ¨ İ ΑΣ ΑΣΑ Σ"),
    ("“간다.” 그는 왔다.그리고 3. 5개요?! ㅋㅋ 끝~ 바다 위)  또",),
    ("<0xab> <0x+1> <unk> <s> </s>", WHITE_SPACE, "가".join(WHITE_SPACE), "가 ".join(WHITE_SPACE)),
)


class NotExact(Exception):
    """A format cannot give the same ids as a tokenizer. The message has the cause and the fix."""


def awkward_texts(tokenizer: OwnTokenizer) -> Iterator[str]:
    """Yield a few hundred texts: odd characters, markers, user words and runs of white space."""
    yield from chain.from_iterable(_AWKWARD_GROUPS)
    for marker in (*tokenizer.special_tokens[:50], BYTE_PIECES[0x41], *tokenizer.user_words[:50]):
        yield from _in_contexts(marker)
    for size, gap in product((2, 3, 4, 9, 10, 17, 35), (" ", "\n", "\t", "\r\n", " \n")):
        yield f"{gap * size}나는{gap * size}간다 {gap * size} a{gap * size}"


def thorough_texts(tokenizer: OwnTokenizer) -> Iterator[str]:
    """Yield the awkward texts, each token in several contexts, tied scores, and huge words."""
    yield from awkward_texts(tokenizer)
    for marker in (*tokenizer.special_tokens, *BYTE_PIECES):
        yield from _in_contexts(marker)
    pieces = [data.decode(errors="ignore") for data in parts_of(tokenizer).model.piece_bytes()]
    shuffled = random.Random(0).sample(pieces, len(pieces))
    for start in range(0, len(pieces), _PIECES_PER_TEXT):
        group = shuffled[start : start + _PIECES_PER_TEXT]
        yield from (separator.join(group) for separator in ("", "\n", f"{_RARE_CHAR}\n"))
    # A run of one character can be cut in many ways that have the same score.
    repeated = {piece[-1] for piece in pieces if len(piece) > 1 and piece[-1] == piece[-2]}
    for char in sorted(repeated):
        yield " ".join(char * size for size in range(2, 20))
    only_inside_pieces = sorted(set("".join(pieces)).difference(pieces))
    yield "".join(char + _RARE_CHAR + char * 2 for char in only_inside_pieces[:400])
    yield " ".join(shuffled)
    yield "".join(shuffled[:2000]).translate(dict.fromkeys(map(ord, WHITE_SPACE)))
    yield f"가{' ' * (2 * CHUNK_CHARS + 3)}{'.' * (CHUNK_CHARS + 9)}"


def compare(
    tokenizer: OwnTokenizer,
    texts: Iterable[str],
    library: str,
    encode: Callable[[list[str]], Sequence[list[int]]],
    decode: Callable[[list[list[int]]], Sequence[str]],
    fix: str,
) -> None:
    """Raise unless a library's `encode` and `decode` give the same results as `tokenizer`."""
    unknown_id = parts_of(tokenizer).layout.unknown_id
    remaining = iter(texts)
    while batch := list(islice(remaining, 1000)):
        expected = tokenizer.encode_batch(batch)
        results = zip(batch, expected, encode(batch), decode(expected), strict=True)
        for text, ids, library_ids, library_text in results:
            if library_ids != ids:
                part = _short_part(text, lambda part: encode([part])[0] != tokenizer.encode(part))
                raise NotExact(f"{library} gives other ids for {part}; {fix}")
            # Each library has its own way to show an unknown token.
            if unknown_id not in ids and library_text != tokenizer.decode(ids):
                raise NotExact(f"{library} decodes {reprlib.repr(text)} to other text; {fix}")


def _in_contexts(marker: str) -> tuple[str, ...]:
    return marker, f"가{marker}{marker}를 {marker}\n{marker}\n{_RARE_CHAR}{marker}{_RARE_CHAR}"


def _short_part(text: str, differs: Callable[[str], bool]) -> str:
    """Return a part of `text` that shows the difference, to put in a message."""
    step = len(text) // 2
    while step:
        shorter = next(filter(differs, (text[step:], text[:-step])), None)
        if shorter is None:
            step //= 2
        else:
            text, step = shorter, min(step, len(shorter) // 2)
    return repr(text) if len(text) <= 40 else reprlib.repr(text)
