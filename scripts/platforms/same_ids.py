"""Checks that the shipped tokenizers give the same results on two platforms.

`same_ids.py write FILE` saves texts and their results. `same_ids.py check FILE`, on the other
platform, gets the results again and compares. Both refuse to run without the native module.
"""

import json
import random
import sys
import unicodedata
import zlib
from pathlib import Path

import kotok
from kotok._util import native_module
from kotok.core.own_codec import OwnCodec
from kotok.loading import shipped_tokenizers
from kotok.tokenizer import codec_of

SAMPLE = Path(__file__).resolve().parents[2] / "tests" / "data" / "sample.txt"
ODD_TEXTS = [
    "",
    " \t\r\n\x0b\x0c\x1a\x1c\x85\xa0\u2028\u3000 ",
    "\ufeff학\u200b교\0에\x7f서\uffff\U0010ffff",
    "[CLS] <unk> <0x41> ▁ ▃ ▅ ##다",
    "👨‍👩‍👧 🇰🇷 ❤️ 𠀀𝒜 ㈜ ｶﾞ İΣß 一〇漢\uf914",
    "ᄒᆞᆫ글 나랏〮말〯ᄊᆞ미〮 하\u11ab ㄱㅏㄱ e\u0301\u0323\u0307",
    "I'LL pay $1,234.50 at 3pm, won't I?\r\n\r\n",
    "def f(x):\n\tif x >= 0x1F:\n        return {'값': [1, 2]}  # https://example.com/?a=b\n",
    "영치기 영차 콜라비 C:\\사용자\\문서 \\1,000",
]
LONG_RUNS = ["ㅋ" * 3000, "a" * 3000, "1" * 3000, " " * 3000, "아버지가방에들어가신다" * 300]
# Syllables, jamo, typed jamo, ASCII, Latin-1, combining marks, Hanja, emoji, and all the rest.
CHARACTER_RANGES = [
    (0xAC00, 0xD7A3),
    (0x1100, 0x11FF),
    (0x3131, 0x318E),
    (0x00, 0x7F),
    (0x80, 0xFF),
    (0x300, 0x36F),
    (0x4E00, 0x9FFF),
    (0x1F300, 0x1FAFF),
    (0x100, 0xD7FF),
    (0xE000, 0x10FFFF),
]

Results = dict[str, list[int]]
"""For each way to call a tokenizer, a checksum of the result of each text."""


def make_texts() -> list[str]:
    lines = SAMPLE.read_text(encoding="utf-8").splitlines()
    texts = [*lines, *ODD_TEXTS, *LONG_RUNS, "\n".join(lines)]
    texts += [unicodedata.normalize("NFD", line) for line in lines[:10]]

    # The pieces of a large vocabulary reach far more of the dictionary than the sample does.
    pieces = kotok.load("gpt+morphbpe-128k")
    generator = random.Random(0)
    for _ in range(300):
        texts.append(pieces.decode(generator.choices(range(1000, pieces.vocab_size), k=16)))

    words = " ".join(lines + ODD_TEXTS).split(" ")
    for _ in range(300):
        parts = [*generator.choices(words, k=4), " ", " ", " "]
        parts += [
            chr(generator.randint(*span)) for span in generator.choices(CHARACTER_RANGES, k=8)
        ]
        generator.shuffle(parts)
        texts.append("".join(parts))
    return texts


def results_of(name: str, texts: list[str]) -> Results:
    tok = kotok.load(name)
    codec = codec_of(tok)
    if not (isinstance(codec, OwnCodec) and codec.native):
        sys.exit(f"{name} does not run in the native module")
    batch = tok.encode_batch(texts, threads=2)
    # Some tokenizers find their offsets in Python, which is slow under an emulator.
    short_texts = [text if len(text) < 200 and i % 5 == 0 else "" for i, text in enumerate(texts)]
    results: dict[str, list[object]] = {
        "encode": [tok.encode(text) for text in texts],
        "encode_batch": list(batch),
        "decode": [tok.decode(ids) for ids in batch],
        "align": [tok.align(text).offsets for text in short_texts],
    }
    return {call: list(map(checksum, values)) for call, values in results.items()}


def checksum(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())


def tokenizer_names() -> list[str]:
    """Kiwi's results depend on the processor, so kotok does not promise the same ids for it."""
    return sorted(name for name in shipped_tokenizers() if "kiwi" not in name)


def write(path: Path) -> None:
    texts = make_texts()
    results = {name: results_of(name, texts) for name in tokenizer_names()}
    path.write_text(json.dumps({"texts": texts, "results": results}), encoding="ascii")


def check(path: Path) -> None:
    saved = json.loads(path.read_bytes())
    texts, expected = saved["texts"], saved["results"]
    if list(expected) != tokenizer_names():
        sys.exit(f"the shipped tokenizers here are not {list(expected)}")
    problems = []
    for name in expected:
        for call, found in results_of(name, texts).items():
            rows = zip(texts, found, expected[name][call], strict=True)
            if wrong := [text for text, here, there in rows if here != there]:
                problems.append(f"{name}: {call} differs on {len(wrong)}, first {wrong[0][:80]!a}")
    if problems:
        sys.exit("\n".join(problems))
    characters = sum(map(len, texts))
    print(f"{len(expected)} tokenizers agree on {len(texts)} texts ({characters:,} characters)")


def main() -> None:
    actions = {"write": write, "check": check}
    if len(sys.argv) != 3 or sys.argv[1] not in actions:
        sys.exit(__doc__)
    if not native_module.is_built():
        sys.exit("the native module did not load")
    actions[sys.argv[1]](Path(sys.argv[2]))


if __name__ == "__main__":
    main()
