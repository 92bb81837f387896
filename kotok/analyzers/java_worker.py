"""The process that runs KoNLPy's Java taggers: a JSON request on each line, and a JSON reply."""

import functools
import json
import os
import queue
import signal
import sys
import threading
from typing import Any


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    # Java prints to standard output, so replies take a copy of it.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_read_until_closed, args=(requests,), daemon=True).start()
    while True:
        print(json.dumps(_answer(*json.loads(requests.get()))), file=replies, flush=True)


def _read_until_closed(requests: "queue.SimpleQueue[str]") -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)  # the caller is gone, and a tagger may be stuck


def _answer(tagger: str, method: str, text: str, options: dict[str, Any]) -> dict[str, Any]:
    try:
        call = getattr(_tagger(tagger), method)
    except Exception as error:
        return {"cannot_start": f"{type(error).__name__}: {error}"}
    if not _has_its_data(tagger):
        return {"no_data": True}
    return _result(call, text, options)


@functools.cache
def _has_its_data(tagger: str) -> bool:
    """Installed under a path with a space, Hannanum starts, and finds nothing in any text."""
    return bool(_result(_tagger(tagger).pos, "학교에", {})["result"])


def _result(call: Any, text: str, options: dict[str, Any]) -> dict[str, Any]:
    import jpype

    try:
        return {"result": call(text, **options)}
    # These follow from the text alone. A java.lang.Error, such as a full heap, ends the process.
    except (jpype.JClass("java.lang.Exception"), UnicodeError):
        return {"result": []}


@functools.cache
def _tagger(name: str) -> Any:
    import jpype
    import konlpy.tag

    # Or the JVM would take Ctrl-C for itself and shut down.
    jpype.startJVM = functools.partial(jpype.startJVM, interrupt=False)
    return getattr(konlpy.tag, name)()
