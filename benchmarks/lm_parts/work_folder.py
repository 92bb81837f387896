"""The experiment's files. Several processes may work in one folder at the same time."""

import contextlib
import fcntl
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import kotok
from kotok._util.atomic_write import make_folder, write_atomically
from kotok.compare.language_models.plan import Run
from lm_parts.design import Row, tying_fingerprint


class WorkFolder:
    """It has a folder for each tokenizer, which holds the tokenizer and its runs.

    A finished tokenizer or run is never made again, even if kotok's code has changed. Only a new
    way of tying makes new tied runs, so that a table never mixes two ways.
    """

    def __init__(self, path: Path, settings: dict[str, object]) -> None:
        self._path = path
        make_folder(path)
        file, text = path / "settings.json", json.dumps(settings, indent=1)
        if not file.exists():
            write_atomically(file, text.encode())
        stored, wanted = json.loads(file.read_bytes()), json.loads(text)
        if changed := [name for name in wanted if stored.get(name) != wanted[name]]:
            raise kotok.KotokError(
                f"{path} holds an experiment that differs in: {', '.join(changed)}; "
                "give the options that its settings.json lists, or another folder"
            )

    def load_tokenizer(self, name: str) -> kotok.Tokenizer:
        return kotok.load(self._path / name / "tokenizer.json")

    def tokenizer(self, name: str, train: Callable[[], kotok.Tokenizer]) -> kotok.Tokenizer:
        """Return the tokenizer. Train it if it is missing, or wait for the process that does."""
        file = self._path / name / "tokenizer.json"
        with _locked(file, wait=True):
            if not file.exists():
                train().save(file)
        return self.load_tokenizer(name)

    def run(self, row: Row, seed: int) -> Run | None:
        file = self._run_file(row, seed)
        return Run(**json.loads(file.read_bytes())) if file.exists() else None

    def make_run(self, row: Row, seed: int, make: Callable[[Path], Run]) -> None:
        """Call `make` with the path of a checkpoint, unless the run is finished or under way."""
        file = self._run_file(row, seed)
        checkpoint = file.with_suffix(".checkpoint")
        with _locked(file, wait=False) as is_ours:
            if is_ours and not file.exists():
                write_atomically(file, json.dumps(make(checkpoint)._asdict()).encode())
                checkpoint.unlink(missing_ok=True)

    def _run_file(self, row: Row, seed: int) -> Path:
        kind = row.tying if row.tying == "untied" else f"{row.tying}-{tying_fingerprint()}"
        return self._path / row.tokenizer / f"{kind}-{seed}.json"


@contextlib.contextmanager
def _locked(file: Path, *, wait: bool) -> Iterator[bool]:
    """Yield whether this process got the lock. The system frees it if the process is killed."""
    make_folder(file.parent)
    with file.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        except BlockingIOError:
            is_ours = False
        yield is_ours
