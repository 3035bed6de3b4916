"""Real git repositories for the tests."""

import json
import os
import shutil
import subprocess

from tools.checker import ROOT, run

EXAMPLES = ROOT / "examples"
ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull, "PATH": os.environ["PATH"]}


class Repository:
    def __init__(self, root):
        self.root = root
        root.mkdir(exist_ok=True)
        if not (root / ".git").exists():
            self.git("init", "--initial-branch=main")

    def git(self, *args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *identity, *args], cwd=self.root, env=ISOLATED, text=True)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def copy(self, example, name):
        shutil.copy(EXAMPLES / example, self.root / name)

    def replace(self, name, old, new):
        text = (self.root / name).read_text()
        assert text.count(old) == 1
        self.write(name, text.replace(old, new))

    def line_with(self, name, text):
        return next(i for i, line in enumerate((self.root / name).read_text().splitlines(), 1) if text in line)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=change")

    def branch(self):
        self.commit()
        self.git("switch", "--quiet", "--create", "change")

    def check(self, *options):
        """The exit status, and the files by their paths."""
        done = run("check", "--format=json", *options, cwd=self.root)
        return done.returncode, {file["path"]: file for file in json.loads(done.stdout)["files"]}

    def news(self, *options):
        """The diagnostics that are not on main."""
        return [found for file in self.check("--base=main", *options)[1].values() for found in file["diagnostics"]]
