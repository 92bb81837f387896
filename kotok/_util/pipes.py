"""Makes a closed pipe raise the same error on every system."""

import contextlib
import errno
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def closed_pipe_as_broken() -> Iterator[None]:
    """Wrap a write to a stream. If its reader has ended, Windows gives EINVAL in place of EPIPE."""
    try:
        yield
    except OSError as error:
        # An error with a file name comes from opening the file, not from writing to it.
        if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
        raise
