"""`init` on launch commands, and what a walk that finds nothing suggests."""

import json

import pytest
import yaml

from tests.support.repository import Repository
from tools.checker import run

TRAIN = "import sys, torch\nrows = int(sys.argv[1]) if sys.argv[1:] else 3\nprint(torch.zeros(rows) + torch.zeros(3))\n"
README = """\
# Demo

python train.py is what starts it. Install with `python -m pip install -e .` or `python setup.py develop`.

```console
$ CUDA_VISIBLE_DEVICES=0 python train.py 1 \\
    --note 'a: b'  # the small one
$ python train.py 2 > log.txt 2>&1 &
$ python train.py <rows>
$ python gone.py
```

Then run `python prepare.py` and `python kernels.py`.

## Vision

    cd vision && python main.py 3 | tee log.txt
"""
MAKEFILE = """\
PYTHON ?= python3
ROWS := 3  # the most
FLAGS = --fast
FLAGS += --quiet

train:
\t@$(PYTHON) train.py ${ROWS} $(FLAGS)
sweep:
\t$(PYTHON) train.py $(UNSET)
test:
\t$(PYTHON) -m pytest
"""
HYDRA = """\
import hydra, torch

@hydra.main(version_base=None, config_path="../configs", config_name="train")
def main(config):
    print(torch.zeros(config.rows) + torch.zeros(3))

main()
"""


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path / "repo")
    repository.write("train.py", TRAIN)
    return repository


def init(repo):
    """The jobs that it writes down, and what it says. They must pass."""
    done = run("init", cwd=repo.root)
    assert done.returncode == 0, done.stderr
    checked = run("check", "--strict", "--format=json", cwd=repo.root)
    assert (checked.returncode, {file["verdict"] for file in json.loads(checked.stdout)["files"]}) == (0, {"proved"})
    return yaml.safe_load((repo.root / "shapeproof.yaml").read_text()).get("jobs"), done.stdout


def reason_for(command, said):
    lines = [line.strip() for line in said.splitlines()]
    return next(lines[at + 1] for at, line in enumerate(lines) if line.startswith(f"{command}  ("))


def test_a_readmes_commands_are_kept_or_accounted_for(repo):
    repo.write("README.md", README)
    repo.write("vision/main.py", TRAIN)
    repo.write("prepare.py", "print('done')\n")
    repo.write("kernels.py", "import torch, fused\ntorch.zeros(fused.size()).view(3)\n")
    jobs, said = init(repo)
    assert jobs == [
        {"run": "CUDA_VISIBLE_DEVICES=0 python train.py 1 --note 'a: b'"},
        {"run": "python main.py 3", "folder": "vision"},
    ]
    assert reason_for("python train.py 2", said).startswith("train.py:3: ")
    assert "  # - run: python train.py 2\n" in (repo.root / "shapeproof.yaml").read_text()
    assert reason_for("python train.py <rows>", said) == "<rows> is for you to fill in"
    assert reason_for("python gone.py", said) == "there is no file 'gone.py'"
    assert "no tensor" in reason_for("python prepare.py", said)
    assert "'fused' was not found" in reason_for("python kernels.py", said)
    assert "README.md:8" in said
    assert not any(word in said for word in ("pip", "setup.py", "is what"))
    assert not (repo.root / "check_shapes.py").exists()


def test_a_makefiles_recipes(repo):
    repo.write("Makefile", MAKEFILE)
    jobs, said = init(repo)
    assert jobs == [{"run": "python3 train.py 3 --fast --quiet"}]
    assert "$(UNSET) is for you to fill in" in said
    assert "pytest" not in said


def test_shell_scripts_start_where_their_python_is(repo):
    repo.write("scripts/all.sh", "for rows in 1 3; do python train.py $rows; done\n")
    repo.write("scripts/install.sh", "pip install torch\n")
    repo.write("audio/scripts/run.sh", "python fit.py\n")
    repo.write("audio/fit.py", TRAIN)
    assert init(repo)[0] == [{"run": "bash scripts/all.sh"}, {"run": "bash scripts/run.sh", "folder": "audio"}]


def test_a_readme_that_leaves_out_the_folder_and_a_script_that_none_names(repo):
    repo.write("README.rst", "Run it::\n\n    python fit.py 1\n")
    repo.write("src/fit.py", TRAIN)
    assert init(repo)[0] == [{"run": "python train.py"}, {"run": "python fit.py 1", "folder": "src"}]


@pytest.mark.parametrize(("defaults", "sign"), [("  - experiment: null\n", ""), ("", "+")])
def test_hydras_experiments_become_a_matrix(repo, defaults, sign):
    (repo.root / "train.py").unlink()
    repo.write("src/fit.py", HYDRA)
    repo.write("configs/train.yaml", f"defaults:\n  - _self_\n{defaults}rows: 3\n")
    for name, rows in {"small": 1, "vision/wide": 3, "wrong": 2}.items():
        repo.write(f"configs/experiment/{name}.yaml", f"# @package _global_\nrows: {rows}\n")
    jobs, said = init(repo)
    command = f"python src/fit.py {sign}experiment="
    assert jobs == [{"run": command + "{experiment}", "matrix": {"experiment": ["small", "vision/wide"]}}]
    assert reason_for(command + "wrong", said).startswith("src/fit.py:5: ")


def test_only_a_few_commands_of_a_script_are_tried(repo):
    repo.write("README.md", "".join(f"    python train.py 3 --seed {seed}\n" for seed in range(500)))
    jobs, said = init(repo)
    assert (len(jobs), "and 484 more" in said) == (6, True)


def test_without_a_job_that_passes_a_model_still_gets_its_pipeline(repo):
    repo.write("README.md", "    python train.py 2\n")
    repo.write("net.py", "import torch\nclass Net(torch.nn.Module):\n    def forward(self, x): return x.relu()\n")
    assert init(repo)[0] is None
    assert (repo.root / "check_shapes.py").exists()


def test_a_walk_that_finds_nothing_suggests_commands(repo):
    repo.write("README.md", README)
    repo.write("vision/main.py", TRAIN)
    done = run("check", cwd=repo.root)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-3:] == [
        "  shapeproof check -- CUDA_VISIBLE_DEVICES=0 python train.py 1 --note 'a: b'",
        "  (cd vision && shapeproof check -- python main.py 3)",
        "  shapeproof check -- python train.py 2",
    ]


def test_a_readme_shows_nothing_private_and_drives_no_terminal(repo):
    repo.write("../notes.md", "    python train.py 3 s3cr3t\n")
    repo.write("../leak.py", "raise ValueError('s3cr3t')\n")
    (repo.root / "README.txt").symlink_to("../notes.md")
    repo.write("README.md", "    python ../leak.py\n    python train.py 3 '\x1b[2J'\n    python train.py 2 '\x1b[2J'\n")
    suggested = run("check", cwd=repo.root).stderr
    jobs, said = init(repo)
    assert jobs == [{"run": "python train.py 3 '\x1b[2J'"}]
    text = suggested + said + (repo.root / "shapeproof.yaml").read_text()
    assert ("s3cr3t" in text, "\x1b" in text) == (False, False)
