"""Keeps an unfinished run of the probe on disk. Importing this module needs PyTorch."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import torch

from kotok._util.atomic_write import make_folder, write_atomically
from kotok.compare.language_models.streams import Integers
from kotok.compare.language_models.training import Training

BitsByStep = dict[int, list[float]]
"""The bits of each test line, for each step at which the run has been scored."""

_CHECKSUM_BYTES = 32


class Checkpoint:
    """One file, which is used only by a run with the same ids, settings and starting weights.

    With no path, nothing is kept.
    """

    def __init__(
        self, path: Path | None, training: Training, ids: Sequence[Integers], settings: object
    ) -> None:
        self._path, self._training = path, training
        self._identity = hashlib.sha256(repr(settings).encode())
        starting_weights = training.state_dict()["model"].values()
        for array in (*ids, *(weight.cpu().numpy() for weight in starting_weights)):
            self._identity.update(array.tobytes())

    def restore(self) -> BitsByStep:
        """Bring the training to where it was saved. Ignore a damaged file, or another run's."""
        if not (self._path and self._path.is_file()):
            return {}
        data = self._path.read_bytes()
        checksum, content = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if checksum != self._checksum(content):
            return {}
        state, bits_by_step = torch.load(io.BytesIO(content), "cpu", weights_only=True)
        self._training.load_state_dict(state)
        return dict(bits_by_step)

    def save(self, bits_by_step: BitsByStep) -> None:
        if self._path:
            buffer = io.BytesIO()
            torch.save([self._training.state_dict(), bits_by_step], buffer)
            content = buffer.getvalue()
            make_folder(self._path.parent)
            write_atomically(self._path, [self._checksum(content), content])

    def _checksum(self, content: bytes) -> bytes:
        checksum = self._identity.copy()
        checksum.update(content)
        return checksum.digest()
