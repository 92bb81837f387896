"""Users' own stages."""

import pickle

import pytest
from awkward_text import texts
from conftest import ROOT, SAMPLE, python, train_small
from hypothesis import given
from promises import check_offsets_cover_the_text, check_promises
from user_stages import STAGES, EveryN, NoBrackets, SuffixModel

import kotok
from kotok import KotokError, learners, normalizers, pre_tokenizers
from kotok.strategies import registry

IMPORT_PATH = (
    f"import sys; sys.path.append({str(ROOT / 'tests' / 'support')!r}); import kotok, pickle\n"
)


@pytest.fixture(autouse=True, scope="module")
def registered():
    """Other tests list the built-in stages, so these must not stay."""
    before = [dict(table) for table in registry._TABLES.values()]
    for stage in STAGES:
        kotok.register(stage)
    yield
    for table, content in zip(registry._TABLES.values(), before, strict=True):
        table.clear()
        table.update(content)


@pytest.fixture(scope="module")
def own():
    pipeline = kotok.Pipeline(NoBrackets(), EveryN(3), learners.BpeLearner(700))
    return pipeline.train(SAMPLE)


def test_a_strategy_name_can_use_them():
    tok = train_small(["학교에서도 [가]"] * 2, "no_brackets+every_n-1k")
    assert tok.tokenize("학교에서도 [가]") == ["▁학교", "에서", "도", "▁가"]
    assert repr(tok).startswith("<kotok.Tokenizer no_brackets+every_n-")


def test_offsets_are_worked_out_for_a_normalizer_that_gives_none(own):
    assert own.align("[가]나").offsets[-2:] == [(0, 3), (3, 4)]

    @given(texts)
    def check(text):
        if own.normalize(text):
            check_offsets_cover_the_text(own, text, own.align(text))

    check()


def test_a_learner_and_a_model_of_ones_own(tmp_path):
    train_small(["가나다 나다"], "eojeol+my.suffix-1k").save(tmp_path / "tok.json")
    tok = kotok.load(tmp_path / "tok.json")
    assert tok.tokenize("라나다") == ["▁", "<0xEB>", "<0x9D>", "<0xBC>", "나다"]
    check_promises(tok, "가나다  라\n")


def test_the_file_loads_wherever_the_stages_are_registered(own, tmp_path):
    own.save(tmp_path / "tok.json")
    load = "print(kotok.load('tok.json').encode('학교에서도 [만났다]'))"
    register = "import user_stages; [kotok.register(stage) for stage in user_stages.STAGES]\n"
    assert python(IMPORT_PATH + register + load, cwd=tmp_path).stdout.strip() == (
        str(own.encode("학교에서도 만났다"))
    )
    error = python(IMPORT_PATH + load, cwd=tmp_path).stderr.splitlines()[-1]
    assert "no normalizer 'no_brackets'" in error
    assert "kotok.register" in error


def test_a_pickle_brings_the_stages_along(own, tmp_path):
    (tmp_path / "tok").write_bytes(pickle.dumps(own))
    program = "print(pickle.load(open('tok', 'rb')).encode('학교에서도'))"
    assert python(IMPORT_PATH + program, cwd=tmp_path).stdout == f"{own.encode('학교에서도')}\n"


def test_other_code_under_the_same_name_is_noticed(own, tmp_path, monkeypatch):
    class Changed(EveryN):
        def cuts(self, chunk):
            return range(len(chunk))

    own.save(tmp_path / "tok.json")
    monkeypatch.setitem(pre_tokenizers.BY_NAME, "every_n", Changed)
    with pytest.raises(KotokError, match="now gets other ids; register the same code"):
        kotok.load(tmp_path / "tok.json")


def test_settings_that_saving_would_lose_are_refused_before_training():
    @kotok.register
    class Forgetful(EveryN):
        name = "my_forgetful"

        def settings(self):
            return {}

    with pytest.raises(KotokError, match="Forgetful would not survive saving"):
        kotok.Pipeline(normalizers.NFC(), Forgetful(5), learners.BpeLearner(700))


