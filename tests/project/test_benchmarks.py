"""The benchmark scripts, end to end."""

import subprocess
import sys

import pytest
from conftest import ROOT, SAMPLE, SHARED, python

import kotok


def benchmark(script, *arguments):
    command = [sys.executable, ROOT / "benchmarks" / script, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


def test_run_needs_no_arguments():
    result = benchmark("run.py")
    assert result.returncode == 0, result.stderr
    assert "The corpus is small" in result.stdout
    rows = {name: rest for name, *rest in map(str.split, result.stdout.splitlines()[2:11])}
    assert len(rows) == 9
    assert rows["mecab+bpe-2k"][0] == "2,000"
    assert float(rows["mecab+bpe-2k"][2]) < float(rows["mecab+bpe-1500"][2])


def test_the_grid_is_timed_beside_sentencepiece():
    sizes = ["--sizes", "680", "700", "720"]
    result = benchmark("grid_time.py", "--train", SAMPLE, "--test", SAMPLE, *sizes)
    assert result.returncode == 0, result.stderr
    assert "sentencepiece, 9 trainings" in result.stdout


@pytest.mark.optional
def test_speed_runs_every_section():
    """Its time goes into starting processes and loading Kiwi, so each timing runs only once."""
    program = """
        import sys, kotok, speed
        from pathlib import Path
        speed.processes._START_UPS = speed.threads._ROUNDS = 1
        older = str(Path(kotok.__file__).parent.parent)
        sys.argv[1:] = ["--megabytes", "0.1", "--older", older]
        sys.exit(speed.main())
    """
    result = python(program, cwd=ROOT / "benchmarks")
    assert result.returncode == 0, result.stderr
    rows = ("÷ By hand", "÷ older kotok", "for LLMs", "`decode_stream` |", "| `jamo-500` |")
    for row in (*rows, "Two processes", "kotok pack", "first ids", "no spaces"):
        assert row in result.stdout


def test_speed_refuses_to_time_wrong_output(shipped, sample_lines, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from timing.race import Contestant, race

    def drops_the_end(lines):
        return [ids[:-1] for ids in shipped.encode_batch(lines)]

    with pytest.raises(kotok.KotokError, match="lossy loses text"):
        race([Contestant("lossy", drops_the_end, shipped.decode)], sample_lines)


def test_speed_gives_no_contestant_a_text_twice(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from timing.race import Contestant, race

    texts = [f"{number}번" for number in range(1000)]
    alone, sharing = [], []
    contestants = [Contestant(str(index), sharing.extend, share=(index, 3)) for index in range(3)]
    race([*contestants, Contestant("alone", alone.extend)], texts)
    assert [text for text in alone if text in texts] == texts
    timed = [text for text in sharing if text in texts[101:]]  # all of them check the first texts
    assert sorted(timed) == sorted(texts[101:])


def test_training_is_measured_beside_sentencepiece():
    result = benchmark(
        "training.py", SAMPLE, "-s", "mecab+bpe-700", "--rounds", "1", "--times", "2"
    )
    assert result.returncode == 0, result.stderr
    assert [line.split()[0] for line in result.stdout.splitlines()[1:]] == [
        "sentencepiece",
        "kotok",
        "kotok,",
    ]


def test_a_hidden_noun_is_unknown_to_mecab_and_comes_back(write):
    corpus = write("a.txt", "\n".join(f"그 도서관{particle} 좋다" for particle in "이은을의에"))
    result = benchmark("terms_recall.py", corpus)
    assert " ".join(result.stdout.splitlines()[1].split()) == "a.txt 1 of 1 0 of 0 0 of 0 1 0"


@pytest.mark.optional
def test_llm_runs_every_section(write, tmp_path, sample_lines):
    text = "\n".join(sample_lines)
    for name in (
        "train/a",
        "test/a",
        "documents/train/a",
        "documents/test/english",
        "documents/test/code",
    ):
        write(f"corpora/{name}.txt", text)
    write("corpora/parallel/ntrex.tsv", "ko\ten\n비가 온다\tIt rains\n")
    write("corpora/gold/a.tsv", "비가\t비 가\tNNG JKS\n\n")
    if not (SHARED / "reference").is_dir():
        pytest.skip("o200k is not beside this checkout")
    kotok.train(sample_lines * 2, "gpt+morphbpe-700").save(
        path := tmp_path / "gpt+morphbpe-700.json"
    )
    result = benchmark("llm.py", tmp_path / "corpora", SHARED / "reference", "-t", path)
    assert result.returncode == 0, result.stderr
    for row in ("NTREX en", "Noun edges: a", "Bits a", "gpt+morphbpe-700, tokenizers"):
        assert row in result.stdout
    assert "failed" not in result.stdout


@pytest.mark.optional
def test_a_domain_is_learned_with_kotok_and_without(write):
    domain = write("law.txt", "손해배상청구권은 과잉금지원칙에 따른다\n" * 9)
    gold = write("gold.tsv", "손해배상청구권은\t손해배상청구권 은\tNNG JX\n\n")
    files = ["--train", domain, "--test", domain, "--news", SAMPLE, "--gold", gold]
    result = benchmark("domain.py", *files, "--bases", "mecab+bpe-8k", "--add", "20")
    assert result.returncode == 0, result.stderr
    edges = {line.split()[-5]: line.split()[-1] for line in result.stdout.splitlines()[1:]}
    assert (edges["--compounds"], edges["appended"]) == ("1.000", "0.000")
