"""Opens each kind of thing that users store, uses it, and describes the results as JSON values.

The release itself wrote such descriptions into expected.json, so never change what an existing
function describes. Paths are relative to the release's folder, which is the working directory.
"""

import dataclasses
import hashlib
import json
import pickle
import shutil
import tempfile
from pathlib import Path

import surface

import kotok
import kotok.cli

TEXTS = ["학교에서도 책방은 쨍쨍했다.", "  Kim's ＧPT-4 2024년ㅋㅋㅋㅋㅋ\t뷁🍜 [CLS] ▁\n"]
UNIT_COUNTS = {" low": 5, " lower": 2, " newest": 6, " 학교": 3}
STRATEGY = "mecab+bpe-600"
SHARD_TOKENS = 20
COMPARE = [
    *("compare", "--quiet", "--train", "corpus.txt", "--test", "corpus.txt"),
    *("-s", "mecab+bpe-550", "eojeol+bpe-550", "-t", "tokenizers/sentencepiece.model"),
]


def stored_paths(release=Path()):
    paths = [path for kind in OPENERS for path in sorted(release.glob(f"{kind}/*"))]
    return [path.relative_to(release).as_posix() for path in paths]


def describe(stored_path):
    path = Path(stored_path)
    description = OPENERS[path.parent.name](path)
    return json.loads(json.dumps(description, default=as_json))


def as_json(value):
    if dataclasses.is_dataclass(value):
        return vars(value)
    if isinstance(value, Exception):
        return [type(value).__name__, str(value)]
    return value.tolist()


def load(path):
    return kotok.load(path, pattern="cl100k_base" if path.suffix == ".tiktoken" else None)


def digest(value):
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def saved_bytes(tokenizer):
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.save(Path(folder, "saved.json"))
        return Path(folder, "saved.json").read_bytes()


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder): file.read_bytes() for file in files}


def use_tokenizer(tokenizer):
    rows = tokenizer.encode_batch(TEXTS)
    return {
        "repr": repr(tokenizer),
        "pieces": digest([tokenizer.id_to_piece(n) for n in range(tokenizer.vocab_size)]),
        "special_tokens": tokenizer.special_tokens,
        "user_words": tokenizer.user_words,
        "ids": rows,
        "aligned": digest([dataclasses.astuple(tokenizer.align(text)) for text in TEXTS]),
        "decoded": list(map(tokenizer.decode, rows)),
    }


def use_transformers_tokenizer(tokenizer):
    encoded = tokenizer(TEXTS, padding=True, return_offsets_mapping=True)
    chat = tokenizer.apply_chat_template([{"role": "user", "content": "학교에"}])
    decoded = [tokenizer.decode(ids) for ids in encoded["input_ids"]]
    return [dict(encoded), chat["input_ids"], decoded]


def use_stream(pickled):
    stream, ids, pushed = pickled
    rest_of_text = [*map(stream.push, ids[pushed:]), stream.finish()]
    next_text = [stream.push(ids), stream.finish()]
    return rest_of_text, next_text


def labels_of(batch):
    names = ["O", "B-LC", "I-LC"]
    entities = batch.bio_labels([[(0, 1, "LC")], []], names, on_misfit="adjust")
    return entities, batch.answer_labels([(0, 2), None], on_misfit="adjust")


def use_batch(batch):
    return dict(batch), batch.offsets, batch.word_ids, batch.examples, labels_of(batch)


def use_normalizers(stages):
    text = TEXTS[1]
    return [(one.word, one.normalize(text), digest(one.source_spans(text))) for one in stages]


def use_pre_tokenizer(stage):
    return stage.name, sorted(set(stage.cuts("학교에 간다. It's 2024")))


def use_learners(learners):
    return [(one.settings(), one.learn(UNIT_COUNTS).segment(" lower")) for one in learners]


def use_models(models):
    return [(one.name, digest(one.settings()), one.segment(" lowest")) for one in models]


def use_pipeline(pipeline):
    return repr(pipeline), repr(pipeline.train(Path("corpus.txt")))


def use_functions(functions):
    today = surface.exported_callables()
    return {name: function is today[name] for name, function in functions.items()}


