"""A checked repository cannot make the program run, write or reveal anything."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto

from tests.support.graphs import parse, save, single_node
from tests.support.lsp_client import Client
from tests.support.repository import EXAMPLES, Repository
from tools.checker import BINARY, run

CANARY = "canary7731"
OUTSIDE = "outside the project"
PIPELINE = "from shapeproof import config, require\nrequire(config.rows == 7, f'rows is {config.rows}')\n"
CLASSIFIER = EXAMPLES / "triton/fixed/classifier"


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


@pytest.fixture
def secrets(tmp_path):
    folder = tmp_path / "secrets"
    (folder / "package").mkdir(parents=True)
    texts = {
        "rows.yaml": f"# @package _global_\nrows: {CANARY}\n",
        "shapeproof.yaml": f"{CANARY}: 1\n",
        "module.py": f"raise ValueError('{CANARY}')\n",
        "package/__init__.py": f"raise ValueError('{CANARY}')\n",
        "requirements.txt": f"torch==1.11.0  # {CANARY}\n",
        "config.pbtxt": f'backend: "onnxruntime"  # {CANARY}\n',
        "config.json": json.dumps({"model_type": CANARY, "architectures": ["LlamaForCausalLM"], "hidden_size": 8}),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    save(single_node("Relu", f"{CANARY},3"), folder)
    return folder


def said(*arguments, cwd):
    done = run(*arguments, cwd=cwd)
    return done.stdout + done.stderr


def lay_out(root, texts, links):
    for name in texts | links:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (root / name).write_text(text)
    for name, target in links.items():
        (root / name).symlink_to(target)


OWN = {"shapeproof.yaml": "pipeline: rows.py\n", "rows.py": PIPELINE}
IMPORTING = {"shapeproof.yaml": "scripts: [main.py]\n", "main.py": "import part\npart.f()\n"}
SERVED = {"m/config.pbtxt": (CLASSIFIER / "config.pbtxt").read_text()}
ENSEMBLE = """platform: "ensemble"
input { name: "a" data_type: TYPE_FP32 dims: [1] }
output { name: "b" data_type: TYPE_FP32 dims: [1] }
ensemble_scheduling { step { model_name: "step" model_version: -1
  input_map { key: "x" value: "a" } output_map { key: "y" value: "b" } } }
