"""`kotok vocab`, its flags, and the way back from its table."""

import csv
import io
import re
import unicodedata

import openpyxl
import pytest
from conftest import SAMPLE, train_small, trained
from other_tokenizers import OTHERS

import kotok
from kotok.training.piece_lists import read_pieces
from kotok.training.review.pieces import list_pieces
from kotok.training.review.secrets import secret_in_piece

pytestmark = pytest.mark.filterwarnings("ignore:.*read as CP949")

AWKWARD = ["=SUM(", "-", "007", "1-2", "1e5", "TRUE", "12345678901234567890", "#N/A", "'s", "3월"]
AWKWARD += ['"가,나"', "🍜맛", "café", "가\u200b나", "\x1b[31m", "a_x0041_", "<U+0041>", "왜?"]


@pytest.fixture
def vocab(command, tmp_path):
    """Run the command on a tokenizer, and give the rows."""

    def run(tokenizer, *arguments):
        tokenizer.save(tmp_path / "tok.json")
        status, output, messages = command("vocab", "-t", tmp_path / "tok.json", *arguments)
        assert status == 0, messages
        return list(csv.DictReader(io.StringIO(output.removeprefix("\ufeff"))))

    return run


@pytest.fixture(scope="module")
def awkward():
    """Each of the awkward strings is a piece, with no space before it."""
    return train_small(AWKWARD * 2, "eojeol-1k", spaces="token")


@pytest.mark.parametrize(
    "strategy", ["mecab+bpe-700", "mecab+wordpiece-700", "jamo+mecab+bpe-700", "gpt+morphbpe-700"]
)
def test_every_id_has_a_readable_row_with_its_count_and_an_example(vocab, strategy, sample_lines):
    tok = trained(strategy)
    rows = vocab(tok, SAMPLE)
    ids = [token_id for row in tok.encode_batch(sample_lines) for token_id in row]
    assert [int(row["id"]) for row in rows] == list(range(tok.vocab_size))
    assert [int(row["count"]) for row in rows] == list(map(ids.count, range(tok.vocab_size)))
    assert any(row["piece"] == row["string"] == "는" for row in rows)
    for row in rows:
        assert "".join(row.values()).isprintable()
        assert not re.search("[\u1100-\u11ff]", row["piece"])
        assert bool(row["example"]) == (row["count"] != "0")
        if re.fullmatch("[가-힣]+", row["string"]) and "jamo" not in strategy:
            assert ("unused" in row["flags"]) == (row["count"] == "0")
            assert row["string"] in row["example"] or row["count"] == "0"
    assert not any(row["flags"] or row["string"] for row in rows[: len(tok.special_tokens)])


@pytest.mark.parametrize("kind", OTHERS)
def test_the_pieces_of_other_libraries_are_text(kind, sample_lines):
    tok = OTHERS[kind]()
    pieces = {piece.id: piece for piece in list_pieces(tok)}
    assert len(pieces) == tok.vocab_size
    for line in sample_lines[:20]:
        for token_id in tok.encode(line):
            assert pieces[token_id].string_to_forbid.lower() in line.lower()


def test_a_folder_that_kotok_exported_has_the_same_pieces(tmp_path):
    for tok in (trained("gpt+morphbpe-700"), trained("eojeol+unigram-700")):
        tok.export(tmp_path, overwrite=True)
        new = list_pieces(kotok.load(tmp_path), base=tok)
        assert not any(piece.shown.isprintable() for piece in new)  # kotok writes NUL as <0x00>


def test_with_a_base_only_new_pieces_are_listed(vocab, small, tmp_path):
    small.save(tmp_path / "base.json")
    tok = kotok.extend(small, ["메트포르민을"] * 3, 2, user_words=["메트포르민"])
    rows = vocab(tok, "--base", tmp_path / "base.json")
    assert {row["piece"] for row in rows} == {"메트포르민", "▁메트포르민"}
    assert "count" not in rows[0]
    assert vocab(tok, "--base", tmp_path / "base.json", "--flagged") == []


def test_an_example_from_decomposed_text_has_syllables(vocab, small, write):
    text = "학교에서 친구를 만났고 도서관에서 책을 읽었으며 " * 3 + "집으로 간다"
    rows = vocab(small, write("a.txt", unicodedata.normalize("NFD", text)))
    assert rows == vocab(small, write("b.txt", text))
    assert any(row["example"].startswith("…") for row in rows)


