"""Several jobs of one script, in each format; and the shapes of a job."""

import json

import pytest

from tests.support.jobs import FILES
from tests.support.repository import Repository
from tools.checker import run

COMMANDS = ["python train.py --batch 2", "python train.py --batch 3", "python train.py --config wide.yaml"]


@pytest.fixture
def repo(tmp_path):
    """The first two jobs break at one line, and the third runs."""
    repo = Repository(tmp_path / "repo")
    for name, text in {**FILES, "wide.yaml": "width: 32\n", "run.sh": "\n".join(COMMANDS)}.items():
        repo.write(name, text)
    repo.replace("model.py", "Linear(16, 2)", "Linear(32, 2)")
    repo.commit()
    return repo


def report(repo, style):
    return run("check", f"--format={style}", "--", "bash", "run.sh", cwd=repo.root).stdout


@pytest.mark.parametrize(
    ("style", "opening"),
    [
        ("text", "error["),
        ("markdown", "### Error"),
        ("github", "::error"),
        ("gitlab", "check_name"),
        ("sarif", "ruleId"),
    ],
)
def test_a_shared_finding_is_shown_once_with_both_jobs(repo, style, opening):
    text = report(repo, style)
    assert text.count(opening) == 1
    assert COMMANDS[0] in text
    assert COMMANDS[1] in text


def test_each_job_has_its_verdict(repo):
    expected = list(zip(COMMANDS, ["breaks", "breaks", "proved"], strict=True))
    files = json.loads(report(repo, "json"))["files"]
    assert [[one.get("repeat") for one in file["diagnostics"]] for file in files] == [[None], [True], []]
    for listed in (files, json.loads(report(repo, "sarif"))["runs"][0]["properties"]["files"]):
        assert [(" ".join(file["command"]), file["verdict"]) for file in listed] == expected
    text, markdown = report(repo, "text"), report(repo, "markdown").replace("**", "")
    for command, verdict in expected:
        assert f"{command}: {verdict}" in text
        assert f"| `{command}` | {verdict} |" in markdown
    assert text.endswith("3 jobs: 1 proved, 2 breaks\n")


def test_a_fingerprint_outlasts_edits_to_the_jobs_and_moved_lines(repo):
    [before] = json.loads(report(repo, "gitlab"))
    repo.write("run.sh", "python train.py --batch 30\n")
    repo.replace("model.py", "import torch\n", "import torch\n\n\n")
    [after] = json.loads(report(repo, "gitlab"))
    [result] = json.loads(report(repo, "sarif"))["runs"][0]["results"]
    assert before["fingerprint"] == after["fingerprint"] == result["fingerprints"]["shapeproof/v1"]


def test_the_page_names_its_job_as_text(repo):
    page = run("explain", "--format=html", "--", "NAME=<b>", "python", "train.py", cwd=repo.root).stdout
    assert "NAME=&lt;b&gt;" in page
    assert "NAME=<b>" not in page


def test_shapes_lists_each_name_of_a_job_once(repo):
    words = ("--dim", "batch=1..9", "--", "python", "train.py", "--batch", "{batch}", "--config", "wide.yaml")
    [case] = json.loads(run("shapes", "--format=json", *words, cwd=repo.root).stdout)["cases"]
    assert [(one["path"], one["line"], one["name"], one["shape"]) for one in case["tensors"]] == [
        ("model.py", 13, "hidden", ["batch", 32]),
        ("model.py", 16, "return", ["batch", 2]),
        ("train.py", 17, "x", ["batch", 8]),
        ("train.py", 18, "logits", ["batch", 2]),
    ]
    assert (
        "model.py, Net.forward\n    13  hidden  float32  [batch, 32]\n" in run("shapes", *words, cwd=repo.root).stdout
    )
