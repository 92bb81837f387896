"""Locks and checks the output folder. It must be new, empty, or from an earlier packing run."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path, PurePath

from kotok._util.atomic_write import make_folder
from kotok._util.folder_lock import try_lock
from kotok.corpus.paths import is_hidden
from kotok.errors import KotokError
from kotok.packing.checks import explain_read_errors
from kotok.packing.manifest import FINISHED, Manifest, Settings, find_manifest, read_manifest

# The names that users know these settings by.
_ARGUMENT_NAMES = {"tokenizer_sha256": "tokenizer", "bos_id": "bos", "eos_id": "eos"}


@contextlib.contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out. If this run is killed, the system unlocks it."""
    make_folder(folder)
    with try_lock(folder) as is_free:
        if not is_free:
            raise KotokError(
                f"another run is packing into {folder}; wait for it, or give another folder"
            )
        yield


def read_earlier_work(folder: Path, settings: Settings) -> tuple[Manifest, bool]:
    """Return the manifest to resume from, which may be empty, and whether packing is finished."""
    path = find_manifest(folder)
    if path is None:
        _check_empty(folder)
        return Manifest(settings), False
    manifest, is_finished = read_manifest(path), path.name == FINISHED
    if not is_finished and not manifest.input.texts:
        return Manifest(settings), False
    for setting in fields(settings):
        earlier = getattr(manifest.settings, setting.name)
        if setting.compare and earlier != getattr(settings, setting.name):
            name = _ARGUMENT_NAMES.get(setting.name, setting.name)
            shown = manifest.settings.tokenizer if name == "tokenizer" else earlier
            raise mismatch_error(folder, f"with another {name} ({shown})")
    return manifest, is_finished


def mismatch_error(folder: Path, how: str) -> KotokError:
    return KotokError(f"{folder} was packed {how}; delete it to start over, or give another folder")


def _check_empty(folder: Path) -> None:
    with explain_read_errors(folder):
        names = sorted(os.listdir(folder))
    for name in names:
        if not is_hidden(PurePath(name)) and name != "lost+found":
            raise KotokError(
                f"{folder} holds {name!r} and no kotok manifest, so it is left alone; "
                "give a new or empty folder"
            )
