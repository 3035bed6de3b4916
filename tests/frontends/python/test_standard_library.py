"""CPython's own modules, and the order in which modules are found, against real runs."""

import subprocess
import sys
import textwrap

import pytest

from tools.checker import ROOT, report

PROGRAMS = sorted((ROOT / "tests/frontends/python/standard").glob("*.py"))
PARSER = "import argparse\nparser = argparse.ArgumentParser()\n"


@pytest.fixture
def project(tmp_path):
    def write(body, files=None):
        for name, text in {**(files or {}), "main.py": body}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text) + "\n", "utf-8")
        return tmp_path / "main.py"

    return write


def messages_of(result):
    return [diagnostic["message"] for diagnostic in result["diagnostics"]]


def real_run(path):
    return subprocess.run([sys.executable, "-B", "-S", path], capture_output=True, text=True, cwd=path.parent)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_agrees_with_cpython(program, project):
    assert messages_of(report("check", project(program.read_text("utf-8")))) == []
    # The last line shows that the run got there.
    path = project(program.read_text("utf-8") + "raise ValueError('the end')")
    assert real_run(path).stderr.endswith("ValueError: the end\n")
    assert messages_of(report("check", path)) == ["ValueError: the end"]


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("import statistics\nassert statistics.OWN", {"statistics.py": "OWN = True"}),
        ("import json\nassert json.OWN", {"json/__init__.py": "OWN = True"}),
        ("import json\nassert json.loads('1') == 1", {"json/notes.txt": ""}),
        ("import sys, abc\nassert sys.maxsize and abc.ABC", {"sys.py": "1 / 0", "abc.py": "1 / 0"}),
        ("import sys\nsys.path.insert(0, sys.path[0] + '/lib')\nimport own\nassert own.X", {"lib/own.py": "X = 1"}),
        (
            "import sys\nsys.path.insert(0, sys.path[0] + '/lib')\nimport own, csv\nassert own.X == csv.X == 1",
            {"lib/own.py": "X = 1", "own.py": "X = 2", "lib/csv.py": "X = 1"},
        ),
        (
            "import sys\nsys.path.append(sys.path[0] + '/lib')\nimport own, csv\nassert own.X == 2 and csv.reader",
            {"lib/own.py": "X = 1", "own.py": "X = 2", "lib/csv.py": ""},
        ),
        (
            "import importlib\nassert importlib.import_module('.b', 'a') is importlib.import_module('a.b')",
            {"a/__init__.py": "", "a/b.py": "X = 1"},
        ),
        (
            "import importlib.util\nassert importlib.util.find_spec('a.b') and not importlib.util.find_spec('a.c')",
            {"a/__init__.py": "", "a/b.py": ""},
        ),
        (
            "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), 'a', '..', 'lib'))\nimport own",
            {"lib/own.py": "", "a/notes.txt": ""},
        ),
        (
            """
            import importlib.util, pathlib
            spec = importlib.util.spec_from_file_location('own', pathlib.Path(__file__).parent / 'configs/small-1.py')
            spec.loader.exec_module(own := importlib.util.module_from_spec(spec))
            assert own.X == 'own'
            """,
            {"configs/small-1.py": "X = __name__"},
        ),
        (
            """
            import importlib, pkgutil, zoo
            for module in pkgutil.iter_modules(zoo.__path__):
                importlib.import_module('zoo.' + module.name)
            assert zoo.NAMES == ['zoo.a', 'zoo.b']
            """,
            {"zoo/__init__.py": "NAMES = []"}
            | dict.fromkeys(("zoo/a.py", "zoo/b/__init__.py"), "from zoo import NAMES\nNAMES.append(__name__)"),
        ),
        ("import own\nassert own.__file__.endswith('/own.py') and own.__package__ == ''", {"own.py": ""}),
    ],
)
def test_finds_the_module_that_python_finds(project, body, files):
    path = project(body, files)
    assert real_run(path).returncode == 0
    result = report("check", path)
    assert (result["verdict"], messages_of(result)) == ("proved", [])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (PARSER + "parser.parse_args(['--size', '3'])", "unrecognized arguments: --size 3"),
        (PARSER + "parser.add_argument('--size', type=int, default='x')\nparser.parse_args()", "invalid int value"),
        (PARSER + "parser.add_argument('--size')\nparser.parse_args().szie", "no attribute 'szie'"),
        ("import json\njson.dumps({1})", "not JSON serializable"),
        ("import datetime\ndatetime.date(2023, 2, 29)", "day must be in 1..28"),
        ("import re\nre.compile('(a')", "missing ), unterminated subpattern at position 0"),
        ("import json\njson.laods('1')", "did you mean 'loads'"),
        ("import heapq\nheapq.heappop([])", "IndexError"),
        ("print(1, 2, sep=3)", "must be None or strings"),
        ("import typing\nclass Sized(typing.Protocol): pass\nSized()", "cannot be instantiated"),
    ],
)
def test_a_failure_inside_is_reported_at_the_users_line(project, body, words):
    path = project(body)
    assert real_run(path).returncode != 0
    (diagnostic,) = report("check", path)["diagnostics"]
    assert diagnostic["severity"] == "error"
    assert words in diagnostic["message"]
    assert (diagnostic["location"]["path"], diagnostic["location"]["line"]) == (str(path), body.count("\n") + 1)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (PARSER + "parser.add_argument('--data', required=True)\nparser.parse_args()", "needs --data on its command"),
        (PARSER + "parser.add_argument('config')\nparser.parse_known_args()", "needs config on its command"),
        ("import sys\nconfig = sys.argv[1]", "needs arguments on its command"),
        ("import sys\nif len(sys.argv) != 2:\n    sys.exit('usage')", "needs arguments on its command"),
    ],
)
def test_a_script_that_lacks_its_arguments_is_not_blamed(project, body, words):
    result = report("check", project(body))
    assert result["verdict"] == "unknown"
    assert words in messages_of(result)[0]


def test_a_size_gets_through_argparse_and_re(project):
    body = """
        import argparse, re
        from shapeproof import dim
        n = dim("n", 1, 100000)
        parser = argparse.ArgumentParser()
        parser.add_argument("--batch", type=int)
        parser.add_argument("--model")
        args = parser.parse_args([f"--batch={n}", "--model", f"net_{n + 1}"])
        assert args.batch % 4 == 0 and int(re.fullmatch(r"net_(\\d+)", args.model)[1]) == n + 1
    """
    assert report("explain", project(body))["works_when"] == "n % 4 == 0"


def test_an_unknown_default_leaves_the_other_options_known(project):
    body = "import missing\nparser.add_argument('--seed', default=missing.SEED)\n"
    body += "parser.add_argument('--size', default=3)\n"
    assert report("check", project(PARSER + body + "assert parser.parse_args().size == 4"))["verdict"] == "breaks"


def test_a_frozen_set_of_unknown_members_is_not_empty(project):
    assert report("check", project("import missing\nassert 'a' in frozenset(missing.NAMES)"))["verdict"] == "unknown"


def test_losses_may_be_ranked_and_logged(project):
    body = """
        import heapq, json, pprint, statistics, torch
        best = []
        for epoch in range(3):
            heapq.heappush(best, (torch.rand(1).item(), epoch))
        assert len(best) == 3
        losses = [torch.rand(1).item() for _ in range(3)]
        pprint.pprint({"device": torch.device("cpu"), "log": json.dumps({"loss": statistics.mean(losses)})})
    """
    assert report("check", project(body))["verdict"] == "proved"
