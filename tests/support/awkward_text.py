"""Hypothesis strategies for the text that breaks tokenizers."""

from conftest import SAMPLE
from hypothesis import strategies as st

from kotok.text.chunks import WHITE_SPACE

MARKERS = ["[CLS]", "[UNK]", "<unk>", "<s>", "<0x41>", "<U+0009>", "▁", "▃", "▅", "##", "\ufeff"]
EMOJI = ["🍜", "👨‍👩‍👧", "🇰🇷", "❤️", "\U0010ffff", "\uffff", "\ufffd"]
# Dictionary words with a space in them, and runs around the longest unknown word.
LATTICE_EDGES = [
    "영치기 영차",
    "콜라비 ",
    "캘리 ",
    "에듀 ",
    "a" * 24,
    "ㅋ" * 25,
    "1" * 26,
    "一〇漢",
]
# Text that NFC composes, reorders, replaces or expands.
UNSTABLE = ["e\u0301", "\u0323\u0307", "\u0301\u0316", "\uf914", "\u0958", "\u0f73", "\u0b47\u0b3e"]
# Text that the other normalizers change, and the escape for jamo that are not in a syllable.
UNSTABLE += ["㈜", "¨", "ｶﾞ", "İΣ", "J\u030c", "ㅋㅋㅋㅋㅋ", "\u034f", "\u1100\u034f\u1161"]


def between(first, last):
    return st.text(st.characters(min_codepoint=first, max_codepoint=last), min_size=1, max_size=4)


fragments = st.one_of(
    st.sampled_from(SAMPLE.read_text(encoding="utf-8").split()),
    st.just(" "),
    between(0xAC00, 0xD7A3),  # syllables
    between(0x1100, 0x11FF),  # conjoining jamo, old ones too
    st.sampled_from(["\u1100\u1161", "\u1112\u1161\u11ab", "하\u11ab", "\u11a8"]),
    between(0x3131, 0x318E),  # jamo as they are typed
    between(0x00, 0x1F),
    between(0x20, 0x7F),
    st.text(WHITE_SPACE, min_size=1, max_size=3),
    st.text(" \t\r\n", min_size=1, max_size=20),
    st.sampled_from(MARKERS + EMOJI + LATTICE_EDGES + UNSTABLE),
    st.text(max_size=3),
)

texts = st.lists(fragments, max_size=16).map("".join)