class Private(pre_tokenizers.PreTokenizer):
    name = "my_private"

    def __init__(self, n=2):
        self._n = n
        self._cache = {}
        self._calls = 0

    def cuts(self, chunk):
        self._calls += 1
        return self._cache.setdefault(chunk, range(0, len(chunk), self._n))


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({}, r"its settings\(\) lacks n; make it return"),
        ({"settings": lambda self: {"n": 2}}, "would not survive saving"),
        ({"from_settings": classmethod(lambda cls, settings: cls())}, "would not survive saving"),
    ],
)
def test_a_private_setting_that_saving_would_lose_is_refused(methods, message):
    stage = kotok.register(type("Lossy", (Private,), methods))
    with pytest.raises(KotokError, match=message):
        kotok.Pipeline(normalizers.NFC(), stage(3), learners.BpeLearner(700))


def test_a_saved_private_setting_and_a_filled_cache_are_fine():
    stage = kotok.register(type("Kept", (Private,), {"settings": lambda self: {"n": self._n}}))(3)
    stage.cuts("학교에서도")
    pipeline = kotok.Pipeline(normalizers.NFC(), stage, learners.WholeUnitLearner(287))
    tok = pickle.loads(pickle.dumps(pipeline.train(["학교에서도"] * 2)))
    assert tok.tokenize("학교에서도") == ["▁학교에", "서도"]


def test_cuts_in_bytes_are_noticed():
    @kotok.register
    class InBytes(pre_tokenizers.PreTokenizer):
        name = "in_bytes"

        def cuts(self, chunk):
            return [len(chunk.encode())]

    with pytest.raises(KotokError, match="positions in characters, not bytes"):
        kotok.train(SAMPLE, "in_bytes+bpe-700")


@pytest.mark.parametrize(
    ("stage", "method", "result"),
    [
        (EveryN, "cuts", ["가", "나"]),
        (EveryN, "cuts", [0.5]),
        (EveryN, "cuts", None),
        (NoBrackets, "normalize", None),
        (SuffixModel, "segment", [0, 1]),
        (SuffixModel, "segment", None),
    ],
)
def test_a_result_of_the_wrong_type_names_the_stage(stage, method, result, monkeypatch):
    monkeypatch.setattr(stage, method, lambda self, text: result)
    with pytest.raises(KotokError, match=rf"^{stage.__name__}\(\) .*; make {method} return"):
        train_small(["가나다"], "no_brackets+every_n+my.suffix-1k").encode("가나다")


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        (EveryN(), "give a class that derives from one of: kotok.normalizers.Normalizer"),
        (type("Bad", (EveryN,), {"name": "a+b"}), "give the class a name in lower case"),
        (type("Bad", (EveryN,), {"name": "mine-8k"}), "does not end in a size"),
        (type("Bad", (pre_tokenizers.Mecab,), {}), "'mecab' is built in"),
        (type("Bad", (pre_tokenizers.PreTokenizer,), {"name": "a_b"}), "lacks the method cuts"),
        (type("Bad", (EveryN,), {"name": "mecab-verbs"}), "kept for built-in stages; .* _ or ."),
        (type("Bad", (EveryN,), {"name": "mine"}), "such as 'my_mine'"),
        (type("Bad", (EveryN,), {"name": "no_brackets"}), "names the Normalizer NoBrackets"),
        (type("Bad", (NoBrackets,), {"name": "my.suffix"}), "names the Learner SuffixLearner"),
    ],
)
def test_a_bad_stage_gets_cause_and_cure(stage, message):
    with pytest.raises(KotokError, match=message):
        kotok.register(stage)


def test_a_stage_whose_init_has_no_module_is_checked_as_a_users(own_registry):
    class Made(normalizers.Normalizer):
        name = "made_by_exec"

        def __init__(self, size=1):
            self.size = size

        def normalize(self, text):
            return text

    Made.__init__.__module__ = None
    kotok.register(Made)
    with pytest.raises(KotokError, match="size"):
        kotok.Pipeline(Made(), pre_tokenizers.Eojeol(), learners.BpeLearner(300))
