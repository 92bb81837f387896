"""Runs all that the native module does on several threads, for ThreadSanitizer to watch."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import kotok
from kotok.own_tokenizer import OwnTokenizer, parts_of

sample = Path(__file__).parents[1] / "data" / "sample.txt"
lines = sample.read_text(encoding="utf-8").splitlines() * 40
morphemes, nouns = kotok.load("mecab+bpe-8k"), kotok.load("mecab-nouns+bpe-32k")
others = [*map(kotok.load, ("eojeol+bpe-32k", "jamo+mecab+bpe-16k", "mecab+bbpe-32k"))]
others.append(kotok.load("gpt-phrases+morphbpe-128k"))
mecab = kotok.analyzer(user_words=sorted(set(kotok.analyzer().nouns(" ".join(lines[:40])))))
with_words = OwnTokenizer(parts_of(morphemes)._replace(user_words={"책방": "NNG", "사": "NNG"}))

with ThreadPoolExecutor(3) as pool:
    batches = list(pool.map(mecab.morphemes_batch, [lines] * 3, [3] * 3))
assert batches == [mecab.morphemes_batch(lines, 1)] * 3

for tok in (morphemes, morphemes.standalone(), nouns, with_words, *others):

    def work(start, tok=tok):
        text = " ".join(lines[start : start + 20])
        ids = tok.align(text).ids
        assert tok.decode(tok.sample(text, seed=start)) == tok.decode(ids) == text
        return tok.encode_batch([*lines, "\n".join(lines)], 3)

    # Threads come first, so that they meet in whatever is built on first use.
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(work, range(3)))
    assert results == [tok.encode_batch([*lines, "\n".join(lines)], 1)] * 3

# Not `train`: sentencepiece is not built with the sanitizer, which then misreads its threads.
with tempfile.TemporaryDirectory() as folder:
    kotok.count(lines * 20, "mecab", Path(folder, "counts"), threads=3, progress=False)
    assert kotok.pack(lines * 20, morphemes, Path(folder, "shards"), threads=3).tokens
