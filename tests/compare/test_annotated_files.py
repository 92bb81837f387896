"""Gold morphemes, entities, parallel text and labelled tasks, in the forms that they come in."""

import unicodedata

import pytest

import kotok
from kotok.compare.inputs.annotations import read_annotations
from kotok.compare.inputs.entities import read_entities
from kotok.compare.inputs.gold import GoldSentence, read_gold
from kotok.compare.inputs.texts import Domain
from kotok.compare.options import CompareOptions

THREE_COLUMNS = """#맛집에\t# 맛집 에\tSW NNG JKB
가지\t가 지\tVV EC
않고,\t않 고 ,\tVX EC SP
봤다\t보 았 다\tVV EP EF
"""
KLUE = """## 칼럼명 : INDEX\tWORD_FORM\tLEMMA\tPOS\tHEAD\tDEPREL
## dev_00000\t#맛집에 가지 않고, 봤다
1\t#맛집에\t# 맛집 에\tSW+NNG+JKB\t2\tNP
2\t가지\t가 지\tVV+EC\t3\tVP
3\t않고,\t않 고 ,\tVX+EC+SP\t4\tVP
4\t봤다\t보 았 다\tVV+EP+EF\t0\tVP
"""
CONLLU = """# text = #맛집에 가지 않고, 봤다
1\t#\t#\tSYM\tsu\t_\t2\tdep\t_\tSpaceAfter=No
2\t맛집에\t맛집+에\tADV\tncn+jca\t_\t3\tobl\t_\t_
3-4\t가지\t_\t_\t_\t_\t_\t_\t_\t_
3\t가\t가\tVERB\tpvg\t_\t7\tconj\t_\t_
4\t지\t지\tPART\tecx\t_\t3\tmark\t_\t_
4.1\t그\t그\tPRON\tnpp\t_\t_\t_\t_\t_
5\t않고\t않\tAUX\tpx+ecc\t_\t3\taux\t_\tOrigLemma=않+고|SpaceAfter=No
6\t,\t,\tPUNCT\tsp\t_\t5\tpunct\t_\t_
7\t봤다\t보+았+다\tVERB\tpvg+ep+ef\t_\t0\troot\t_\t_
"""
SENTENCE = GoldSentence("#맛집에 가지 않고, 봤다", [1, 2, 3, 6, 9, 10], [1, 3, 6, 9, 10], [3])
NER = (
    "## 컬럼명 : CHAR\tNE_TAG\n## dev_0\t<서 울:LC>\n서\tB-LC\n \tI-LC\n울\tI-LC\n김\tB-PS\n#\tO\n"
)


def annotations(**paths):
    return read_annotations(CompareOptions(**paths), [Domain.of("a", ["가"])])


@pytest.mark.parametrize("text", [THREE_COLUMNS, KLUE, CONLLU])
def test_each_gold_format_gives_the_same_sentences(write, text):
    assert read_gold(write("gold", f"{text}\n{text}")) == [SENTENCE] * 2
    untidy = unicodedata.normalize("NFD", f"\n{text}\n \n\n{text}").replace("\n", " \r\n")
    assert read_gold(write("gold", untidy, "utf-16")) == [SENTENCE] * 2


def test_gold_with_every_field_in_quotes(write):
    quoted = "".join(
        '"' + line.replace("\t", '"\t"') + '"\n' for line in THREE_COLUMNS.splitlines()
    )
    assert read_gold(write("gold", quoted)) == [SENTENCE]


def test_a_published_eojeol_with_too_few_tags_is_not_scored(write):
    (sentence,) = read_gold(write("gold", KLUE.replace("VX+EC+SP", "VX+EC")))
    assert sentence.cuts == [1, 3, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (THREE_COLUMNS + "책을\t책 을\tNNG\n", "line 5 is not a gold eojeol"),
        (THREE_COLUMNS + KLUE, "line 7 is not a gold eojeol"),
        ("그냥 문장이다.\n", "line 1 is not a gold eojeol"),
        ("", "has no eojeol with several morphemes"),
    ],
)
def test_what_is_not_gold_is_refused(write, text, message):
    with pytest.raises(kotok.KotokError, match=message):
        read_gold(write("gold", text))


def test_entities(write):
    assert read_entities(write("ner", NER)) == [("서 울김#", [(0, 3), (3, 4)])]
    with pytest.raises(kotok.KotokError, match="line 8 is not a character and its tag"):
        read_entities(write("ner", NER + "서울\tB-LC\n"))


def test_parallel_text_comes_as_a_table_or_as_two_files_in_either_order(write):
    pairs = [('"비가 온다', "Rain, again"), ("눈", "Snow")]
    korean, english = write("a.txt", '"비가 온다\r\n눈\r\n'), write("b.txt", "Rain, again\nSnow")
    for paths in (
        [write("a.tsv", 'EN\tja\tko\nRain, again\t雨\t"비가 온다\nSnow\t雪\t눈\n')],
        [write("a.csv", '번역\n\n한국어;영어\n"""비가 온다";Rain, again\n;\n눈;Snow\n', "utf-16")],
        [korean, english],
        [english, korean],
    ):
        assert list(annotations(parallel=paths).parallel.values()) == [pairs]
    with pytest.raises(kotok.KotokError, match=r"has 2 lines and .* has 1"):
        annotations(parallel=[korean, write("c.txt", "Snow")])


def test_tasks_are_paired_by_name_as_nsmc_has_them(write, tmp_path):
    rows = 'id\tdocument\tlabel\n1\t"좋다\t1\n2\t\t0\n3\t싫다\t0\n'
    write("nsmc/ratings_train.txt", rows)
    with pytest.raises(kotok.KotokError, match=r"cannot read .*ratings_test\.txt"):
        annotations(tasks=[tmp_path / "nsmc"])
    write("nsmc/ratings_test.txt", rows + "4\t별로\t0\n")
    examples = [('"좋다', "1"), ("싫다", "0")]
    task = ("ratings", examples, [*examples, ("별로", "0")])
    assert annotations(tasks=[tmp_path / "nsmc"]).tasks == {"ratings": task}
