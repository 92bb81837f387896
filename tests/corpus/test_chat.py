"""Chat data gives what was said, in any format and any mix."""

import json

import pytest

from kotok import Corpus, KotokWarning

ASK, ANSWER = "오늘 날씨 어때?", "비가 올 거예요."
IMAGE = {"type": "image_url", "image_url": {"url": "a.png"}}
CHATS = {
    "strings": {
        "messages": [{"role": "user", "content": ASK}, {"role": "assistant", "content": ANSWER}]
    },
    "parts": {
        "messages": [
            {"role": "user", "content": [{"type": "text", "text": ASK}, IMAGE]},
            {"role": "assistant", "content": [{"type": "text", "text": ANSWER}]},
        ]
    },
    "sharegpt": {
        "conversations": [{"from": "human", "value": ASK}, {"from": "gpt", "value": ANSWER}]
    },
    "alpaca": {"instruction": ASK, "input": "", "output": ANSWER},
}


def as_lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("name", CHATS)
def test_each_kind_in_parquet_and_in_python(tmp_path, name):
    import pyarrow.parquet

    records = [{"id": "a", **CHATS[name]}] * 2
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "a.parquet")
    for source in (tmp_path / "a.parquet", records):
        corpus = Corpus(source)
        assert list(corpus) == [ASK, ANSWER] * 2
        assert corpus.report.endswith("skipped nothing")


def test_messages_that_parquet_holds_as_json(tmp_path):
    import pyarrow.parquet

    messages = [json.dumps(CHATS[name]["messages"]) for name in ("strings", "parts")]
    pyarrow.parquet.write_table(pyarrow.table({"messages": messages}), tmp_path / "a.parquet")
    assert list(Corpus(tmp_path / "a.parquet")) == [ASK, ANSWER] * 2


@pytest.mark.parametrize("first", [*CHATS, "plain"])
@pytest.mark.parametrize(
    "to_json",
    [as_lines, json.dumps, lambda records: json.dumps({"data": records}, indent=1)],
    ids=["lines", "list", "wrapped"],
)
def test_kinds_may_be_mixed_however_late(write, first, to_json):
    kinds = {**CHATS, "plain": {"text": [ASK, ANSWER]}}
    records = [kinds[first]] * 1100 + list(kinds.values())
    corpus = Corpus(write("a.json", to_json(records)))
    assert list(corpus) == [ASK, ANSWER] * len(records)
    assert corpus.report.endswith("skipped nothing")


@pytest.mark.parametrize("column", ["messages.content", "content"])
@pytest.mark.parametrize("order", [("strings", "parts"), ("parts", "strings"), ("parts",)])
def test_a_named_content_field_includes_its_parts(write, column, order):
    path = write("a.jsonl", as_lines([CHATS[name] for name in order] * 2))
    assert list(Corpus(path, column=column)) == [ASK, ANSWER] * 2 * len(order)


def test_bare_lists_of_messages(write):
    path = write("a.jsonl", as_lines([CHATS["parts"]["messages"], CHATS["strings"]["messages"]]))
    assert list(Corpus(path)) == [ASK, ANSWER] * 2


def test_a_formatted_copy_is_read_instead_of_its_fields():
    corpus = Corpus([{**CHATS["alpaca"], "text": f"{ASK}\n{ANSWER}"}])
    assert list(corpus) == [f"{ASK}\n{ANSWER}"]
    assert corpus.report.endswith("skipped 1 in 'instruction', 1 in 'output'")


def test_an_empty_field_does_not_hide_the_others():
    records = [{**CHATS["alpaca"], "text": ""}, {"instruction": ASK, "output": None}]
    assert list(Corpus(records)) == [ASK, ANSWER, ASK]


def test_a_longer_field_with_a_name_for_text_wins_over_instructions():
    assert list(Corpus([{"instruction": "요약", "document": ANSWER, "output": "비"}])) == [ANSWER]


def test_text_outside_the_messages_is_counted():
    message = {"role": "assistant", "content": ANSWER, "reasoning": "구름이 많다"}
    corpus = Corpus([{"messages": [message]}, {"body": "다른 모양의 기록"}])
    with pytest.warns(KotokWarning, match="also has text in 'body'"):
        assert list(corpus) == [ANSWER]
    assert corpus.report.endswith("skipped 1 in 'messages.reasoning', 1 in 'body', 1 empty")
