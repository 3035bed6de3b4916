"""`shapeproof.yaml`, and the folder walk against git's own reading of ignore files."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from tools.checker import BINARY

SEED = int(os.environ.get("SHAPEPROOF_SEED", "0"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)


def touch(*names):
    write(dict.fromkeys(names, ""))


def run(*arguments):
    command = [BINARY.with_name("project_dump"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


def dump(folder=".", extension=".json"):
    done = run(folder, extension)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def found(folder="."):
    return list(dump(folder)["files"])


def git(*arguments):
    settings = ["-c", f"core.excludesFile={os.devnull}", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    return subprocess.run(["git", *settings, *arguments], capture_output=True, text=True, timeout=60, check=True).stdout


def not_ignored_by_git(folder="."):
    return {name for name in git("ls-files", "-z", "--others", "--exclude-standard", folder).split("\0") if name}


def random_pattern(rng):
    pieces = [*"aabb***?", "ab", ".x", "é", "[a-c]", "[!a]", "[^b]", "[]a]", "[[:alpha:]]", "[[:no:]]", "[b-a]", "[a-]"]
    pieces += ["[", "]", "-", "\\", "\\*", "\\!", "\\#", "\\ ", " ", "#", "!"]

    def name():
        if rng.random() < 0.6:
            return rng.choice(["a", "b", "ab", "*", "**", "**", "***", "*.x"])
        text = "".join(rng.choices(pieces, k=rng.randint(1, 3)))
        # Versions of git differ on `a**/b`.
        return text if "**" not in text else "*"

    path = "/".join(name() for _ in range(rng.choice([1, 1, 1, 2, 2, 3])))
    return rng.choice(["", "", "!"]) + rng.choice(["", "", "/"]) + path + rng.choice(["", "", "", "/", " "])


def random_tree(rng):
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/ab/", "a/b/a/", "a/é/"]
    names = ["ab.x", "b.x", "ba", "c", "*", "!", "#", "a ", "]", "[", "-", "\\", "aé"]
    touch(*[folder + name for folder in folders for name in rng.sample(names, 7)])
    git("init", "--quiet")


def test_random_ignore_files():
    rng = random.Random(SEED)
    random_tree(rng)
    for _ in range(300):
        places = [".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude"]
        newline = rng.choice(["\n", "\r\n"])
        rules = {place: newline.join(random_pattern(rng) for _ in range(rng.randrange(4))) for place in places}
        write(rules)
        expected = not_ignored_by_git()
        assert set(json.loads(run(".").stdout)["files"]) == expected, rules
        if inner := {name for name in expected if name.startswith("a/b/")}:
            assert set(json.loads(run("a/b").stdout)["files"]) == inner, rules


def test_random_patterns_in_the_project_file():
    rng = random.Random(SEED)
    random_tree(rng)
    for _ in range(100):
        patterns = [random_pattern(rng) for _ in range(rng.randint(1, 4))]
        write({"shapeproof.yaml": json.dumps({"exclude": patterns}), ".git/info/exclude": "\n".join(patterns)})
        expected = not_ignored_by_git()
        write({".git/info/exclude": ""})
        assert set(json.loads(run(".").stdout)["files"]) == expected, patterns
        write({"shapeproof.yaml": json.dumps({"overrides": [{"files": patterns, "gpus": "T4"}]})})
        assert {name for name, settings in json.loads(run(".").stdout)["files"].items() if not settings} == expected


def test_what_a_walk_passes_over():
    touch("b.json", "a/z.json", "a.json", ".dot.json", "c.txt", ".hidden/a.json", "out/a.json")
    write({".gitignore": "\ufeffout/"})
    Path("loop").symlink_to(".")
    Path("link.json").symlink_to("b.json")
    assert found() == [".dot.json", "a/z.json", "a.json", "b.json", "link.json"]
    assert found("./.hidden/") == [".hidden/a.json"]


def test_a_named_folder_is_entered_although_git_ignores_it():
    touch(".git/HEAD", "out/a.json", "out/b.json")
    write({".gitignore": "out/\nb.json"})
    assert found("out") == ["out/a.json"]


def test_rules_end_at_a_repository():
    touch(".git/HEAD", "a.json", "inner/.git/HEAD", "inner/a.json")
    write({".gitignore": "a.json"})
    assert found() == found("inner") == ["inner/a.json"]


def test_a_linked_work_tree_shares_the_exclude_file():
    git("init", "--quiet", "first")
    git("-C", "first", "commit", "--quiet", "--allow-empty", "--message=a")
    git("-C", "first", "worktree", "add", "--quiet", "../second")
    write({"first/.git/info/exclude": "a.json", "second/a.json": "", "second/b.json": ""})
    assert found("second") == ["second/b.json"]


def test_a_pattern_cannot_stall_the_walk():
    touch("a" * 200 + ".json")
    write({".gitignore": "*a" * 100 + "*b*"})
    assert len(found()) == 1


def test_failures_are_reported():
    write({"a/.gitignore": "\0", "a/b.json": ""})
    assert (list(dump()["failures"]), found()) == (["a/.gitignore"], ["a/b.json"])
    assert dump("absent")["failures"]["absent"].startswith("cannot list it: ")


SETTINGS = """\
version: 1
dims: {batch: 1..8, gpus: 4}
gpus: [A100, 8.0]
python-path: src
rules: {rank-mismatch: warning, unknown-dim: off}
exclude: [./old/, "*.draft.json", "!keep.draft.json"]
overrides:
  - files: tts/
    dims: {gpus: 1 .. 2}
    pipeline: styletts2
    gpus: []
  - files: [tts/own.json]
    pipeline: checks/own.py
    rules: {unknown-dim: error}
    python-path: []
