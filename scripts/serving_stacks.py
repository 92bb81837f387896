"""Runs a tokenizer's exports in the real programs, for check_serving.py."""

import base64
import json
import shutil
import subprocess
import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from kotok._util.extras import installed_release, require
from kotok.errors import KotokError

_PURPOSE = "this script"
_JS_PACKAGE = "@huggingface/transformers"

Rows = list[list[int] | None]
"""The ids of each text, or None where the program failed."""


class Exports(NamedTuple):
    """One tokenizer in each format. `scratch` is a folder for the files that the programs need."""

    folder: Path
    chat_folder: Path
    """Exported with `parse_special_tokens`."""
    ranks: Path
    gguf: Path
    scratch: Path
    special_tokens: Sequence[str]


class Stack(NamedTuple):
    version: str
    encode: Callable[[Exports, list[str], bool], Rows]
    """The last argument says whether to find special tokens in the texts."""


def tokenizers_stack(tools: Path) -> Stack:
    library = require("tokenizers", _PURPOSE)

    def encode(exports: Exports, texts: list[str], parses: bool) -> Rows:
        folder = exports.chat_folder if parses else exports.folder
        tokenizer = library.Tokenizer.from_file(str(folder / "tokenizer.json"))
        return [tokenizer.encode(text).ids for text in texts]

    return Stack(_version_of("tokenizers"), encode)


def auto_tokenizer_stack(tools: Path) -> Stack:
    library = require("transformers", _PURPOSE)

    def encode(exports: Exports, texts: list[str], parses: bool) -> Rows:
        folder = exports.chat_folder if parses else exports.folder
        tokenizer = library.AutoTokenizer.from_pretrained(folder)
        return [tokenizer.encode(text) for text in texts]

    return Stack(_version_of("transformers"), encode)


def tiktoken_stack(tools: Path) -> Stack:
    library = require("tiktoken", _PURPOSE)

    def encode(exports: Exports, texts: list[str], parses: bool) -> Rows:
        settings = json.loads(Path(f"{exports.ranks}.json").read_bytes())
        lines = map(bytes.split, exports.ranks.read_bytes().splitlines())
        encoding = library.Encoding(
            "checked",
            pat_str=settings["pattern"],
            mergeable_ranks={base64.b64decode(token): int(rank) for token, rank in lines},
            special_tokens=settings["special_tokens"],
        )
        allowed = "all" if parses else set()
        return [
            encoding.encode(_nfc(text), allowed_special=allowed, disallowed_special=())
            for text in texts
        ]

    return Stack(_version_of("tiktoken"), encode)


def llama_cpp_stack(tools: Path) -> Stack:
    prefix = tools / "llama.cpp"
    program = shutil.which("llama-tokenize") or str(prefix / "bin" / "llama-tokenize")
    if not Path(program).exists():
        micromamba = _find("micromamba", "or put llama-tokenize on the PATH")
        _run([micromamba, "create", "-y", "-p", prefix, "-c", "conda-forge", "llama.cpp"])
    records = Path(program).parents[1].glob("conda-meta/llama.cpp-*.json")
    version = next((f"b{json.loads(file.read_bytes())['version']}" for file in records), "")

    def encode_one(exports: Exports, text: str, parses: bool) -> list[int] | None:
        (file := exports.scratch / "prompt.txt").write_bytes(_nfc(text).encode())
        command = [program, "-m", str(exports.gguf), "-f", str(file), "--ids", "--no-escape"]
        command += ["--log-disable"] if parses else ["--log-disable", "--no-parse-special"]
        result = subprocess.run(command, capture_output=True)
        return None if result.returncode else list(json.loads(result.stdout))

    def encode_joined(exports: Exports, texts: list[str]) -> Rows:
        """llama.cpp encodes the parts between special tokens one by one, as separate texts."""
        if len(texts) == 1:
            return [encode_one(exports, texts[0], parses=False)]
        ids = encode_one(exports, exports.special_tokens[0].join(texts), parses=True)
        if ids is None:  # find the text that it fails on
            half = len(texts) // 2
            return encode_joined(exports, texts[:half]) + encode_joined(exports, texts[half:])
        rows: list[list[int]] = [[]]
        for token_id in ids:
            if token_id == 0:
                rows.append([])
            else:
                rows[-1].append(token_id)
        return list(rows)

    def encode(exports: Exports, texts: list[str], parses: bool) -> Rows:
        # Each run loads the vocabulary again, so give it as many texts as possible.
        def can_join(text: str) -> bool:
            tokens = exports.special_tokens
            return bool(tokens) and not parses and not any(token in text for token in tokens)

        rows: Rows = []
        for joins, group in groupby(texts, can_join):
            if joins:
                rows += encode_joined(exports, list(group))
            else:
                rows += [encode_one(exports, text, parses) for text in group]
        return rows

    return Stack(version, encode)


def transformers_js_stack(tools: Path) -> Stack:
    node, project = _find("node", "version 20 or newer"), tools / "transformers.js"
    package = project / "node_modules" / _JS_PACKAGE / "package.json"
    if not package.exists():
        project.mkdir(parents=True, exist_ok=True)
        # The install scripts only download runtimes for models.
        npm = _find("npm", "which comes with Node.js")
        _run([npm, "install", "--ignore-scripts", "--prefix", project, _JS_PACKAGE])

    def encode(exports: Exports, texts: list[str], parses: bool) -> Rows:
        texts_file, ids_file = exports.scratch / "texts.json", exports.scratch / "ids.json"
        texts_file.write_text(json.dumps(texts), encoding="utf-8")
        folder = exports.chat_folder if parses else exports.folder
        _run([node, Path(__file__).with_suffix(".mjs"), project, folder, texts_file, ids_file])
        return list(json.loads(ids_file.read_bytes()))

    return Stack(json.loads(package.read_bytes())["version"], encode)


STACKS = {
    "tokenizers": tokenizers_stack,
    "AutoTokenizer": auto_tokenizer_stack,
    "tiktoken": tiktoken_stack,
    "llama.cpp": llama_cpp_stack,
    "transformers.js": transformers_js_stack,
}


def _nfc(text: str) -> str:
    """tiktoken and llama.cpp have no normalizer, so their callers must do this."""
    return unicodedata.normalize("NFC", text)


def _version_of(module: str) -> str:
    return installed_release(module, _PURPOSE).partition("==")[2]


def _find(program: str, hint: str) -> str:
    if path := shutil.which(program):
        return path
    raise KotokError(f"{program} was not found; install it, {hint}")


def _run(command: list[Any]) -> None:
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        raise KotokError(f"{Path(command[0]).name} failed: {result.stderr[-500:].strip()}")
