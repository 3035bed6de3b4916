"""`check --base` for jobs: which of them a change reaches, which line is blamed, and what none of them runs."""

import json

import pytest

from tests.support.jobs import FILES, listing
from tests.support.repository import Repository
from tools.checker import run

TYPED = ("--", "python", "train.py")


@pytest.fixture
def repo(tmp_path):
    repo = Repository(tmp_path / "repo")
    for name, text in FILES.items():
        repo.write(name, text)
    return repo


def check(repo, *words):
    done = run("check", "--format=json", "--base=main", *words, cwd=repo.root)
    return done.returncode, json.loads(done.stdout)["files"]


def findings(repo, *words):
    """Each as its rule, its file and the text of its line."""

    def quoted(at):
        return at["path"], (repo.root / at["path"]).read_text().splitlines()[at["line"] - 1].strip()

    return [(one["rule"], *quoted(one["location"])) for file in check(repo, *words)[1] for one in file["diagnostics"]]


def unreached(repo, *words):
    status, files = check(repo, *words)
    assert status == 0
    return [one["message"] for file in files for one in file["diagnostics"]]


@pytest.mark.parametrize(
    ("name", "old", "new", "line"),
    [
        ("model.py", "Linear(16, 2)", "Linear(32, 2)", "self.head = nn.Linear(32, 2)"),
        ("small.yaml", "width: 16", "width: 12", "width: 12"),
        ("train.py", "default=8", "default=9", 'parser.add_argument("--features", type=int, default=9)'),
    ],
)
def test_the_changed_line_is_blamed_among_harmless_ones(repo, name, old, new, line):
    repo.branch()
    repo.replace(name, old, new)
    repo.replace("model.py", "return self.head(hidden)", "return self.head(hidden + 1)")
    repo.replace("train.py", "range(50)", "range(60)")
    assert findings(repo, *TYPED) == [("size-mismatch", name, line)]


def test_a_line_that_the_guilty_one_needs_is_not_blamed(repo):
    repo.branch()
    repo.replace("model.py", "import torch\n", "import torch\nSLACK = 0\n")
    repo.replace("model.py", "def unused(x):\n    x = x + 1", "def unused(x):\n    x = x[:, SLACK + 1 :]")
    repo.replace("train.py", "import Net", "import Net, unused")
    repo.replace("train.py", "    logits = net(x)", "    logits = net(unused(x))")
    [(_, _, line)] = findings(repo, *TYPED)
    assert line in ("x = x[:, SLACK + 1 :]", "logits = net(unused(x))")


def test_a_break_on_the_base_is_not_news(repo):
    repo.replace("model.py", "Linear(16, 2)", "Linear(32, 2)")
    repo.branch()
    repo.replace("train.py", "range(50)", "range(60)")
    status, [job] = check(repo, *TYPED)
    assert (status, job["verdict"], job["on_base"]) == (0, "breaks", 1)


def test_only_the_edited_job_of_a_shell_script_is_reached(repo):
    repo.write("run.sh", "WIDE=8\n\npython train.py --features 7\n\npython train.py --batch 2 --features $WIDE\n")
    repo.branch()
    repo.replace("run.sh", "WIDE=8", "WIDE=9")
    assert [job["verdict"] for job in check(repo, "--", "bash", "run.sh")[1]] == ["skipped", "breaks"]
    assert findings(repo, "--", "bash", "run.sh") == [("size-mismatch", "run.sh", "WIDE=9")]


def test_a_module_that_the_base_had_is_missed(repo):
    repo.branch()
    repo.git("mv", "model.py", "net.py")
    assert findings(repo, *TYPED) == [("exception", "train.py", "from model import Net")]


