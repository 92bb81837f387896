import doctest

import pytest
from conftest import ROOT

import kotok


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_give_what_they_show(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


def test_the_package_docstring_gives_what_it_shows():
    assert tuple(doctest.testmod(kotok)) == (0, 3)
