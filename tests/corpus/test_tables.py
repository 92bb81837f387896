"""Tables, JSON and Python objects: each layout gives the texts of the clean file."""

import csv
import gzip
import json
import random

import pytest
from conftest import SAMPLE

import kotok
from kotok import Corpus, KotokError, KotokWarning

TEXTS = ["비가 오면, 집에 간다.", '그가 "좋다"고 했다', "첫 줄이다\n둘째 줄이다"]
CSV = """id,text,label
1,"비가 오면, 집에 간다.",a
2,"그가 ""좋다""고 했다",b
3,"첫 줄이다
둘째 줄이다",a
"""
RECORDS = [{"id": number, "text": text, "label": "a"} for number, text in enumerate(TEXTS)]
RECORDS_WITH_GAP = [*RECORDS, {"id": 3, "text": None, "label": "b"}]


def delimited(delimiter):
    return CSV.replace(",", delimiter).replace(f"{delimiter} ", ", ")


def to_json(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


LAYOUTS = {
    "clean.csv": CSV,
    "semicolons.csv": delimited(";"),
    "spaced.csv": CSV.replace(",", ", ").replace(",  ", ", "),
    "pipes.csv": delimited("|"),
    "excel.tsv": delimited("\t").replace('"비가 오면, 집에 간다."', TEXTS[0]),
    "really-tabs.csv": delimited("\t"),
    "really-a-table.txt": CSV,
    "titled.csv": "2024년 상담 기록,,\n작성일,2024-01-01,\n\n" + CSV,
    "hinted.csv": "sep=;\n" + delimited(";"),
    "gaps.csv": CSV.replace(",a\n", ",a\n\n,,\n"),
    "shouting.csv": CSV.replace("text", " TEXT "),
    "padded.csv": CSV.replace("label\n", "label,,\n").replace(",b\n", ",b,,\n"),
    "indexed.csv": CSV.replace("id,", ",", 1),
    "lines.jsonl": "\n\n".join(map(to_json, RECORDS)),
    "escaped.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "really-lines.json": "\n".join(map(to_json, RECORDS)),
    "own-lines.json": '{"data": [\n' + "\n,".join(map(to_json, RECORDS)) + "\n]}",
    "really-json.txt": to_json(RECORDS),
    "pretty.json": to_json({"name": "상담", "data": RECORDS}, indent=2),
    "frame.json": to_json({"label": {"0": "a"}, "Text": dict(enumerate(TEXTS))}),
}


@pytest.mark.filterwarnings("ignore:.*read as CP949")
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_texts(write, name):
    for encoding, end in (
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r"),
        ("cp949", "\r\n"),
    ):
        path = write(name, LAYOUTS[name].replace("\n", end), encoding)
        assert list(Corpus(path)) == list(Corpus(path, column="text")) == TEXTS, encoding


def test_a_table_gives_the_tokenizer_of_its_text(write, sample_lines, small, saved_bytes):
    rows = "".join(f"{number}\t{line}\t1\n" for number, line in enumerate(sample_lines))
    path = write("ratings.txt", f"id\tdocument\tlabel\n{rows}")
    assert saved_bytes(kotok.train(path, "mecab+bpe-700")) == saved_bytes(small)


def test_nsmc_keeps_its_stray_quotes_and_counts_its_empty_cells(write):
    texts = ['"열고 안 닫는다', '닫기만 한다"', '"통째로"', '"앞" 뒤']
    rows = [*texts, ""]
    table = "".join(f"{number}\t{text}\t0\n" for number, text in enumerate(rows))
    corpus = Corpus(write("ratings_train.txt", f"id\tdocument\tlabel\n{table}"))
    assert list(corpus) == texts
    assert corpus.report.endswith("from 1 file in 'document'; skipped 1 empty")


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_txt_table_with_no_header_is_asked_about_and_loses_no_row(write, delimiter):
    texts = ["참 좋은 영화다", "정말 지루한 영화다", "또 보고 싶다"]
    lines = [f"{number}{delimiter}{text}" for number, text in enumerate(texts)]
    path = write("a.txt", "\n".join(lines))
    with pytest.raises(KotokError, match=r"looks like a table.*--format text"):
        list(Corpus(path))
    assert (
        list(Corpus(path, column=2)) == list(Corpus(path.rename(path.with_suffix(".csv")))) == texts
    )
    assert list(Corpus(path.with_suffix(".csv"), format="text")) == lines


@pytest.mark.parametrize(
    "text",
    [
        "\t들여 쓴 문단이다.\n" * 20,
        "비가 오고, 바람이 분다.\n" * 20,
        "내용\n첫 문장이다, 정말로.\n둘째 문장이다.\n",
        *(f"{mark}\t비가 온다\n" * 5 for mark in ("1.", "•", "제1조", "철수:")),
        "1990, 비가 온다\n" * 5,
        "2023-05-01 12:00:00,123 비가 온다\n" * 20,
        "댓글^^감사\n비가 많이 온다\n",
        "비가 온다\n" * 9 + "번호\t내용\n1\t눈\n",
        "<Meta 실적 발표>\n매출이 늘었다.\n",
        '[속보] 비가 온다\n{이름} 님\n"따옴표"로 시작한다\n',
    ],
)
def test_prose_is_not_taken_for_a_table(write, text):
    assert list(Corpus(write("a.txt", text))) == text.splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "id,document,label\n" + "1,갑은, 을에게, 말했다,0\n" * 5,
        "id\tdocument\tmemo\n" + "1\t비가 온다\n" * 5,
        "1^비가 온다\n2^눈이 온다\n3^해가 난다\n",
        "".join(f"{number},갑은{', 을은' * number}\n" for number in range(9)),
        '<?xml version="1.0"?>\n<p>비가 온다</p>',
    ],
    ids=["bare commas", "trimmed", "carets", "numbered", "xml"],
)
def test_a_ragged_table_is_not_read_as_lines(write, text):
    with pytest.raises(KotokError, match=r"line 2 should have|--format text"):
        list(Corpus(write("a.txt", text)))


