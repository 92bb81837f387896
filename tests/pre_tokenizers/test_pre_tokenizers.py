"""The pre-tokenizers that run a library, against that library."""

import functools
import json
import multiprocessing
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from awkward_text import texts
from conftest import JAVA_TAGGERS, SAMPLE, needs_reference, python, train_small, with_needs
from hypothesis import given, settings

import kotok
from kotok import KotokError, KotokWarning, pre_tokenizers
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.core.units import UnitRules
from kotok.own_tokenizer import from_bytes, to_bytes
from kotok.pre_tokenizers import Regex, pattern

LIBRARY_STAGES = ["mecab-stock", "kiwi", *JAVA_TAGGERS, "regex", "moses", "nltk", "spacy"]
MIXED = "Kim's 3.5달러(약 4,700원), isn't it? 학교에서 만났다."


@functools.cache
def rules_for(name):
    return UnitRules(pre_tokenizers.BY_NAME[name]())


def cut(stage, text):
    rules = rules_for(stage) if isinstance(stage, str) else UnitRules(stage)
    return "|".join(rules.split(text)).replace("| ", " ").strip()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("regex", "Kim|'s 3|.|5|달러|(|약 4|,|700|원|), isn|'t it|? 학교에서 만났다|."),
        ("moses", "Kim|'s 3.5달러|(|약 4,700원|)|, isn|'t it|? 학교에서 만났다|."),
        ("nltk", "Kim|'s 3.5달러|(|약 4,700원|)|, is|n't it|? 학교에서 만났다|."),
        pytest.param(
            "spacy",
            "Kim|'s 3.5달러(약 4,700원|)|, is|n't it|? 학교에서 만났다|.",
            marks=pytest.mark.optional,
        ),
    ],
)
def test_words(name, expected):
    assert cut(name, MIXED) == expected


@pytest.mark.skipif(not shutil.which("perl"), reason="Moses itself needs Perl")
def test_moses_cuts_korean_as_moses_itself_does(sample_lines):
    from mosestokenizer import MosesTokenizer

    with MosesTokenizer(no_escape=True) as moses:
        for line in [*sample_lines, "한-미 GPT-4 漢字는"]:
            expected = " ".join(moses(line)).replace("@-@", "-").split()
            assert cut("moses", line).replace("|", " ").split() == expected


@pytest.mark.parametrize("name", with_needs(["kiwi", "komoran", "kkma", "hannanum"]))
def test_morphemes_that_share_a_syllable_stay_together(name):
    verb = "갔다" if name == "hannanum" else "갔|다"
    assert cut(name, "학교에 갔다. 집에 간다.") == f"학교|에 {verb}|. 집|에 간다|."


def test_kiwi_keeps_a_particle_out_of_a_hashtag():
    assert cut("kiwi", "#맛집은") == "#|맛집|은"


def test_digits_are_single_or_in_threes():
    assert cut(Regex(), "1234567") == "123|456|7"
    assert cut(Regex(digits=1), "1234") == "1|2|3|4"


@pytest.mark.parametrize("digits", [3.0, True, "3", 2])
def test_other_digits_are_refused(digits):
    with pytest.raises(KotokError, match=f"digits is {digits!r}; choose from: 1, 3"):
        Regex(digits=digits)


def test_a_users_pattern_cuts_around_its_matches_and_loses_nothing():
    assert cut(Regex(r"\p{Hangul}+"), "ab가나12 다") == "ab|가나|12 다"
    tok = train_small(["GPT-4 GPT-4"], "regex+bpe-1k", pattern=r" ?\S+")
    assert tok.tokenize("GPT-4") == ["▁GPT-4"]


