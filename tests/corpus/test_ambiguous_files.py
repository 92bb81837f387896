"""Files that could be read in two ways: the plain reading is taken, or kotok asks."""

import json
import zipfile

import pytest

from kotok import Corpus, KotokError, KotokWarning

REVIEWS = ["배송 빨라요", "맛이 너무 없어요 정말", "다시는 안 살 것 같아요"]
PROSE = "좋은 영화\n와, 내용\n아, 이건 진짜 최고의 영화다\n음, 나는 그냥 그랬던 것 같다"


def test_a_txt_with_commas_is_lines(write):
    assert list(Corpus(write("a.txt", PROSE))) == PROSE.splitlines()
    with pytest.raises(KotokError, match=r"looks like a table.*--format text"):
        list(Corpus(write("a.txt", PROSE.replace(", ", ","))))


def test_a_txt_that_is_read_as_a_table_says_so(write, command):
    path = write("a.txt", "id\ttext\n1\t비가 온다\n")
    assert "a.txt is read as a table; --format text" in command("terms", path)[2]
    assert command("terms", path, "-q")[2] == ""


def test_a_first_row_of_data_is_kept(write):
    path = write(
        "a.csv", "배송 빨라요,긍정\n맛이 너무 없어요 정말,부정\n다시는 안 살 것 같아요,부정"
    )
    assert list(Corpus(path, column=1)) == list(Corpus(path, column=1, header=False)) == REVIEWS
    assert list(Corpus(path, column=1, header=True)) == REVIEWS[1:]


@pytest.mark.parametrize("rest", ["", ",부정"])
def test_a_first_row_that_may_be_a_header_is_asked_about(write, command, rest):
    first = "배송 최고,택배" if rest else "최고"
    path = write("a.csv", "\n".join([first, *(review + rest for review in REVIEWS)]))
    with pytest.raises(KotokError, match=r"whether the row .*최고.* --header or --no-header"):
        list(Corpus(path, column=1))
    for flag, count in (("--header", 3), ("--no-header", 4)):
        output = command("encode", "-t", "jamo-500", path, "--column", "1", flag)[1]
        assert len(output.splitlines()) == count


@pytest.mark.parametrize(
    "labels", [("상품,문의",) * 3, ("질문", "명령", "서술"), ("긍정", "부정", "부정")]
)
def test_a_label_that_is_a_usual_heading_makes_no_header(write, labels):
    rows = [f"{review},{label}" for review, label in zip(REVIEWS, labels, strict=True)]
    assert list(Corpus(write("a.csv", "\n".join(rows)), column=1)) == REVIEWS


@pytest.mark.parametrize("middle", ["문의,상품", "\n후기"])
def test_no_header_is_found_below_sentences(write, middle):
    label = ",품질" if "," in middle else ""
    rows = [REVIEWS[0] + label, middle, *(review + label for review in REVIEWS[1:])]
    assert len(list(Corpus(write("a.csv", "\n".join(rows)), column=1))) == 4


@pytest.mark.parametrize("header", ["영화명,한줄평", "0,1", "작성일,2024-01-01\n이름,내용"])
def test_unusual_headers(write, header):
    rows = [f"{name},{review}" for name, review in zip("갑을병", REVIEWS, strict=True)]
    assert list(Corpus(write("a.csv", "\n".join([header, *rows])))) == REVIEWS


def test_a_surveys_questions_are_its_header(write):
    rows = [f"2024/03/01 오후 2:11:05 GMT+9,{review}" for review in REVIEWS]
    path = write("a.csv", "\n".join(["타임스탬프,개선할 점을 적어 주세요.", *rows]))
    assert list(Corpus(path)) == REVIEWS


def test_sentences_under_a_name_such_as_user_are_text(write):
    path = write("a.csv", "user,content\n" + "".join(f"{review},문의\n" for review in REVIEWS))
    with pytest.raises(KotokError, match="cannot detect which column"):
        list(Corpus(path))
    corpus = Corpus(path, column="content")
    assert len(list(corpus)) == 3
    assert corpus.report.endswith("skipped 3 in 'user'")


def test_an_inner_corpus_keeps_its_own_header_option(write):
    path = write("a.csv", "text\n비가 온다\n")
    corpus = Corpus([Corpus(path, header=False), path], header=True)
    assert list(corpus) == ["text", "비가 온다", "비가 온다"]