def use_corpus(corpus):
    report_numbers = [word for word in corpus.report.split() if word.isdecimal()]
    return report_numbers, list(corpus)


def use_shards(shards):
    return shards.tokens, shards.vocab_size, list(shards)


def use_windows(windows):
    return [(windows[index], windows.documents(index)) for index in range(len(windows))]


# By the first word of a pickle's file name.
USES = {
    "tokenizer": use_tokenizer,
    "transformers": use_transformers_tokenizer,
    "stream": use_stream,
    "batch": use_batch,
    "value": lambda value: value,
    "normalizers": use_normalizers,
    "pre_tokenizer": use_pre_tokenizer,
    "learners": use_learners,
    "models": use_models,
    "pipeline": use_pipeline,
    "analyzer": lambda analyzer: analyzer.pos("학교에 간다"),
    "functions": use_functions,
    "corpus": use_corpus,
    "shards": use_shards,
    "windows": use_windows,
}


def open_pickle(path):
    use = USES[path.stem.partition("-")[0]]
    return use(pickle.loads(path.read_bytes()))


def open_tokenizer(path):
    tokenizer = load(path)
    description = use_tokenizer(tokenizer)
    if path.is_file() and b'"format": "kotok"' in path.read_bytes():
        description["saved again unchanged"] = saved_bytes(tokenizer) == path.read_bytes()
    return description


def open_counts(path):
    from_counts, from_text = kotok.train(path, STRATEGY), kotok.train("corpus.txt", STRATEGY)
    return {"same as from the text": saved_bytes(from_counts) == saved_bytes(from_text)}


def open_checkpoint(path):
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(path, Path(folder, "checkpoint"))
        resumed = kotok.train("corpus.txt", STRATEGY, checkpoint=copy)
        fresh = kotok.train("corpus.txt", STRATEGY)
        return {
            "nothing was counted again": contents(copy) == contents(path),
            "same as from the text": saved_bytes(resumed) == saved_bytes(fresh),
        }


def open_shards(path):
    (source,) = [file for file in Path("tokenizers").iterdir() if file.stem == path.name]
    tokenizer = load(source)
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(path, Path(folder, "shards"))
        # This raises unless the folder is known to hold these texts, from this tokenizer.
        kotok.pack(TEXTS, tokenizer, copy, shard_tokens=SHARD_TOKENS)
    return use_shards(kotok.Shards(path, tokenizer=tokenizer))


def open_export(path):
    import transformers

    loaded = transformers.AutoTokenizer.from_pretrained(path, trust_remote_code=True)
    return use_transformers_tokenizer(loaded), kotok.load(path).encode(TEXTS[0])


def open_comparison(path):
    """Run the same command into a copy of the folder, which must go on from the stored work."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(path, Path(folder, "comparison"))
        assert kotok.cli.main([*COMPARE, "--out", str(copy)]) == 0
        stored, new = (stable_results(one) for one in (path, copy))
        return {
            "nothing was done again": contents(copy / ".cache") == contents(path / ".cache"),
            "figures that changed": sorted(key for key in stored if new.get(key) != stored[key]),
            "csv header": (copy / "results.csv").read_text("utf-8-sig").splitlines()[0],
        }


def stable_results(folder):
    """Return the fields of results.json that do not depend on the machine."""
    results = json.loads((folder / "results.json").read_bytes())
    fields = {key: results[key] for key in ("format", "version", "settings", "texts", "baseline")}
    for tokenizer in results["tokenizers"]:
        fields[tokenizer["name"]] = tokenizer["sha256"]
        for figure in tokenizer["figures"]:
            if figure["measure"] != "mb_per_second":
                key = f"{tokenizer['name']}, {figure['measure']}, {figure['text']}"
                fields[key] = (figure["value"], figure["difference"])
    return fields


# By the folder that holds each kind.
OPENERS = {
    "tokenizers": open_tokenizer,
    "counts": open_counts,
    "checkpoints": open_checkpoint,
    "shards": open_shards,
    "exports": open_export,
    "comparisons": open_comparison,
    "pickles": open_pickle,
}
