"""On a real Ray, which each test starts on loopback."""

import ipaddress
import os
import signal
import socket
import threading

import psutil
import pytest
from conftest import SAMPLE, python

import kotok
from kotok import KotokError
from kotok._util.workers.ray_cluster import ray_workers
from kotok.training.counting import run

pytestmark = pytest.mark.optional


def test_a_worker_that_is_killed_halfway_changes_no_byte(
    small, sample_lines, saved_bytes, monkeypatch, tmp_path
):
    class Fatal(run.UnitCounter):
        def __reduce__(self):
            return Fatal, self._arguments

        def __call__(self, texts):
            if sample_lines[20] in texts and not (tmp_path / "killed").exists():
                (tmp_path / "killed").write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGKILL)
            return super().__call__(texts)

    monkeypatch.setattr(run, "_NATIVE_BATCH_CHARS", 100)
    monkeypatch.setattr("kotok.training.trainer.UnitCounter", Fatal)
    tok = kotok.train(SAMPLE, "mecab+bpe-700", ray="local", threads=2)
    assert saved_bytes(tok) == saved_bytes(small)
    assert int((tmp_path / "killed").read_text()) != os.getpid()


def test_morphbpe_is_the_same_on_ray(saved_bytes):
    expected = saved_bytes(kotok.train(SAMPLE, "gpt+morphbpe-500"))
    assert saved_bytes(kotok.train(SAMPLE, "gpt+morphbpe-500", ray="local", threads=2)) == expected


def test_a_local_cluster_keeps_to_loopback_and_can_be_joined(command, tmp_path):
    import ray

    arguments = ["encode", "-t", "mecab+bpe-32k", "--ids", "--eos", "[EOS]", str(SAMPLE)]
    with ray_workers(len, "local", 2):
        started = psutil.Process().children(recursive=True)
        addresses = {
            ipaddress.ip_address(connection.laddr.ip.removeprefix("::ffff:"))
            for process in started
            for connection in process.net_connections()
        }
        assert addresses
        assert all(address.is_loopback for address in addresses)
        assert not any("dashboard.py" in str(process.cmdline()) for process in started)
        address = ray.get_runtime_context().gcs_address
        joined = python(f"import kotok.cli; kotok.cli.main({[*arguments, '--ray', address]})")
    assert joined.stdout == command(*arguments)[1] != ""
    assert not ray.is_initialized()


def test_an_address_with_no_cluster_is_refused(small, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "locl"):
            with pytest.raises(KotokError, match=r"cannot reach Ray at .*give local"):
                kotok.train(SAMPLE, "mecab+bpe-700", ray=address)
            with pytest.raises(KotokError, match=r"cannot reach Ray at .*give local"):
                kotok.pack(SAMPLE, small, tmp_path, ray=address)


def test_work_that_cannot_be_pickled_is_refused():
    refused = pytest.raises(KotokError, match="cannot send the work to Ray")
    with refused, ray_workers(threading.Lock().acquire, "local", 1):
        pass
