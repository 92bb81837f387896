"""kotok.analyzer, compared with the real libraries."""

import importlib.util
import inspect
import json
import os
import pickle
import shutil
import signal
import unicodedata

import pytest
from awkward_text import texts
from conftest import JAVA_TAGGERS, needs_java, needs_reference, python, with_needs
from hypothesis import given, settings

import kotok
from kotok import KotokError, analyzers
from kotok._util.per_process import PerProcess
from kotok.analyzers import java_process, konlpy
from kotok.analyzers.mecab import ReferenceMecabAnalyzer
from kotok.analyzers.morpheme_spans import find_spans

every_analyzer = pytest.mark.parametrize("name", with_needs(analyzers.BY_NAME))
SENTENCE = "날씨가 추워서 학교에 갔다."


@pytest.fixture
def own_java(monkeypatch):
    """A Java process for one test, so that the shared process keeps its started taggers."""
    java = java_process.JavaProcess()
    monkeypatch.setattr(java_process, "JAVA", PerProcess(lambda: java))
    yield java
    java.stop()


@every_analyzer
def test_results_have_konlpys_shapes(name):
    analyzer = kotok.analyzer(name)
    tagged = analyzer.pos(SENTENCE)
    assert {type(pair) for pair in tagged} == {tuple}
    assert analyzer.morphs(SENTENCE) == [form for form, _ in tagged]
    assert analyzer.pos(SENTENCE, join=True) == ["/".join(pair) for pair in tagged]
    eojeols = analyzer.pos(SENTENCE, flatten=False)
    assert [pair for eojeol in eojeols for pair in eojeol] == tagged
    assert [form for form, _ in eojeols[2]] == ["학교", "에"]
    assert analyzer.nouns(SENTENCE) == ["날씨", "학교"]
    assert {"춥다", "가다", "학교"} <= set(analyzer.lemmas(SENTENCE))
    assert pickle.loads(pickle.dumps(analyzer)).pos(SENTENCE) == tagged


@every_analyzer
def test_text_that_breaks_the_libraries(name):
    analyzer = kotok.analyzer(name)
    for blank in ("", "  \n\u3000"):
        assert analyzer.pos(blank) == analyzer.nouns(blank) == analyzer.sentences(blank) == []
    assert "".join(analyzer.morphs("학교🍜\0 a/b+c 사과")) == "학교🍜\0a/b+c사과"
    assert analyzer.pos(unicodedata.normalize("NFD", SENTENCE)) == analyzer.pos(SENTENCE)
    with pytest.raises(KotokError, match="at position 2;"):
        analyzer.nouns("좋아\ud83d요")
    with pytest.raises(KotokError, match="not a str"):
        analyzer.morphs(None)


@pytest.mark.parametrize("name", with_needs(["mecab", "mecab-stock", *JAVA_TAGGERS]))
@given(text=texts)
@settings(max_examples=60)
def test_every_character_is_in_a_morpheme(name, text):
    morphemes = analyzers.BY_NAME[name]().morphemes(text)
    covered = {i for morpheme in morphemes for i in range(morpheme.start, morpheme.end)}
    assert all(char.isspace() or i in covered for i, char in enumerate(text))


@needs_reference
@given(texts)
def test_native_tags_and_lemmas_equal_those_of_python_mecab_ko(text):
    assert kotok.analyzer("mecab").morphemes(text) == ReferenceMecabAnalyzer().morphemes(text)


def test_kiwi_gives_kiwis_morphemes(sample_lines):
    from kiwipiepy import Kiwi

    kiwi, analyzer = Kiwi(num_workers=1), kotok.analyzer("kiwi")
    for line in sample_lines:
        expected = [(token.form, token.tag) for token in kiwi.tokenize(line, match_options=0)]
        assert analyzer.pos(line) == expected


@pytest.mark.parametrize("name", ["mecab", "mecab-stock", *JAVA_TAGGERS])
def test_each_method_of_konlpy_takes_the_same_arguments(name):
    import konlpy.tag

    def parameters(method):
        listed = inspect.signature(method).parameters.values()
        return [(one.name, one.default) for one in listed if one.kind != one.KEYWORD_ONLY]

    theirs = getattr(konlpy.tag, name.removesuffix("-stock").title())
    methods = [method for method in dir(theirs) if not method.startswith("_")]
    assert len(methods) >= 3
    for method in methods:
        ours = getattr(analyzers.BY_NAME[name](), method)
        assert parameters(ours)[1:] == parameters(getattr(theirs, method))[2:]
        with pytest.raises(KotokError, match="not a str"):
            ours(phrase=None)
    assert any(tag.startswith("N") for tag in analyzers.BY_NAME[name]().tagset)


def test_calls_in_konlpys_style():
    mecab = kotok.analyzer("mecab")
    assert mecab.pos("학교에", False, True) == [["학교/NNG", "에/JKB"]]
    assert mecab.morphs(phrase="학교에") == mecab.morphs(text="학교에") == ["학교", "에"]