def test_a_pattern_that_backtracks_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(pattern, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(KotokError, match="backtracks less"):
        cut(Regex("(a|aa)+$"), "a" * 80 + "!")


@pytest.mark.parametrize("name", with_needs(LIBRARY_STAGES))
@given(text=texts)
@settings(max_examples=60)
def test_units_join_to_any_text(name, text):
    assert "".join(rules_for(name).split(text)) == (f" {text}" if text else "")


@pytest.mark.parametrize("name", with_needs(LIBRARY_STAGES))
def test_long_runs_are_kept(name):
    text = "사과" * 150 + "a" * 5000 + " " * 70_000 + "(" * 2100 + " 끝"
    assert "".join(rules_for(name).split(text)) == " " + text


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("name", with_needs(["mecab-stock", "kiwi", "hannanum", "spacy"]))
def test_threads_and_workers_give_the_same_ids(name, sample_lines):
    tok = train_small(sample_lines[:9], f"{name}+bpe-1k")
    expected = [tok.encode(line) for line in sample_lines]
    assert tok.encode_batch(sample_lines, threads=4) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tok.encode, sample_lines * 3)) == expected * 3
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
            assert pool.submit(tok.encode_batch, sample_lines, 2).result(200) == expected
    assert tok.encode(sample_lines[0]) == expected[0]


EXTRAS = [
    ("kiwi", "kiwipiepy", "kiwipiepy==0.24.1"),
    ("mecab-stock", "MeCab", "mecab-python3"),
    ("okt", "konlpy", "konlpy"),
    ("moses", "sacremoses", "sacremoses"),
    ("nltk", "nltk", "nltk"),
    ("spacy", "spacy", "spacy"),
]


@pytest.fixture(scope="module")
def errors_without_extras():
    """Train with each pre-tokenizer in one new process, in which its library cannot be imported."""
    program = f"""
        import json, sys, kotok
        errors = {{}}
        for name, module, _ in {EXTRAS!r}:
            sys.modules[module] = None
            try:
                kotok.train(["가"], name + "+bpe-1k")
            except kotok.KotokError as error:
                errors[name] = str(error)
            del sys.modules[module]
        print(json.dumps(errors))
    """
    result = python(program)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(("name", "module", "requirement"), EXTRAS)
def test_a_missing_extra_gives_the_command(name, module, requirement, errors_without_extras):
    assert errors_without_extras[name].startswith(f"{name} needs")
    assert errors_without_extras[name].endswith(f"Run: pip install {requirement}")


def test_another_release_of_a_library_gets_a_warning():
    document = json.loads(to_bytes(train_small(["a b"], "nltk-1k")))
    document["pre_tokenizer"]["library"] = "nltk==0.1"
    with pytest.warns(KotokWarning, match="trained with 'nltk==0.1'.*ids may differ"):
        tok = from_bytes(json.dumps(document).encode(), "it")
    assert json.loads(to_bytes(tok)) == document


@pytest.mark.parametrize("name", [*JAVA_TAGGERS, *with_needs(["moses", "nltk", "spacy"])])
def test_other_rules_are_refused(name):
    stage = pre_tokenizers.BY_NAME[name]
    saved = stage().settings()
    assert saved["rules"] == 1
    assert stage.from_settings(saved).settings() == saved
    with pytest.raises(
        KotokError, match=f"version 2 of kotok's rules for {name}.*ids would differ"
    ):
        stage.from_settings({**saved, "rules": 2})


@pytest.mark.parametrize("name", ["mecab-stock", "kiwi"])
def test_analyzers_that_get_whole_chunks_save_no_rules(name):
    assert "rules" not in pre_tokenizers.BY_NAME[name]().settings()


@pytest.mark.parametrize("name", with_needs(["moses", "nltk", "spacy"]))
def test_a_word_is_cut_where_the_saved_rules_say(name):
    assert cut(name, "a" * 101) == "a" * 100 + "|a"


def test_kiwi_on_another_cpu_gets_a_warning():
    document = json.loads(to_bytes(train_small(["가"], "kiwi-1k")))
    next(iter(document["samples"].values())).pop()
    with pytest.warns(KotokWarning, match="vary with the CPU"):
        from_bytes(json.dumps(document).encode(), "it")


