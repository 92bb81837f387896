import csv
import doctest
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

import kotok

PAGES = [
    "README.md",
    *(f"docs/{name}.md" for name in ("python", "strategies", "analyzers", "corpora", "domain")),
    "docs/model-input.md",
    "docs/packing.md",
]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_give_what_they_show(page, monkeypatch):
    # A page registers a stage, which other tests must not see.
    monkeypatch.setitem(kotok.pre_tokenizers.BY_NAME, "every_n", kotok.pre_tokenizers.Eojeol)
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


def test_the_docstrings_give_what_they_show():
    assert tuple(doctest.testmod(kotok)) == (0, 3)
    assert tuple(doctest.testmod(kotok.hangul)) == (0, 4)


@pytest.mark.skipif(not shutil.which("bash"), reason="the guide's commands are for bash")
def test_the_domain_guide_turns_a_glossary_and_a_corpus_into_a_tokenizer(tmp_path, write, shipped):
    drugs = ("아토르바스타틴", "메트포르민", "에스시탈로프람")
    notes = [
        f"{drug}{rest}" for drug in drugs for rest in ("을 처방했다.", "의 용량을, 줄였다.")
    ] * 3
    held_out = [f"환자는 {drug}도 먹는다." for drug in drugs]
    for name, texts in (("notes.csv", notes), ("held-out.csv", held_out)):
        with open(tmp_path / name, "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([("번호", "내용"), *enumerate(texts)])
    write("glossary.txt", drugs[0])

    guide = (ROOT / "docs" / "domain.md").read_text(encoding="utf-8")
    script = re.search("```sh\n(.*?)```", guide, re.DOTALL)[1]
    env = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=env, check=True, timeout=120)
    tok = kotok.load(tmp_path / "domain.json")
    for drug, text in zip(drugs, held_out, strict=True):
        assert tok.tokenize(text) == ["▁환자", "는", f"▁{drug}", "도", "▁먹", "는다", "."]
        assert len(shipped.encode(drug)) > 2


def test_every_link_between_the_pages_leads_somewhere():
    for page in (ROOT / "README.md", ROOT / "resources" / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\(([^)]+)\)", page.read_text(encoding="utf-8")):
            path, _, anchor = link.partition("#")
            text = (page.parent / path if path else page).read_text(encoding="utf-8")
            headings = re.findall("(?m)^#+ (.*)", text)
            anchors = [re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") for name in headings]
            assert anchor in ("", *anchors), f"{page.name}: {link}"
