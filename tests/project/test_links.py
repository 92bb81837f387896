"""Every link of the manual, and every page that the source names, exists."""

import functools
import re
from urllib.parse import unquote, urlsplit

import pytest
from conftest import ROOT
from markdown_it import MarkdownIt

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("resources/*.md"), *ROOT.glob("docs/*.md")])


@functools.cache
def blocks_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_of(page):
    """Return the file and the anchor of each link and image that stays inside the repository."""
    spans = [span for block in blocks_of(page) for span in block.children or ()]
    addresses = [span.attrGet("href") or span.attrGet("src") for span in spans]
    parts = [urlsplit(unquote(address)) for address in addresses if address]
    return [
        ((page.parent / part.path).resolve() if part.path else page, part.fragment)
        for part in parts
        if not part.scheme
    ]


@functools.cache
def anchors_of(page):
    """Return the anchor that GitHub gives each heading."""
    blocks = blocks_of(page)
    headings = [blocks[i + 1] for i, block in enumerate(blocks) if block.type == "heading_open"]
    names = ["".join(span.content for span in heading.children) for heading in headings]
    return [re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") for name in names]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_link_leads_to_a_file_and_to_one_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchors_of(file).count(anchor) != 1)
    ]
    assert broken == []


@pytest.mark.parametrize("readme", ["README.md", "README.ko.md"])
def test_the_readme_leads_to_every_page(readme):
    linked = {file for file, _ in links_of(ROOT / readme)}
    assert [page.name for page in PAGES if page not in linked and page != ROOT / readme] == []


def test_each_page_that_the_source_names_exists():
    patterns = (
        "kotok/**/*.py",
        "kotok/cpp/*",
        "benchmarks/**/*.py",
        "scripts/*.*",
        "examples/*.py",
    )
    named = {
        name
        for pattern in patterns
        for file in ROOT.glob(pattern)
        for name in re.findall(r"docs/[\w-]+\.md", file.read_text(encoding="utf-8"))
    }
    assert len(named) > 5
    assert [name for name in named if not (ROOT / name).exists()] == []