def test_joined_files_lose_only_their_repeated_headers(write):
    corpus = Corpus(write("a.csv", "\ufeffid,text\n1,비가 온다\n" * 2))
    assert list(corpus) == ["비가 온다"] * 2
    assert corpus.report.endswith("skipped 1 repeated headers")


def test_reviews_and_messages_win_over_longer_names(write):
    shop = "상품명,후기\n국내산 햇 감자 5kg,좋아요\n제주 노지 감귤 10kg,배송 빨라요"
    assert list(Corpus(write("a.csv", shop))) == ["좋아요", "배송 빨라요"]
    chat = "Date,User,Message\n10:00,우리 팀 김 대리,네\n10:01,옆 팀 박 과장,ㅇㅋ"
    assert list(Corpus(write("a.csv", chat))) == ["네", "ㅇㅋ"]


@pytest.mark.parametrize("reviews", [("좋아요", "배송 빨라요"), ("최고", "별로")])
def test_short_texts_beside_long_names_are_asked_about(write, reviews):
    for heading, count in (("품목", 2), ("상품명", 20)):
        rows = [f"국내산 햇 감자 {row}kg,{reviews[row % 2]}" for row in range(count)]
        with pytest.raises(KotokError, match=rf"--column.*'{heading}'.*'한마디'"):
            list(Corpus(write("a.csv", "\n".join([f"{heading},한마디", *rows]))))


def test_text_in_other_columns_is_counted(write):
    corpus = Corpus(
        write("a.csv", "id,제목,본문,url\n1,날씨,비가 많이 온다,a.kr\n2,,눈이 온다,b.kr\n")
    )
    assert len(list(corpus)) == 2
    assert corpus.report.endswith("in '본문'; skipped 1 in '제목'")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_quotes_in_a_tsv_follow_one_rule(write, end):
    texts = ['"어머니, 저 왔어요."', '"그래."']
    rows = [f"{number}\t{text}" for number, text in enumerate(["말이 없다"] * 20_000 + texts)]
    path = write("a.tsv", end.join(["id\ttext", *rows]))
    assert list(Corpus(path))[-2:] == texts
    assert list(Corpus(path, quoting=True))[-2:] == ["어머니, 저 왔어요.", "그래."]


def test_a_tsv_from_excel_loses_the_quotes_around_commas(write):
    path = write("a.txt", 'id\ttext\r\n1\t"어머니, 저 왔어요."\r\n2\t그래.\r\n', "utf-16")
    assert list(Corpus(path)) == ["어머니, 저 왔어요.", "그래."]


def test_quotes_that_may_join_two_rows_are_asked_about(write):
    path = write("a.tsv", 'id\ttext\n1\t"가자\n2\t그래"\n')
    with pytest.raises(KotokError, match="--quoting or --no-quoting"):
        list(Corpus(path))
    assert list(Corpus(path, quoting=False)) == ['"가자', '그래"']


def test_a_delimiter_against_the_suffix_is_asked_about_unless_plain(write, command):
    path = write("a.csv", "좋아요\t정말로요\n싫어요\t정말로요\n")
    with pytest.raises(KotokError, match="may have tabs; choose with --delimiter"):
        list(Corpus(path))
    assert list(Corpus(path, delimiter=",")) == ["좋아요\t정말로요", "싫어요\t정말로요"]
    assert "text 2   싫어요\n" in command("inspect", path, "--delimiter", "tab", "--column", "1")[1]
    with pytest.raises(KotokError, match="give one character"):
        Corpus(path, delimiter="::")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("1\n00:00:01,000 --> 00:00:02,500\n안녕하세요\n", "SRT"),
        ("WEBVTT\n\n00:01.000 --> 00:02.500\n안녕하세요\n", "WebVTT"),
        ("민수 님과 카카오톡 대화\n\n[민수] [오후 3:01] 안녕\n", "KakaoTalk"),
        ("민수 님과 카카오톡 대화\n\n2024년 1월 5일 오후 3:01, 민수 : 안녕\n", "KakaoTalk"),
        ("Talk_2024.1.5\n\n2024. 11. 15. 오후 3:01, 민수 : 안녕\n", "KakaoTalk"),
    ],
)
def test_subtitles_and_chat_logs_get_a_warning(write, text, name):
    path = write("a.txt", text)
    with pytest.warns(KotokWarning, match=f"{name}.*; remove"):
        texts = list(Corpus(path))
    assert texts == list(Corpus(path, format="text"))


