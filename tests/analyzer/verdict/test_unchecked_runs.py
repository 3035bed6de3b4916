"""Green means checked: a run that looked at nothing, or at less than before, says so."""

import pytest

from tests.support.repository import Repository
from tools.checker import run

WORKS = "import torch\nx = torch.zeros(4, 3)\ny = x\ny.view(2, 6)\n"


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def findings(files):
    return [
        (found["rule"], found["severity"], found["location"]["path"], found["location"]["line"])
        for file in files.values()
        for found in file["diagnostics"]
        if found["severity"] != "note"
    ]


def test_a_walk_that_finds_nothing_fails_and_says_what_to_try(repo):
    repo.write("notes.json", "{}")
    repo.branch()
    done = run("check", cwd=repo.root)
    assert done.returncode == 2
    assert "shapeproof init" in done.stderr
    repo.write("notes.json", "[]")
    for passing in (["--allow-empty"], ["--base=main"], ["notes.json"]):
        assert run("check", *passing, cwd=repo.root).returncode == 0


def test_an_empty_folder_beside_others_is_listed(repo):
    repo.write("empty/notes.txt", "")
    repo.write("full/notes.txt", "")
    repo.copy("classifier_fixed.onnx", "full/a.onnx")
    status, files = repo.check("empty", "full")
    assert (status, {path: file["verdict"] for path, file in files.items()}) == (
        0,
        {"full/a.onnx": "proved", "empty": "skipped"},
    )


def test_a_tracked_file_is_checked_whatever_is_ignored(repo):
    for name in ("a.onnx", "run/deep/a.onnx", "run/b.onnx", "run-2/c.onnx"):
        (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
        repo.copy("classifier_fixed.onnx", name)
    repo.git("add", "a.onnx", "run/deep/a.onnx")
    repo.write(".gitignore", "/a.onnx\nrun*/\n!b.onnx\n")
    assert list(repo.check()[1]) == ["a.onnx", "run/deep/a.onnx"]


def test_a_pattern_that_covers_nothing_is_reported_on_its_line(repo):
    repo.write(".gitignore", "export/\n")
    repo.write("configs/model.py", "")
    repo.copy("classifier_fixed.onnx", "configs/a.onnx")
    patterns = ["configs/", "confgs/", "model.py", "export/*.onnx", "'!old.onnx'", "./a.onnx"]
    repo.write("shapeproof.yaml", "overrides:\n- files:\n" + "".join(f"  - {one}\n" for one in patterns))
    expected = [("unused-pattern", "warning", "shapeproof.yaml", line) for line in (4, 8)]
    assert findings(repo.check()[1]) == findings(repo.check("configs")[1]) == expected
    assert repo.check("--strict")[0] == 1


def test_a_change_is_told_of_the_pattern_that_it_empties(repo):
    repo.copy("classifier_fixed.onnx", "a.onnx")
    repo.write("shapeproof.yaml", "overrides:\n- files: old.onnx\n- files: a.onnx\n")
    repo.branch()
    assert repo.news() == []
    repo.git("mv", "a.onnx", "b.onnx")
    assert findings(repo.check("--base=main")[1]) == [("unused-pattern", "warning", "shapeproof.yaml", 3)]


MODEL = """\
\"\"\"A model.\"\"\"
import torch
from torch import nn
try:
    import absent
except ImportError:
    absent = None
WIDTH: int = 4 * 8
MAGIC = b"a"
@torch.no_grad()
def build():
    return Net()
class Net(nn.Module):
    def forward(self, x):
        return x.view(7)
MODELS = {"net": Net}
"""
SET_UP = (
    MODEL.replace("import absent", "pass").replace('b"a"', "1") + "import logging\nlog = logging.getLogger(__name__)\n"
)


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("", "skipped"),
        (MODEL, "skipped"),
        (SET_UP + "MEAN = torch.tensor([0.5])\nZERO = torch.zeros(3)\ntorch.manual_seed(0)\n", "skipped"),
        (SET_UP + "build()(torch.zeros(7))\n", "proved"),
        (SET_UP + "MODELS['net']()\n", "proved"),
        (SET_UP + "MEAN = torch.zeros(3).view(3, 1, 1)\nDEFAULTS = {'net': build()}\n", "skipped"),
        (SET_UP + "y = build()(torch.zeros(7))\n", "proved"),
        ("import torch\ndef unused(): pass\ny = torch.zeros(4).view(2, 2)\n", "proved"),
        (SET_UP + "if __name__ == '__main__':\n    Net()(torch.zeros(8))\n", "breaks"),
        (SET_UP + "import absent\nabsent.train()\n", "unknown"),
        (MODEL + "HEADS = WIDTH // 0\n", "breaks"),
    ],
)
def test_a_file_that_only_defines_things_is_skipped(repo, source, verdict):
    repo.write("model.py", source)
    assert repo.check("model.py")[1]["model.py"]["verdict"] == verdict


def test_a_script_whose_import_does_the_work_is_checked(repo):
    repo.write("train.py", WORKS)
    repo.write("main.py", "import train\ndef unused(): pass\n")
    assert repo.check("main.py")[1]["main.py"]["verdict"] == "proved"


def test_a_listed_script_or_a_pipeline_that_only_defines_things_checks_nothing(repo):
    repo.write("model.py", MODEL)
    repo.write("a.yaml", "rows: 1")
    repo.write("shapeproof.yaml", "{scripts: model.py, pipeline: model.py}")
    done = run("check", cwd=repo.root)
    assert done.returncode == 2
    assert "model.py: skipped (it only defines things; to check a model, add --build" in done.stdout
    assert "a.yaml: skipped (model.py only defines things" in done.stdout


def test_a_lost_proof_is_a_warning_on_the_line_that_lost_it(repo):
    repo.write("shapeproof.yaml", "scripts: [check.py]\n")
    repo.write("check.py", f"import part\n{WORKS}".replace("y = x", "y = part.f(x)"))
    repo.write("part.py", "A = 1\n\n\n\ndef f(x):\n    return x\n")
    repo.branch()
    repo.write("part.py", "A = 2\n\n\n\ndef f(x):\n    return __import__('absent').f(x)\n")
    status, files = repo.check("--base=main")
    assert (status, findings(files)) == (0, [("lost-proof", "warning", "part.py", 6)])
    repo.commit()
    repo.replace("part.py", "A = 2", "A = 3")
    assert findings(repo.check("--base=HEAD")[1]) == []


@pytest.mark.parametrize(
    ("arguments", "severity"),
    [("1, 64", "error"), ("hi=64", "error"), ("1, 64, typical=2", "warning"), ("", "warning"), ("2", "warning")],
)
def test_a_range_in_the_users_script_is_declared(repo, arguments, severity):
    repo.write("a.py", f"import torch\nfrom shapeproof import dim\ntorch.zeros(dim('n', {arguments})).view(-1, 2)\n")
    assert findings(repo.check("a.py")[1]) == [("reshape-mismatch", severity, "a.py", 3)]
    assert repo.check("a.py", "--dim=n=66")[1]["a.py"]["verdict"] == "proved"
