"""`kotok compare`: the grid, its texts, failing cells, and resuming after a stop."""

import json
import sys
from pathlib import Path

import pytest
from conftest import SAMPLE, train_small

import kotok
from kotok.compare import measures, training
from kotok.compare.grid import paper_cells
from kotok.compare.inputs.texts import read_texts
from kotok.compare.measures import plain_text
from kotok.compare.options import CompareOptions
from kotok.compare.training import GridTrainer
from kotok.pre_tokenizers import Nltk

GRID = ["--strategies", "mecab+bpe", "eojeol+bpe", "--sizes", "650", "700"]
TEST_LINES = ["학교에서 책을 읽는다.", "시장에서 사과를 샀다."]
NEW_MEASURE = """
from kotok.compare.measures.base import Measure, ScoreFormat
from kotok.compare.scores import Score

def first_id(tokenizer, domain):
    return [Score("first_id", domain.name, tokenizer.encode(domain.lines[0])[0])]

def jobs(candidate):
    for domain in candidate.setup.texts.domains:
        yield candidate.stored_job(["first_id", domain.lines[0]], first_id, domain)

MEASURE = Measure({"first_id": ScoreFormat("First id", 1)}, jobs, "The first id in {text}")
"""


@pytest.fixture
def compare(command, write, tmp_path):
    test = write("뉴스.txt", "\n".join(TEST_LINES))

    def run(*arguments, train=SAMPLE, status=0):
        texts = ["--train", train, "--test", test] if train else ["--test", test]
        actual_status, output, messages = command(
            "compare", *texts, "--out", tmp_path / "out", *arguments
        )
        assert actual_status == status, messages
        results = json.loads((tmp_path / "out" / "results.json").read_bytes())
        return results, output, messages

    return run


def figures(results, measure, text="all"):
    return {
        tokenizer["name"]: figure
        for tokenizer in results["tokenizers"]
        for figure in tokenizer["figures"]
        if (figure["measure"], figure["text"]) == (measure, text)
    }


def without_speed(results):
    return [
        [figure for figure in tokenizer["figures"] if figure["measure"] != "mb_per_second"]
        for tokenizer in results["tokenizers"]
    ]


def texts_of(**options):
    return read_texts(CompareOptions(**options), print)


def spy(monkeypatch, owner, name, stop_at=None):
    calls, original = [], getattr(owner, name)

    def counted(*arguments):
        calls.append(arguments)
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(owner, name, counted)
    return calls


def test_trained_shipped_and_saved_tokenizers_share_a_table(compare, small, shipped, tmp_path):
    small.save(tmp_path / "mine.json")
    results, output, _ = compare(
        *GRID, "-t", "mecab+bpe-32k", tmp_path / "mine.json", "--width", 10
    )
    lengths = figures(results, "tokens_per_line", "뉴스")
    assert list(lengths) == [
        "mecab+bpe-650",
        "mecab+bpe-700",
        "eojeol+bpe-650",
        "eojeol+bpe-700",
        "mecab+bpe-32k (shipped)",
        "mine.json",
    ]
    ours, plain = (
        sum(map(len, tok.encode_batch(TEST_LINES))) / 2
        for tok in (shipped, kotok.train(SAMPLE, "eojeol+bpe-700"))
    )
    name = "mecab+bpe-32k (shipped)"
    assert results["baseline"] == "eojeol+bpe-700"
    assert (lengths[name]["value"], lengths[name]["difference"]) == (ours, ours - plain)
    assert lengths[name]["low"] <= ours - plain <= lengths[name]["high"]
    assert figures(results, "length_ratio")[name]["value"] == pytest.approx(ours / plain, abs=1e-6)
    assert figures(results, "vocab_size")[name]["value"] == 32_000
    assert figures(results, "embedding_parameters")[name]["value"] == 320_000
    assert f"use {name}" in output


@pytest.mark.parametrize(
    ("other", "advice"),
    [
        ("mecab+bpe-32k", "from their particles, use mecab+bpe-32k"),
        ("jamo-500", "No tokenizer of a similar length keeps 95%"),
    ],
)
def test_the_advice(compare, other, advice):
    _, output, _ = compare("-t", other, "eojeol+bpe-32k", train=None)
    assert advice in output
    assert "For the fewest tokens with no text lost, use eojeol+bpe-32k" in output


def test_a_corpus_is_analyzed_once_and_gives_what_train_gives(compare, tmp_path, monkeypatch):
    names = [
        "mecab+bpe-700",
        "mecab+bpe-650",
        "eojeol+bpe-700",
        "jamo+mecab+bpe-500",
        "mecab+unigram-620",
        "nfd+mecab+wordpiece-500",
        "syllable-500",
        "jamo-330",
        "mecab-400",
        "jamo-content+mecab+bpe-500",
        "lower+mecab+bpe-700",
        "lower+nfd+mecab+bpe-500",
    ]
    counted = spy(monkeypatch, training, "count_corpus")
    compare("--strategies", *names)
    analyses = [analysis.pre_tokenizer.name for _, analysis, _ in counted]
    # mecab runs again only for tags, and for text that a normalizer changed.
    assert analyses == ["mecab", "eojeol", "syllable", "mecab", "mecab", "mecab"]
    for name in names:
        train_small(SAMPLE, name).save(tmp_path / "alone.json")
        saved = tmp_path / "out" / "tokenizers" / f"{name}.json"
        assert saved.read_bytes() == (tmp_path / "alone.json").read_bytes(), name