"""


def test_later_entries_win():
    write({"shapeproof.yaml": SETTINGS})
    touch("a.json", "a.draft.json", "keep.draft.json", "old/a.json", "tts/a.json", "tts/own.json")
    touch("src/model.py", "checks/own.py")
    files = dump()["files"]
    assert list(files) == ["a.json", "keep.draft.json", "tts/a.json", "tts/own.json"]
    assert files["a.json"] == {
        "dims": {"batch": [1, 8, 2], "gpus": [4, 4, 2]},
        "gpus": {"A100": 3, "8.0": 3},
        "python-path": ["src"],
        "rules": {"rank-mismatch": ["warning", 5], "unknown-dim": ["off", 5]},
    }
    assert files["tts/a.json"]["pipeline"] == ["styletts2", "", 10]
    assert files["tts/own.json"] == {
        "dims": {"batch": [1, 8, 2], "gpus": [1, 2, 9]},
        "pipeline": ["checks/own.py", "checks/own.py", 13],
        "rules": {"rank-mismatch": ["warning", 5], "unknown-dim": ["error", 14]},
    }


def test_the_nearest_file_below_the_git_root_counts(monkeypatch):
    write({"shapeproof.yaml": "gpus: T4", "a/shapeproof.yaml": "python-path: b"})
    touch("a/b/c.json", "repository/.git/HEAD", "repository/d/e.json")
    assert dump("repository/d") == {"root": "repository", "files": {"repository/d/e.json": {}}, "failures": {}}
    monkeypatch.chdir("a/b")
    assert dump() == {"root": "..", "files": {"c.json": {"python-path": ["../b"]}}, "failures": {}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version: 2\nnovelty: 1", "version 2"),
        ("version: one", "whole number"),
        ("exlude: [a]", "did you mean 'exclude'?"),
        ("python_path: a", "did you mean 'python-path'?"),
        ("files: a", "belongs in an entry of 'overrides'"),
        ("- a", "expected a map"),
        ("dims: [batch]", "takes a map"),
        ("dims: {batch: 8..1}", "the range is empty"),
        ("dims: {batch: -1}", "between 0 and 2^48"),
        ("dims: {batch: 1.5}", "a range such as 1..8"),
        ("dims: {batch: [1, 8]}", "a range such as 1..8"),
        ("dims: {batch: 1..}", "a range such as 1..8"),
        ("gpus: [[A100]]", "takes names"),
        ("gpus: 4", "dims: {gpus: 4}"),
        ("rules: {rank-mismatch: warn}", "error, warning or off"),
        ("pipeline: [a]", "a .py file"),
        ("pipeline: absent.py", "there is no file 'absent.py'"),
        ("pipeline: ../outside.py", "outside the project"),
        ("pipeline: link/outside.py", "outside the project"),
        ("python-path: /usr", "must be relative"),
        ("python-path: [link]", "outside the project"),
        ("exclude: [!keep ]", "needs quotes"),
        ("exclude: [*.json]", "needs quotes"),
        ("overrides: {files: a}", "takes a list"),
        ("overrides: [{dims: {a: 1}}]", "needs 'files'"),
        ("overrides: [{file: a}]", "did you mean 'files'?"),
        ("overrides: [{files: a, exclude: b}]", "belongs at the top level"),
        ("dims: {a: 1", "invalid YAML"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, cause):
    write({"p/shapeproof.yaml": f"# Settings\n{text}\n", "outside.py": ""})
    Path("p/link").symlink_to("..")
    message = run("p").stderr
    assert message.startswith("p/shapeproof.yaml: line 2: ")
    assert cause in message
