"""The child process that runs KoNLPy's Java taggers. Each request or reply is a line of JSON."""

import functools
import json
import os
import signal
import sys
from typing import Any


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    # Java prints to standard output. So keep that pipe for replies, and send the rest to stderr.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for request in sys.stdin:
        print(json.dumps(_answer(*json.loads(request))), file=replies, flush=True)
    os._exit(0)  # a normal exit would wait for Java's threads


def _answer(name: str, method: str, text: str, options: dict[str, Any]) -> dict[str, Any]:
    try:
        call = getattr(_tagger(name), method)
    except Exception as error:
        return {"cannot_start": f"{type(error).__name__}: {error}"}
    if not _can_read_dictionary(name):
        return {"no_data": True}
    return _result(call, text, options)


@functools.cache
def _can_read_dictionary(name: str) -> bool:
    """If its path has a space, Hannanum starts without an error, but finds nothing in any text."""
    return bool(_result(_tagger(name).pos, "학교에", {})["result"])


def _result(call: Any, text: str, options: dict[str, Any]) -> dict[str, Any]:
    import jpype

    try:
        return {"result": call(text, **options)}
    # These depend only on the text. A java.lang.Error, such as a full heap, ends the process.
    except (jpype.JClass("java.lang.Exception"), UnicodeError):
        return {"result": []}


@functools.cache
def _tagger(name: str) -> Any:
    import jpype
    import konlpy.tag

    # By default, the JVM handles Ctrl-C itself and shuts down.
    jpype.startJVM = functools.partial(jpype.startJVM, interrupt=False)
    return getattr(konlpy.tag, name.title())()


if __name__ == "__main__":
    serve()