def test_a_slow_analyzer_reads_the_test_text_once_for_all_sizes(compare, monkeypatch):
    cut = spy(monkeypatch, Nltk, "cuts")
    monkeypatch.setattr("kotok.compare.run.speed_scores", lambda *_: {})
    compare("--strategies", "nltk+bpe", "--sizes", "650", "670", "700", "--show", "가")
    assert [chunk for _, chunk in cut if chunk in TEST_LINES] == TEST_LINES


@pytest.mark.parametrize(
    ("owner", "step"),
    [(GridTrainer, "_learn"), (plain_text, "text_scores")],
    ids=["train", "measure"],
)
def test_a_stopped_run_resumes(compare, command, tmp_path, monkeypatch, owner, step):
    calls = spy(monkeypatch, owner, step, stop_at=4)
    counted = spy(monkeypatch, training, "count_corpus")
    texts = ["--train", SAMPLE, "--test", tmp_path / "뉴스.txt"]
    status, _, messages = command("compare", *texts, *GRID, "--out", tmp_path / "out")
    assert (status, messages.splitlines()[-1]) == (
        130,
        "Stopped. Run the same command again to resume.",
    )
    resumed, _, _ = compare(*GRID)
    assert (len(calls), len(counted)) == (5, 2)

    for entry in (tmp_path / "out" / ".cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-3])
    afresh, _, _ = compare(*GRID)
    assert len(calls) == 9
    assert without_speed(afresh) == without_speed(resumed)


def test_other_text_or_settings_do_not_reuse_old_results(compare, write, sample_lines):
    first, _, _ = compare(*GRID)
    priced, _, _ = compare(*GRID, "--price", 2)
    costs = [figures(results, "cost")["mecab+bpe-700"]["value"] for results in (first, priced)]
    assert costs[1] == pytest.approx(2 * costs[0], abs=1e-5)
    other, _, _ = compare(*GRID, train=write("sample.txt", "\n".join(sample_lines[5:])))
    assert other["tokenizers"][0]["sha256"] != first["tokenizers"][0]["sha256"]


def test_failing_cells_are_reported_beside_the_rest(compare, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    arguments = ["-s", "eojeol+bpe-300", "mecab+bpe-700", "-t", tmp_path / "no.model", "gpt2"]
    results, output, messages = compare(*arguments, status=1)
    errors = [" ".join(tokenizer["errors"]) for tokenizer in results["tokenizers"]]
    assert "ask for a size of at least" in errors[0]
    assert "nor a file" in errors[2]
    assert "pip install transformers" in errors[3]
    assert list(figures(results, "tokens_per_line")) == [results["baseline"]] == ["mecab+bpe-700"]
    assert "eojeol+bpe-300 failed" in output
    assert "3 of 4 tokenizers failed" in messages


def test_a_report_is_written_even_if_everything_fails(compare, tmp_path):
    compare("-s", "eojeol+bpe-300", status=1)
    assert "eojeol+bpe-300 failed" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_new_measure_is_one_file_and_one_entry(compare, write, tmp_path, monkeypatch, shipped):
    module = write("new_measures/first_id.py", NEW_MEASURE)
    monkeypatch.setattr(measures, "__path__", [*measures.__path__, str(module.parent)])
    monkeypatch.setattr(measures, "_MEASURES", (*measures._MEASURES, "first_id"))
    results, output, _ = compare("-t", "mecab+bpe-32k", train=None)

    expected = shipped.encode(TEST_LINES[0])[0]
    assert figures(results, "first_id", "뉴스")["mecab+bpe-32k"]["value"] == expected
    files = [(tmp_path / "out" / name).read_text("utf-8") for name in ("results.md", "report.html")]
    for report in (output, *files):
        table = report.partition("The first id in 뉴스")[2]
        assert "First id" in table
        assert f"{expected:,}.0" in table


def test_two_measures_of_one_file_do_not_share_stored_results(compare, write, monkeypatch):
    parity = Path(measures.__file__).with_name("parity.py").read_text("utf-8")
    module = write("new_measures/copied.py", parity.replace('"parity"', '"copied"'))
    monkeypatch.setattr(measures, "__path__", [*measures.__path__, str(module.parent)])
    monkeypatch.setattr(measures, "_MEASURES", (*measures._MEASURES, "copied"))
    pairs = write("pairs.tsv", "ko\ten\n비가 온다\tIt rains\n")
    results, _, _ = compare("-t", "mecab+bpe-32k", "--parallel", pairs, train=None)
    assert list(figures(results, "copied", "pairs")) == ["mecab+bpe-32k"]


def test_test_text_alone_is_given_to_the_shipped_tokenizers(compare):
    results, _, _ = compare(train=None)
    assert results["baseline"] == "eojeol+bpe-32k"
    assert len(figures(results, "noun_edges", "MeCab-ko")) == 18


def test_kiwis_own_trainer_is_a_peer(compare, write, sample_lines):
    corpus = write("corpus.txt", "\n".join(sample_lines * 5))
    results, _, _ = compare("-s", "kiwi-bpe-trainer", "--sizes", "600", train=corpus)
    assert figures(results, "vocab_size")["kiwi-bpe-trainer-600"]["value"] == 600
    assert figures(results, "round_trip_percent")["kiwi-bpe-trainer-600"]["value"] == 100


@pytest.mark.optional
def test_a_hugging_face_name_is_downloaded(compare):
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    try:
        library = Tokenizer.from_file(hf_hub_download("gpt2", "tokenizer.json"))
    except Exception as error:
        pytest.skip(f"cannot download gpt2: {type(error).__name__}")
    results, _, _ = compare("-t", "gpt2", train=None)
    expected = sum(len(library.encode(line).ids) for line in TEST_LINES) / 2
    assert figures(results, "tokens_per_line")["gpt2"]["value"] == expected


def test_the_papers_table_stands_beside_ours(compare, tmp_path, monkeypatch):
    counted = spy(monkeypatch, training, "count_corpus")
    results, output, _ = compare("--paper")
    assert (len(figures(results, "oov_percent")), len(counted)) == (17, 4)
    word_row = [line.split() for line in output.splitlines() if line.startswith("Word 64k")][1]
    assert (word_row[4], word_row[6]) == ("26.20", "18.96")
    assert "AI Hub news. Ours are on 뉴스" in output
    # So small a corpus gives each size the same vocabulary.
    assert "Morpheme 64k does not hold" in " ".join(output.split())
    for cell in paper_cells():
        options = {"spaces": cell.spaces, "character_coverage": cell.character_coverage}
        train_small(SAMPLE, cell.strategy, byte_fallback=False, **options).save(tmp_path / "a.json")
        saved = tmp_path / "out" / "tokenizers" / f"{cell.name}.json"
        assert saved.read_bytes() == (tmp_path / "a.json").read_bytes()


def test_held_out_lines_and_their_copies_are_not_trained_on(write):
    lines = [f"문장 {number}" for number in range(1000)]
    texts = texts_of(train=[write("a.txt", "\n".join(lines * 2))])
    trained, (domain,) = list(texts.train_lines()), texts.domains
    assert 140 < len(domain.lines) < 260
    assert set(trained).isdisjoint(domain.lines)
    assert sorted([*trained, *domain.lines]) == sorted(lines * 2)


def test_overlap_and_sampling_are_noted(sample_lines):
    texts = texts_of(train=[SAMPLE], test=[SAMPLE], test_lines=10)
    assert set(texts.domains[0].lines) < set(sample_lines)
    assert texts.notes[0] == "sample is measured on 10 of its 40 lines."
    assert texts.notes[1].startswith("100% of the test lines are in the training text")


def test_domains_are_files_or_else_folders(write, tmp_path):
    def names():
        return [domain.name for domain in texts_of(test=[tmp_path]).domains]

    paths = [write(name, "가") for name in ("law/a.txt", "law/all.txt", "law/b.txt", "web/a.txt")]
    assert names() == [str(paths[0]), str(paths[1]), "b", str(paths[3])]
    for number in range(40):
        write(f"web/{number}.txt", "가")
    assert names() == ["law", "web"]


def test_a_text_has_the_same_hash_in_any_encoding(write, sample_lines):
    windows = write("sample.txt", "\r\n\r\n".join(sample_lines), "utf-16")
    clean, other = (texts_of(train=[path], test=[SAMPLE]).train for path in (SAMPLE, windows))
    assert clean == other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-s", "mecap+bpe"], "did you mean 'mecab'"),
        (["--sizes", "8kb"], "'8kb' is not a size"),
        (["--baseline", "gpt2"], "unknown tokenizer 'gpt2'"),
        (["--test", SAMPLE, "--paper"], "give --train too"),
        (["--train", "-"], "save it to a file"),
        (["--train", SAMPLE.parent, "--out", SAMPLE.parent / "out"], "a folder outside it"),
        (["--out", SAMPLE], "cannot make the folder"),
        (["--seeds", "0"], "--seeds is 0"),
        (["--price", "nan"], "--price is nan"),
    ],
)
def test_a_mistake_stops_the_run_before_any_work(command, arguments, message):
    status, output, messages = command("compare", *arguments)
    assert (status, output, len(messages.splitlines())) == (1, "", 1)
    assert message in messages
