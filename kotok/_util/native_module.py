"""Finds out whether the native module, `kotok._native`, can be used."""

import functools
import importlib
from pathlib import Path

from kotok.errors import warn


@functools.cache
def is_built() -> bool:
    """Return whether the native module loads. If it does not, warn once."""
    try:
        importlib.import_module("kotok._native")
    except ImportError as error:
        checkout = Path(__file__).parents[2]
        if (checkout / "setup.cfg").exists():
            fix = f"kotok was imported from its source in {checkout}: run `pip install -e .` there"
        else:
            fix = "Install a C++17 compiler, then install kotok again with `pip --no-cache-dir`"
        warn(
            f"kotok's native module did not load ({error}), so kotok runs in pure Python, "
            f"which gives the same ids but is many times slower. {fix}"
        )
        return False
    return True
