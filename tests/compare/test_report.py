"""The files of a comparison, with awkward names and sentences, and its page in Chromium."""

import csv
import hashlib
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import SAMPLE, trained

import kotok.cli

MARKUP = '<img src=x onerror="document.title=1">|*굵게*&amp;'
FORMULA = "=1+1"
SENTENCE = "학교에서</td><script>document.title=1</script>"

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    tests = [folder / f"{name}.txt" for name in ("뉴스", "법률", FORMULA, "<b>&")]
    for path in tests:
        path.write_text("학교에서 책을 뷁\n시장에서 사과를 샀다.\n", encoding="utf-8")
    for name in (MARKUP, FORMULA):
        trained("mecab+bpe-700").save(folder / name)
    arguments = ["compare", "--train", SAMPLE, "--test", *tests, "--sizes", "620", "650"]
    arguments += ["-t", folder / MARKUP, folder / FORMULA, "--show", SENTENCE]
    arguments += ["--out", folder / "out"]
    assert kotok.cli.main(list(map(str, arguments))) == 0
    return folder / "out"


@pytest.fixture(scope="module")
def page(out):
    if not BROWSER:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        page = browser.new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto((out / "report.html").as_uri())
        yield page
        browser.close()


def test_json_records_versions_and_hashes(out):
    results = json.loads((out / "results.json").read_bytes())
    assert results["environment"]["kotok"] == kotok.__version__
    assert results["environment"]["python-mecab-ko-dic"] == "2.1.1.post2"
    assert results["texts"][0]["sha256"] == hashlib.sha256(SAMPLE.read_bytes()).hexdigest()


def test_csv_has_every_figure_and_no_formula(out):
    assert (out / "results.csv").read_bytes().startswith(b"\xef\xbb\xbftokenizer,text,measure,")
    with open(out / "results.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    tokenizers = json.loads((out / "results.json").read_bytes())["tokenizers"]
    values = [figure["value"] for tokenizer in tokenizers for figure in tokenizer["figures"]]
    assert [float(row["value"]) for row in rows] == values
    for column in ("tokenizer", "text"):
        cells = {row[column] for row in rows}
        assert (FORMULA in cells, f"'{FORMULA}" in cells) == (False, True)
    assert MARKUP in {row["tokenizer"] for row in rows}


def test_markdown_keeps_names_as_text_and_links_its_plots(out):
    from markdown_it import MarkdownIt

    source = (out / "results.md").read_text("utf-8")
    body = ElementTree.fromstring(f"<body>{MarkdownIt().enable('table').render(source)}</body>")
    assert MARKUP in [cell.text for cell in body.iter("td")]
    plots = [out / image.get("src") for image in body.iter("img")]
    assert [ElementTree.parse(path).getroot().get("role") for path in plots] == ["img"] * 4


@pytest.mark.optional
def test_the_page_stands_alone_and_text_stays_text(page):
    assert page.requested == [page.url]
    assert page.locator("script, img, b").count() == 0
    assert page.locator("h3").inner_text() == SENTENCE
    assert MARKUP in page.locator("tbody th").all_inner_texts()


@pytest.mark.optional
def test_the_sentence_is_coloured_token_by_token(page):
    tokens = page.locator("td[lang=ko]").last.locator("span")
    assert tokens.all_inner_texts() == trained("mecab+bpe-700").tokenize(SENTENCE)
    first, second, *_ = tokens.evaluate_all("all => all.map(x => getComputedStyle(x).background)")
    assert first != second


@pytest.mark.optional
def test_nothing_sticks_out_of_a_plot_or_of_a_narrow_window(page):
    outside = """all => all.filter(mark => {
        const a = mark.getBoundingClientRect(), b = mark.closest('svg').getBoundingClientRect()
        return a.left < b.left || a.right > b.right || a.top < b.top || a.bottom > b.bottom
    }).map(mark => mark.outerHTML)"""
    assert page.locator("svg").count() == 4
    assert page.locator("svg text, svg path").evaluate_all(outside) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.optional
def test_hangul_is_drawn_in_the_plots(page):
    fonts = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=ko"])
    if not fonts:
        pytest.skip("no font has Hangul")
    label = page.locator("svg text", has_text="뉴스").element_handle()
    news = label.screenshot()
    label.evaluate("label => label.textContent = '법률'")
    # Without glyphs, both would be two empty boxes.
    assert label.screenshot() != news
