"""Tokenizers by their Hugging Face names, from a server on loopback that acts as the Hub."""

import functools
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import huggingface_hub
import pytest
from conftest import SAMPLE
from llm_bases import llama3
from transformers import AutoTokenizer

from kotok.loading import load_or_download

COMMIT = "1" * 40
TEXT = "학교에서도 만났다"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It serves the files of `hub.folder` under any name, and lists those asked for in `sent`."""

    def answer(path):
        files = {
            file.relative_to(server.folder).as_posix(): file.read_bytes()
            for file in server.folder.rglob("*")
            if file.is_file()
        }
        if "/resolve/" in path:
            name = path.partition(f"/resolve/{COMMIT}/")[2]
            server.sent.add(name)
            return files[name]
        if "/tree/" in path:
            entries = [
                {"type": "file", "path": name, "size": len(data), "oid": digest(data)}
                for name, data in files.items()
            ]
            return json.dumps(entries).encode()
        siblings = [{"rfilename": name} for name in files]
        return json.dumps({"id": "team/model", "sha": COMMIT, "siblings": siblings}).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            data = answer(unquote(urlsplit(self.path).path))
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.send_header("ETag", digest(data))
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            return data

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.sent = tmp_path / "model", set()
        server.folder.mkdir()
        download = functools.partial(
            huggingface_hub.snapshot_download,
            endpoint=f"http://127.0.0.1:{server.server_port}",
            cache_dir=tmp_path / "cache",
            token=False,
        )
        monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def digest(data):
    return hashlib.sha1(data).hexdigest()


def test_an_extension_keeps_each_chat_template_of_its_base(hub, write, command, tmp_path):
    llama3(hub.folder)
    write("model/chat_template.jinja", "{{ 'default' }}")
    write("model/additional_chat_templates/tool_use.jinja", "{{ 'tools' }}")
    wanted = {file.relative_to(hub.folder).as_posix() for file in hub.folder.rglob("*.*")}
    for name in ("model.safetensors", "original/tokenizer.model", "tokenizer_2/vocab.json"):
        write(f"model/{name}", "not needed")

    status, _, messages = command("extend", "team/model", SAMPLE, "--add", 9, "-o", tmp_path / "ko")
    assert status == 0, messages
    templates = AutoTokenizer.from_pretrained(tmp_path / "ko").chat_template
    assert templates == {"default": "{{ 'default' }}", "tool_use": "{{ 'tools' }}"}
    assert hub.sent == wanted


@pytest.mark.parametrize("runs_kotok", [True, False])
def test_an_export_of_kotok_opens_by_its_name(hub, small, runs_kotok):
    tok = small if runs_kotok else small.standalone()
    tok.export(hub.folder)
    assert load_or_download("team/model").encode(TEXT) == tok.encode(TEXT)
    assert not any(name.endswith(".py") for name in hub.sent)
