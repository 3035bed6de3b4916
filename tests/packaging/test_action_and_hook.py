"""The steps of action.yml and the pre-commit hook, run against real repositories."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from tools.checker import BINARY, ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TOOLS = Path(sys.executable).parent
EXPRESSION = re.compile(r"\$\{\{ (\S+) \}\}")
LAST_PROMPT = '{"prompt": "Gulls over a harbour", "seconds_total": 5}'
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "GITHUB_"))},
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{role}_{field}": "test" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")},
}
FOLDERS = [TOOLS, *(folder for folder in os.get_exec_path() if not Path(folder, "shapeproof").exists())]
PATH_WITHOUT_CHECKER = os.pathsep.join(map(str, FOLDERS))
PATH_WITH_CHECKER = f"{BINARY.parent}{os.pathsep}{PATH_WITHOUT_CHECKER}"


def git(folder, *args):
    return subprocess.check_output(["git", *args], cwd=folder, env=ENVIRONMENT, text=True).strip()


def commit(folder, message):
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", message)


def add_prompt(config):
    config.write_text(
        config.read_text().replace(LAST_PROMPT, f'{LAST_PROMPT},\n        {{"prompt": "Wind", "seconds_total": 5}}')
    )


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """`main` has one broken config. The branch `prompt` breaks the other, and `main` then moves on."""
    folder = tmp_path_factory.mktemp("origin")
    git(folder, "init", "--quiet", "--initial-branch=main")
    shutil.copytree(ROOT / "examples/stable-audio", folder / "my configs")
    commit(folder, "Add configs")
    git(folder, "switch", "--quiet", "--create", "prompt")
    add_prompt(folder / "my configs/fixed.json")
    commit(folder, "Add a demo prompt")
    for branch in "prompt", "main":
        git(folder, "switch", "--quiet", branch)
        for _ in range(3):
            commit(folder, f"Work on {branch}")
    git(folder, "switch", "--quiet", "--detach")
    git(folder, "merge", "--quiet", "--no-edit", "prompt")
    git(folder, "update-ref", "refs/pull/1/merge", "HEAD")
    return folder


def checkout(origin, folder, ref="refs/pull/1/merge", history=("--depth=1",)):
    """Does what actions/checkout does."""
    workspace = folder / "workspace"
    git(folder, "init", "--quiet", workspace)
    git(workspace, "remote", "add", "origin", origin.as_uri())
    git(workspace, "fetch", "--quiet", "--no-tags", "origin", ref, *history)
    git(workspace, "checkout", "--quiet", "--detach", "FETCH_HEAD")
    return workspace


@dataclass
class Job:
    """Runs the Action as GitHub's runner would. actions/cache is the one stand-in."""

    workspace: Path
    base_ref: str = "main"
    path: str = PATH_WITH_CHECKER

    def run(self, **inputs):
        self.temp = self.workspace.with_name("temp")
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir()
        self.context = {"github.base_ref": self.base_ref, "runner.temp": str(self.temp)}
        for name, declared in ACTION["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.pop(name.replace("-", "_"), self.expand(declared["default"]))
        assert not inputs
        self.status, self.log, self.summary, self.steps = 0, "", "", []
        for step in ACTION["runs"]["steps"]:
            if self.status == 0 and ("if" not in step or self.holds(step["if"])):
                self.steps.append(step.get("name") or step["uses"].partition("@")[0])
                outputs = self.run_script(step) if "run" in step else self.run_cache(step)
                self.context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
        self.annotations = re.findall(r"^::(?:error|warning|notice) .*", self.log, re.MULTILINE)
        return self

    def expand(self, text):
        return EXPRESSION.sub(lambda found: self.context.get(found[1], ""), text)

    def holds(self, condition):
        tests = [re.fullmatch(r"(\S+) != '(.*)'", test).groups() for test in condition.split(" && ")]
        return all(self.context.get(name, "") != value for name, value in tests)

    def run_script(self, step):
        output, summary = self.temp / "output", self.temp / "summary"
        output.write_text("")
        summary.write_text("")
        environment = ENVIRONMENT | {name: self.expand(value) for name, value in step.get("env", {}).items()}
        environment |= {"GITHUB_ACTION_PATH": ROOT, "GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary}
        environment |= {"GITHUB_WORKSPACE": self.workspace, "RUNNER_OS": "Linux", "RUNNER_TEMP": self.temp}
        environment |= {"PATH": self.path}
        command = [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", self.expand(step["run"])]
        done = subprocess.run(command, cwd=self.workspace, env=environment, capture_output=True, text=True, check=False)
        self.status = done.returncode
        self.log += done.stdout + done.stderr
        self.summary += summary.read_text()
        return dict(line.split("=", 1) for line in output.read_text().splitlines())

    def run_cache(self, step):
        entry = self.workspace.with_name("cache") / self.expand(step["with"]["key"])
        path = self.expand(step["with"]["path"])
        if step["uses"].startswith("actions/cache/save@"):
            shutil.copytree(path, entry)
        elif entry.exists():
            shutil.copytree(entry, path)
            return {"cache-hit": "true"}
        return {}


def assert_only_the_new_prompt_is_annotated(job):
    assert (job.status, len(job.annotations)) == (1, 1), job.log
    file, line = re.search(r"file=(.*?),line=(\d+)", job.annotations[0]).groups()
    assert file == "my configs/fixed.json"
    assert re.search("Wind|Gulls", (job.workspace / file).read_text().splitlines()[int(line) - 1])


@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "refs/heads/prompt"])
def test_a_pull_request_in_a_shallow_checkout_gets_one_annotation(origin, tmp_path, ref):
    job = Job(checkout(origin, tmp_path, ref)).run(sarif_file="reports/shapes.sarif")
    assert_only_the_new_prompt_is_annotated(job)
    assert job.steps == ["Locate shapeproof", "Check"]
    assert "fixed.json" in job.summary
    assert len(json.loads((job.workspace / "reports/shapes.sarif").read_text())["runs"][0]["results"]) == 1
    assert git(job.workspace, "status", "--short") == "?? reports/"


def test_a_full_checkout_needs_no_fetch(origin, tmp_path):
    workspace = checkout(origin, tmp_path, history=["+refs/heads/*:refs/remotes/origin/*"])
    git(workspace, "remote", "set-url", "origin", tmp_path / "gone")
    assert_only_the_new_prompt_is_annotated(Job(workspace).run())


def test_a_push_gets_a_full_check(origin, tmp_path):
    job = Job(checkout(origin, tmp_path), base_ref="").run()
    assert (job.status, len(job.annotations)) == (1, 2), job.log


def test_a_pull_request_that_breaks_nothing_passes(origin, tmp_path):
    job = Job(checkout(origin, tmp_path, "refs/heads/main")).run()
    assert (job.status, job.annotations) == (0, []), job.log


def test_args_are_split_and_not_evaluated(origin, tmp_path):
    job = Job(checkout(origin, tmp_path), base_ref="")
    assert len(job.run(args="'my configs/broken.json'\n--dim batch_size=4").annotations) == 1
    assert job.run(args="$(touch made) `touch made`").status == 2
    assert not (job.workspace / "made").exists()
    assert [name for step in ACTION["runs"]["steps"] for name in EXPRESSION.findall(step.get("run", ""))] == []


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"args": "'configs"}, "unmatched quote"),
        ({"base": "trunk"}, "cannot fetch the branch trunk"),
        ({"wheel": "dist/*.whl"}, "dist/*.whl matches 0"),
    ],
)
def test_a_bad_input_is_named(origin, tmp_path, inputs, message):
    job = Job(checkout(origin, tmp_path)).run(**inputs)
    assert job.status == 2
    assert message in job.annotations[0]


