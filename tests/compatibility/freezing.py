"""Writes the fixtures of one release into the working directory. scripts/freeze_release.sh runs it.

It uses only the public API, so it runs on any release. When a release lets users store something
new, write it here, and open it in opening.py.
"""

import base64
import io
import json
import pickle
import shutil
import sys
import warnings
from pathlib import Path, PurePath

import opening
import sentencepiece
import surface
import tokenizers
import transformers

import kotok
import kotok.cli
from kotok import learners, normalizers, pre_tokenizers

CORPUS = Path("corpus.txt")
STRATEGIES = {
    "bpe": ("mecab+bpe-600", {}),
    "bbpe": ("regex+bbpe-400", {"digits": 1}),
    "unigram": ("jamo+eojeol+unigram-450", {}),
    "wordpiece": ("nfkc+lower+repeats+eojeol+wordpiece-400", {"byte_fallback": False}),
    "whole": ("mecab-400", {"spaces": "token", "reserved": 2}),
    "fewest": ("mecab-nouns+bpe-600", {}),
    "user-words": ("nfd+mecab+bpe-450", {"user_words": ["책방", ("쨍쨍", "MAG")]}),
    "plain": ("eojeol+bpe-600", {}),
}
ANALYZERS = ("mecab", "mecab-stock", "kiwi", "okt", "komoran", "kkma", "hannanum")


def main():
    assert Path(kotok.__file__).is_relative_to(sys.argv[1]), "this is not the release's code"
    warnings.simplefilter("error", kotok.KotokWarning)
    sample = Path(__file__).parents[1] / "data" / "sample.txt"
    CORPUS.write_bytes(b"".join(sample.read_bytes().splitlines(keepends=True)[:20]))
    for kind in opening.OPENERS:
        Path(kind).mkdir()

    own, foreign = write_own_tokenizers(), write_foreign_tokenizers()
    write_training_files()
    write_shards({"bpe": own["bpe"], **foreign})
    write_exports(own)
    write_comparison()
    write_pickles(own, foreign)

    write_json("expected.json", {path: opening.describe(path) for path in opening.stored_paths()})
    write_json("names.json", surface.public_names())
    write_json("flags.json", surface.command_flags())


def write_json(path, entries):
    """One entry on each line."""
    lines = [
        f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in entries.items()
    ]
    Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def write_own_tokenizers():
    own = {
        name: kotok.train(CORPUS, strategy, **options)
        for name, (strategy, options) in STRATEGIES.items()
    }
    own["standalone"] = own["bpe"].standalone()
    own["shrunk"] = own["bpe"].shrink(550)
    own["extended"] = kotok.extend(own["shrunk"], CORPUS, 20)
    for name, tokenizer in own.items():
        tokenizer.save(f"tokenizers/{name}.json")
    return own


def write_foreign_tokenizers():
    folder = Path("tokenizers")
    text = CORPUS.read_text(encoding="utf-8")

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text.splitlines()),
        model_writer=model,
        model_type="bpe",
        vocab_size=300,
        normalization_rule_name="identity",
        minloglevel=2,
    )
    (folder / "sentencepiece.model").write_bytes(model.getvalue())

    backend = tokenizers.ByteLevelBPETokenizer()
    backend.train_from_iterator(["a little English"], 260, 1, show_progress=False)
    backend.add_special_tokens(["<|endoftext|>"])
    backend.save(str(folder / "hugging-face.json"), pretty=False)
    kotok.extend(folder / "hugging-face.json", CORPUS, 30).save(folder / "extended-llm")

    tokens = [bytes([byte]) for byte in range(256)] + [b"\xed\x95", "학".encode()]
    ranks = [b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens)]
    (folder / "ranks.tiktoken").write_bytes(b"".join(ranks))

    (folder / "kortok").mkdir()
    syllables = ["[PAD]", "[UNK]", "▁", *sorted(set("".join(text.split())))]
    (folder / "kortok" / "tok.vocab").write_text("\n".join(syllables), encoding="utf-8")

    names = ("sentencepiece.model", "hugging-face.json", "ranks.tiktoken", "kortok")
    return {Path(name).stem: opening.load(folder / name) for name in names}


def write_training_files():
    kotok.count(CORPUS, "mecab", "counts/mecab.counts")
    kotok.train(CORPUS, opening.STRATEGY, checkpoint="checkpoints/mecab")


def write_shards(tokenizers_by_name):
    for name, tokenizer in tokenizers_by_name.items():
        kotok.pack(opening.TEXTS, tokenizer, f"shards/{name}", shard_tokens=opening.SHARD_TOKENS)


