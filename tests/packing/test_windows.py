"""Training windows over a packed folder."""

import multiprocessing
import pickle
import shutil

import pytest
from conftest import SAMPLE, python

import kotok
from kotok import KotokError


@pytest.fixture
def shards(tmp_path, small):
    return kotok.pack(SAMPLE, small, tmp_path / "out", eos="[EOS]", shard_tokens=40)


@pytest.mark.parametrize(("length", "stride"), [(1, 1), (16, None), (16, 5), (7, 30), (200, 33)])
def test_windows_run_across_documents_and_shards(shards, small, sample_lines, length, stride):
    documents = small.encode_batch(sample_lines, eos="[EOS]")
    ids = [token_id for document in documents for token_id in document]
    numbers = [number for number, document in enumerate(documents) for _ in document]
    starts = range(0, len(ids) - length, stride or length)
    windows = shards.windows(length, stride=stride)
    assert len(windows) == len(starts)
    for index, (start, (inputs, targets)) in enumerate(zip(starts, windows, strict=True)):
        assert targets.tolist() == ids[start + 1 : start + length + 1]
        targets[:] = -100
        assert inputs.tolist() == ids[start : start + length]
        assert windows.documents(index).tolist() == numbers[start : start + length]
    assert windows[-1][0].tolist() == ids[starts[-1] : starts[-1] + length]


def test_a_window_must_fit(shards):
    assert len(shards.windows(shards.tokens - 1)) == 1
    with pytest.raises(KotokError, match="pack more text"):
        shards.windows(shards.tokens)
    with pytest.raises(KotokError, match="stride is 0"):
        shards.windows(8, stride=0)


@pytest.mark.optional
@pytest.mark.parametrize(
    "method", sorted({*multiprocessing.get_all_start_methods()} - {"forkserver"})
)
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_data_loader_workers_get_the_same_windows(shards, method):
    import torch

    windows = shards.windows(16)
    expected = [[part.tolist() for part in window] for window in windows]
    loader = torch.utils.data.DataLoader(windows, 8, num_workers=1, multiprocessing_context=method)
    inputs, targets = map(torch.cat, zip(*loader, strict=True))
    assert inputs.dtype == targets.dtype == torch.int64
    assert torch.stack([inputs, targets], 1).tolist() == expected


def test_a_pickle_names_the_folder_and_holds_no_ids(tmp_path, small, sample_lines):
    windows = kotok.pack(sample_lines * 20, small, tmp_path / "out").windows(16)
    first = windows[0][0].tolist()
    pickled = pickle.dumps(windows)
    assert len(pickled) < 1500
    assert pickle.loads(pickled)[0][0].tolist() == first
    del windows  # Windows cannot delete a file that is mapped
    shutil.rmtree(tmp_path / "out")
    kotok.pack(SAMPLE, small, tmp_path / "out")
    with pytest.raises(KotokError, match="packed again"):
        pickle.loads(pickled)


def test_numpy_loads_late_and_torch_never(shards, tmp_path):
    program = """
        import sys, kotok, kotok.cli
        print("numpy" in sys.modules)
        kotok.Shards("out").windows(4)[0]
        print("torch" in sys.modules)
    """
    assert python(program, cwd=tmp_path).stdout.split() == ["False", "False"]