@needs_java
def test_calls_of_okt_and_hannanum_in_konlpys_style():
    okt, hannanum = kotok.analyzer("okt"), kotok.analyzer("hannanum")
    expected = [("가다", "Verb"), ("ㅋㅋㅋ", "KoreanParticle")]
    assert (
        okt.pos("갔닼ㅋㅋㅋㅋ", True, True) == okt.pos("갔닼ㅋㅋㅋㅋ", norm=1, stem=1) == expected
    )
    assert okt.normalize(" 되나욬ㅋㅋㅋㅋㅋ  a\t샤릉해🍜\n") == " 되나요ㅋㅋㅋ  a\t사랑해🍜\n"
    assert hannanum.pos("학교에", 22) == [("학교", "NC"), ("에", "JC")]
    assert hannanum.analyze("또🍜") == [[[("또", "maj")]], [[("🍜", "sy")]]]
    assert (okt.normalize(""), hannanum.analyze(" ")) == ("", [])


@needs_java
def test_the_java_taggers_give_what_konlpy_gives(sample_lines):
    lines = [line for line in sample_lines if max(line) <= "힣" and not set(line) & set("/+^")][:15]
    calls = [[name, method, {}] for name in JAVA_TAGGERS for method in ("pos", "nouns")]
    calls += [["okt", "phrases", {}], ["okt", "morphs", {"norm": True, "stem": True}]]
    calls += [["hannanum", "pos", {"ntags": 22}], ["hannanum", "analyze", {}]]
    calls += [["okt", "normalize", {}]]
    program = f"""
        import functools, json, konlpy.tag
        tagger = functools.cache(lambda name: getattr(konlpy.tag, name.title())())
        print(json.dumps([
            [getattr(tagger(name), method)(line, **options) for line in {lines!r}]
            for name, method, options in {calls!r}
        ]))
    """
    expected = json.loads(python(program).stdout)
    for (name, method, options), results in zip(calls, expected, strict=True):
        call = getattr(kotok.analyzer(name), method)
        assert json.loads(json.dumps([call(line, **options) for line in lines])) == results


@needs_java
def test_hannanum_under_a_path_with_a_space_is_an_error_and_not_other_ids(tmp_path):
    installed = importlib.util.find_spec("konlpy").submodule_search_locations[0]
    shutil.copytree(installed, tmp_path / "my env" / "konlpy")
    result = python(
        f"""
        import sys, kotok
        sys.path.insert(0, {str(tmp_path / "my env")!r})
        kotok.analyzer("hannanum")
        """
    )
    assert "KotokError: hannanum cannot read its dictionary" in result.stderr


@needs_java
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_java_process_that_hangs_or_dies_is_replaced(own_java, monkeypatch):
    analyzer = kotok.analyzer("hannanum")
    with monkeypatch.context() as patch:
        own_java.process.send_signal(signal.SIGSTOP)
        patch.setattr(java_process, "TIMEOUT_SECONDS", 0.2)
        with pytest.raises(KotokError, match="hannanum gave no answer for '학교'"):
            analyzer.pos("학교")
    assert analyzer.morphs("학교에") == ["학교", "에"]
    own_java.process.kill()
    own_java.process.wait()
    assert analyzer.morphs("학교에") == ["학교", "에"]


@needs_java
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hannanum", '"나"가나가가""가가""나가""나나""나나"나"가나나나'),
        ("hannanum", "가)" * 15),
        ("kkma", "아" * 90),
        ("kkma", "이이이이이가" * 3 + "이이"),
        ("kkma", "ㄴ" * 20),
    ],
    ids=["quotes", "brackets", "repeats", "broken repeats", "jamo"],
)
def test_text_that_would_take_a_tagger_minutes_is_sent_in_parts(name, text):
    analyzer = kotok.analyzer(name)
    passages = [passage for _, passage in analyzer._passages(text)]
    assert "".join(passages) == text
    assert max(map(len, passages)) < 10
    assert analyzer.morphemes(text)[-1].end == len(text)


@needs_java
def test_okt_does_not_put_back_what_norm_removed():
    okt = kotok.analyzer("okt")
    assert okt.pos("대박ㅋㅋㅋㅋㅋ", norm=True) == [("대박", "Noun"), ("ㅋㅋㅋ", "KoreanParticle")]
    for text in ("이것도 되나욬ㅋㅋㅋㅋㅋㅋ", "좋아요ㅠㅠㅠㅠㅠㅠㅠ 최고"):
        for options in ({"norm": True}, {"norm": True, "stem": True}):
            assert okt.morphs(text, **options) == okt._call("morphs", text, options)
    forms = okt.morphs("🍜대박ㅋㅋㅋㅋㅋ🍜 끝🍜", norm=True)
    assert forms == ["🍜", "대박", "ㅋㅋㅋ", "🍜", "끝", "🍜"]


