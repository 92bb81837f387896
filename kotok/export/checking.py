"""Compares an export with its tokenizer, on texts that are made to tell them apart."""

import random
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product

from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.stages.layout import BYTE_PIECES
from kotok.text.chunks import CHUNK_CHARS, WHITE_SPACE
from kotok.tokenizer import codec_of

_BATCH_TEXTS = 1000
_PIECES_A_TEXT = 50
_NO_PIECE = "\U0010fffd"

_AWKWARD = (
    *("", " ", "학교에서도 친구를 만날 수 있었다.", "  첫째  줄\r\n\t둘째 줄 ", "가방\0나라 \3"),
    *("가뷁뛟나 🍜👨‍👩‍👧 \ufeff\uffff\ufffd", "웃겨ㅋㅋㅋㅋㅋ ㅠㅠ 각 가ㄱ", "▁", "가▁나 ▁▁다"),
    *("▃ 가▃나 ▅ ##다 ##", "Kim's GPT-4o_x, I'LL 3.14159 (café)!? 1234567원 m's² n't_"),
    *("\u1109\u1165\u110b\u116e\u11af 하\u11ab \u11a8\u1161 \u1100\u034f\u1161", "\u1100\u119e"),
    *("e\u0301 \uf914 \u212b \u0958", "a\u0307\u0323 \u0301\u0316", "㈜ ① ｶﾞ Ａ ¨ İ ΑΣ ΑΣΑ Σ"),
    "“간다.” 그는 왔다.그리고 3. 5개요?! ㅋㅋ 끝~ 바다 위)  또",
    *("<0xab> <0x+1> <unk> <s> </s>", WHITE_SPACE, "가".join(WHITE_SPACE), "가 ".join(WHITE_SPACE)),
)


class NotExact(Exception):
    """The reason why a format cannot give a tokenizer's ids, and a cure."""


def awkward_texts(tokenizer: OwnTokenizer) -> Iterator[str]:
    """Yield a few hundred texts: odd characters, markers, user words and runs of white space."""
    yield from _AWKWARD
    for marker in (*tokenizer.special_tokens[:50], BYTE_PIECES[0x41], *tokenizer.user_words[:50]):
        yield from _in_contexts(marker)
    for size, gap in product((2, 3, 4, 9, 10, 17, 35), (" ", "\n", "\t", "\r\n", " \n")):
        yield f"{gap * size}나는{gap * size}간다 {gap * size} a{gap * size}"


def thorough_texts(tokenizer: OwnTokenizer) -> Iterator[str]:
    """Yield the awkward texts, every token in several places, ties, and very long words."""
    yield from awkward_texts(tokenizer)
    for marker in (*tokenizer.special_tokens, *BYTE_PIECES):
        yield from _in_contexts(marker)
    pieces = [data.decode(errors="ignore") for data in parts_of(tokenizer).model.piece_bytes()]
    shuffled = random.Random(0).sample(pieces, len(pieces))
    for start in range(0, len(pieces), _PIECES_A_TEXT):
        some = shuffled[start : start + _PIECES_A_TEXT]
        yield from (joint.join(some) for joint in ("", "\n", f"{_NO_PIECE}\n"))
    # Runs can be cut in many ways that score the same.
    repeated = {piece[-1] for piece in pieces if len(piece) > 1 and piece[-1] == piece[-2]}
    for char in sorted(repeated):
        yield " ".join(char * size for size in range(2, 20))
    lone = sorted(set("".join(pieces)).difference(pieces))
    yield "".join(char + _NO_PIECE + char * 2 for char in lone[:400])
    yield " ".join(shuffled)
    yield "".join(shuffled[:2000]).translate(dict.fromkeys(map(ord, WHITE_SPACE)))
    yield f"가{' ' * (2 * CHUNK_CHARS + 3)}{'.' * (CHUNK_CHARS + 9)}"


def compare(
    tokenizer: OwnTokenizer,
    texts: Iterable[str],
    library: str,
    encode: Callable[[list[str]], Sequence[list[int]]],
    decode: Callable[[list[list[int]]], Sequence[str]],
    cure: str,
) -> None:
    """Raise unless a library's `encode` and `decode` do to each text what `tokenizer` does."""
    remaining = iter(texts)
    while batch := list(islice(remaining, _BATCH_TEXTS)):
        expected = tokenizer.encode_batch(batch)
        for text, ids, found, decoded in zip(
            batch, expected, encode(batch), decode(expected), strict=True
        ):
            if found != ids:
                part = _short_part(text, lambda part: encode([part])[0] != tokenizer.encode(part))
                raise NotExact(f"{library} gives other ids for {part}; {cure}")
            # Each library has its own way to show an unknown token.
            if codec_of(tokenizer).vocabulary.unknown_id not in ids and decoded != tokenizer.decode(
                ids
            ):
                raise NotExact(f"{library} decodes {reprlib.repr(text)} to other text; {cure}")


def _in_contexts(marker: str) -> tuple[str, ...]:
    return marker, f"가{marker}{marker}를 {marker}\n{marker}\n{_NO_PIECE}{marker}{_NO_PIECE}"


def _short_part(text: str, differs: Callable[[str], bool]) -> str:
    """Return a part of `text` that shows the difference, to put in a message."""
    step = len(text) // 2
    while step:
        shorter = next(filter(differs, (text[step:], text[:-step])), None)
        text = text if shorter is None else shorter
        step = step // 2 if shorter is None else min(step, len(text) // 2)
    return repr(text) if len(text) <= 40 else reprlib.repr(text)