def test_what_the_base_ignored_is_not_quoted_through_a_shell_script(repo):
    repo.write(".gitignore", "local.sh\n")
    repo.write("local.sh", "TOKEN=s3cr3t\n")
    repo.write("run.sh", "python train.py\n")
    repo.branch()
    repo.write(".gitignore", "")
    repo.write("run.sh", "source local.sh\npython train.py --config $TOKEN\n")
    done = run("check", "--base=main", "--", "bash", "run.sh", cwd=repo.root)
    assert ": unknown" in done.stdout
    assert "s3cr3t" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("x = x + 1", "x = x + 2", ["no job calls unused, which has changed"]),
        ("    x = x + 1\n", "", ["no job calls unused, which has changed"]),
        ("def unused(x)", "@torch.no_grad()\ndef unused(x)", ["no job calls unused, which has changed"]),
        ("def unused", "def short(): return 1\ndef unused", ["no job calls short, which has changed"]),
        (
            "sigmoid(hidden)",
            "sigmoid(\n                x\n            )",
            ["no job runs the changed lines 15-17 of Net.forward"],
        ),
        ("self.stem(x)", "self.stem(x + 1)", []),
        ("forward(self, x)", "forward(self, x, y=None)", []),
        ("    x = x + 1", '    """Adds one."""\n    # Really.\n    x = x + 1', []),
        ("        if self", "        if x is None:\n            raise ValueError\n        if self", []),
        ("\n\ndef unused(x):\n    x = x + 1\n    return x\n", "", []),
    ],
)
def test_changed_code_that_does_not_run_is_listed(repo, old, new, expected):
    repo.branch()
    repo.replace("model.py", old, new)
    assert unreached(repo, *TYPED) == expected


def test_a_file_that_nothing_imports_gets_one_note(repo):
    repo.write("shapeproof.yaml", "exclude: [tools]\n")
    repo.write(".gitignore", "local.py\n")
    repo.branch()
    for name in ("sample.py", "local.py", "tools/plot.py", "tests/test_net.py"):
        repo.write(name, "class A:\n    def f(self):\n        return 1\n")
    repo.write("slip.py", "def f(:\n")
    assert unreached(repo, *TYPED) == [
        "no job imports this file, which has changes in its top level, A.f",
        "no job runs this file, which does not compile",
    ]


def test_unreached_code_shows_in_every_format_and_can_fail_the_check(repo):
    repo.branch()
    repo.replace("model.py", "x = x + 1", "x = x + 2")
    for style in ("text", "github", "gitlab", "markdown", "sarif"):
        done = run("check", "--base=main", f"--format={style}", *TYPED, cwd=repo.root)
        assert (done.returncode, done.stdout.count("no job calls unused")) == (0, 1), style
    assert check(repo, "--strict", *TYPED)[0] == 1
    repo.write("shapeproof.yaml", "rules: {unreached-change: error}\n")
    assert check(repo, *TYPED)[0] == 1
    repo.replace("model.py", "x + 2", "x + 2  # shapeproof: ignore[unreached-change]")
    assert unreached(repo, "--strict", *TYPED) == []


def test_an_edited_entry_is_blamed_and_the_other_jobs_are_left_alone(repo):
    repo.write("shapeproof.yaml", listing("python train.py --features 7", "python train.py --batch 2 --features 8"))
    repo.branch()
    repo.replace("shapeproof.yaml", "--features 8", "--features 9")
    assert [job["verdict"] for job in check(repo)[1]] == ["skipped", "breaks"]
    assert findings(repo) == [("size-mismatch", "shapeproof.yaml", "- run: python train.py --batch 2 --features 9")]


def test_a_new_job_is_not_excused_by_a_broken_one_of_its_script(repo):
    repo.write("shapeproof.yaml", listing("python train.py --features 7"))
    repo.branch()
    repo.write("shapeproof.yaml", listing("python train.py --features 9", "python train.py --features 7"))
    assert findings(repo) == [("size-mismatch", "shapeproof.yaml", "- run: python train.py --features 9")]


def test_a_renamed_script_is_compared_with_its_former_self(repo):
    repo.write("shapeproof.yaml", listing("python train.py --features 7"))
    repo.branch()
    repo.git("mv", "train.py", "fit.py")
    repo.replace("shapeproof.yaml", "train.py", "fit.py")
    status, [job] = check(repo)
    assert (status, job["on_base"]) == (0, 1)


def test_code_is_reached_if_any_job_runs_it(repo):
    repo.write("other.py", "import torch\nfrom model import unused\nunused(torch.zeros(1))\n")
    repo.write("shapeproof.yaml", listing("python train.py", "python other.py"))
    repo.branch()
    repo.replace("model.py", "x = x + 1", "x = x + 2")
    assert unreached(repo) == []