def write_exports(own):
    chat = "{% for message in messages %}[BOS]{{ message.content }}[EOS]{% endfor %}"
    options = {"template": "[CLS] $A [SEP]", "chat_template": chat, "parse_special_tokens": True}
    own["bpe"].export("exports/runs-kotok", **options)
    own["plain"].export("exports/plain", **options)


def write_comparison():
    assert kotok.cli.main([*opening.COMPARE, "--out", "comparisons/small"]) == 0
    # Nothing reads these again.
    shutil.rmtree("comparisons/small/plots")
    for name in ("report.html", "results.md"):
        Path("comparisons/small", name).unlink()


def write_pickles(own, foreign):
    objects = {
        **tokenizer_objects(own, foreign),
        **result_objects(own["bpe"]),
        **stage_objects(),
        **reading_objects(),
    }
    for name, value in objects.items():
        with open(f"pickles/{name}.pickle", "wb") as file:
            RelativePickler(file, protocol=4).dump(value)


def tokenizer_objects(own, foreign):
    extended_llm = kotok.extend(foreign["hugging-face"], CORPUS, 30)
    held = {"own": own["bpe"], "standalone": own["standalone"], "llm": extended_llm, **foreign}
    objects = {f"tokenizer-{name}": tokenizer for name, tokenizer in held.items()}
    objects["transformers-tokenizer"] = transformers.AutoTokenizer.from_pretrained(
        "exports/runs-kotok", trust_remote_code=True
    )
    # Each is stopped in the middle of a text, and each has another kind of decoder.
    streaming = [own["bbpe"], own["unigram"], own["user-words"], foreign["hugging-face"]]
    for name, tokenizer in zip(("bytes", "jamo", "nfd", "window"), streaming, strict=True):
        stream, ids = tokenizer.decode_stream(), tokenizer.encode(opening.TEXTS[0])
        stream.push(ids[:2])
        objects[f"stream-{name}"] = (stream, ids, 2)
    return objects


def result_objects(tokenizer):
    batch = tokenizer.model_input(opening.TEXTS, template="[CLS] $A [SEP]", offsets=True)
    try:
        tokenizer.decode([-1])
    except kotok.KotokError as error:
        raised = error
    return {
        "batch-aligned": batch,
        "value-encoding": tokenizer.align(opening.TEXTS[0]),
        "value-agreement": tokenizer.standalone().agreement(opening.TEXTS),
        "value-labels": opening.labels_of(batch),
        "value-morphemes": kotok.analyzer().morphemes(opening.TEXTS[0]),
        "value-errors": [raised, kotok.KotokWarning("a warning")],
        "value-constraints": learners.Constraints(decomposed=True),
    }


def stage_objects():
    def instances(module, base, *arguments):
        exported = [getattr(module, name) for name in module.__all__]
        return [kind(*arguments) for kind in exported if issubclass(kind, base) and kind != base]

    all_learners = instances(learners, learners.Learner, 400)
    chain = [normalizers.NFKC(), normalizers.Jamo()]
    fewest_tokens = kotok.models.FewestTokens(["l", "o", "w", "lo"], [-1, -1, -1, -1])
    return {
        "normalizers-all": instances(normalizers, normalizers.Normalizer),
        **{
            f"pre_tokenizer-{stage.name}": stage
            for stage in instances(pre_tokenizers, pre_tokenizers.PreTokenizer)
        },
        "learners-all": all_learners,
        "models-all": [*(one.learn(opening.UNIT_COUNTS) for one in all_learners), fewest_tokens],
        "pipeline-jamo": kotok.Pipeline(chain, pre_tokenizers.Mecab(), learners.BpeLearner(420)),
        **{f"analyzer-{name}": kotok.analyzer(name) for name in ANALYZERS},
        # Workers are handed these, as in functools.partial(kotok.train, ...).
        "functions-all": surface.exported_callables(),
    }


def reading_objects():
    corpus = kotok.Corpus([kotok.Corpus(CORPUS, weight=2)], dedup=True, sample=0.5)
    list(corpus)  # so that it has a report
    shards = kotok.Shards("shards/bpe")
    return {"corpus-read": corpus, "shards-bpe": shards, "windows-bpe": shards.windows(8, stride=5)}


class RelativePickler(pickle.Pickler):
    """Writes paths relative to the fixtures' folder, so that the pickles work in any checkout."""

    def reducer_override(self, value):
        if not isinstance(value, PurePath):
            return NotImplemented
        return Path, (value.absolute().relative_to(Path.cwd()).as_posix(),)


if __name__ == "__main__":
    main()
