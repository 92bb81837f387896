"""Workers on a Ray cluster. Ray runs a batch again if its worker dies."""

import contextlib
import functools
import logging
import os
import pickle
import socket
import tempfile
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

from kotok._util.extras import require
from kotok._util.version import __version__
from kotok._util.workers import Job, Submit, T
from kotok.errors import KotokError

LOCAL = "local"

_RETRIES = 5
_CONNECT_SECONDS = 10
_MAX_FOLDER_BYTES = 24
# Batches are small, and the default is a third of the machine's memory.
_OBJECT_STORE_BYTES = 200 << 20
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
_LOCAL_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this means loopback only
}


@contextlib.contextmanager
def ray_workers(job: Job[T], address: str, local_cores: int) -> Iterator[tuple[Submit[T], int]]:
    """Yield the way to submit, and the cluster's cores. An open connection is used as it is."""
    ray = require("ray", "running on Ray")
    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            stack.enter_context(_connected(ray, address, local_cores))
        shared = ray.put(ray.cloudpickle.dumps(job))
        task = ray.remote(max_retries=_RETRIES)(_run)

        def submit(batch: list[str]) -> Callable[[], T]:
            return functools.partial(_wait, ray, task.remote(__version__, shared, batch))

        yield submit, int(ray.cluster_resources().get("CPU", 1))


@contextlib.contextmanager
def _connected(ray: Any, address: str, local_cores: int) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if address == LOCAL:
            folder = stack.enter_context(
                tempfile.TemporaryDirectory(
                    prefix="ray", dir=_short_folder(), ignore_cleanup_errors=True
                )
            )
            stack.enter_context(_kept_to_this_machine())
            options = {
                "num_cpus": local_cores,
                "num_gpus": 0,
                "include_dashboard": False,
                "object_store_memory": _OBJECT_STORE_BYTES,
                "_temp_dir": folder,
            }
        else:
            _check_reachable(address)
            options = {}
        stack.callback(ray.shutdown)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", FutureWarning)
                ray.init(address, **_QUIET, **options)
        except Exception as error:  # it raises many kinds
            cure = "set TMPDIR to a short path" if address == LOCAL else "check `ray status`"
            raise KotokError(f"cannot use Ray at {address}: {_last_part(error)}; {cure}") from None
        yield


@contextlib.contextmanager
def _kept_to_this_machine() -> Iterator[None]:
    # Even with no dashboard and no usage reports, Ray starts a server that asks cloud metadata
    # addresses where it runs. Nothing else needs that server, and no option turns it off.
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, _LOCAL_ENVIRONMENT))
        try:
            stack.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
            stack.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
        except (AttributeError, ImportError):
            raise KotokError(
                "kotok cannot keep this version of Ray to this machine; run `ray start --head` "
                "and give its address, or run: pip install ray==2.61.0"
            ) from None
        yield


def _short_folder() -> str | None:
    """Ray puts its sockets there, and the path of a socket has at most 103 bytes on macOS."""
    is_long = len(os.fsencode(tempfile.gettempdir())) > _MAX_FOLDER_BYTES
    return "/tmp" if is_long and os.access("/tmp", os.W_OK) else None


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "//" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError("it is not HOST:PORT")
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise KotokError(
            f"cannot reach Ray at {address!r} ({error}); give {LOCAL}, auto, or the address that "
            "`ray start --head` printed"
        ) from None


def _wait(ray: Any, reference: Any) -> Any:
    try:
        return ray.get(reference)
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", error)
        if isinstance(cause, KotokError):
            raise cause from None
        raise KotokError(
            f"Ray could not finish a batch ({_last_part(cause)}); check that each node has enough "
            "memory, and the same kotok and extras"
        ) from None


def _last_part(error: BaseException) -> str:
    return " ".join(str(error).split())[-300:]


def _run(version: str, pickled_job: bytes, batch: list[str]) -> Any:
    if version != __version__:
        raise KotokError(f"a Ray node has kotok {__version__}; install {version} on each")
    return _unpickled(pickled_job)(batch)


@functools.lru_cache(maxsize=1)
def _unpickled(pickled_job: bytes) -> Any:
    return pickle.loads(pickled_job)
