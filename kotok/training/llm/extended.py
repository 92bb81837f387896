"""An extended Hugging Face tokenizer, and the folder that it is saved as.

The folder has the base's own files, with only the vocabulary and the merges changed. transformers
may rebuild a tokenizer from its class and ignore the rest of tokenizer.json. Because nothing else
changes, each loader treats the extended tokenizer as it treated the base. The exception is a
pattern for phrases, which `phrases.py` makes transformers keep.
"""

import importlib.util
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, NoReturn, cast

from kotok._util.arguments import checked_path
from kotok._util.atomic_write import make_folder, write_atomically
from kotok._util.overwriting import check_outputs
from kotok.errors import KotokError, explain_os_errors, warn
from kotok.foreign.hugging_face import HuggingFaceCodec, HuggingFaceTokenizer, from_model_folder
from kotok.foreign.hugging_face_files import MODULE_FILE, PLAIN_CLASS, PLAIN_MODULE, SETTINGS_FILES
from kotok.tokenizer import codec_of, inputs_of
from kotok.training.llm.merges import Merges, pairs_of, with_merges
from kotok.training.llm.phrases import config_that_keeps_pattern, has_phrase_pattern

# Latin, digits, white space, and the scripts whose bytes are nearest to Hangul's.
OTHER_SCRIPTS = (
    "Kim's GPT-4o_x,  3.14159 (café)!?\t\r\n\n  2024",
    "漢字 かな 🍜 Привет ㄅㄆ ㆐ ꀀ ꥐ ꯹ ▁ <0x41>",
)
# Where tokenizer_config.json records the rules of each extension. transformers keeps unknown keys.
_RECORD_KEY = "kotok_extended"