def test_a_marked_piece_is_gone_after_training_again(vocab, write, tmp_path):
    corpus = write("a.txt", "계좌 110284791356 으로 보낸다\n" * 3)
    tok = train_small(corpus)
    rows = [{**row, "forbid": "yes"} for row in vocab(tok, "--flagged")]
    assert "'110284791356" in [row["string"] for row in rows]
    with open(tmp_path / "review.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *map(dict.values, rows)])
    again = train_small(corpus, forbid=tmp_path / "review.csv")
    assert "▁계좌" in again
    assert not any(row["string"].lstrip("'") in piece for row in rows for piece in again.vocab())


def test_no_cell_of_a_csv_becomes_a_formula_a_number_or_a_date(vocab, awkward, write, tmp_path):
    vocab(awkward, write("corpus.txt", "\n".join(AWKWARD)), "-o", tmp_path / "a.csv")
    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffid,piece,")
    cells = {(row["piece"], row["example"]) for row in csv.DictReader(io.StringIO(text))}
    assert {(f"'{piece}", f"'{piece}") for piece in AWKWARD[:10]} <= cells
    assert {("🍜맛", "🍜맛"), ("<U+001B>[31m", "<U+001B>[31m")} <= cells


def test_a_workbook_has_text_cells(vocab, awkward, tmp_path):
    vocab(awkward, "-o", tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["B"]
    assert {cell.value for cell in cells} >= set(AWKWARD[:13])
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949"])
@pytest.mark.parametrize("deletes_rows", [False, True])
def test_a_reviewed_csv_gives_the_exact_strings(vocab, awkward, tmp_path, encoding, deletes_rows):
    rows = vocab(awkward)
    chosen = [row for row in rows if awkward.id_to_piece(int(row["id"])) in AWKWARD]
    for row in [] if deletes_rows else chosen:
        row["forbid"] = "Y"
    with open(tmp_path / "a.csv", "w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(chosen if deletes_rows else rows)
    assert sorted(read_pieces(tmp_path / "a.csv")) == sorted(AWKWARD)


def test_a_reviewed_workbook_gives_the_exact_strings_and_is_kept(command, vocab, awkward, tmp_path):
    path = tmp_path / "a.xlsx"
    vocab(awkward, "-o", path)
    with pytest.raises(kotok.KotokError, match="all of them would be forbidden"):
        read_pieces(path)
    vocab(awkward, "-o", path)
    workbook = openpyxl.load_workbook(path)
    wanted = set(AWKWARD) - {"a_x0041_"}  # openpyxl would save it without its escape
    for token_id, _, _, forbid, *_ in workbook.active.iter_rows(min_row=2):
        if awkward.id_to_piece(token_id.value) in wanted:
            forbid.value = "예"
    workbook.save(path)
    status, _, messages = command("vocab", "-t", "jamo-500", "-o", path)
    assert (status, "holds a review" in messages) == (1, True)
    assert set(read_pieces(path)) == wanted


@pytest.mark.parametrize(
    ("kind", "pieces"),
    [
        ("phone number", ["010-2847-9135", "01028479135", "+82-10-2847-9135", "(02)731-2120로"]),
        ("phone number", ["010-2847", "2847-9135"]),
        ("e-mail address", ["hong@example.co.kr", "gildong@", "@example.com"]),
        ("resident number", ["850317-1234568", "8503171234568", "850317-2"]),
        ("account number", ["110-284-791356", "35209817461923", "4532-0151-1283-0366"]),
        ("long number", ["791356", "284-791"]),
        ("key", ["sk-9fQ2xLm7", "AKIAJVXUCLZNVYKD", "9f86d081884c7d65", "xKqTzWbRmVnP"]),
        (None, ["2024", "1000000", "1,000,000", "1990-1995", "2024-03-15", "123456", "010", "@"]),
        (
            None,
            ["---@", "@param", "getUtf8Value", "base64encode", "x86_64", "sk-learn", "코로나19"],
        ),
    ],
)
def test_what_looks_like_a_secret(kind, pieces):
    assert {piece: secret_in_piece(piece) for piece in pieces} == dict.fromkeys(pieces, kind)


def test_a_shipped_tokenizer_raises_no_alarm(command):
    _, output, messages = command("vocab", "-t", "mecab+bpe-32k", "--flagged")
    assert (len(output.splitlines()), messages) == (1, "Flagged 0 of 32,000 pieces\n")


def test_the_corpus_shows_which_harmless_pieces_are_parts_of_a_secret(vocab, write):
    texts = ["연락은 gildong@example.com 또는 010-2847-9135로", "2024년의 (example)"] * 3
    texts.append("아주아주아주아주아주")
    tok = train_small([*texts, "바나나"] * 2, "regex-1k")
    rows = vocab(tok, write("a.txt", "\n".join(texts)), "--flagged")
    flags = {row["string"].lstrip("'"): row["flags"] for row in rows}
    assert flags["gildong"] == "part of e-mail address"
    assert (flags["아주아주아주아주아주"], flags["바나나"]) == ("long", "unused")
    assert "example" not in flags
    rows = vocab(train_small(texts, "mecab-1k"), write("a.txt", "\n".join(texts)), "--flagged")
    phone = {row["string"] for row in rows if row["flags"] == "part of phone number"}
    assert phone == {"'2847", "'9135"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.csv -o a.csv", "is part of the corpus"),
        ("-o b.csv a.csv", "is named like the corpus"),
        ("-o table.json", "end its name with .csv or .xlsx"),
        ("empty.txt -o new.csv", "the corpus is empty"),
    ],
)
def test_bad_arguments_change_no_file(command, write, tmp_path, monkeypatch, arguments, message):
    files = {"a.csv": "text\n비가 온다\n", "b.csv": "text\n눈이 온다\n", "empty.txt": ""}
    for name, text in files.items():
        write(name, text)
    monkeypatch.chdir(tmp_path)
    status, _, messages = command("vocab", "-t", "jamo-500", *arguments.split())
    assert (status, message in messages) == (1, True)
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == files