def test_the_lines_of_an_open_table_are_not_texts():
    with pytest.raises(KotokError, match="rows of a table"):
        list(Corpus(["id\tdocument\n", "1\t좋다\n", "2\t싫다\n"]))


@pytest.mark.parametrize(
    "text",
    [
        "title,text\n삼성 갤럭시 버즈 프로,좋아요\n",
        "상품,평가\n" + "".join(f"삼성 갤럭시 버즈 프로,좋아요{number}\n" for number in range(20)),
        "상품,평가\n" + "".join(f"새로 나온 상품 {number},\n" for number in range(300)),
    ],
    ids=["named but shorter", "repeating", "empty so far"],
)
def test_a_column_of_names_is_not_taken_for_the_text(write, text):
    with pytest.raises(KotokError, match="cannot detect which column"):
        list(Corpus(write("a.csv", text)))


def test_rows_before_a_short_one_are_not_a_title(write):
    path = write(
        "a.csv",
        "갑,비가 많이 온다,\n을,좋아요,보통\n병,눈이 많이 온다,좋음\n정,해가 곧 난다,좋음\n",
    )
    assert len(list(Corpus(path, column=2))) == 4


def test_a_quote_that_swallows_rows_gets_a_warning(write):
    with pytest.warns(KotokWarning, match="line 2: a quoted cell holds what look like 2 more rows"):
        list(Corpus(write("a.csv", 'id,text\n1,"열림\n2,둘째\n3,화면은 27"\n')))


def test_a_json_record_with_no_text_keeps_its_place(command, write):
    records = [{"text": "학교"}, {"text": None}, {"other": {"a": 1}}, {"text": "가\t"}]
    path = write("a.json", to_json({"data": records}).replace("\\t", "\t"))
    assert command("encode", "-t", "mecab+bpe-32k", path)[1] == "▁학교\n\n\n▁가 <U+0009>\n"


def test_a_second_field_with_that_ending_is_noticed_however_late(write):
    path = write("a.json", to_json({"a": [{"text": "가"}] * 3000, "b": [{"text": "나"}]}))
    with pytest.raises(KotokError, match="several fields that end in 'text'"):
        list(Corpus(path, column="text"))


