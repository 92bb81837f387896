"""The scripts in examples/ run as users run them, with no download."""

import json
import re
import runpy
import sys

import pytest
from conftest import ROOT

pytestmark = pytest.mark.optional  # they need PyTorch


@pytest.fixture
def example(monkeypatch, capsys):
    def run(name, *arguments):
        script = str(ROOT / "examples" / name)
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        runpy.run_path(script, run_name="__main__")
        output = capsys.readouterr().out
        return output, [float(loss) for loss in re.findall(r"loss (\S+)", output)]

    return run


def test_the_tagger_learns_its_entities(example):
    output, losses = example("tiny_bert_tagger.py")
    assert losses[-1] < losses[0] / 5
    assert "김민준:PS, 어제:DT, 부산:LC" in output


def test_the_tagger_reads_klue_files(example, write):
    rows = "## 주석 : ##\n## klue-ner-v1_dev_0\t<대구:LC>에\n대\tB-LC\n구\tI-LC\n에\tO\n\n"
    output, _ = example("tiny_bert_tagger.py", write("ner.tsv", rows), "--steps", 10)
    assert "대구에 -> 대구:LC" in output
    with pytest.raises(SystemExit, match="has no entities"):
        example("tiny_bert_tagger.py", write("plain.txt", "비가 온다"))


def test_the_gpt_learns_its_stories(example):
    output, losses = example("tiny_gpt.py")
    assert losses[-1] < losses[0] / 3
    assert "Documents: 5;" in output
    assert re.search("\n아침부터 비.{10}", output, re.DOTALL)


def test_the_gpt_reads_a_file_of_records(example, write, sample_lines):
    records = "\n".join(json.dumps({"text": line}) for line in sample_lines)
    output, losses = example("tiny_gpt.py", write("own.jsonl", records), "--steps", 10)
    assert f"Documents: {len(sample_lines)};" in output
    assert losses[-1] < losses[0]