@pytest.fixture
def toy_dictionary(tmp_path):
    """A dictionary that knows only 학 and 교에, compiled by python-mecab-ko."""
    folder = tmp_path / "작은 사전's"
    folder.mkdir()
    sources = {
        "words.csv": "학,0,0,1,A\n교에,0,0,1,B\n",
        "matrix.def": "1 1\n0 0 0\n",
        "char.def": "DEFAULT 0 1 0\nSPACE 0 1 0\n0x0020 SPACE\n",
        "unk.def": "DEFAULT,0,0,999,UNK\nSPACE,0,0,999,SP\n",
        "dicrc": "cost-factor = 800\nbos-feature = BOS/EOS\n",
    }
    for name, content in sources.items():
        (folder / name).write_text(content, encoding="utf-8")
    command = [sys.executable, "-m", "mecab", "dict-index", "-f", "utf-8", "-t", "utf-8"]
    subprocess.run([*command, "-d", folder, "-o", folder], check=True, capture_output=True)
    return folder


@needs_reference
def test_stock_mecab_takes_any_dictionary_and_finds_it_again(toy_dictionary, monkeypatch):
    analyzer = kotok.analyzer("mecab-stock", dictionary=toy_dictionary)
    assert analyzer.pos("학교에") == [("학", "A"), ("교에", "B")]
    saved = to_bytes(train_small(["학교에"] * 2, "mecab-stock-1k", dictionary=toy_dictionary))
    assert from_bytes(saved, "it").tokenize("학교에") == ["▁학", "교에"]

    moved = toy_dictionary.rename(toy_dictionary.with_name("moved"))
    with pytest.raises(KotokError, match=r"gone or has changed.*set KOTOK_MECAB_DICTIONARY"):
        from_bytes(saved, "it")
    monkeypatch.setenv("KOTOK_MECAB_DICTIONARY", str(moved))
    assert from_bytes(saved, "it").tokenize("학교에") == ["▁학", "교에"]


def test_the_default_dictionary_is_saved_without_its_path():
    saved = to_bytes(train_small(["학교에"], "mecab-stock-1k", dictionary=open_dictionary().folder))
    assert json.loads(saved)["pre_tokenizer"]["dictionary"] is None
    assert saved == to_bytes(train_small(["학교에"], "mecab-stock-1k"))


@needs_reference
@pytest.mark.parametrize("prefix", ["", "~/"])
def test_another_dictionarys_path_is_saved_as_given(toy_dictionary, prefix, monkeypatch):
    monkeypatch.chdir(toy_dictionary.parent)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(toy_dictionary.parent))
    path = prefix + toy_dictionary.name
    saved = to_bytes(train_small(["학교에"] * 2, "mecab-stock-1k", dictionary=path))
    assert json.loads(saved)["pre_tokenizer"]["dictionary"] == path
    assert from_bytes(saved, "it").tokenize("학교에") == ["▁학", "교에"]

    moved = toy_dictionary.rename(toy_dictionary.with_name("moved"))
    toy_dictionary.mkdir()
    monkeypatch.setenv("KOTOK_MECAB_DICTIONARY", str(moved))
    assert to_bytes(from_bytes(saved, "it")) == saved


def test_a_folder_that_is_no_dictionary_is_refused(tmp_path):
    with pytest.raises(KotokError, match=r"sys\.dic: no such file.*give the folder that holds"):
        kotok.train(SAMPLE, "mecab-stock-1k", dictionary=tmp_path)
    for name in ("sys.dic", "unk.dic", "matrix.bin", "char.bin"):
        (tmp_path / name).write_bytes(b"damaged" * 20)
    shutil.copy(open_dictionary().folder / "dicrc", tmp_path)
    with pytest.raises(KotokError, match="MeCab cannot open the dictionary"):
        kotok.train(SAMPLE, "mecab-stock-1k", dictionary=tmp_path)
