"""Tokenizers and models from the Hugging Face Hub, for the tests that can reach it."""

import functools

import pytest


@functools.cache
def hub_folder(name):
    """Download the tokenizer files, or skip. A test that calls this needs the `optional` mark."""
    from huggingface_hub import snapshot_download

    try:
        files = ["tokenizer*.json", "vocab.*", "merges.txt", "config.json"]
        return snapshot_download(name, allow_patterns=files, ignore_patterns=["*/*"])
    except Exception as error:
        pytest.skip(f"cannot download {name}: {type(error).__name__}")
