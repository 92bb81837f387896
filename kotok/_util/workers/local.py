"""Workers on this machine. The main thread only waits, so it always hears Ctrl-C."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

from kotok._util.workers import Job, Submit, T
from kotok.errors import KotokError

# Fewer do not pay for starting processes.
MIN_BATCHES_FOR_PROCESSES = 8
_GRACE_SECONDS = 1.0
# Workers whose parent was killed leave after this.
_IDLE_SECONDS = 120

_job: Job[Any]


@contextlib.contextmanager
def threads(job: Job[T], count: int) -> Iterator[Submit[T]]:
    """They are daemons, unlike a ThreadPoolExecutor's, so a long batch cannot delay the exit."""
    turns, stopped = threading.Semaphore(count), threading.Event()
    running: list[threading.Thread] = []

    def work(batch: list[str], result: Future[T]) -> None:
        with turns:
            try:
                if not stopped.is_set():
                    result.set_result(job(batch))
            except BaseException as error:
                result.set_exception(error)

    def submit(batch: list[str]) -> Callable[[], T]:
        result: Future[T] = Future()
        thread = threading.Thread(target=work, args=(batch, result), daemon=True)
        thread.start()
        running[:] = [*filter(threading.Thread.is_alive, running), thread]
        return result.result

    try:
        yield submit
    finally:
        stopped.set()
        deadline = time.monotonic() + _GRACE_SECONDS
        for thread in running:
            thread.join(max(0, deadline - time.monotonic()))


@contextlib.contextmanager
def processes(job: Job[T], count: int) -> Iterator[Submit[T]]:
    """loky, unlike multiprocessing, neither forks nor runs the user's script again."""
    import cloudpickle
    import loky

    try:
        pickled = cloudpickle.dumps(job)
    except Exception:  # a user's stage may hold anything
        with threads(job, 1) as submit:
            yield submit
        return

    pool = loky.ProcessPoolExecutor(
        count, timeout=_IDLE_SECONDS, initializer=_start_worker, initargs=(pickled,)
    )
    try:
        yield lambda batch: pool.submit(_run, batch).result
    except loky.BrokenProcessPool:
        raise KotokError(
            "a worker process was killed, perhaps for want of memory; use fewer threads"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(pickled: bytes) -> None:
    import pickle

    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    _job = pickle.loads(pickled)


def _run(batch: list[str]) -> Any:
    return _job(batch)
