"""docs/api.md is up to date, and describes exactly the public names."""

import inspect
import re
import runpy

import pytest
import surface
from conftest import ROOT

import kotok

PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
# The text under each `###` heading, by the last name in the heading.
ENTRIES = {text.split()[0].split(".")[-1]: text for text in re.split("(?m)^### ", PAGE)[1:]}


@pytest.fixture(scope="module")
def public():
    """Return each public function and class, or one object of the class, with its entry's name."""
    exported = [(value.__name__, value) for value in surface.exported_callables().values()]
    returned = [
        ("Tokenizer" if isinstance(value, kotok.Tokenizer) else type(value).__name__, value)
        for value in surface.returned_objects().values()
    ]
    return exported + returned


def test_the_page_is_what_the_script_writes():
    script = runpy.run_path(str(ROOT / "scripts" / "api_reference.py"))
    is_up_to_date = script["reference"]() == PAGE
    assert is_up_to_date, "run python scripts/api_reference.py"


def test_the_page_has_an_entry_for_each_public_name_and_no_other(public):
    names = {name for name, _ in public} | {"Analyzer"}  # the base class of the analyzers
    assert set(ENTRIES) == names, "see RETURNED_CLASSES in scripts/api_reference.py"


def test_an_entry_names_each_public_member(public):
    missing = [
        f"{name}.{member}"
        for name, value in public
        if not inspect.isfunction(value)
        for member, _ in surface.public_members(value)
        if f"`{member}`" not in ENTRIES[name] and f"{name}.{member}\n" not in ENTRIES[name]
    ]
    assert missing == []