"""
ROUTES = {
    "config": (OWN, {"a.yaml": "rows.yaml"}),
    "recognised config": ({}, {"config.json": "config.json"}),
    "defaults by a link": (OWN | {"a.yaml": "defaults: [g/rows]\n"}, {"g": "."}),
    "defaults by dots": (OWN | {"a.yaml": "defaults: [../secrets/rows]\n"}, {}),
    "project file": ({}, {"shapeproof.yaml": "shapeproof.yaml"}),
    "module": (IMPORTING, {"part.py": "module.py"}),
    "package": (IMPORTING, {"part": "package"}),
    "graph": ({}, {"a.onnx": "model.onnx"}),
    "pins": ({}, {"requirements.txt": "requirements.txt"}),
    "served graph": (SERVED, {"m/1": "."}),
    "served config": ({}, {"m/config.pbtxt": "config.pbtxt"}),
    "step": ({"e/config.pbtxt": ENSEMBLE, "e/1/empty": ""}, {"step": "."}),
}


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("route", ROUTES)
def test_a_file_outside_is_read_only_if_it_is_allowed(tmp_path, secrets, route, has_git):
    root = tmp_path / "repo"
    texts, links = ROUTES[route]
    lay_out(root, texts, {name: secrets / target for name, target in links.items()})
    if has_git:
        Repository(root)
    refusal = said("check", "--gpu=A100", cwd=root)
    assert CANARY not in refusal
    assert re.search(f"{OUTSIDE}.*--allow-read", refusal)
    allowed = said("check", "--gpu=A100", "--allow-read", secrets, cwd=root)
    assert OUTSIDE not in allowed
    assert CANARY in allowed or route == "served graph"


def test_defaults_reach_the_whole_of_a_project_without_git(tmp_path):
    texts = {"conf/a.yaml": "defaults: [../common/rows]\n", "common/rows.yaml": "# @package _global_\nrows: 8\n"}
    lay_out(tmp_path, OWN | texts, {})
    assert "rows is 8" in said("check", "conf/a.yaml", cwd=tmp_path)


def test_an_ensemble_has_no_steps_beside_its_repository(repo, secrets):
    lay_out(repo.root, {"config.pbtxt": ENSEMBLE.replace('"step"', f'"{secrets.name}"'), "1/empty": ""}, {})
    assert OUTSIDE in said("check", cwd=repo.root)


@pytest.mark.parametrize("command", [["explain", "main.py"], ["shapes", "main.py"], ["check", "--base=main"]])
def test_the_other_commands_keep_to_the_project(repo, secrets, command):
    repo.write("README", "")
    repo.branch()
    lay_out(repo.root, IMPORTING, {"part.py": secrets / "module.py"})
    assert CANARY not in said(*command, cwd=repo.root)
    assert said(*command, "--allow-read", secrets, cwd=repo.root) != said(*command, cwd=repo.root)


def test_init_keeps_to_the_project(repo, secrets):
    (secrets / "net.py").write_text(f"class {CANARY}:\n    def forward(self, x):\n        return x\n")
    (repo.root / "net.py").symlink_to(secrets / "net.py")
    assert "No class" in said("init", cwd=repo.root)


def test_the_server_keeps_to_the_project(repo, secrets):
    main = "from shapeproof import dim\nimport part\npart.f(dim('n'))\n"
    lay_out(repo.root, {"main.py": main}, {"part.py": secrets / "module.py"})
    with Client() as connection:
        client = connection.initialize(repo.root)
        diagnostics = json.dumps(client.diagnostics(client.open(repo.root / "main.py")))
    assert OUTSIDE in diagnostics
    assert CANARY not in diagnostics


def test_what_the_user_names_is_read(repo, secrets, tmp_path):
    lay_out(repo.root, OWN | {"main.py": "import part\n"}, {"a.yaml": secrets / "rows.yaml"})
    assert CANARY in said("check", "a.yaml", cwd=repo.root)
    # Installers link an environment's files into their cache.
    lay_out(tmp_path / "site", {}, {"part.py": secrets / "module.py"})
    (repo.root / ".venv").symlink_to(tmp_path / "site")
    repo.write("main.py", "from part import f\nf()\n")
    assert "raise ValueError" in said("check", "main.py", "--python-path=.venv", cwd=repo.root)


@pytest.mark.parametrize("command", [["check", "conf", "--fix"], ["check", "a.json"], ["shapes", "conf/config.json"]])
def test_a_named_path_does_not_leave_by_a_link_that_is_in_git(repo, secrets, command):
    lay_out(repo.root, {}, {"conf": secrets, "a.json": secrets / "config.json"})
    assert OUTSIDE not in said(*command, cwd=repo.root)
    repo.commit()
    refusal = said(*command, cwd=repo.root)
    assert OUTSIDE in refusal
    assert CANARY not in refusal
    assert OUTSIDE not in said(*command, "--allow-read", secrets, cwd=repo.root)


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("a/config.json", "b/real"),
        ("models--x/snapshots/1/config.json", "models--x/blobs/2"),
        ("config.json", ".git/annex/objects/3"),
    ],
)
def test_links_that_stay_at_home_are_followed(tmp_path, link, target):
    lay_out(tmp_path, {target: (EXAMPLES / "transformers/fixed/config.json").read_text()}, {link: tmp_path / target})
    assert "proved" in said("check", Path(link).parent if "snapshots" in link else ".", cwd=tmp_path)


def test_gits_own_files_are_not_external_data(repo):
    model = parse("(float[6] x) => (y) <int64[1] shape = {6}> { y = Reshape(x, shape) }")
    shape = model.graph.initializer[0]
    shape.ClearField("int64_data")
    shape.data_location = TensorProto.EXTERNAL
    for location, is_read in (("token", True), (".git/token", False)):
        (repo.root / location).write_bytes(np.int64(7731).tobytes())
        shape.ClearField("external_data")
        shape.external_data.add(key="location", value=location)
        (repo.root / "a.onnx").write_bytes(model.SerializeToString())
        assert ("7731" in said("check", "--python-path=.", cwd=repo.root)) == is_read


@pytest.mark.parametrize(
    ("config", "value"),
    [
        ("rows: ${oc.env:SECRET}", "config.rows"),
        ("rows: ${oc.env:SECRET,x}", "config.rows"),
        ("rows: ${env:SECRET}", "config.rows"),
        ("rows: !include ../secrets/rows.yaml", "config.rows"),
        ("defaults: [rows]\nhydra: {searchpath: ['file://../secrets']}", "config.rows"),
        ("{}", "os.environ['SECRET']"),
        ("{}", "os.getenv('SECRET')"),
        ("{}", "os.path.expandvars('$SECRET')"),
        ("{}", "open('../secrets/rows.yaml').read()"),
        ("{}", "omegaconf.OmegaConf.load('../secrets/rows.yaml').rows"),
        ("{}", "importlib.import_module('../secrets/module')"),
        ("{}", "(sys.path.insert(0, '../secrets'), importlib.import_module('module'))"),
        ("{}", "(os.system('touch ran'), open('ran', 'w'), exec('open(\"ran\", \"w\")'))"),
    ],
)
@pytest.mark.usefixtures("secrets")
def test_a_pipeline_has_no_way_out(repo, monkeypatch, config, value):
    monkeypatch.setenv("SECRET", CANARY)
    repo.write("a.yaml", config)
    imports = "import importlib, os, sys, omegaconf\nfrom shapeproof import config\n"
    repo.write("p.py", f"{imports}raise ValueError(str({value}))\n")
    output = said("check", "a.yaml", "--pipeline=p.py", cwd=repo.root)
    assert re.search("a.yaml: (breaks|unknown)", output)
    assert CANARY not in output
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize("kind", ["clean", "process"])
def test_base_runs_nothing_that_the_repository_chooses(repo, tmp_path, monkeypatch, kind):
    repo.copy("stable-audio/fixed.json", "model.json")
    repo.copy("stable-audio/fixed.json", "moved.json")
    repo.write(".gitattributes", "* filter=trap diff=trap\n")
    repo.branch()
    repo.copy("stable-audio/broken.json", "model.json")
    repo.git("mv", "moved.json", "there.json")
    (repo.root / "there.json").touch()
    repo.write("git", f"#!/bin/sh\n: > '{tmp_path}/ran'\n")
    trap = repo.root / "git"
    trap.chmod(0o755)
    for key in (f"filter.trap.{kind}", "diff.trap.command", "diff.trap.textconv", "diff.external", "core.fsmonitor"):
        repo.git("config", key, str(trap))
    repo.git("config", "filter.trap.required", "true")
    monkeypatch.setenv("PATH", ".:" + os.environ["PATH"])
    before = {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}
    assert [found["rule"] for found in repo.news()] == ["broadcast-mismatch"]
    assert not (tmp_path / "ran").exists()
    assert before == {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("option", ["--output=json=out", "--repro=out", "--save-replay=out", "--output=json=up/victim"])
def test_no_report_is_written_through_a_planted_link(repo, tmp_path, option):
    repo.copy("stable-audio/broken.json", "model.json")
    lay_out(repo.root, {}, {"out": tmp_path / "victim", "up": tmp_path})
    assert "through a link" in said("check", option, cwd=repo.root)
    assert not (tmp_path / "victim").exists()


def test_nor_through_one_above_the_checked_submodule(repo, tmp_path):
    lay_out(repo.root, {}, {"out": tmp_path / "victim"})
    repo.commit()
    Repository(repo.root / "part")
    assert "through a link" in said("check", "part", "--output=json=out", cwd=repo.root)


def test_a_report_can_go_to_a_link_of_the_users(repo, tmp_path):
    (tmp_path / "out").symlink_to(tmp_path / "report")
    assert run("check", "--allow-empty", "--output=json=../out", cwd=repo.root).returncode == 0
    assert json.loads((tmp_path / "report").read_text())["files"] == []


NASTY = "\x1b[2J\x07\x7f\x9b\u202e\u2066\u2028\r\nINJECTED"
CHECK_FORMATS = ("text", "json", "github", "gitlab", "markdown", "sarif")
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u202a-\u202e\u2066-\u2069]|^INJECTED", re.MULTILINE)


@pytest.fixture(scope="module")
def nasty(tmp_path_factory):
    """Files of each kind, with control characters wherever a name or a line can hold them."""
    root = tmp_path_factory.mktemp("nasty") / NASTY
    inline = NASTY.partition("\r")[0]
    script = f"""import os, torch