@pytest.mark.parametrize("delimiter", ",\t;")
def test_what_a_csv_writer_wrote_comes_back(tmp_path, delimiter):
    generator, parts = random.Random(0), ["비가 온다", " ", "\t", ",", ";", "\n", '"', "눈"]
    for _ in range(200):
        texts = ["가 " + "".join(generator.choices(parts, k=5)) + "끝" for _ in range(4)]
        more = [""] * generator.randrange(2)
        with open(tmp_path / "a.csv", "w", encoding="utf-8", newline="") as file:
            header = ["id", "text", *["score"] * len(more)]
            rows = ([number, text, *more] for number, text in enumerate(texts))
            csv.writer(file, delimiter=delimiter).writerows([header, *rows])
        assert list(Corpus(tmp_path / "a.csv")) == texts


@pytest.mark.parametrize(
    "text",
    [
        '"text"\n"1"\t"비가 많이 온다"\n"2"\t"눈이 많이 온다"\n',
        ",질문\n0,비가 많이 온다\n1,\n2,\n3,눈이 많이 온다\n",
        "0\n비가 많이 온다\n눈이 많이 온다\n",
    ],
    ids=["R", "an index", "a series"],
)
def test_headers_that_lack_a_name(write, text):
    assert list(Corpus(write("a.csv", text))) == ["비가 많이 온다", "눈이 많이 온다"]


def test_a_single_column_may_hold_bare_commas(write):
    path = write("a.csv", '리뷰\n좋다, 정말로 좋다\n"그냥 그렇다"\n참 별로다\n')
    assert list(Corpus(path)) == ["좋다, 정말로 좋다", "그냥 그렇다", "참 별로다"]


def test_the_column_is_detected_when_clear_and_asked_for_when_not(write):
    plain = write("a.csv", "날짜,상담 메모,담당\n2024-01-01 10:00,약을 먹고 잠이 온다,김 대리\n")
    assert list(Corpus(plain)) == ["약을 먹고 잠이 온다"]
    chat = write("b.csv", "Q,A,label\n오늘 날씨 어때,비가 올 거예요,0\n")
    with pytest.raises(KotokError, match=r"--column.*'Q' \(오늘 날씨 어때\), 'A'"):
        list(Corpus(chat))
    assert list(Corpus(chat, column=["q", "A"])) == ["오늘 날씨 어때", "비가 올 거예요"]
    with pytest.raises(KotokError, match=r"no column 'lable' .did you mean 'label'"):
        list(Corpus(chat, column="lable"))
    with pytest.warns(KotokWarning, match="is not a table"):
        list(Corpus(SAMPLE, column="text"))


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        (
            "a.csv",
            ["id,text", "1,가", "2,쉼표, 있다", "3,나"],
            "line 3 should have 2 fields, but has 3",
        ),
        ("a.csv", ["id,text", "1,가", "2", "3,나"], "line 3 should have 2 fields, but has 1"),
        (
            "a.csv",
            ["id,text", "1,가", '2,"열림', '3,"나"'],
            "line 3 has a quote that does not close",
        ),
        ("a.csv", ["id,text", "1,가", "2,\udcff", "3,나"], "line 3: the bytes are not valid"),
        ("a.txt", ["가", "\udcff", "나"], "line 2: the bytes are not valid"),
        ("a.jsonl", ['{"text": "가"}', '{"text": ', '{"text": "나"}'], "line 2 is not JSON"),
        ("a.jsonl", ["{", '{"text": "가"}', '{"text": "나"}'], "line 1 is not JSON"),
        (
            "a.jsonl",
            ['{"text": "가"}', '{"text": "\\ud83d"}', '{"text": "나"}'],
            "line 2 has a lone",
        ),
        ("a.json", ["[", '"가",', '"\\ud83d 반쪽",', '"나"]'], "line 3 has a lone surrogate"),
        ("a.json", ["[", '"가",', '"\udcff",', '"나"]'], "line 3: the bytes are not valid"),
    ],
)
def test_a_fault_stops_the_run_or_is_skipped_and_counted(tmp_path, name, lines, message):
    path = tmp_path / name
    path.write_bytes("\n".join(lines).encode(errors="surrogateescape"))
    with pytest.raises(KotokError, match=f"{name}, {message}.*--skip-bad"):
        list(Corpus(path))
    corpus = Corpus(path, skip_bad=True)
    with pytest.warns(KotokWarning, match=message):
        assert list(corpus) == ["가", "나"]
    assert "; skipped 1 " in corpus.report


