"""Exports tokenizers, and counts the texts that each serving stack gives other ids than kotok.

It needs the extras hf, tiktoken and gguf, and Node.js. It installs llama.cpp from conda-forge with
micromamba, unless llama-tokenize is on the PATH, and transformers.js from npm.
"""

import argparse
import random
import re
import reprlib
import sys
import unicodedata
from pathlib import Path

from serving_stacks import STACKS, Exports, Stack

import kotok
from kotok._util.atomic_write import temporary_folder
from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_option
from kotok.export import checked_exportable, checking
from kotok.own_tokenizer import OwnTokenizer
from kotok.text.chunks import WHITE_SPACE
from kotok.text.display import aligned

# llama.cpp can crash on a longer run of letters and spaces. docs/serving.md has this limit.
_MAX_AWKWARD_CHARS = 10_000
_MIXED_TEXTS = 5000
_SHOWN_TEXTS = 3
_CHARACTERS_PER_TEXT = 8

_FRAGMENTS = (
    *("학교", "에서도", "할 수 있다", "뷁", "ㅋㅋㅋ", "ㅠ", "\u1112\u119e\u11ab", "漢字", "かな"),
    *("the", "I", "'s", "'LL", "'Re", "'ſ", "’t", "café", "İ", "ß", "Привет", "मैं", "ไม้", "عَرَبِي"),
    *("1", "2024", "٣", "²", "½", "Ⅷ", "①", ".", "...", "?!", "/", "//", "(", '"', "_", "#", "```"),
    *("$", "+", "^", "|", "~", "<", "€", "©", "·", "…", "—", "“", "「", "、", "▁", "\\n", "\\"),
    *("🍜", "👨‍👩‍👧", "🇰🇷", "❤️", "1️⃣", "\u0301", "\u200b", "\xad", "\ufeff", "\ufffd", "\ufdd0"),
    *(
        "\0",
        "\x1b",
        "\x7f",
        "\ue000",
        "\U0010ffff",
        "\r\n",
        "\n\n",
        "    ",
        *" " * 12,
        *WHITE_SPACE,
    ),
)


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="files or folders of text")
    help = "names from `kotok list`, or files from `kotok train`"
    add_option(parser, "-t --tokenizers", "NAME_OR_FILE", help, nargs="+", required=True)
    help = "the programs to run"
    add_option(parser, "--stacks", None, help, nargs="+", choices=STACKS, default=tuple(STACKS))
    help = "install llama.cpp and transformers.js here (default: ~/.cache/kotok/serving)"
    add_option(parser, "--tools", "DIR", help, type=Path)
    help = "also try every character of Unicode, to show where the programs' tables differ"
    parser.add_argument("--every-character", action="store_true", help=help)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    tools = (arguments.tools or Path.home() / ".cache" / "kotok" / "serving").absolute()
    corpus = list(kotok.Corpus(arguments.corpus))
    stacks = {name: STACKS[name](tools) for name in arguments.stacks}
    differences = 0
    for source in arguments.tokenizers:
        tokenizer = checked_exportable(kotok.load(source))
        groups = {"corpus": corpus, "awkward": awkward_texts(tokenizer)}
        if arguments.every_character:
            groups |= every_character()
        if tokenizer.special_tokens:
            groups["special tokens"] = texts_with_special_tokens(tokenizer)
        counts = count_differences(tokenizer, groups, stacks)
        header = [source, *(f"{name} ({len(texts):,})" for name, texts in groups.items())]
        rows = [[name, *(f"{count:,}" for count in row)] for name, row in counts.items()]
        write_lines([*aligned([header, *rows]), ""])
        differences += sum(map(sum, counts.values()))
    if differences:
        raise kotok.KotokError(f"the ids differ in {differences:,} cases")


def count_differences(
    tokenizer: OwnTokenizer, groups: dict[str, list[str]], stacks: dict[str, Stack]
) -> dict[str, list[int]]:
    """Return, for each program, how many texts of each group get other ids."""
    counts: dict[str, list[int]] = {f"{name} {stack.version}": [] for name, stack in stacks.items()}
    with temporary_folder() as folder:
        exports = export_all(tokenizer, folder)
        for group, texts in groups.items():
            parses = group == "special tokens"
            expected = [parsed_ids(tokenizer, t) if parses else tokenizer.encode(t) for t in texts]
            for (name, row), stack in zip(counts.items(), stacks.values(), strict=True):
                results = zip(texts, expected, stack.encode(exports, texts, parses), strict=True)
                differing = [text for text, ours, theirs in results if ours != theirs]
                row.append(len(differing))
                for text in sorted(differing, key=len)[:_SHOWN_TEXTS]:
                    note(
                        f"{name} differs on {ascii(text) if len(text) < 60 else reprlib.repr(text)}"
                    )
    return counts


def export_all(tokenizer: OwnTokenizer, folder: Path) -> Exports:
    paths = [folder / name for name in ("plain", "chat", "ranks.tiktoken", "vocabulary.gguf")]
    exports = Exports(paths[0], paths[1], paths[2], paths[3], folder, tokenizer.special_tokens)
    tokenizer.export(exports.gguf, format="gguf")
    tokenizer.export(exports.ranks, format="tiktoken")
    tokenizer.export(exports.folder)
    tokenizer.export(exports.chat_folder, parse_special_tokens=True)
    return exports


def awkward_texts(tokenizer: OwnTokenizer) -> list[str]:
    """Return the export's own test texts, which hold every piece, and mixes of odd fragments."""
    generator = random.Random(0)
    mixed = (
        "".join(generator.choices(_FRAGMENTS, k=generator.randint(1, 12)))
        for _ in range(_MIXED_TEXTS)
    )
    # Reserved ids are all alike, and llama.cpp needs a run of its own for each such text.
    own = (text for text in checking.thorough_texts(tokenizer) if "[unused" not in text)
    texts = (unicodedata.normalize("NFC", text[:_MAX_AWKWARD_CHARS]) for text in (*own, *mixed))
    return list(dict.fromkeys(texts))


def every_character() -> dict[str, list[str]]:
    """Return texts with the characters that this Python knows, and with the other code points."""
    codes = [*range(0xD800), *range(0xE000, 0x34000), *range(0xE0000, 0xE0200)]
    known = [char for char in map(chr, codes) if unicodedata.category(char) != "Cn"]
    others = [char for char in map(chr, codes) if unicodedata.category(char) == "Cn"]
    return {
        f"Unicode {unicodedata.unidata_version}": in_contexts(known),
        "later or unassigned": in_contexts(others),
    }


def in_contexts(characters: list[str]) -> list[str]:
    texts = []
    for start in range(0, len(characters), _CHARACTERS_PER_TEXT):
        group = characters[start : start + _CHARACTERS_PER_TEXT]
        text = "".join(f"가{char}나 {char}the  {char}.\n{char}'s" for char in group)
        texts.append(unicodedata.normalize("NFC", text))
    return texts


def texts_with_special_tokens(tokenizer: OwnTokenizer) -> list[str]:
    tokens = tokenizer.special_tokens
    return [before.join(["", *tokens, ""]) for before in ("", "user\n안녕하세요?", " 네 ", "\n")]


def parsed_ids(tokenizer: OwnTokenizer, text: str) -> list[int]:
    tokens = tokenizer.special_tokens
    any_token = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))
    ids = []
    for part in re.split(f"({any_token})", text):
        ids += [tokens.index(part)] if part in tokens else tokenizer.encode(part)
    return ids


if __name__ == "__main__":
    sys.exit(main())
