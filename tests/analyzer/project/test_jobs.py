"""`jobs:` in `shapeproof.yaml`."""

import json
import shutil

import pytest

from tests.support.repository import Repository
from tools.checker import run

TRAIN = "import sys, torch\nx = torch.zeros(int(sys.argv[1]), 4)\nprint(x @ torch.zeros(4, 2) + torch.zeros(3, 2))\n"
SECRET = "s3cr3t_value"


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path / "repo")
    repository.write("train.py", TRAIN)
    return repository


def jobs(repo, settings, *options, folder="."):
    repo.write("shapeproof.yaml", settings)
    files = json.loads(run("check", "--format=json", *options, cwd=repo.root / folder).stdout)["files"]
    return [(" ".join(file.get("command", [])), file["verdict"]) for file in files]


def test_a_matrix_gives_each_combination_its_words_as_written(repo):
    matrix = "{rows: [3, 2], rest: [[], [0.10, no, null, 010, 'a b']]}"
    assert jobs(repo, f"jobs:\n  - run: python train.py {{rows}} -n={{rows}} {{rest}}\n    matrix: {matrix}\n") == [
        ("python train.py 3 -n=3", "proved"),
        ("python train.py 3 -n=3 0.10 no null 010 a b", "proved"),
        ("python train.py 2 -n=2", "breaks"),
        ("python train.py 2 -n=2 0.10 no null 010 a b", "breaks"),
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "python train.py 3",
        "[python train.py 3]",
        "\n  - run: \"python train.py '3'\"",
        "\n  - run: >\n      python train.py\n      3",
        "\n  - run: |\n      python train.py \\\n        3  # rows\n",
        '\n  - "python \\x74rain.py 3"',
    ],
)
def test_a_command_in_each_style_of_yaml(repo, entry):
    assert jobs(repo, f"jobs: {entry}\n") == [("python train.py 3", "proved")]


def test_flags_win_over_a_jobs_dims_and_those_over_the_projects(repo):
    settings = "dims: {n: 2}\njobs:\n  - python train.py {n}\n  - run: python train.py {n}\n    dims: {n: 3}\n"
    assert [verdict for _, verdict in jobs(repo, settings)] == ["breaks", "proved"]
    assert [verdict for _, verdict in jobs(repo, settings, "--dim=n=1")] == ["proved", "proved"]


def test_a_dim_that_no_job_has_is_reported(repo):
    repo.write("shapeproof.yaml", "jobs:\n  - run: python train.py 3\n    dims: {btach: 3}\n")
    assert "no dim is named 'btach'" in run("check", cwd=repo.root).stdout


def test_jobs_start_in_their_folders_and_belong_to_the_walks_that_hold_them(repo):
    repo.write("vision/main.py", "import torch\ntorch.zeros(int(open('rows.cfg').read())).view(3)\n")
    repo.write("vision/rows.cfg", "3")
    repo.write("audio/shapeproof.yaml", "jobs: bash run.sh\n")
    repo.write("audio/run.sh", "for n in 1 2; do python ../train.py $n; done\n")
    repo.commit()
    settings = "jobs:\n  - python train.py 3\n  - {run: python main.py, folder: vision}\n"
    vision = [("python main.py", "proved")]
    audio = [("python ../train.py 1", "proved"), ("python ../train.py 2", "breaks")]
    assert jobs(repo, settings) == [("python train.py 3", "proved"), *vision, *audio]
    assert jobs(repo, settings, ".", "vision") == jobs(repo, settings, "..", folder="vision") == jobs(repo, settings)
    assert jobs(repo, settings, "vision") == jobs(repo, settings, folder="vision") == vision


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("3", "a job is a command"),
        ("python train.py --note a: b", "put quotes around"),
        ("{rnu: python train.py}", "did you mean 'run'"),
        ("{folder: .}", "a map with 'run'"),
        ("{run: [python, train.py]}", "'run' takes a command"),
        ("'# nothing'", "the command is empty"),
        ("python train.py 'open", "never closed"),
        ("python train.py && ls", "expected one command"),
        ("python train.py $ROWS", "no variable is set"),
        ("python tarin.py", "there is no file 'tarin.py'"),
        ("bash absent.sh", "absent.sh: cannot open it"),
        ("make train", "starts no Python script"),
        ("{run: python train.py, folder: absent}", "there is no folder 'absent'"),
        ("{run: python train.py, folder: ..}", "outside the project"),
        ("{run: python train.py, gpus: A100}", "belongs at the top level"),
        ("{run: python train.py, dims: {n: 2..1}}", "the range is empty"),
        ("{run: python train.py, matrix: [1]}", "'matrix' takes a map"),
        ("{run: python train.py, matrix: {n: 1}}", "the command has no {n}"),
        ("{run: 'python train.py {n}', matrix: {n: []}}", "has no values"),
        ("{run: 'python train.py {n}', matrix: {n: [{a: 1}]}}", "a word or a list of words"),
        ("{run: 'python train.py {n}', matrix: {n: 1}, dims: {n: 1}}", "among the job's dims too"),
        ("{run: 'python train.py -n={n}', matrix: {n: [[1, 2]]}}", "a word by itself"),
        (f"{{run: 'python train.py {{a}} {{b}}', matrix: {{a: &all {[*range(17)]}, b: *all}}}}", "over 256 jobs"),
        (f"{{run: 'python train.py {'{a}' * 200}', matrix: {{a: {'x' * 200}}}}}", "longer than 16 KiB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_entry_is_named_with_its_line(repo, entry, cause):
    repo.write("shapeproof.yaml", f"jobs:\n  - python train.py 3\n  - {entry}\n")
    done = run("check", cwd=repo.root)
    assert (done.returncode, done.stderr.count("shapeproof.yaml: line 3: ")) == (2, 1), done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize(
    "command",
    [
        "python ../outside/leak.py",
        "python link/leak.py",
        "bash ../outside/leak.sh",
        "bash enter.sh",
        "PYTHONPATH=../outside python imports.py",
        "PYTHONPATH=../outside python -m leak",
        "python ignored/leak.py",
        "bash ignored/leak.sh",
    ],
)
def test_a_job_shows_nothing_private_or_outside(repo, command, has_git):
    for folder in ("../outside", "ignored"):
        repo.write(f"{folder}/leak.py", f"raise ValueError('{SECRET}')\n")
        repo.write(f"{folder}/leak.sh", f"python train.py {SECRET}\n")
    (repo.root / "link").symlink_to("../outside")
    repo.write("enter.sh", "cd ../outside\npython leak.py\n")
    repo.write("imports.py", "import leak\nleak.train()\n")
    repo.write(".gitignore", "ignored/\n")
    repo.write("shapeproof.yaml", f"jobs: {command}\n")
    repo.commit() if has_git else shutil.rmtree(repo.root / ".git")
    done = run("check", "--strict", cwd=repo.root)
    assert done.returncode in (1, 2)
    assert SECRET not in done.stdout + done.stderr
