"""Labels on a text of many rows. The work is counted in lines of Python, which no clock affects."""

import sys

import pytest

NAMES = ["O", "B-LC", "I-LC"]
SENTENCE = "어제 서울 강남에 갔다. "


def lines_run(work):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(previous)
    return count


def batch_and_spans(tok, sentences, side):
    options = {"max_length": 12, "overlap": 5, "truncation_side": side}
    batch = tok.model_input([SENTENCE * sentences], offsets=True, **options)
    starts = range(0, sentences * len(SENTENCE), len(SENTENCE))
    return batch, [[(start + 3, start + 8, "LC") for start in starts]]


@pytest.mark.parametrize("side", ["right", "left"])
def test_ten_times_the_text_is_ten_times_the_work(shipped, side):
    def label_and_read(sentences):
        batch, spans = batch_and_spans(shipped, sentences, side)
        assert batch.bio_spans(batch.bio_labels(spans, NAMES).labels, NAMES) == spans
        answer = spans[0][-1][:2]
        assert answer in batch.answer_spans(*batch.answer_labels([answer])[:2])
        assert batch.offsets.shape[:2] == batch.word_ids.shape

    label_and_read(5)  # imports the modules
    assert lines_run(lambda: label_and_read(500)) < 13 * lines_run(lambda: label_and_read(50))