@needs_java
def test_a_word_that_a_tagger_fails_on_does_not_affect_the_others(monkeypatch):
    hannanum, word = kotok.analyzer("hannanum"), "사과" * 15
    text = f"학교에 간다 {word} 집에 왔다"
    assert "S" not in {tag for _, tag in hannanum.pos(text)}
    monkeypatch.setattr(type(hannanum), "word_chars", 30)
    monkeypatch.setattr(type(hannanum), "syllable_repeats", None)
    assert hannanum.pos(text) == [
        *hannanum.pos("학교에 간다"),
        (word, "S"),
        *hannanum.pos("집에 왔다"),
    ]


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("okt", "가" * 100 + "|가"),
        ("komoran", "가" * 100 + "|가"),
        ("komoran", "학교에 " * 49 + "학교에서| 간다"),
        ("kkma", "a" * 20 + "|a"),
        ("kkma", "이가이가이가이가|이가 이가"),
        ("kkma", "ㄴㄹㅋㅋㅏ|ㄴ " + "ㅋ" * 20),
        ("hannanum", "a" * 20 + "|a"),
        ("hannanum", "사과" * 4 + "|사과"),
        ("hannanum", "가)나]다}라|>마 (가)"),
        ("hannanum", "가,이가:이가;이가|,이"),
        ("hannanum", "'가'나|'다'"),
    ],
)
def test_passages_end_where_the_saved_rules_say(name, marked):
    """Other passages give other ids, so a change here needs a new `RULES`."""
    passages = analyzers.BY_NAME[name]()._passages(marked.replace("|", ""))
    assert [passage for _, passage in passages] == [part.strip() for part in marked.split("|")]
    assert konlpy.RULES == 1


def test_without_java_the_error_says_what_to_install(write):
    worker = write(
        "worker.py",
        "import jpype; jpype.getDefaultJVMPath = lambda: '/no/libjvm.so'\n"
        "from kotok.analyzers.java_worker import serve; serve()",
    )
    program = f"""
        import kotok, kotok.analyzers.java_worker
        kotok.analyzers.java_worker.__file__ = {str(worker)!r}
        kotok.analyzer("okt")
    """
    last_line = python(program).stderr.splitlines()[-1]
    assert last_line.startswith("kotok.KotokError: okt could not start Java")
    assert "install a JDK" in last_line


@pytest.mark.parametrize(
    ("text", "forms", "spans"),
    [
        ("학교에 갔다", "학교 에 가 았 다", [(0, 2), (2, 3), (4, 5), (4, 5), (5, 6)]),
        ("간다", "가 ㄴ다", [(0, 1), (0, 2)]),
        ("추워서", "춥 어서", [(0, 1), (1, 3)]),
        ("사과다", "사과 이 다", [(0, 2), (2, 2), (2, 3)]),
        ("달아서 좋다", "달 아 좋 다", [(0, 1), (1, 3), (4, 5), (5, 6)]),
        ("a/b+c", "a c", [(0, 1), (4, 5)]),
    ],
)
def test_base_forms_are_placed_in_the_text(text, forms, spans):
    assert find_spans(text, forms.split()) == spans


@every_analyzer
@pytest.mark.parametrize(
    "sentences",
    [
        ["비가 온다.", "우산을 챙겼니?", "응, 챙겼어!"],
        ["2024. 3. 5. Dr. Kim이 3.5달러를 냈다.", "It was cheap.", "끝."],
        ['그는 "비가 온다. 어서 가자!" 라고 말했다.', "정말일까..."],
    ],
)
def test_sentences_are_slices_of_the_text(name, sentences):
    analyzer = kotok.analyzer(name)
    assert analyzer.sentences("  ".join(sentences)) == sentences
    assert analyzer.sentences("제목\r\n\n" + " ".join(sentences)) == ["제목", *sentences]


@pytest.mark.parametrize("name", ["mecab", "kiwi"])
def test_a_final_ending_ends_a_sentence(name):
    split = kotok.analyzer(name).sentences
    assert split("잘 봤습니다.또 올게요.") == ["잘 봤습니다.", "또 올게요."]
    assert split("정말 감사합니다 또 올게요") == ["정말 감사합니다", "또 올게요"]


@pytest.mark.parametrize(
    "marked",
    [
        "밥을 먹었다. |하는 일이 없다.",
        "폰을 샀다. |iPhone이 좋다.",
        "폰을 샀니? |iPhone이 좋다.",
        "집에 가. |빨리 와.",
        "비가 온다. |고 김대중 대통령이 말했다.",
        "가. 사과를 산다. |나. 배를 판다.",
        "목록\n|  다. 감을 딴다.",
        '"비가 온다." 하고 말했다. |왜 오니? 하는 얼굴이다.',
        "비가 온다. 라고 말했다.",
        "We sell pears etc. and figs. |They are cheap.",
    ],
)
def test_a_full_stop_ends_a_sentence_unless_it_is_quoted_or_marks_a_list(marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert kotok.analyzer("mecab").sentences(marked.replace("|", "")) == expected


def test_a_wrong_name_or_option_lists_the_choices():
    with pytest.raises(
        KotokError, match=r"unknown analyzer 'kiwy' \(did you mean 'kiwi'.*hannanum"
    ):
        kotok.analyzer("kiwy")
    with pytest.raises(KotokError, match="takes no dictionary; use mecab-stock"):
        kotok.analyzer("mecab", dictionary=".")
