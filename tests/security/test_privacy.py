"""What a pull request did not bring stays out of the report, and no report replaces what was checked."""

import json
import os
import shutil

import numpy as np
import pytest

from tests.support.graphs import save, single_node
from tests.support.lsp_client import Client
from tests.support.repository import EXAMPLES, Repository
from tools.checker import run

CANARY = "canary7731"
RAISES = f"raise ValueError('{CANARY}')\n"
SHOW_ROWS = "from shapeproof import config\nassert config.rows == 7, config.rows\n"
IMPORTING = {"shapeproof.yaml": "scripts: [main.py]\n", "main.py": "import part\npart.f()\n"}
WITH_PIPELINE = {"shapeproof.yaml": "overrides: [{files: a.yaml, pipeline: show.py}]\n", "show.py": SHOW_ROWS}
ROWS = f"# @package _global_\nrows: {CANARY}\n"
LLAMA = EXAMPLES / "transformers/fixed/config.json"


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def commit(repo, texts, links=None):
    for name, text in texts.items():
        repo.write(name, text)
    for name, target in (links or {}).items():
        (repo.root / name).symlink_to(target)
    repo.commit()


def said(repo, *arguments):
    done = run(*arguments, cwd=repo.root)
    return done.stdout + done.stderr


# What is tracked, the tracked links, and the secret that comes afterwards.
ROUTES = {
    "link to a hidden file": (IMPORTING | {".gitignore": ".env"}, {"part.py": ".env"}, ".env", RAISES),
    "link to an untracked file": (IMPORTING, {"part.py": "token.txt"}, "token.txt", RAISES),
    "link to an untracked folder": (IMPORTING, {"part": "keys"}, "keys/__init__.py", RAISES),
    "hidden file that nothing ignores": (
        IMPORTING | {"shapeproof.yaml": "pipeline: ./.env", "a.yaml": "{}"},
        {},
        ".env",
        RAISES,
    ),
    "hidden file in a mock store": (IMPORTING, {"part.py": "models--a/blobs/.env"}, "models--a/blobs/.env", RAISES),
    "ignored module": (IMPORTING | {".gitignore": "part.py"}, {}, "part.py", RAISES),
    "module that does not compile": (IMPORTING | {".gitignore": "part.py"}, {}, "part.py", f"{CANARY} {CANARY}"),
    "ignored script": ({"shapeproof.yaml": "scripts: [x/a.py]", ".gitignore": "x/"}, {}, "x/a.py", RAISES),
    "linked config": (WITH_PIPELINE, {"a.yaml": "keys.txt"}, "keys.txt", ROWS),
    "ignored group": (WITH_PIPELINE | {"a.yaml": "defaults: [g/b]", ".gitignore": "g/"}, {}, "g/b.yaml", ROWS),
    "linked settings": ({}, {"shapeproof.yaml": "keys.txt"}, "keys.txt", f"{CANARY}: 1"),
    "linked pins": ({}, {"requirements.txt": "pins"}, "pins", f"torch==1.11.0  # {CANARY}"),
    "mock environment": (
        IMPORTING
        | {
            "shapeproof.yaml": "{scripts: main.py, python-path: site-packages}",
            "site-packages/a.dist-info/RECORD": "",
            ".gitignore": "part.py",
        },
        {},
        "site-packages/part.py",
        RAISES,
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_private_file_is_quoted_only_if_it_is_allowed(repo, route):
    texts, links, secret, text = ROUTES[route]
    commit(repo, texts, links)
    repo.write(secret, text)
    for style in ("text", "json", "github", "sarif", "markdown"):
        assert CANARY not in said(repo, "check", "--gpu=A100", f"--format={style}")
    refusal = said(repo, "check", "--gpu=A100")
    assert "may hold secrets; --allow-read" in refusal
    assert "error[" not in refusal
    allowed = said(repo, "check", "--gpu=A100", "--allow-read", secret)
    assert "may hold secrets" not in allowed
    assert CANARY in allowed or route in ("mock environment", "module that does not compile")


@pytest.mark.parametrize("command", ["check", "explain", "shapes"])
def test_naming_a_file_opens_it_but_naming_a_tracked_link_does_not(repo, command):
    commit(repo, {".gitignore": "mine.py"}, {"theirs.py": "mine.py"})
    repo.write("mine.py", RAISES)
    assert "may hold secrets" not in said(repo, command, "mine.py")
    assert "may hold secrets" in said(repo, command, "theirs.py")


def test_naming_a_folder_opens_it_only_if_git_ignores_it(repo):
    commit(repo, {".gitignore": "out/\npart.py", "src/main.py": "import part\npart.f()\n"})
    for folder in ("src", "out"):
        repo.write(f"{folder}/part.py", RAISES)
        repo.write(f"{folder}/main.py", "import part\npart.f()\n")
    repo.write("shapeproof.yaml", "scripts: [src/main.py, out/main.py]")
    assert CANARY not in said(repo, "check", "src", "--python-path=src", "--data=src")
    assert CANARY in said(repo, "check", "out")


def test_what_the_base_ignored_stays_private(repo):
    commit(repo, {".gitignore": "part.py\n", "shapeproof.yaml": "scripts: [main.py]\n", "main.py": "assert True\n"})
    repo.git("switch", "--quiet", "--create", "change")
    commit(repo, IMPORTING | {".gitignore": ""})
    repo.write("part.py", RAISES)
    output = said(repo, "check", "--base=main")
    assert "may hold secrets" in output
    assert CANARY not in output


def test_what_the_user_ignores_everywhere_is_private(repo, tmp_path):
    (tmp_path / "ignore").write_text("part.py\n")
    repo.git("config", "core.excludesFile", str(tmp_path / "ignore"))
    commit(repo, IMPORTING)
    repo.write("part.py", RAISES)
    assert "may hold secrets" in said(repo, "check")


def test_tracking_an_ignored_hidden_file_does_not_open_it(repo):
    commit(repo, IMPORTING | {".env": ""}, {"part.py": ".env"})
    repo.write(".gitignore", ".env")
    repo.write(".env", RAISES)
    assert "may hold secrets" in said(repo, "check")


def test_a_private_group_leaves_the_rest_of_its_config_checked(repo):
    main = "defaults: [optional local: default, model: mnsit]"
    commit(repo, {".gitignore": "local/\n_version.py", "conf/main.yaml": main, "conf/model/mnist.yaml": "a: 1"})
    repo.write("conf/local/default.yaml", ROWS)
    repo.write("_version.py", "")
    assert repo.check()[1]["conf/main.yaml"]["verdict"] == "breaks"


def test_an_ignored_python_version_counts_and_an_ignored_lock_does_not(repo):
    project = '[project]\nname = "a"\nversion = "1"\ndependencies = ["torch>=2"]\n'
    commit(repo, {".gitignore": ".python-version\nuv.lock", "pyproject.toml": project})
    repo.write("uv.lock", CANARY)
    assert repo.check("--gpu=B200")[1]["pyproject.toml"]["verdict"] == "proved"
    repo.write(".python-version", "3.8")
    assert repo.check("--gpu=B200")[1]["pyproject.toml"]["verdict"] == "breaks"


def test_a_private_clone_in_the_project_stays_private(repo):
    commit(repo, IMPORTING | {".gitignore": "part/"})
    commit(Repository(repo.root / "part"), {"__init__.py": RAISES})
    assert CANARY not in said(repo, "check")


def test_a_tracked_link_does_not_turn_a_dataset_into_a_way_out(repo, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/part.py").write_text(RAISES)
    (tmp_path / "home/b.yaml").write_text(ROWS)
    texts = WITH_PIPELINE | {"a.yaml": "defaults: [../home/b]", "main.py": "from data.part import f\nf()\n"}
    commit(repo, texts, {"data": tmp_path / "home"})
    assert CANARY not in said(repo, "check", "a.yaml", "main.py", "--data=data")


def test_a_hidden_file_is_not_read_without_git_either(tmp_path):
    (tmp_path / ".env").write_text(RAISES)
    (tmp_path / "a.py").symlink_to(".env")
    (tmp_path / "shapeproof.yaml").write_text("scripts: [a.py]")
    assert "may hold secrets" in run("check", cwd=tmp_path).stderr


def test_an_editor_shows_its_owner_what_is_ignored_but_not_what_is_hidden(repo):
    main = "from shapeproof import dim\nimport {0}\n{0}.f(dim('n'))\n"
    commit(repo, {".gitignore": "part.py\n.env"} | {f"{n}_user.py": main.format(n) for n in ("part", "env")})
    (repo.root / "env.py").symlink_to(".env")
    for secret in ("part.py", ".env"):
        repo.write(secret, RAISES)
    with Client() as connection:
        client = connection.initialize(repo.root)
        shown = [json.dumps(client.diagnostics(client.open(repo.root / f"{n}_user.py"))) for n in ("part", "env")]
    assert ["may hold secrets" in text for text in shown] == [False, True]


def test_tracked_files_and_installed_libraries_are_not_private(repo):
    site = ".venv/lib/python3.12/site-packages"
    commit(repo, {"forced.py": "ROWS = 6\n"}, {"linked.py": "forced.py"})
    repo.write(".gitignore", ".venv/\nforced.py\n")
    repo.write(f"{site}/library.py", "COLUMNS = 4\n")
    repo.write("main.py", "import forced, library, linked\nassert forced.ROWS + linked.ROWS == 3 * library.COLUMNS\n")
    repo.write("shapeproof.yaml", f"{{scripts: main.py, python-path: {site}}}")
    assert repo.check()[1]["main.py"]["verdict"] == "proved"


def test_private_samples_give_their_sizes(repo):
    repo.copy("image-transforms/broken.yaml", "a.yaml")
    commit(repo, {".gitignore": "photos/", "shapeproof.yaml": "data: photos"})
    shutil.copytree(EXAMPLES / "image-transforms/photos", repo.root / "photos")
    assert repo.check()[1]["a.yaml"]["data"][0]["read"] == 3


MEASURING = """from shapeproof import measure, require
sample = measure("n", {!r}, {!r}, {{"n": {!r}}})
require(sample.n == 1, "it is long")
"""


def test_a_private_manifest_or_archive_gives_sizes_but_no_names(repo):
    scripts = {"a.py": ("manifest", "a.jsonl", "field:n"), "b.py": ("tensors", "b.npz", "numel")}
    commit(
        repo, {name: MEASURING.format(*source) for name, source in scripts.items()} | {".gitignore": "*.jsonl\n*.npz"}
    )
    repo.write("a.jsonl", json.dumps({"audio_filepath": CANARY, "n": 2}))
    np.savez(repo.root / "b.npz", **{CANARY: np.zeros(2)})
    for script in scripts:
        assert "it is long" in said(repo, "check", script)
        assert CANARY not in said(repo, "check", script)
        assert CANARY in said(repo, "check", script, "--allow-read=.")


def test_a_sample_that_leads_to_a_hidden_file_is_not_opened(repo):
    repo.write("samples/keep", "")
    commit(repo, {"a.py": MEASURING.format("tensors", "samples", "numel")}, {"samples/a.npy": "../.env"})
    repo.write(".env", CANARY)
    assert "may hold secrets" in said(repo, "check", "a.py")


@pytest.mark.parametrize("spelling", ["config.json", "./x/../config.json", "hard", "{root}/config.json", "../soft"])
def test_no_report_replaces_an_input_however_it_is_spelt(repo, spelling):
    config = repo.root / "config.json"
    shutil.copy(LLAMA, config)
    (repo.root / "x").mkdir()
    os.link(config, repo.root / "hard")
    (repo.root.parent / "soft").symlink_to(config)
    for paths in ([], ["config.json"]):
        done = run("check", *paths, f"--output=json={spelling.format(root=repo.root)}", cwd=repo.root)
        assert (done.returncode, config.read_bytes()) == (2, LLAMA.read_bytes())
        assert "the check reads this file" in done.stderr


@pytest.mark.parametrize("options", [[], ["--fix"], ["--base=main"]])
def test_nor_anything_else_that_the_check_reads(repo, options):
    shutil.copytree(EXAMPLES / "image-transforms/photos", repo.root / "photos")
    repo.copy("image-transforms/fixed.yaml", "images.yaml")
    save(single_node("Relu", "n"), repo.root)
    settings = "data: photos\noverrides: [{files: a.yaml, pipeline: show.py}]\n"
    texts = {"shapeproof.yaml": settings, "show.py": "import part\npart.f()\n", "part.py": "def f(): pass\n"}
    texts |= {
        "a.yaml": "defaults: [g/b]",
        "g/b.yaml": "{}",
        ".gitignore": "x",
        "notes.json": "{}",
        "model.safetensors": "",
    }
    commit(repo, texts)
    repo.write("new.py", "")
    for name in [*texts, "model.onnx", "photos/field.png"]:
        before = (repo.root / name).read_bytes()
        assert run("check", *options, f"--output=text={name}", cwd=repo.root).returncode == 2, name
        assert (repo.root / name).read_bytes() == before


def test_an_earlier_report_is_replaced(repo):
    shutil.copy(LLAMA, repo.root)
    for _ in range(2):
        assert run("check", "--output=json=report.json", "--output=gitlab=gl.json", cwd=repo.root).returncode == 0
    assert [file["path"] for file in json.loads((repo.root / "report.json").read_text())["files"]] == ["config.json"]
