"""`kotok fetch`, against a server on loopback."""

import hashlib
import lzma
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import SHARED, needs_corpora

from kotok.compare.public_data.catalog import DATA_SETS, Checksum

REVIEWS = "id\tdocument\tlabel\n1\t좋다\t1\n2\t싫다\t0\n".encode()


@pytest.fixture
def server(monkeypatch):
    """A server that sends `files` by name. Each of `faults` damages one answer first.

    Before that, it gives each status and headers of `answers`. kotok's pauses go to `pauses`.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            if server.answers:
                status, headers = server.answers.pop(0)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                return
            data = server.files.get(self.path.rpartition("/")[2])
            if data is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(server.faults.pop(0)(data) if server.faults else data)

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.paths = {}, [], []
        server.answers, server.pauses = [], []
        monkeypatch.setattr(time, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(command, server, tmp_path, monkeypatch):
    checksum = Checksum(len(REVIEWS), hashlib.sha256(REVIEWS).hexdigest())
    files = dict.fromkeys(DATA_SETS["nsmc"].files, checksum)
    monkeypatch.setitem(DATA_SETS, "nsmc", DATA_SETS["nsmc"]._replace(files=files))
    server.files |= dict.fromkeys(files, REVIEWS)
    mirror = f"http://127.0.0.1:{server.server_port}/"
    return lambda *names: command("fetch", *names, "--out", tmp_path, "--mirror", mirror)


def cut_off(data):
    return data[:20]


def corrupt(data):
    return data[::-1]


def test_nsmc_lands_where_korpora_keeps_it_and_only_once(fetch, server, tmp_path):
    paths = [tmp_path / "nsmc" / f"ratings_{half}.txt" for half in ("train", "test")]
    for _ in range(2):
        status, output, messages = fetch("nsmc")
        assert (status, output.splitlines()) == (0, list(map(str, paths)))
    assert [path.read_bytes() for path in paths] == [REVIEWS] * 2
    commit = "/e9t/nsmc/cc0670e872d4ac27bfe36c87456783004b39ef6c"
    assert server.paths == [f"{commit}/{path.name}" for path in paths]
    assert "Lucy Park" in messages


@pytest.mark.parametrize(
    ("fault", "message"), [(cut_off, "cut off"), (corrupt, "checksum is wrong")]
)
def test_a_bad_download_is_tried_again_and_never_saved(fetch, server, tmp_path, fault, message):
    server.faults = [fault] * 5
    status, _, messages = fetch("nsmc")
    assert (status, list((tmp_path / "nsmc").iterdir())) == (1, [])
    assert message in messages
    assert fetch("nsmc")[0] == 0
    assert (tmp_path / "nsmc" / "ratings_train.txt").read_bytes() == REVIEWS


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_followed(fetch, server, status):
    server.answers = [(status, {"Location": "/moved/ratings_train.txt"})]
    assert fetch("nsmc")[0] == 0
    assert (server.paths[1], server.pauses) == ("/moved/ratings_train.txt", [])


@pytest.mark.parametrize(
    ("answers", "pauses"),
    [
        ([(429, {"Retry-After": "7"})], [7]),
        ([(503, {"Retry-After": formatdate(1_030, usegmt=True)})], [30]),
        ([(429, {"Retry-After": "soon"}), (500, {})], [1, 2]),
    ],
)
def test_a_busy_server_gets_the_pause_that_it_asks_for(fetch, server, monkeypatch, answers, pauses):
    monkeypatch.setattr(time, "time", lambda: 1_000)
    server.answers = list(answers)
    assert (fetch("nsmc")[0], server.pauses) == (0, pauses)


def test_a_long_pause_is_left_to_the_user(fetch, server):
    server.answers = [(429, {"Retry-After": "3600"})]
    status, _, messages = fetch("nsmc")
    assert (status, server.pauses) == (1, [])
    assert "try again in 3,600 seconds" in messages


def test_a_changed_file_is_left_alone(fetch, write):
    mine = write("nsmc/ratings_train.txt", "내 파일")
    status, _, messages = fetch("nsmc")
    assert (status, mine.read_text("utf-8")) == (1, "내 파일")
    assert "is not the published file" in messages


def test_one_missing_set_does_not_stop_the_others(fetch, server):
    status, output, messages = fetch("kaist", "nsmc")
    assert (status, len(output.splitlines()), server.pauses) == (1, 2, [])
    assert "the server answered 404" in messages
    assert "did you mean 'kaist'" in fetch("kasit")[2]


@pytest.mark.optional
@needs_corpora
def test_the_published_files_pass_and_compare_takes_them(fetch, server, command):
    for path in (SHARED / "corpora" / "original").iterdir():
        server.files[path.stem] = lzma.decompress(path.read_bytes())
    status, output, messages = fetch()
    assert (status, len(output.splitlines())) == (0, 7)
    options = messages.rpartition("`kotok compare`: ")[2].split()
    status, output, _ = command("compare", "-t", "mecab+bpe-32k", *options)
    assert status == 0
    for title in ("ko_kaist-ud-test", "Entities in klue-ner", "Token parity", "Linear probe"):
        assert title in output
