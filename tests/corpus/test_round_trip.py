"""Random texts, in every format and layout, come back as they were or give an error."""

import csv
import io
import itertools
import json
import os
import random
import re

import pytest

from kotok import Corpus, KotokError

pytestmark = pytest.mark.filterwarnings("ignore::kotok.KotokWarning")

ROUNDS = int(os.environ.get("KOTOK_TEST_EXAMPLES", "100"))
WORDS = [
    "좋아요",
    "최고",
    "배송",
    "와",
    "영화다",
    "정말",
    "별로",
    "ok",
    "3",
    "1,000",
    "5kg",
    "ㅋㅋ",
]
JOINTS = [" ", " ", " ", " ", ", ", ",", "\t", ' "', '" ', "; ", "^^ "]
HEADINGS = ["text", "내용", "후기", "한마디"]
ENCODINGS = ["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp949"]
NAMES_A_FLAG = re.compile(r"--(column|format|header|delimiter|quoting|no-quoting|encoding)")


def random_text(generator, forbidden=""):
    joints = [joint for joint in [*JOINTS, "\n"] if not set(joint) & set(forbidden)]
    text = generator.choice(WORDS)
    for _ in range(generator.choice([0, 0, 1, 2, 3, 6])):
        text += generator.choice(joints) + generator.choice(WORDS)
    return generator.choice(["{}"] * 6 + ["{}.", '"{}"', '"{}']).format(text)


def random_table(generator, forbidden=""):
    """Return the texts, the rows, and the options that say how to read them."""
    texts = [random_text(generator, forbidden) for _ in range(generator.choice([3, 4, 8, 30]))]
    columns = {"text": texts}
    if generator.random() < 0.5:
        columns = {"id": [str(number) for number in range(1, len(texts) + 1)], **columns}
    if generator.random() < 0.5:
        columns["label"] = [generator.choice(["긍정", "부정"]) for _ in texts]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    # Over a single column of one-word lines, an unknown heading is just one more such line.
    heading = generator.choice(HEADINGS if len(columns) > 1 else HEADINGS[:-1])
    header = [heading if name == "text" else name for name in columns]
    has_header = generator.random() < 0.7
    options = {"header": has_header, "column": 2 if "id" in columns else 1}
    return texts, [header] * has_header + rows, options


def save(generator, path, content, options):
    content = content.replace("\n", generator.choice(["\n", "\r\n"]))
    encoding = generator.choice(ENCODINGS)
    path.write_bytes(content.encode(encoding))
    return path, {**options, "encoding": encoding}


def lines(generator, folder):
    texts = [random_text(generator, "\n") for _ in range(generator.choice([3, 4, 8, 30]))]
    return texts, *save(generator, folder / "a.txt", "\n".join(texts), {"format": "text"})


def quoted_table(generator, folder):
    texts, rows, options = random_table(generator)
    delimiter, suffix = generator.choice([(",", "csv"), (",", "csv"), (";", "csv"), ("\t", "tsv")])
    quoting = generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(rows)
    options |= {"delimiter": delimiter, "quoting": True}
    return texts, *save(generator, folder / f"a.{suffix}", content.getvalue(), options)


def raw_tsv(generator, folder):
    texts, rows, options = random_table(generator, "\t\n")
    if all(re.fullmatch('"[^"]*,[^"]*"|[^",]*', text) for text in texts):
        return raw_tsv(generator, folder)  # Excel writes these same bytes for other texts
    content = "".join("\t".join(row) + "\n" for row in rows)
    options |= {"delimiter": "\t", "quoting": False}
    return texts, *save(generator, folder / "a.tsv", content, options)


def workbook(generator, folder):
    import openpyxl

    texts, rows, options = random_table(generator)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    return texts, folder / "a.xlsx", options


def records(generator, folder):
    import pyarrow.parquet

    texts = [random_text(generator) for _ in range(generator.choice([3, 4, 8, 30]))]
    name = generator.choice(HEADINGS)
    rows = [{"id": f"r{number}", name: text} for number, text in enumerate(texts)]
    layout = generator.choice(["lines", "list", "wrapped", "index", "columns", "parquet"])
    if layout == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "a.parquet")
        return texts, folder / "a.parquet", {"column": name}
    values = {
        "lines": rows,
        "list": [rows],
        "wrapped": [{"data": rows}],
        "index": [dict(enumerate(rows))],
        "columns": [{key: dict(enumerate(row[key] for row in rows)) for key in rows[0]}],
    }[layout]
    escapes = generator.random() < 0.5
    content = "\n".join(json.dumps(value, ensure_ascii=escapes) for value in values)
    return texts, *save(generator, folder / "a.json", content, {"column": name})


@pytest.mark.parametrize("layout", [lines, quoted_table, raw_tsv, workbook, records])
def test_texts_come_back_or_kotok_asks(layout, tmp_path):
    read_unaided = 0
    for seed in range(ROUNDS):
        texts, path, options = layout(random.Random(seed), tmp_path)
        assert list(Corpus(path, **options)) == texts, seed
        for said in itertools.chain([{}], ({name: options[name]} for name in options)):
            try:
                result = list(Corpus(path, **said))
            except KotokError as error:
                result = str(error)
            if isinstance(result, str):
                assert NAMES_A_FLAG.search(result), (seed, said)
            else:
                assert result == texts, (seed, said)
                read_unaided += not said
    assert read_unaided > ROUNDS / 2
