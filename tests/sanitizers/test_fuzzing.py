"""The fuzzers' targets on their seeds, and on each input that once broke one."""

import json

import pytest
from conftest import needs_reference, python, trained
from fuzz_targets import TARGETS, seeds

import kotok
from kotok.own_tokenizer import to_bytes

pytestmark = [needs_reference, pytest.mark.filterwarnings("ignore::kotok.KotokWarning")]


@pytest.mark.parametrize("name", TARGETS)
def test_the_seeds_pass(name):
    for data in seeds(TARGETS[name]):
        TARGETS[name](data)


def edited(tmp_path, edit, strategy="regex+bpe-700"):
    document = json.loads(to_bytes(trained(strategy)))
    edit(document)
    (tmp_path / "tok.json").write_text(json.dumps(document))
    return tmp_path / "tok.json"


@pytest.mark.parametrize("pattern", ["a{4000000000}", "((a{999}){999}){999}", "(?x)a{99 999 999}"])
def test_a_pattern_that_would_fill_the_memory_is_refused(tmp_path, pattern):
    path = edited(tmp_path, lambda file: file["pre_tokenizer"].update(pattern=pattern))
    with pytest.raises(kotok.KotokError, match="repeats too much"):
        kotok.load(path)


@pytest.mark.parametrize("stage", ["normalizer", "pre_tokenizer", "model"])
def test_loading_runs_no_code_that_a_file_names(tmp_path, write, stage):
    write("planted.py", "print('ran')\nclass Stage: pass")
    path = edited(tmp_path, lambda file: file[stage].update(type="planted.Stage"))
    result = python(f"import kotok; kotok.load({str(path)!r})", cwd=tmp_path)
    assert result.stdout == ""
    assert f"has no {stage} 'planted.Stage'" in result.stderr
