"""Takes a folder for packing: a new or empty one, or one that packing began."""

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path, PurePath

from kotok._util.atomic_write import make_folder
from kotok.corpus.paths import STANDARD_INPUT, is_hidden
from kotok.errors import KotokError
from kotok.packing.manifest import (
    FINISHED,
    UNFINISHED,
    Manifest,
    Settings,
    is_manifest,
    read_manifest,
    unreadable,
)

_NAMES = {"tokenizer_sha256": "tokenizer", "bos_id": "bos", "eos_id": "eos"}


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keep other runs out. The system frees the lock of a killed one."""
    make_folder(folder)
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            try:
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise KotokError(
                    f"another run is packing into {folder}; wait for it, or give another folder"
                ) from None
            except OSError:  # some network file systems have no locks
                pass
        yield


def earlier_work(folder: Path, settings: Settings) -> tuple[Manifest, bool]:
    """Return what the folder holds, and whether that is finished."""
    name = next((name for name in (FINISHED, UNFINISHED) if is_manifest(folder / name)), None)
    if name is None:
        _refuse_foreign(folder)
        return Manifest(settings), False
    manifest = read_manifest(folder / name)
    if name == UNFINISHED and not manifest.input.texts:
        return Manifest(settings), False
    for setting in fields(settings):
        then, now = getattr(manifest.settings, setting.name), getattr(settings, setting.name)
        if setting.compare and then != now:
            shown = manifest.settings.tokenizer if setting.name == "tokenizer_sha256" else then
            raise packed_otherwise(
                folder, f"with another {_NAMES.get(setting.name, setting.name)} ({shown})"
            )
    return manifest, name == FINISHED


def refuse_holding(folder: Path, corpus_files: list[Path]) -> None:
    """A pattern such as `**/*.json` would match the manifest in a second run."""
    resolved = folder.resolve()
    for file in corpus_files:
        if file != STANDARD_INPUT and file.resolve().parent == resolved:
            raise KotokError(
                f"the corpus includes {file}, which is in the folder for the shards; "
                "keep the two apart"
            )


def packed_otherwise(folder: Path, how: str) -> KotokError:
    return KotokError(f"{folder} was packed {how}; delete it to start over, or give another folder")


def _refuse_foreign(folder: Path) -> None:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise unreadable(folder, error) from None
    if found := [name for name in names if not (is_hidden(PurePath(name)) or name == "lost+found")]:
        raise KotokError(
            f"{folder} holds {found[0]!r} and no manifest of kotok's, so it is left alone; "
            "give a new or empty folder"
        )
