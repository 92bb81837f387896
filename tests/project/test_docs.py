import csv
import doctest
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, SAMPLE, trained
from huggingface_hub import hf_hub_download

import kotok

ALL_PAGES = [*ROOT.glob("README*.md"), ROOT / "resources" / "README.md", *ROOT.glob("docs/*.md")]
# test_docstrings.py runs the examples of the API reference.
GUIDES = [page for page in ALL_PAGES if page.name != "api.md"]
PAGES = sorted(str(page.relative_to(ROOT)) for page in GUIDES if b">>>" in page.read_bytes())

needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="the commands are for bash")


def blocks_of(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall("```(sh|python)\n(.*?)```", text, re.DOTALL)


def run_blocks(blocks, folder):
    env = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    env["HF_MODULES_CACHE"] = env["TIKTOKEN_CACHE_DIR"] = str(folder / "cache")
    for language, code in blocks:
        program = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
        subprocess.run([*program, code], cwd=folder, env=env, check=True, timeout=300)


def page_parameter(page):
    needs_spacy = ">>> import spacy" in (ROOT / page).read_text(encoding="utf-8")
    return pytest.param(page, marks=[pytest.mark.optional] if needs_spacy else [])


@pytest.mark.parametrize("page", list(map(page_parameter, PAGES)))
def test_the_examples_give_what_they_show(page, own_registry):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


def test_both_readmes_have_the_same_examples_and_figures():
    def facts(page):
        text = (ROOT / page).read_text(encoding="utf-8")
        examples = [re.sub(" +#.*", "", code) for _, code in blocks_of(ROOT / page)]
        return examples, sorted(re.findall(r"\d+\.\d+|\d+%", text))

    assert facts("README.ko.md") == facts("README.md")


@pytest.mark.optional
@needs_bash
def test_the_commands_of_the_readme_run(tmp_path, write, sample_lines):
    """The command that needs the Hub is in the guide to extending an LLM too, and runs there."""
    write("corpus/a.txt", "\n".join(sample_lines))
    commands = [block for block in blocks_of(ROOT / "README.md") if block[1].startswith("kotok ")]
    run_blocks([block for block in commands if "HuggingFaceTB/" not in block[1]], tmp_path)
    assert len(kotok.Shards(tmp_path / "shards", tokenizer=kotok.load("gpt+morphbpe-128k"))) > 0
    assert kotok.load(tmp_path / "tokenizer").vocab_size == 128_000
    assert kotok.load(tmp_path / "domain.json").vocab_size > 32_000
    assert (tmp_path / "report" / "report.html").exists()


@needs_bash
def test_the_domain_guide_turns_a_corpus_into_a_reviewed_folder(tmp_path, shipped):
    terms = ("손해배상청구권", "과잉금지원칙")
    notes = [f"{term}{rest}" for term in terms for rest in ("을 다툰다.", "의 뜻을, 살핀다.")] * 3
    with open(tmp_path / "notes.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("번호", "내용"), *enumerate(notes)])

    run_blocks(blocks_of("domain.md")[:1], tmp_path)
    tok = kotok.load(tmp_path / "domain-tokenizer")
    for term in terms:
        assert tok.tokenize(f"{term}에서") == [f"▁{term}", "에서"]
        assert len(shipped.encode(term)) > 2
    assert (tmp_path / "review.xlsx").exists()


@needs_bash
def test_the_exports_of_the_manual_load(tmp_path, shipped):
    shutil.copy(SAMPLE, tmp_path / "mine.txt")
    blocks = blocks_of("serving.md")
    run_blocks([block for block in blocks if re.search('-o bert|"bert"', block[1])], tmp_path)
    for name in ("bert", "gpt", "ko.model"):
        assert kotok.load(tmp_path / name).encode("학교에서도") == shipped.encode("학교에서도")


@pytest.mark.optional
@needs_bash
def test_the_exports_of_an_llms_tokenizer_load(tmp_path):
    run_blocks(blocks_of("serving.md")[1:3], tmp_path)
    expected = kotok.load("gpt+morphbpe-64k").encode("학교에서도")
    assert kotok.load(tmp_path / "ko").encode("학교에서도") == expected


def test_the_tiktoken_recipe_gives_the_new_ids_after_another_export(tmp_path, monkeypatch):
    (recipe,) = [code for _, code in blocks_of("serving.md") if "tiktoken.Encoding" in code]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "cache"))
    for tok in (trained("regex+bbpe-400"), trained("regex+bbpe-700")):
        tok.export("ko.tiktoken", format="tiktoken", overwrite=True)
        names = {}
        exec(recipe, names)
        assert names["ids"] == tok.encode("학교에서도 만났다")


@pytest.mark.optional
@needs_bash
def test_the_page_for_llm_teams_turns_a_corpus_into_shards(tmp_path, write, sample_lines):
    for name in ("korean/a.txt", "held-out/a.txt"):
        write(name, "\n".join(sample_lines))
    for name in ("english.jsonl", "code.jsonl"):
        write(name, json.dumps({"text": "if it rains:\n    stay at home\n"}) + "\n")
    run_blocks(blocks_of("llm.md")[1:2], tmp_path)
    assert kotok.load(tmp_path / "llm.json").tokenize(" home") == ["▁home"]
    assert (tmp_path / "shards" / "manifest.json").exists()


@pytest.mark.optional
@needs_bash
def test_the_llm_guide_gives_a_model_with_a_row_for_each_token(tmp_path):
    try:
        hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "model.safetensors")
    except Exception as error:
        pytest.skip(f"cannot download SmolLM2: {type(error).__name__}")
    (tmp_path / "corpus").mkdir()
    shutil.copy(SAMPLE, tmp_path / "corpus")
    run_blocks(blocks_of("extending-an-llm.md")[:2], tmp_path)
    rows = json.loads((tmp_path / "smol-ko" / "config.json").read_bytes())["vocab_size"]
    assert rows == kotok.load(tmp_path / "smol-ko").vocab_size > 49_152


@pytest.mark.optional
@needs_bash
def test_the_page_for_search_teams_runs_from_files_to_a_query(tmp_path, write, capfd):
    write("manuals/phone.txt", "갤럭시 SM-G991N의 배터리를 바꾸려면\n물빛센터를 방문하세요.\n")
    write("manuals/laptop.txt", "노트북의 배터리는 나사를 풀고 바꿉니다.\n")
    write("manuals/washer.txt", "세탁기의 필터는 어떻게 청소하나요?\n")
    write("words.txt", "물빛센터\n")
    run_blocks(blocks_of("search.md")[1:3], tmp_path)
    assert capfd.readouterr().out.strip().endswith("phone.txt")


def test_nothing_leads_to_the_other_kotok_on_pypi():
    for file in (*ALL_PAGES, *ROOT.glob("kotok/**/*.py"), *ROOT.glob("scripts/*.*")):
        text = file.read_text(encoding="utf-8")
        assert not re.search(r"""(pip3? install|uv add)( -\S+)* ["']?kotok""", text), file


def test_every_source_path_in_the_architecture_page_exists():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([a-z_./]+(?:\.py|\.sh|/))`", page)
    files = [*ROOT.glob("kotok/**/*"), *ROOT.glob("tests/*/*"), *ROOT.glob("*"), *ROOT.glob("*/*")]
    known = [file.as_posix() for file in files]
    missing = [path for path in paths if not any(x.endswith(f"/{path.strip('/')}") for x in known)]
    assert len(paths) > 50
    assert missing == []