def test_broken_json_is_named_with_its_line(write):
    with pytest.raises(KotokError, match=r"a\.json, line 3 is not JSON"):
        list(Corpus(write("a.json", '[\n"가",\n나,\n"다"]')))


def test_a_field_path_reaches_nested_json(write):
    sentences = [
        {"form": text, "word": [{"form": word} for word in text.split()]} for text in TEXTS
    ]
    document = {
        "metadata": {"title": "국립국어원 신문 말뭉치"},
        "document": [{"sentence": sentences}],
    }
    path = write("NIKL.json", json.dumps(document, indent=1))
    for column in (
        "document.sentence.form",
        "document[].Sentence[*].form",
        "sentence.form",
        "*.*.form",
    ):
        assert list(Corpus(path, column=column)) == TEXTS
    with pytest.raises(KotokError, match="several fields that end in 'form'"):
        list(Corpus(path, column="form"))
    with pytest.raises(KotokError, match=r"no column 'text'.*'document\.sentence\.form'"):
        list(Corpus(path, column="text"))


def test_json_is_streamed_across_blocks(write, monkeypatch):
    monkeypatch.setattr("kotok.corpus.documents.BLOCK_BYTES", 7)
    texts = ["🍜\\ud83d" * 5, '따옴표 " 뒤의 NaN, 역슬래시 \\', *TEXTS]
    assert list(Corpus(write("a.json", json.dumps([*texts, float("nan"), -float("inf")])))) == texts


def test_a_workbook(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    for row in (["상담 기록"], [], ["번호", "본문"], *enumerate(TEXTS), [], [3, None]):
        book.active.append(row)
    book.create_sheet("메모").append(["이 표는 내부용이다."])
    book.save(tmp_path / "a.xlsx")
    corpus = Corpus(tmp_path / "a.xlsx", column="본문")
    assert list(corpus) == TEXTS
    assert corpus.report.endswith("1 above a header, 1 sheets with no such column, 1 empty")
    book["메모"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert list(Corpus(tmp_path / "a.xlsx")) == TEXTS


def test_parquet_arrow_and_records(tmp_path):
    import pyarrow.parquet

    table = pyarrow.Table.from_pylist(RECORDS_WITH_GAP)
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    (tmp_path / "a.gz").write_bytes(gzip.compress((tmp_path / "a.parquet").read_bytes()))
    for source in (tmp_path / "a.parquet", tmp_path / "a.gz", RECORDS_WITH_GAP, table):
        assert list(Corpus(source)) == TEXTS, source


@pytest.mark.optional
def test_pandas_datasets_and_korpora():
    import datasets
    import pandas
    from Korpora.korpora import Korpus, LabeledSentenceKorpusData

    frame = pandas.DataFrame(RECORDS_WITH_GAP)
    rows = datasets.Dataset.from_list(RECORDS_WITH_GAP)
    korpus = Korpus("", "")
    korpus.train = LabeledSentenceKorpusData("train", TEXTS, [0, 1, 0])
    for source in (frame, rows, rows.to_iterable_dataset(), korpus, korpus.train):
        assert list(Corpus(source)) == TEXTS, source
    with pytest.raises(KotokError, match=r"the split that holds them, one of \['train'\]"):
        list(Corpus(datasets.DatasetDict(train=rows)))


def test_encode_gives_a_line_for_each_row_and_for_each_that_it_skipped(command, write):
    path = write("a.csv", 'id,text\n1,학교에\n2,\n3,a,b\n4,"가\n나"\n')
    status, output, messages = command("encode", "-t", "mecab+bpe-32k", path, "--skip-bad")
    assert (status, output) == (0, "▁학교 에\n\n\n▁가 <U+000A> 나\n")
    assert messages.endswith("from 1 file in 'text'; skipped 1 broken\n")


def test_compare_reads_tables_too(command, write):
    path = write("a.csv", CSV.replace("text", "메모"))
    status, _, messages = command("compare", "--test", path, "--column", "메모", "-t", "jamo-500")
    assert (status, "Read 3 texts" in messages) == (0, True)