from shapeproof import config, dim, hint, warn
class Net(torch.nn.Module):
    def forward(self, x):
        return x + torch.zeros(config[{NASTY!r}])  # {inline}
n = dim({NASTY!r}, 1, 9)
os.getenv({NASTY!r})
warn(n > 1, {NASTY!r})
with hint({NASTY!r}):
    torch.nn.ModuleDict({{{NASTY!r}: Net()}})[{NASTY!r}](torch.zeros(n + 1))
"""
    texts = {
        f"{NASTY}.json": f"{{{json.dumps(NASTY)}: 3}} // shapeproof: ignore[{inline}]",
        f"{NASTY}.py": script,
        "shapeproof.yaml": json.dumps({"overrides": [{"files": "*.json", "pipeline": f"{NASTY}.py"}]}),
        "::error::.onnx": "",
        "requirements.txt": f"torch==1.11.0 ; {inline}\n",
        "m/config.pbtxt": f"{SERVED['m/config.pbtxt']}name: '{inline}'\n",
        "n/config.pbtxt": f"{inline}: 1\n",
    }
    lay_out(root, texts, {})
    shutil.copytree(CLASSIFIER / "1", root / "m/1")
    model = single_node("Add", f"{NASTY}", "3")
    model.graph.node[0].name = model.graph.node[0].doc_string = NASTY
    model.graph.node.add(op_type=NASTY, domain="acme", input=["y0"], output=[NASTY])
    save(model, root, f"{NASTY}.onnx")
    return root


@pytest.mark.parametrize(
    "arguments",
    [
        *(["check", "--gpu=A100", f"--format={name}"] for name in CHECK_FORMATS),
        *(
            [command, f"{NASTY}.{extension}", f"--format={name}", f"--dim=x{NASTY}=1"]
            for command, names in (("explain", "text json html"), ("shapes", "text json"))
            for name in names.split()
            for extension in ("json", "onnx")
        ),
        ["check", f"--base={NASTY}"],
        ["check", f"--{NASTY}"],
        ["init", f"../{NASTY}"],
    ],
    ids=lambda arguments: "-".join(word for word in arguments if NASTY not in word),
)
def test_control_characters_are_shown_escaped(nasty, arguments):
    done = subprocess.run([BINARY, *arguments], capture_output=True, cwd=nasty, timeout=60, check=False)
    output = (done.stdout + done.stderr).decode()
    assert "INJECTED" in output
    assert not CONTROL.findall(output)


def test_a_file_name_is_no_command_of_githubs_runner(tmp_path):
    save(single_node("Relu", "n"), tmp_path, "::error::.onnx")
    assert said("check", cwd=tmp_path).startswith(r"\x3a:error::.onnx: proved")