def test_json_keyed_by_row(write):
    rows = [{"본문": text, "점수": 1} for text in REVIEWS]
    path = write("a.json", json.dumps(dict(enumerate(rows))))
    for column in (None, "본문", "*.본문"):
        assert list(Corpus(path, column=column)) == REVIEWS
    path = write("a.json", json.dumps(dict(zip("abc", rows, strict=True))))
    with pytest.raises(KotokError, match=r"choose from: '\*\.본문'"):
        list(Corpus(path, column="본문"))


def test_json_with_rows_as_lists_gets_a_warning(write):
    frame = {"columns": ["0", "1"], "data": [[f"오늘 {text}", "좋음"] for text in REVIEWS]}
    with pytest.warns(KotokWarning, match='orient="records"'):
        list(Corpus(write("a.json", json.dumps(frame))))


def test_noncharacters_in_json_are_text(write):
    texts = ["가\ufdd0나", "\ufdd1"]
    assert list(Corpus(write("a.json", json.dumps(texts, ensure_ascii=False)))) == texts


def parquet(tmp_path, **columns):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    return tmp_path / "a.parquet"


def test_only_the_strings_of_parquet_are_converted(tmp_path):
    import pyarrow

    # Python has no date this late, with pandas or without.
    late = pyarrow.array([2**60] * 3, pyarrow.timestamp("ms"))
    nested = pyarrow.StructArray.from_arrays([late, REVIEWS], ["at", "text"])
    nanoseconds = pyarrow.array([1, 2, 3], pyarrow.timestamp("ns"))
    assert list(Corpus(parquet(tmp_path, at=late, seen=nanoseconds, post=nested))) == REVIEWS


def test_parquet_maps_give_values_by_key(tmp_path):
    import pyarrow

    pairs = [[("ko", text), ("en", "no")] for text in REVIEWS]
    by_language = pyarrow.array(pairs, pyarrow.map_(pyarrow.string(), pyarrow.string()))
    path = parquet(tmp_path, says=by_language)
    assert list(Corpus(path, column="says.ko")) == list(Corpus(path)) == REVIEWS


def test_undecodable_parquet_cells_are_faults_only_in_the_text_column(tmp_path):
    path = parquet(tmp_path, text=["가".encode(), "나".encode("cp949")], image=[b"\x89\xff"] * 2)
    with pytest.raises(KotokError, match="row 2 has bytes that are not UTF-8"):
        list(Corpus(path))
    corpus = Corpus(path, skip_bad=True)
    with pytest.warns(KotokWarning):
        assert list(corpus) == ["가"]
    assert corpus.report.endswith("skipped 1 undecodable")


def workbook(tmp_path, cells, old="", new=""):
    """Save a column of cells, with `old` replaced in the XML. openpyxl escapes nothing."""
    import openpyxl

    book = openpyxl.Workbook()
    for cell in ["text", *cells]:
        book.active.append([cell])
    book.save(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain:
        files = {name: plain.read(name).decode().replace(old, new) for name in plain.namelist()}
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as edited:
        for name, content in files.items():
            edited.writestr(name, content)
    return tmp_path / "a.xlsx"


def test_cells_are_read_as_excel_shows_them(tmp_path):
    stored = ["img_x005F_x1080_", "_xD83D__xDE00_", "가_x000D_\n나", "_x005F_x000D_"]
    assert list(Corpus(workbook(tmp_path, stored))) == ["img_x1080_", "😀", "가\n나", "_x000D_"]
    with pytest.raises(KotokError, match="row 2 has a lone surrogate"):
        list(Corpus(workbook(tmp_path, ["_xD83D_"])))


def test_a_strict_workbook_is_refused_by_name(tmp_path):
    usual = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    path = workbook(
        tmp_path, ["가"], usual, "http://purl.oclc.org/ooxml/officeDocument/relationships"
    )
    with pytest.raises(KotokError, match="Strict Open XML"):
        list(Corpus(path))
