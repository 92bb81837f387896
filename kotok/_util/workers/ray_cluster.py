"""Workers on a Ray cluster. Ray runs a batch again if its worker dies."""

import contextlib
import functools
import hashlib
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

import numpy as np
import psutil

from kotok._util.child_process import killed_if_this_process_ends
from kotok._util.extras import require
from kotok._util.version import __version__
from kotok._util.workers import Job, Submit, T
from kotok.errors import KotokError

LOCAL = "local"

_LOCAL_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this means loopback only
}

_latest_job: dict[bytes, Job[Any]] = {}  # filled only in a worker process


@contextlib.contextmanager
def ray_workers(job: Job[T], address: str, local_cores: int) -> Iterator[tuple[Submit[T], int]]:
    """Yield a `Submit` and the number of cores in the cluster. An open connection is reused."""
    ray = require("ray", "running on Ray")
    pickled_job = _pickle(ray, job)
    with contextlib.ExitStack() as cleanup:
        if not ray.is_initialized():
            _connect(ray, address, local_cores, cleanup)
        # Each task gets the job, which may have megabytes. Ray copies bytes, but not an array.
        shared_job = ray.put(np.frombuffer(pickled_job, np.uint8))
        job_key = hashlib.sha256(pickled_job).digest()
        task = ray.remote(max_retries=5)(_run)

        def submit(batch: list[str]) -> Callable[[], T]:
            result = task.remote(__version__, job_key, shared_job, batch)
            return functools.partial(_wait, ray, result)

        yield submit, int(ray.cluster_resources().get("CPU", 1))


def _pickle(ray: Any, job: Job[Any]) -> bytes:
    try:
        return bytes(ray.cloudpickle.dumps(job))
    except Exception as error:  # a user's stage may hold any object
        raise KotokError(
            f"cannot send the work to Ray ({_end_of_message(error)}); make your own stages "
            "picklable, or run without Ray"
        ) from None


def _connect(ray: Any, address: str, local_cores: int, cleanup: contextlib.ExitStack) -> None:
    """Start a local cluster or join a running one. Closing `cleanup` undoes this."""
    options = {}
    if address == LOCAL:
        options = {
            "num_cpus": local_cores,
            "num_gpus": 0,
            "include_dashboard": False,
            # Each core holds a few batches. The default is a third of the machine's memory.
            "object_store_memory": max(200, 16 * local_cores) << 20,
            "_temp_dir": cleanup.enter_context(_folder_for_sockets()),
        }
        _keep_to_this_machine(cleanup)
    elif address != "auto":
        _check_reachable(address)
    _send_notices_to_standard_error(ray, cleanup)
    cleanup.callback(ray.shutdown)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except Exception as error:  # Ray raises many kinds of errors
        fix = "set TMPDIR to a short path" if address == LOCAL else "check `ray status`"
        raise KotokError(f"cannot use Ray at {address}: {_end_of_message(error)}; {fix}") from None
    if address == LOCAL:
        cleanup.enter_context(killed_if_this_process_ends(_agent_ids()))


def _agent_ids() -> list[int]:
    """After `kill -9`, most of Ray ends at once. The raylet's agents would stay for a minute."""
    agents = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            if child.name().startswith("raylet"):
                agents += child.children()
    return [agent.pid for agent in agents]


def _keep_to_this_machine(cleanup: contextlib.ExitStack) -> None:
    cleanup.enter_context(mock.patch.dict(os.environ, _LOCAL_ENVIRONMENT))
    # Even with no dashboard and no usage reports, Ray starts a server that queries cloud metadata
    # addresses to find out where it runs. Nothing needs that server, and no option turns it off.
    try:
        cleanup.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
        cleanup.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
    except (AttributeError, ImportError):
        raise KotokError(
            "kotok cannot stop this version of Ray from using the network; run `ray start --head` "
            "and give its address, or run: pip install ray==2.61.0"
        ) from None


def _send_notices_to_standard_error(ray: Any, cleanup: contextlib.ExitStack) -> None:
    """Ray reports a dead worker on standard output, where `kotok encode` writes its lines."""
    with contextlib.suppress(AttributeError):  # Ray has no option for this
        worker = ray._private.worker  # noqa: SLF001
        print_notice = worker.print_to_stdstream

        def print_as_error(notice: dict[str, Any], *arguments: Any, **options: Any) -> None:
            print_notice(notice | {"is_err": True}, *arguments, **options)

        cleanup.enter_context(mock.patch.object(worker, "print_to_stdstream", print_as_error))


def _folder_for_sockets() -> "tempfile.TemporaryDirectory[str]":
    """Return a folder with a short path, because macOS limits a socket's path to 103 bytes."""
    is_too_long = len(os.fsencode(tempfile.gettempdir())) > 24
    parent = "/tmp" if is_too_long and os.access("/tmp", os.W_OK) else None
    return tempfile.TemporaryDirectory(prefix="ray", dir=parent, ignore_cleanup_errors=True)


def _check_reachable(address: str) -> None:
    """Fail quickly on a wrong address. Ray itself would keep trying for minutes."""
    try:
        url = urlsplit(address if "//" in address else f"//{address}")
        if not (url.hostname and url.port):
            raise ValueError("it is not HOST:PORT")
        socket.create_connection((url.hostname, url.port), timeout=10).close()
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
            f"Ray could not finish a batch ({_end_of_message(cause)}); check that each node has "
            "enough memory, the same version of kotok and the same extras"
        ) from None


def _end_of_message(error: BaseException) -> str:
    return " ".join(str(error).split())[-300:]


def _run(version: str, job_key: bytes, pickled_job: Any, batch: list[str]) -> Any:
    if version != __version__:
        raise KotokError(f"a Ray node has kotok {__version__}; install {version} on every node")
    if job_key not in _latest_job:
        _latest_job.clear()
        _latest_job[job_key] = pickle.loads(pickled_job)
    return _latest_job[job_key](batch)
