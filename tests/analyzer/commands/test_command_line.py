"""The command line: severities, exit statuses and output formats."""

import json
import os
import pty
import shutil
import subprocess

import pytest

from tests.support.graphs import parse, save
from tools.checker import BINARY, ROOT, report, run

EXAMPLES = ROOT / "examples"
CLASSIFIER, FIXED, POSITIONS, UNET = (
    EXAMPLES / f"{n}.onnx" for n in ("classifier", "classifier_fixed", "positions", "unet")
)


@pytest.mark.parametrize(
    ("path", "ranges", "verdict", "severities"),
    [
        (FIXED, {}, "proved", []),
        (CLASSIFIER, {}, "breaks", ["error"]),
        (CLASSIFIER, {"batch": (1, 1)}, "proved", []),
        (POSITIONS, {}, "breaks", ["warning"]),
        (POSITIONS, {"batch": (1, 8)}, "breaks", ["warning"]),
        (POSITIONS, {"seq": (1, 128)}, "proved", []),
        (POSITIONS, {"seq": (1, 129)}, "breaks", ["error"]),
        (UNET, {"height": (32, 32)}, "breaks", ["warning"]),
        (UNET, {"height": (30, 32)}, "breaks", ["error"]),
    ],
)
def test_severity(path, ranges, verdict, severities):
    result = report("check", path, ranges)
    assert (result["verdict"], [d["severity"] for d in result["diagnostics"]]) == (verdict, severities)


def test_limits_that_leave_no_size_together_are_errors(tmp_path):
    text = """(float[1, n] x) => (y) <int64 far = {9}, float[1, 3] w = {0, 0, 0}> {
        a = Gather <axis = 1> (x, far)  y = Concat <axis = 0> (x, w) }"""
    diagnostics = report("check", save(parse(text), tmp_path))["diagnostics"]
    assert [d["severity"] for d in diagnostics] == ["error", "error"]


def test_an_error_is_found_anywhere_in_a_declared_range(tmp_path):
    text = """(float[1, n] x, float[1, m] w) => (y) <int64 one = {1}, int64 hundred = {100}> {
        s = Shape(w)  k = Gather(s, one)  d = Sub(k, hundred)  z = Div(one, d)  y = Concat <axis = 0> (x, w) }"""
    error = report("check", save(parse(text), tmp_path), {"n": (2, 150)})["diagnostics"][0]
    assert (error["severity"], error["counterexample"]["n"]) == ("error", 100)


def test_a_baked_batch_does_not_make_other_limits_errors(tmp_path):
    text = """(float[b, n] x) => (y) <int64 far = {9}, int64[1] first = {0}> {
        a = Gather <axis = 1> (x, far)  y = Squeeze(x, first) }"""
    diagnostics = report("check", save(parse(text), tmp_path))["diagnostics"]
    assert [(d["severity"], d["location"]["op"]) for d in diagnostics] == [("error", "Squeeze"), ("warning", "Gather")]


def test_a_stack_of_kernels_gives_one_minimum(tmp_path):
    text = "(float[1, 1, n] x, float[1, 1, 3] w) => (y) { a = Conv(x, w)  c = Conv(a, w)  y = Conv(c, w) }"
    (warning,) = report("check", save(parse(text), tmp_path))["diagnostics"]
    assert (warning["when"], warning["nearest"]) == ("n <= 6", [{"n": 7}])


def test_a_diagnostic_tells_the_whole_story():
    (error,) = report("check", UNET, {"height": (30, 40), "width": (32, 32)})["diagnostics"]
    assert error["counterexample"] == {"batch": 1, "height": 30, "width": 32}
    assert error["sizes"] == [
        {"formula": "4 * ((height + 3) // 4)", "value": "32"},
        {"formula": "height", "value": "30"},
    ]
    assert [step["node"] for step in error["steps"]] == ["image", "/down/Conv", "/up/ConvTranspose"]
    assert error["nearest"] == [{"height": 32}]


def test_working_sizes_are_sought_outside_a_pinned_range():
    (error,) = report("check", UNET, {"height": (30, 30), "width": (32, 32)})["diagnostics"]
    assert error["nearest"] == [{"height": 28}, {"height": 32}]


def test_explain_substitutes_pinned_dims():
    result = report("explain", UNET, {"height": (32, 32), "width": (1, 13)})
    assert result["works_when"] == "width % 4 == 0"
    assert result["ranges"] == {"batch": [1, 65536], "height": [32, 32], "width": [1, 13]}
    assert result["map"]["cells"] == ["...#...#...#."]


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["check", FIXED, "--strict"], 0),
        (["check", CLASSIFIER], 1),
        (["check", POSITIONS], 0),
        (["check", POSITIONS, "--strict"], 1),
        (["check", "--dim", "seq=200", POSITIONS], 1),
        (["explain", CLASSIFIER], 0),
        (["shapes", CLASSIFIER], 0),
        (["--version"], 0),
    ],
)
def test_exit_status(args, status):
    assert run(*args).returncode == status


