"""Train a tiny BERT from scratch to tag named entities. Needs torch and transformers.

    python examples/tiny_bert_tagger.py [FILE]

FILE has a sentence on each line, marked as in KLUE-NER: <김민준:PS>은 <부산:LC>에 산다.
KLUE-NER's own .tsv files work too.
"""

import argparse
import random
import re
import sys
from collections import Counter
from pathlib import Path

import torch
from transformers import BertConfig, BertForTokenClassification

import kotok

MARKED = re.compile(r"<([^<>]+):([A-Z_]+)>")
MAX_LENGTH = 128
BATCH_SIZE = 16

Entity = tuple[int, int, str]


def read_sentences(path: Path) -> list[tuple[str, list[Entity]]]:
    lines = list(kotok.Corpus(path, format="text"))
    # In KLUE's files, the marked sentence is in a comment above the rows of that sentence.
    comments = [line.partition("\t")[2] for line in lines if line.startswith("## klue-ner")]
    return [parse_marks(line) for line in comments or lines]


def parse_marks(line: str) -> tuple[str, list[Entity]]:
    """Return the sentence without its marks, and the start, end and kind of each entity."""
    text, entities, done = "", [], 0
    for mark in MARKED.finditer(line):
        name, kind = mark.groups()
        text += line[done : mark.start()] + name
        entities.append((len(text) - len(name), len(text), kind))
        done = mark.end()
    return text + line[done:], entities


def main(arguments: argparse.Namespace) -> None:
    sentences = read_sentences(arguments.file)
    kinds = sorted({kind for _, entities in sentences for _, _, kind in entities})
    if not kinds:
        sys.exit(f"{arguments.file} has no entities; mark them like <부산:LC>")
    names = ["O", *(f"{prefix}-{kind}" for kind in kinds for prefix in "BI")]
    tok = kotok.load(arguments.tokenizer)

    def encode(texts: list[str]) -> kotok.ModelInput:
        return tok.model_input(
            texts, template=arguments.template, max_length=MAX_LENGTH, overlap=32, offsets=True
        )

    def to_tensors(batch: kotok.ModelInput) -> dict[str, torch.Tensor]:
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    random.seed(0)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=tok.vocab_size,
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=MAX_LENGTH,
        pad_token_id=encode([]).pad_id,
        id2label=dict(enumerate(names)),
    )
    model = BertForTokenClassification(config)
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    span_count = 0
    misfit_reasons: Counter[str] = Counter()
    for step in range(1, arguments.steps + 1):
        chosen = random.sample(sentences, min(BATCH_SIZE, len(sentences)))
        batch = encode([text for text, _ in chosen])
        spans = [entities for _, entities in chosen]
        labels, misfits = batch.bio_labels(spans, names, on_misfit="adjust")
        span_count += sum(map(len, spans))
        misfit_reasons.update(misfit.reason for misfit in misfits)

        loss = model(**to_tensors(batch), labels=torch.from_numpy(labels)).loss
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step == 1 or step % 10 == 0:
            print(f"step {step} loss {loss.item():.3f}")
    misfit_count = misfit_reasons.total()
    print(f"Of {span_count} spans, {misfit_count} did not fit", dict(misfit_reasons) or "")

    texts = [text for text, _ in sentences[:3]]
    batch = encode(texts)
    predicted = model.eval()(**to_tensors(batch)).logits.argmax(-1)
    for text, entities in zip(texts, batch.bio_spans(predicted, names), strict=True):
        print(text, "->", ", ".join(f"{text[start:end]}:{kind}" for start, end, kind in entities))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a tiny BERT to tag named entities.")
    sample = Path(__file__).with_name("entities.txt")
    parser.add_argument("file", nargs="?", type=Path, default=sample, help="marked sentences")
    parser.add_argument("-t", "--tokenizer", default="mecab+bpe-8k")
    parser.add_argument("--template", default="[CLS] $A [SEP]")
    parser.add_argument("--steps", type=int, default=40)
    try:
        main(parser.parse_args())
    except kotok.KotokError as error:
        sys.exit(str(error))