@pytest.mark.plain_build
def test_it_runs_a_given_wheel(origin, tmp_path):
    subprocess.run([ROOT / "dev", "package", "wheel", tmp_path / "dist"], check=True)
    job = Job(checkout(origin, tmp_path), path=PATH_WITHOUT_CHECKER).run(wheel="../dist/*.whl")
    assert_only_the_new_prompt_is_annotated(job)
    assert job.steps == ["Locate shapeproof", "Check"]


@pytest.mark.plain_build
def test_it_builds_the_checker_once(origin, tmp_path):
    job = Job(checkout(origin, tmp_path), path=PATH_WITHOUT_CHECKER)
    assert_only_the_new_prompt_is_annotated(job.run())
    assert job.steps[1:-1] == ["actions/cache/restore", "Build shapeproof", "actions/cache/save"]
    assert_only_the_new_prompt_is_annotated(job.run())
    assert job.steps[1:-1] == ["actions/cache/restore"]


def test_actionlint_accepts_the_steps():
    """It does not look inside a composite action, so they are given to it as a workflow's."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})
    command = [TOOLS / "actionlint", "-shellcheck", TOOLS / "shellcheck", "-"]
    done = subprocess.run(command, input=workflow, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_pre_commit_hook_checks_files_that_a_change_affects(tmp_path):
    hooks, project = tmp_path / "hooks", tmp_path / "project"
    git(tmp_path, "init", "--quiet", hooks)
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    commit(hooks, "Add hooks")
    shutil.copytree(ROOT / "examples/own-pipeline", project)
    git(project, "init", "--quiet")
    config, pipeline = project / "config.yaml", project / "pipeline.py"
    config.write_text(config.read_text().replace("image_size: 30", "image_size: 32"))

    def try_hook():
        git(project, "add", "--all")
        command = [TOOLS / "pre-commit", "try-repo", hooks, "shapeproof-system"]
        environment = ENVIRONMENT | {"PATH": PATH_WITH_CHECKER, "PRE_COMMIT_HOME": tmp_path / "cache"}
        return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)

    assert "Passed" in try_hook().stdout
    commit(project, "Add a model")
    (project / "notes.md").write_text("Nothing to check.\n")
    assert "Skipped" in try_hook().stdout
    pipeline.write_text(pipeline.read_text().replace("nn.Linear(3 * ", "nn.Linear(4 * "))
    done = try_hook()
    assert done.returncode == 1
    assert "config.yaml: breaks" in done.stdout
