"""Whether the native module is there."""

import functools
import importlib
from pathlib import Path

from kotok.errors import warn


@functools.cache
def is_built() -> bool:
    """Warns once if it is not."""
    try:
        importlib.import_module("kotok._native")
    except ImportError as error:
        checkout = Path(__file__).parents[2]
        if (checkout / "setup.cfg").exists():
            cure = f"kotok was imported from its source in {checkout}: run `pip install -e .` there"
        else:
            cure = "Install a C++17 compiler, then install kotok again with `pip --no-cache-dir`"
        warn(
            f"kotok's native module did not load ({error}), so the Python reference serves: "
            f"the same ids, many times slower. {cure}"
        )
        return False
    return True