def test_strict_fails_on_unknown(tmp_path):
    path = save(parse("(float[n] x) => (y) { y = acme.Magic(x) }"), tmp_path)
    assert (run("check", path).returncode, run("check", path, "--strict").returncode) == (0, 1)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "expected a command"),
        (["prove"], "prove"),
        (["check", "--fast"], "--fast"),
        (["check", "--format", "xml"], "xml"),
        (["check", "--dim", "batch"], "expected NAME=N"),
        (["check", "--dim", "batch=1..x"], "expected NAME=N"),
        (["check", "--dim", "batch=8..1"], "the range is empty"),
        (["check", "--dim", "batch=-1"], "between 0 and"),
        (["check", "--dim", "batch=99999999999999999999"], "between 0 and"),
        (["check", "nowhere.onnx"], "nowhere.onnx: cannot open it"),
        (["explain"], "PATH"),
        (["explain", EXAMPLES], "it is a folder"),
        (["explain", "--jobs", "2", FIXED], "no option --jobs"),
        (["init", "--format", "json"], "no option --format"),
    ],
)
def test_bad_usage_gets_one_line(args, cause):
    done = run(*args)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_a_misspelt_dim_is_a_warning():
    warning = report("check", FIXED, {"hieght": (1, 2)})["diagnostics"][0]
    assert (warning["rule"], warning["severity"]) == ("unknown-dim", "warning")
    assert "did you mean 'height'" in warning["message"]
    assert "did you mean 'height'" in run("explain", FIXED, "--dim", "hieght=2").stderr
    assert "the dims are batch, height, width" in run("explain", FIXED, "--dim", "sequence=2").stderr


def test_named_files_come_first_and_a_bad_one_stops_nothing(tmp_path):
    for name in ("z.onnx", "my models/a.onnx", ".cache/b.onnx", "graph.bin"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(FIXED, tmp_path / name)
    for name in ("bad.onnx", "notes.txt"):
        (tmp_path / name).write_text("hello")
    done = run("check", ".", "z.onnx", "notes.txt", "graph.bin", "--format", "json", cwd=tmp_path)
    assert done.returncode == 2
    assert [(file["path"], file["verdict"]) for file in json.loads(done.stdout)["files"]] == [
        ("z.onnx", "proved"),
        ("notes.txt", "skipped"),
        ("graph.bin", "proved"),
        ("bad.onnx", "unreadable"),
        ("my models/a.onnx", "proved"),
    ]


@pytest.mark.parametrize("command", ["check", "explain", "shapes"])
def test_names_stay_text(command, tmp_path):
    name = 'é{}"\x1b[2J\n\u202e'
    model = parse("(float[n] x, float[3] z) => (y) { y = Add(x, z) }")
    model.graph.node[0].name = model.graph.node[0].output[0] = model.graph.output[0].name = name
    path = save(model, tmp_path)
    assert 'é{}"\\x1b[2J\\n\\u202e' in run(command, path).stdout
    assert json.dumps(name) in run(command, path, "--format", "json").stdout


def output_on_a_terminal(**environment):
    reader, writer = pty.openpty()
    subprocess.run([BINARY, "check", FIXED], stdout=writer, env=environment, check=True)
    output = os.read(reader, 4096)
    os.close(reader)
    os.close(writer)
    return output


def test_colour_is_for_terminals():
    assert b"\x1b[32mproved" in output_on_a_terminal()
    assert b"\x1b" not in output_on_a_terminal(NO_COLOR="1")
    assert "\x1b" not in run("check", CLASSIFIER).stdout


def test_output_writes_other_formats_in_the_same_run(tmp_path):
    graph = ROOT / "examples/classifier.onnx"
    done = run("check", graph, "--output=json=a.json", "--output", "text=a=b.txt", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, (tmp_path / "a=b.txt").read_text())
    assert (tmp_path / "a.json").read_text() == run("check", graph, "--format=json", cwd=tmp_path).stdout
    assert run("check", graph, "--output=json=no/such/folder", cwd=tmp_path).returncode == 2
    assert "expected FORMAT=FILE" in run("check", graph, "--output=report.json").stderr


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("e", "explain"),
        ("check --ba", "--base"),
        ("explain --v", "--vary"),
        ("shapes --format ''", "text json"),
        ("check --format = j", "json"),
        ("check a.yaml --pipeline sty", "styletts2"),
    ],
)
def test_bash_completions(words, offered):
    typed = f"COMP_WORDS=(shapeproof {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))"
    script = f"{run('completions', 'bash').stdout}{typed}; _shapeproof; echo ${{COMPREPLY[*]}}"
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered
