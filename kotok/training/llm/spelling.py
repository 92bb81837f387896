"""Which bytes the tokens of a Hugging Face BPE stand for, and which tokens match only Hangul."""

import json
import re
from dataclasses import dataclass
from typing import Any

from kotok.errors import KotokError
from kotok.foreign.hugging_face import BYTE_OF_LETTER, LETTER_OF_BYTE
from kotok.stages.layout import BYTE_PIECES

# Unicode's blocks: jamo, compatibility jamo, jamo extended-A, syllables and jamo extended-B.
HANGUL = "\u1100-\u11ff\u3130-\u318f\ua960-\ua97f\uac00-\ud7ff"
HANGUL_RUN = re.compile(f" ?[{HANGUL}]{{1,100}}")

# The shortest UTF-8 prefixes that only characters of those blocks have. EA alone also starts Yi,
# E3 84 also starts Bopomofo, and continuation bytes occur in every script.
_SURELY_HANGUL = re.compile(
    rb"[\xeb\xec]|\xea[\xb0-\xbf]|\xed[\x80-\x9f]|\xea\xa5[\xa0-\xbf]|\xe1[\x84-\x87]"
    rb"|\xe3(\x84[\xb0-\xbf]|\x85|\x86[\x80-\x8f])"
)


def hangul_letters() -> list[str]:
    return re.findall(f"[{HANGUL}]", "".join(map(chr, range(0xD800))))


@dataclass(frozen=True)
class Spelling:
    """How the tokens of a base are written."""

    byte_level: bool
    """Whether a token has a letter for each byte. If not, it is text with `▁` for a space."""

    def bytes_of(self, token: str) -> bytes:
        if self.byte_level:
            return token.translate(BYTE_OF_LETTER).encode("latin-1", "replace")
        return token.replace("▁", " ").encode()

    def token_of(self, data: bytes) -> str:
        """Unless the base is byte-level, `data` must be whole characters."""
        if self.byte_level:
            return data.decode("latin-1").translate(LETTER_OF_BYTE)
        return data.decode().replace(" ", "▁")

    def needs_hangul(self, token: str) -> bool:
        """Whether every text that holds the token's bytes holds Hangul."""
        return _SURELY_HANGUL.search(self.bytes_of(token)) is not None

    def starts_mid_character(self, token: str) -> bool:
        return b"\x80" <= self.bytes_of(token)[:1] <= b"\xbf"


def spelling_of(document: dict[str, Any], name: str) -> Spelling:
    """Detect the kind of BPE in a tokenizer.json, or raise if no merges can be added to it."""
    model = document["model"]
    stages = json.dumps([document["normalizer"], document["pre_tokenizer"]], ensure_ascii=False)
    if model["type"] != "BPE":
        problem = f"is a {model['type']} tokenizer, which has no merges to continue"
    elif model["continuing_subword_prefix"] or model["end_of_word_suffix"]:
        problem = "marks the middle or the end of words in its tokens"
    elif model["dropout"]:
        problem = "has dropout turned on, so its ids cannot be checked"
    elif '"type": "ByteLevel"' in stages:
        return Spelling(byte_level=True)
    elif not (model["byte_fallback"] and any(piece in model["vocab"] for piece in BYTE_PIECES)):
        problem = "is not byte-level and has no byte fallback, so it has no ids for unseen Hangul"
    elif '"▁"' not in stages:
        problem = "does not write a space as ▁"
    else:
        return Spelling(byte_level=False)
    raise KotokError(
        f"{name} {problem}; give a byte-level BPE, or a SentencePiece-style BPE with byte fallback"
    )
