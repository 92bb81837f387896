"""Slices of shards, and manifests that `kotok.pack` could not have written."""

import json

import numpy as np
import pytest
from conftest import SAMPLE

import kotok
from kotok import KotokError


@pytest.mark.parametrize("part", [slice(2), slice(-3, None), slice(None, None, -7), slice(5, 2)])
def test_a_slice_is_a_list(small, tmp_path, part):
    shards = kotok.pack(SAMPLE, small, tmp_path, shard_tokens=500)
    for sequence in (shards, shards.windows(8)):
        np.testing.assert_equal(sequence[part], list(sequence)[part])


@pytest.mark.parametrize(
    ("record", "field", "value"),
    [
        ("settings", "vocab_size", -1),
        ("settings", "vocab_size", 0),
        ("settings", "vocab_size", True),
        ("settings", "vocab_size", 70_000),
        ("settings", "eos_id", 700),
        ("settings", "bos_id", -1),
        ("settings", "shard_tokens", 0),
        ("settings", "tokenizer_sha256", ""),
        ("input", "texts", -1),
        ("input", "texts", 2),
        ("input", "sha256", "none"),
        (None, "version", 0),
        (None, "version", 0.5),
        (None, "shards", []),
    ],
)
def test_an_impossible_value_is_refused(small, tmp_path, record, field, value):
    kotok.pack(["비가 온다"], small, tmp_path)
    path = tmp_path / "manifest.json"
    manifest = json.loads(path.read_bytes())
    (manifest[record] if record else manifest)[field] = value
    path.write_text(json.dumps(manifest))
    with pytest.raises(KotokError, match="was edited"):
        kotok.Shards(tmp_path, verify=False)


def test_a_size_that_is_not_the_tokenizers_is_refused(small, tmp_path):
    kotok.pack(["비가 온다"], small, tmp_path)
    path = tmp_path / "manifest.json"
    path.write_text(path.read_text().replace('"vocab_size": 700', '"vocab_size": 7'))
    with pytest.raises(KotokError, match="vocab_size"):
        kotok.Shards(tmp_path, tokenizer=small)
