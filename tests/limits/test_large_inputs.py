"""Large and many inputs. bench/run.py times them; here they only have to give the right answer."""

import json
import shutil

import onnx
import pytest
from onnx import TensorProto, helper

from tools.checker import ROOT, report, run, run_capped

EXAMPLES = ROOT / "examples"


def test_the_number_of_jobs_changes_nothing(tmp_path):
    for copy in range(2):
        shutil.copytree(EXAMPLES, tmp_path / str(copy), ignore=shutil.ignore_patterns("*.py", "segmenter", "own-*"))
        (tmp_path / f"{copy}/empty.onnx").touch()
    named = tmp_path / "1/unet.onnx"
    data = EXAMPLES / "image-transforms/photos"
    alone, together = (run("check", named, tmp_path, "--data", data, "--format=json", f"--jobs={n}") for n in (1, 8))
    assert (together.returncode, together.stdout, together.stderr) == (2, alone.stdout, alone.stderr)
    files = json.loads(together.stdout)["files"]
    assert files[0]["path"] == str(named)
    assert {file["verdict"] for file in files} >= {"proved", "breaks", "unreadable"}


@pytest.mark.parametrize("jobs", ["0", "-1", "many"])
def test_a_bad_number_of_jobs(jobs):
    done = run("check", EXAMPLES / "unet.onnx", f"--jobs={jobs}")
    assert (done.returncode, "--jobs" in done.stderr) == (2, True)


def test_a_thousand_convolutions_have_one_least_length(tmp_path):
    script = tmp_path / "deep.py"
    script.write_text(
        "import torch\nfrom shapeproof import dim\nlayers = [torch.nn.Conv1d(1, 1, 3) for _ in range(1000)]\n"
        "torch.nn.Sequential(*layers)(torch.zeros(1, 1, dim('n')))\n"
    )
    assert report("explain", script)["works_when"] == "n >= 2001"


def test_endless_ways_to_fail_are_cut_short(tmp_path):
    script = tmp_path / "endless.py"
    script.write_text(
        "from shapeproof import dim, require\nn = dim('n', 1, 999)\n"
        "for i in list(range(1000)):\n    require(n != 2 * i, 'even')\n"
    )
    failure, note = report("check", script)["diagnostics"]
    assert (failure["counterexample"], note["message"]) == ({"n": 2}, "stopped after 400 different ways to fail")


def test_many_attributes_keep_their_values_and_order(tmp_path):
    script = tmp_path / "wide.py"
    script.write_text("""
class Bag: pass
bag = Bag()
for i in range(500):
    setattr(bag, f"a{i}", i)
for i in range(0, 500, 2):
    delattr(bag, f"a{i}")
bag.a0 = -1
assert [getattr(bag, f"a{i}", None) for i in (0, 1, 2, 499)] == [-1, 1, None, 499]
assert list(vars(bag).values()) == [*range(1, 500, 2), -1]
""")
    assert report("check", script)["verdict"] == "proved"


def with_tables(path, count):
    """A graph that looks up 1 in a table of one row, by indices that are the last of `count` tables of a MiB."""
    size = (1 << 17) - 16
    ones = (1).to_bytes(8, "little") * size
    tables = [helper.make_tensor(f"t{i}", TensorProto.INT64, [size], ones, raw=True) for i in range(count)]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, dims) for name, dims in (("x", [1]), ("y", None)))
    lookup = helper.make_node("Gather", ["x", tables[-1].name], ["y"])
    onnx.save(helper.make_model(helper.make_graph([lookup], "tables", [x], [y], tables)), path)
    return path


def test_tables_beyond_the_limit_count_as_data(tmp_path):
    assert report("check", with_tables(tmp_path / "few.onnx", 2))["verdict"] == "breaks"
    many = report("check", with_tables(tmp_path / "many.onnx", 33))
    assert (many["verdict"], many["assumptions"][-1]) == ("proved", "indices that come from data are valid")


@pytest.mark.parametrize("empty", [b"\x0a\x00", b"\x2a\x00"], ids=["nodes", "weights"])
def test_a_million_nodes_are_refused(tmp_path, empty):
    # Field 7 of the model, with 2^21 bytes of empty messages.
    (tmp_path / "nodes.onnx").write_bytes(b"\x3a\x80\x80\x80\x01" + empty * (1 << 20))
    assert "more than a million nodes" in run("check", tmp_path / "nodes.onnx").stderr


@pytest.mark.plain_build
def test_many_jobs_fit_a_gibibyte():
    done = run_capped("check", EXAMPLES, "--jobs=16")
    assert (done.stderr, done.stdout) == ("", run("check", EXAMPLES).stdout)
