"""An extended Hugging Face tokenizer, and saving it as a folder."""

import importlib.util
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from kotok._util.atomic_write import make_folder, write_atomically
from kotok.errors import KotokError, describe, warn
from kotok.foreign.hugging_face import HuggingFaceCodec, HuggingFaceTokenizer, from_model_folder
from kotok.foreign.hugging_face_files import SETTINGS_FILES
from kotok.tokenizer import codec_of
from kotok.training.llm.checks import OTHER_SCRIPTS
from kotok.training.llm.folder import vocabulary_files

# Whoever reads these in place of tokenizer.json gets the ids from before.
_OLDER_FORMS = ("tokenizer.model", "tekken.json", "tiktoken.model")
_KOREAN = "학교에서도 친구를 만날 수 있었다. ㅋㅋ 뷁"


class ExtendedTokenizer(HuggingFaceTokenizer):
    _codec: HuggingFaceCodec

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the folder that `AutoTokenizer` loads. Other files in it, such as weights, stay."""
        check_folder(path)
        folder = Path(path)
        files = dict(self._codec.files)
        if any(os.path.lexists(folder / name) for name in ("vocab.json", "merges.txt")):
            files |= vocabulary_files(files["tokenizer.json"])
        make_folder(folder)
        try:
            with tempfile.TemporaryDirectory(prefix=".kotok-", dir=folder) as temporary:
                self._write_through(Path(temporary), folder, files)
        except OSError as error:
            raise KotokError(
                f"cannot write {path}: {describe(error)}; free some space or choose another place"
            ) from None
        for name in (*_OLDER_FORMS, "chat_template.jinja"):
            if name not in files and os.path.lexists(folder / name):
                warn(
                    f"{folder / name} is from another tokenizer, and some tools would read it in "
                    "place of the new files; delete it"
                )

    def export(self, path: str | os.PathLike[str], **options: Any) -> NoReturn:
        raise KotokError(
            f"{self._codec.name} is a Hugging Face tokenizer already; use save(folder)"
        )

    def _write_through(self, stage: Path, folder: Path, files: dict[str, bytes]) -> None:
        for name in (*SETTINGS_FILES, "config.json"):  # these would have their say on loading
            if (folder / name).is_file():
                shutil.copyfile(folder / name, stage / name)
        for name, data in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            write_atomically(stage / name, data)
        if not self._is_loaded_from(stage):
            raise KotokError(
                f"transformers would load other ids from {folder}; save to an empty folder, and "
                "if this one was, extend the base from its own folder"
            )
        # A link into the Hub's cache is replaced, and not written through.
        for name in sorted(files, key=lambda name: name == "tokenizer.json"):
            (folder / name).parent.mkdir(exist_ok=True)
            (stage / name).replace(folder / name)

    def _is_loaded_from(self, folder: Path) -> bool:
        if not importlib.util.find_spec("transformers"):
            return True
        try:
            loaded = from_model_folder(folder)
        except KotokError:
            return False
        texts = (_KOREAN, *OTHER_SCRIPTS)
        same_ids = loaded.encode_batch(texts, 1) == self.encode_batch(texts, 1)
        return same_ids and codec_of(loaded).vocabulary.pieces == self._vocabulary.pieces


def check_folder(path: str | os.PathLike[str]) -> None:
    """Raise if saving to `path` is bound to fail, so that long work need not find out last."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise KotokError(f"cannot write to {path!r}: it is not a path; give a folder's name")
    target = Path(path).absolute()
    nearest = next(place for place in (target, *target.parents) if os.path.lexists(place))
    if not nearest.is_dir() or (nearest != target and target.suffix == ".json"):
        raise KotokError(
            f"cannot write {path}: a Hugging Face tokenizer is a folder, not a file; "
            "give a folder's name"
        )
    if not os.access(nearest, os.W_OK):
        raise KotokError(f"cannot write {path}: {nearest} is read-only; choose another folder")