class ExtendedTokenizer(HuggingFaceTokenizer):
    """What `kotok.extend` returns for a Hugging Face base. It is saved as a folder."""

    _codec: HuggingFaceCodec

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the folder that `AutoTokenizer` loads.

        Tokenizer files in the folder are replaced. Other files, such as weights, stay. If an old
        file stays that some tools would read in place of the new files, there is a `KotokWarning`.

        Args:
            path: The folder. It is created if it does not exist.

        Raises:
            KotokError: If the folder cannot be written, if one of its files is part of the corpus
                or the user words, or if its config files would make transformers give other ids.
                In the last two cases, no file is changed.

        Example:
            >>> import os, tokenizers
            >>> base = tokenizers.ByteLevelBPETokenizer()
            >>> base.train_from_iterator(["hello"], vocab_size=256, show_progress=False)
            >>> kotok.extend(base, ["학교"] * 5, 6).save("korean")
            >>> sorted(os.listdir("korean"))
            ['tokenizer.json', 'tokenizer_config.json']
        """
        check_folder(path)
        folder = Path(path)
        files = dict(self._codec.files)
        if any(os.path.lexists(folder / name) for name in ("vocab.json", "merges.txt")):
            files |= _vocab_and_merges_files(files["tokenizer.json"])
        check_outputs([folder / name for name in files], inputs_of(self))
        make_folder(folder)
        with (
            explain_os_errors(f"cannot write {path}", "free some space or choose another place"),
            tempfile.TemporaryDirectory(prefix=".kotok-", dir=folder) as staging,
        ):
            self._write_checked_files(Path(staging), folder, files)
        for name in ("tokenizer.model", "tekken.json", "tiktoken.model", "chat_template.jinja"):
            if name not in files and os.path.lexists(folder / name):
                warn(
                    f"{folder / name} is from another tokenizer, and some tools would read it in "
                    "place of the new files; delete it"
                )

    def export(self, path: str | os.PathLike[str], **options: Any) -> NoReturn:
        """Always raise, because `save` already writes a Hugging Face folder.

        Args:
            path: Not used.
            **options: Not used.

        Raises:
            KotokError: Always.

        Example:
            >>> import tokenizers
            >>> base = tokenizers.ByteLevelBPETokenizer()
            >>> base.train_from_iterator(["hello"], vocab_size=256, show_progress=False)
            >>> kotok.extend(base, ["학교"] * 5, 6).export("korean")
            Traceback (most recent call last):
            kotok.KotokError: ... is already a Hugging Face tokenizer; use save(folder)
        """
        name = self._codec.name
        raise KotokError(f"{name} is already a Hugging Face tokenizer; use save(folder)")

    def _write_checked_files(self, staging: Path, folder: Path, files: dict[str, bytes]) -> None:
        """Write the files to `staging`, and move them to `folder` only if they load correctly."""
        for name in (*SETTINGS_FILES, "config.json"):  # these files can change what is loaded
            if (folder / name).is_file():
                shutil.copyfile(folder / name, staging / name)
        for name, data in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            write_atomically(staging / name, data)
        if importlib.util.find_spec("transformers") and not self._loads_the_same_from(staging):
            raise KotokError(
                f"transformers would load other ids from {folder}; save to an empty folder, or if "
                "this folder was empty, extend the base from its own folder"
            )
        # Moving replaces a link into the Hub's cache, where writing would change the cached file.
        for name in sorted(files, key=lambda name: name == "tokenizer.json"):  # tokenizer.json last
            (folder / name).parent.mkdir(exist_ok=True)
            (staging / name).replace(folder / name)

    def _loads_the_same_from(self, folder: Path) -> bool:
        try:
            loaded = from_model_folder(folder)
        except KotokError:
            return False
        texts = ("학교에서도 친구를 만날 수 있었다. ㅋㅋ 뷁", *OTHER_SCRIPTS)
        same_ids = loaded.encode_batch(texts, 1) == self.encode_batch(texts, 1)
        # A few texts may have no token that spans a space, so look at the pattern itself.
        definitions = (cast(HuggingFaceCodec, codec_of(loaded)).definition, self._codec.definition)
        loaded_stage, own_stage = (json.loads(text)["pre_tokenizer"] for text in definitions)
        if has_phrase_pattern(own_stage) and loaded_stage != own_stage:
            return False
        return same_ids and codec_of(loaded).vocabulary.pieces == self._vocabulary.pieces


def check_folder(path: str | os.PathLike[str]) -> None:
    """Raise if saving to `path` is sure to fail, so that a long run can stop before it starts."""
    target = checked_path("the folder", path).absolute()
    existing = next(place for place in (target, *target.parents) if os.path.lexists(place))
    if not existing.is_dir() or (existing != target and target.suffix == ".json"):
        raise KotokError(
            f"cannot write {path}: a Hugging Face tokenizer is a folder, not a file; "
            "give a folder's name"
        )
    if not os.access(existing, os.W_OK):
        raise KotokError(f"cannot write {path}: {existing} is read-only; choose another folder")


def extension_record(base: HuggingFaceCodec) -> dict[str, Any]:
    """Return the rules that earlier extensions recorded, in the form of a `training` record."""
    config = json.loads(base.files.get("tokenizer_config.json", "{}"))
    steps = config.get(_RECORD_KEY)
    return {"extended": steps if isinstance(steps, list) else []}


def extended_files(
    base: HuggingFaceCodec, merges: Merges, pre_tokenizer: Any, record: dict[str, Any]
) -> dict[str, bytes]:
    """Return the files of `base` by name, with the vocabulary and the merges of `merges`.

    `pre_tokenizer` is that of the extended tokenizer, as a tokenizer.json holds it.
    """
    files, loaded = dict(base.files), json.loads(base.definition)
    document = json.loads(files["tokenizer.json"]) if "tokenizer.json" in files else loaded
    # The config files may have added tokens. Their ids lie before the new ids, so list them too.
    listed = {token["content"] for token in document.get("added_tokens", ())}
    if any(token["content"] not in listed for token in loaded.get("added_tokens", ())):
        document["added_tokens"] = loaded["added_tokens"]
    # This class uses tokenizer.json as it is, in transformers 4 as well.
    config: dict[str, Any] = {"tokenizer_class": PLAIN_CLASS}
    config |= json.loads(files.get("tokenizer_config.json", "{}"))
    if has_phrase_pattern(pre_tokenizer):
        # The base's class will not run any more, so the file needs the stages that it built.
        document = {**loaded, "pre_tokenizer": pre_tokenizer}
        config = config_that_keeps_pattern(config, base)
        files[MODULE_FILE] = PLAIN_MODULE
    if record["extended"]:
        config[_RECORD_KEY] = record["extended"]
    if "vocab_size" in config:
        config["vocab_size"] = max(merges.vocab.values()) + 1
    files["tokenizer.json"] = _json_bytes(with_merges(document, merges.vocab, merges.pairs))
    files["tokenizer_config.json"] = _json_bytes(config, indent=2)
    return files


def _vocab_and_merges_files(tokenizer_json: bytes) -> dict[str, bytes]:
    document = json.loads(tokenizer_json)
    merges = "".join(f"{left} {right}\n" for left, right in pairs_of(document))
    return {
        "vocab.json": _json_bytes(document["model"]["vocab"]),
        "merges.txt": f"#version: 0.2\n{merges}".encode(),
    }


def _json_bytes(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode() + b"\n"
