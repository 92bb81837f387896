"""setup.cfg declares all that kotok imports. scripts/check_installs.sh runs the minimums."""

import ast
import configparser
import json
import subprocess
import sys

import pyarrow.parquet
import pytest
from conftest import ROOT, SAMPLE, python
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from kotok import KotokError
from kotok._util import extras

SETUP = configparser.ConfigParser()
SETUP.read(ROOT / "setup.cfg", encoding="utf-8")

# The distribution that a module needs, where the two have different names.
DISTRIBUTIONS = {
    "backports": "backports.zstd",
    "jpype": "JPype1",
    "mecab": "python-mecab-ko",
    "MeCab": "mecab-python3",
    "mecab_ko_dic": "python-mecab-ko-dic",
    "sentencepiece.sentencepiece_model_pb2": "protobuf",
    "sklearn": "scikit-learn",
    "tiktoken_ext": "tiktoken",
}
STANDARD = {*sys.stdlib_module_names, "compression"}  # the last came with Python 3.14
# These functions take a module's name. The first two give the usual message if it is missing.
CHECKED_CALLS = {"require", "package_folder"}
IMPORTING_CALLS = {*CHECKED_CALLS, "import_module", "find_spec"}
# These files import an extra directly, since they run only where it is known to be installed.
BEHIND_A_CHECK = {
    "embedding.py",
    "head.py",
    "transformers_model.py",
    "java_worker.py",
    "checkpoint.py",
    "muon.py",
    "probe.py",
    "softmax.py",
    "training.py",
    "transformer.py",
    "spacy_tokenizer.py",
}


def requirements(*lists):
    parsed = [Requirement(line) for text in lists for line in text.splitlines() if line]
    return {canonicalize_name(one.name): one for one in parsed}


ALWAYS = requirements(SETUP["options"]["install_requires"])
OPTIONAL = requirements(*(SETUP["options.extras_require"][name] for name in ("all", "probes")))


def modules_used_by(node):
    """Yield each module that a node names, and whether its absence would be a raw ImportError."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, True) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and not node.level:
        yield node.module, True
    elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        function = ast.unparse(node.func).rpartition(".")[2]
        if function in IMPORTING_CALLS:
            yield node.args[0].value, function == "import_module"


@pytest.fixture(scope="module")
def imports():
    """The file and the distribution of each import of a library, and whether it is direct."""
    found = set()
    for path in (ROOT / "kotok").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            for module, is_direct in modules_used_by(node):
                package = module.partition(".")[0]
                if package not in {*STANDARD, "kotok"}:
                    name = DISTRIBUTIONS.get(module) or DISTRIBUTIONS.get(package, package)
                    found.add((path.name, canonicalize_name(name), is_direct))
    return found


def test_each_import_is_declared(imports):
    used = {name for _, name, _ in imports}
    assert {"loky", "protobuf", "konlpy"} <= used
    assert used - ALWAYS.keys() - OPTIONAL.keys() == set()


def test_an_extra_is_imported_only_where_its_absence_gets_the_usual_message(imports):
    files = {file for file, name, is_direct in imports if is_direct and name not in ALWAYS}
    assert files == BEHIND_A_CHECK


def test_the_run_on_the_lowest_versions_pins_each_library():
    script = ROOT / "scripts" / "lowest_versions.py"
    pins = requirements(subprocess.check_output([sys.executable, script], text=True))
    for name, declared in (ALWAYS | OPTIONAL).items():
        (lowest,) = declared.specifier
        assert pins[name].specifier == f"=={lowest.version}"


def test_messages_advise_the_versions_that_are_declared():
    for name, advised in requirements(*extras._REQUIREMENTS.values()).items():
        assert advised.specifier in ("", OPTIONAL[name].specifier)


def test_loky_can_end_its_workers_in_a_plain_install():
    """Without psutil, it would need pgrep."""
    assert "psutil" in ALWAYS


def test_hf_installs_beside_transformers_4_57():
    assert OPTIONAL["transformers"].specifier.contains("4.57.0")
    assert OPTIONAL["tokenizers"].specifier.contains("0.22.0")


def test_the_lowest_protobuf_can_read_the_schema_of_the_lowest_sentencepiece():
    assert ALWAYS["sentencepiece"].specifier == ">=0.2.3"
    assert not OPTIONAL["protobuf"].specifier.contains("7.36.0")


def test_a_library_that_fails_while_it_loads_gets_the_command(write, tmp_path, monkeypatch):
    write("half_installed.py", "raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    message = r"a job needs half_installed \(numpy.*\). Run: pip install -U half_installed$"
    with pytest.raises(KotokError, match=message):
        extras.require("half_installed", "a job")


def test_the_sentencepiece_export_with_protobuf_6_gives_the_command(tmp_path):
    program = """
        import google.protobuf.runtime_version, kotok
        google.protobuf.runtime_version.MAJOR = 6
        kotok.load("mecab+bpe-8k").standalone().export("ko.model", format="sentencepiece")
    """
    last_line = python(program, cwd=tmp_path).stderr.splitlines()[-1]
    assert last_line.startswith("kotok.KotokError: the sentencepiece format needs protobuf>=7.36.1")
    assert last_line.endswith('Run: pip install -U "protobuf>=7.36.1"')


# Each call, and what it asks for in an install with no extra.
CALLS = {
    "standalone.export('out')": "transformers",
    "shipped.export('out')": "transformers",
    "shipped.export('out', chat_template='{{ messages }}')": "jinja2",
    "standalone.export('out', format='sentencepiece')": '"protobuf>=7.36.1"',
    "byte_level.export('out', format='merges')": "tokenizers",
    "byte_level.export('out', format='tiktoken')": "tiktoken",
    "kotok.loading.load_or_download('gpt2')": "transformers",
    "kotok.load('kiwi+bpe-32k')": "kiwipiepy==0.24.1",
    "kotok.analyzer('okt')": "konlpy",
    "kotok.analyzer('mecab').tagset": "konlpy",
    "kotok.train(['가'], 'mecab+bpe-700', ray='local')": "ray",
    "list(kotok.Corpus('a.parquet'))": "pyarrow",
}


def test_with_no_extra_each_feature_gives_the_command(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"text": ["가"]}), tmp_path / "a.parquet")
    modules = {canonicalize_name(name): module for module, name in DISTRIBUTIONS.items()}
    hidden = [name.replace("-", "_") for name in OPTIONAL] + ["google"]
    hidden += [modules[name] for name in OPTIONAL.keys() & modules.keys() - {"protobuf"}]
    program = f"""
        import json, sys
        sys.modules.update(dict.fromkeys({hidden!r}))
        import kotok
        shipped = kotok.load("mecab+bpe-8k")
        standalone = shipped.standalone()
        byte_level = kotok.train({str(SAMPLE)!r}, "eojeol+bbpe-700")
        advice = {{}}
        for call in {list(CALLS)!r}:
            try:
                eval(call)
            except kotok.KotokError as error:
                advice[call] = str(error).partition("). Run: pip install ")[2]
        print(json.dumps(advice))
    """
    result = python(program, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == CALLS


def test_with_transformers_4_a_folder_that_runs_kotok_is_refused_with_the_cure(tmp_path):
    program = """
        import sys, types, kotok
        sys.modules["transformers"] = types.SimpleNamespace(__version__="4.57.1", __spec__=None)
        kotok.load("mecab+bpe-8k").export("out")
    """
    last_line = python(program, cwd=tmp_path).stderr.splitlines()[-1]
    assert "needs transformers 5 or newer, and 4.57.1 is installed" in last_line
    assert "--standalone" in last_line
    assert list(tmp_path.iterdir()) == []
