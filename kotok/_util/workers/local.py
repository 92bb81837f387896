"""Workers on this machine. The main thread only waits, so it can always handle Ctrl-C."""

import contextlib
import functools
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from kotok._util.child_process import exit_with_parent
from kotok._util.workers import Job, Submit, T
from kotok.errors import KotokError

# With fewer batches, starting processes takes more time than it saves.
MIN_BATCHES_FOR_PROCESSES = 8

# Windows can wait for no more than this at once, and loky warns if it is asked for more.
_MAX_WINDOWS_PROCESSES = 60
_POLL_SECONDS = 0.2

_job: Job[Any]  # set only in a worker process


@contextlib.contextmanager
def threads(job: Job[T], count: int) -> Iterator[Submit[T]]:
    """Run `job` in up to `count` threads.

    Unlike those of a ThreadPoolExecutor, they are daemons, so a long batch cannot delay the exit.
    """
    free_slots, stopped = threading.Semaphore(count), threading.Event()
    running: list[threading.Thread] = []

    def work(batch: list[str], result: Future[T]) -> None:
        with free_slots:
            try:
                if not stopped.is_set():
                    result.set_result(job(batch))
            except BaseException as error:
                result.set_exception(error)

    def submit(batch: list[str]) -> Callable[[], T]:
        result: Future[T] = Future()
        new_thread = threading.Thread(target=work, args=(batch, result), daemon=True)
        new_thread.start()
        running[:] = [thread for thread in running if thread.is_alive()] + [new_thread]
        return functools.partial(_wait_for, result)

    try:
        yield submit
    finally:
        stopped.set()
        deadline = time.monotonic() + 1.0  # running batches get one second to finish
        for thread in running:
            thread.join(max(0, deadline - time.monotonic()))


@contextlib.contextmanager
def processes(job: Job[T], count: int) -> Iterator[Submit[T]]:
    """Run `job` in `count` processes, or in one thread if `job` cannot be pickled.

    This uses loky, because multiprocessing either forks or runs the user's script again.
    """
    import cloudpickle
    import loky

    try:
        pickled = cloudpickle.dumps(job)
    except Exception:  # a user's stage may hold any object
        with threads(job, 1) as submit:
            yield submit
        return

    if sys.platform == "win32":
        count = min(count, _MAX_WINDOWS_PROCESSES)
    pool = loky.ProcessPoolExecutor(count, initializer=_set_up, initargs=(os.getpid(), pickled))
    try:
        # Ctrl-C interrupts only the main thread, so it cannot leave a worker half started.
        with ThreadPoolExecutor(1) as starter:
            starter.submit(_start_workers, pool).result()
        yield lambda batch: functools.partial(_wait_for, pool.submit(_run, batch))
    except loky.BrokenProcessPool:
        raise KotokError(
            "a worker process was killed, perhaps because memory ran out; use fewer threads"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)  # for this, loky needs psutil


def _wait_for(future: Future[T]) -> T:
    """Return the result after short waits, since Ctrl-C cannot end a wait on Windows."""
    while not future.done():
        wait([future], _POLL_SECONDS)
    return future.result()


def _start_workers(pool: Any) -> None:
    """Start them with Ctrl-C blocked, or it would print a traceback until `_set_up` has run."""
    if sys.platform != "win32":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # loky would start it later, which unblocks Ctrl-C
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # children inherit this
    pool.submit(int)  # the first task starts all workers


def _set_up(parent_id: int, pickled: bytes) -> None:
    global _job
    exit_with_parent(parent_id)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends this process
    warnings.filterwarnings("ignore", "kotok's native module did not load")  # the parent said so
    _job = pickle.loads(pickled)


def _run(batch: list[str]) -> Any:
    return _job(batch)
