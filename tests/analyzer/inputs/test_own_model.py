"""The user's own model: --build, init, Hydra's instantiate, what a failure says, and --confirm-with."""

import contextlib
import json
import shutil
import sys
import textwrap

import pytest

import shapeproof
from tools.checker import ROOT, report, run

EXAMPLE = ROOT / "examples/segmenter"
IMAGES = ("--input", "batch,3,height,width")
TOKENS = """
    from torch import nn

    class _Tagger(nn.Module):
        def __init__(self, dim=8):
            super().__init__()
            self.words, self.places = nn.Embedding(100, dim), nn.Embedding(32, dim)

        def forward(self, ids, mask=None):
            x = self.words(ids) + self.places.weight[: ids.shape[1]]
            return x if mask is None else x[:, ::2].masked_fill(mask[..., None], 0)
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(text))
        return tmp_path / name

    return write


def test_a_failure_names_its_layer_its_calls_and_its_keys():
    (found,) = report("check", EXAMPLE / "train.yaml")["diagnostics"]
    assert found["location"]["source"].endswith("model.py:18")
    assert found["layer"] == "up.0"
    assert [(call.get("module"), call["line"]) for call in found["stack"]] == [("UNet", 39), (None, 7)]
    assert {size["size"]: size["keys"] for size in found["size_keys"]} == {
        "24": ["crop"],
        "25": ["crop"],
        "256": ["model.width"],
    }
    assert report("check", EXAMPLE / "train.yaml", {}, "--set", f"crop={found['fix']['value']}")["verdict"] == "proved"


@pytest.mark.parametrize(
    ("file", "build", "multiple"),
    [("model.py", "UNet(width=64)", 8), ("train.yaml", "instantiate(config.model, depth=2).eval()", 4)],
)
def test_build_needs_no_script(file, build, multiple):
    condition = report("explain", EXAMPLE / file, {}, "--build", build, *IMAGES)["works_when"]
    assert condition == f"height % {multiple} == 0 and width % {multiple} == 0"


@pytest.mark.parametrize("name", ["tagger.py", "my tagger-2.py", "package/inner/tagger.py"])
def test_inputs_take_names_types_and_arithmetic(write, name):
    write("package/__init__.py", "")
    write("package/inner/__init__.py", "from .. import inner")
    inputs = ["--input", "mask=batch,length:bool", "--input", "batch,2*length:long"]
    assert (
        report("explain", write(name, TOKENS), {}, "--build", "_Tagger(dim=4)", *inputs)["works_when"] == "length <= 16"
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--build", "UNet(", *IMAGES], "expected one Python expression"),
        (["--build", "UNet(); 1", *IMAGES], "expected one Python expression"),
        (["--build", "UNet()"], "needs an --input"),
        ([*IMAGES], "requires --build"),
        (["--build", "UNet()", "--input", "batch,,3"], "'' is no size"),
        (["--build", "UNet()", "--input", "batch size,3"], "'batch size' is no size"),
        (["--build", "UNet()", "--input", "batch,3:lung"], "'lung' is no type"),
        (["--build", "UNet()", *IMAGES, "--pipeline", "piper"], "excludes"),
    ],
)
def test_bad_usage_names_its_cause(options, cause):
    done = run("check", EXAMPLE / "model.py", *options)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_model_file_that_is_no_python_is_unreadable(write):
    done = run("check", write("model.py", "class Net(:\n"), "--build", "Net()", *IMAGES)
    assert (done.returncode, "model.py: line 1" in done.stderr) == (2, True)


def test_instantiate_agrees_with_hydra(write):
    write(
        "parts.py",
        "class Part:\n    def __init__(self, *args, **kwargs):\n        self.args, self.kwargs = args, kwargs",
    )
    part = {"_target_": "parts.Part"}
    config = {
        "plain": part | {"_args_": [1], "sizes": [2, part], "options": {"a": 3, "b": 4}},
        "converted": part | {"_convert_": "all", "sizes": [2], "options": {"inner": part}},
        "shallow": part | {"_recursive_": False, "inner": part},
        "later": {"_target_": "torch.nn.Linear", "_partial_": True, "in_features": 5},
    }
    pipeline = write(
        "pipeline.py",
        """
        from hydra.utils import instantiate
        from parts import Part
        from shapeproof import config

        plain = instantiate(config.plain, options={"b": 6})
        sizes, options = plain.kwargs["sizes"], plain.kwargs["options"]
        assert (plain.args, sizes[0], options.a, options["b"]) == ((1,), 2, 3, 6)
        assert isinstance(sizes[1], Part) and not isinstance(sizes, list) and not isinstance(options, dict)
        converted = instantiate(config.converted).kwargs
        assert type(converted["sizes"]) is list and isinstance(converted["options"]["inner"], Part)
        assert instantiate(config.shallow).kwargs["inner"]._target_ == "parts.Part"
        assert instantiate(config.later)(out_features=7).weight.shape == (7, 5)
        """,
    )
    shapeproof.run(pipeline, config)
    assert report("check", write("c.json", json.dumps(config)), {}, "--pipeline", pipeline)["verdict"] == "proved"


def verdicts(folder, *options):
    files = json.loads(run("check", "--format=json", *options, cwd=folder).stdout)["files"]
    return {file["path"]: file["verdict"] for file in files}


def test_init_builds_what_a_config_targets(tmp_path, write):
    shutil.copy(EXAMPLE / "model.py", tmp_path)
    write("conf/main [1].yaml", "defaults:\n  - net: small\n")
    write("conf/net/small.yaml", "_target_: model.UNet\ndepth: 1\n")
    write("conf/net/large.yaml", "_target_: model.UNet\ndepth: 4\n")
    assert "[batch, 3, height, width]" in run("init", cwd=tmp_path).stdout
    assert verdicts(tmp_path, "--dim=height=2", "--dim=width=6") == {"conf/main [1].yaml": "proved"}
    assert verdicts(tmp_path, "--dim=height=3") == {"conf/main [1].yaml": "breaks"}


def test_init_finds_a_package_and_its_kind_of_input(tmp_path, write):
    write("src/words/__init__.py", "")
    write("src/words/tagger.py", TOKENS)
    write("tests/test_big.py", "class Fake(Base):\n    def forward(self, x): return _Tagger")
    assert run("init", tmp_path).returncode == 0
    assert "dtype=torch.long" in (tmp_path / "check_shapes.py").read_text()
    assert verdicts(tmp_path, "--dim=length=1..32") == {"check_shapes.py": "proved"}
    assert verdicts(tmp_path, "--dim=length=33") == {"check_shapes.py": "breaks"}


def test_init_leaves_open_what_it_cannot_know_and_overwrites_nothing(tmp_path, write):
    write("tagger.py", TOKENS.replace("dim=8", "dim"))
    assert run("init", cwd=tmp_path).returncode == 0
    assert verdicts(tmp_path) == {"check_shapes.py": "unknown"}
    mine = write("check_shapes.py", "mine")
    (tmp_path / "shapeproof.yaml").unlink()
    again = run("init", cwd=tmp_path)
    assert (again.returncode, "check_shapes.py: it exists already" in again.stderr) == (2, True)
    assert (mine.read_text(), (tmp_path / "shapeproof.yaml").exists()) == ("mine", False)


def confirmation(path, *options, python=sys.executable):
    (found,) = report("check", path, {}, "--confirm-with", python, *options)["diagnostics"]
    return found["confirmation"]


def test_confirms_the_example_under_real_pytorch():
    found = confirmation(EXAMPLE / "train.yaml", "--set", "model.width=8")
    assert (found["status"], found["replayed"], found["control"]) == ("confirmed", "code", True)
    assert "Expected size 24 but got size 25" in found["message"]


def test_only_the_flag_executes_code(tmp_path, write):
    model = write("tagger.py", textwrap.dedent(TOKENS) + "print('noise')\nopen(__file__ + '.ran', 'w')\n")
    options = ["--build", "_Tagger()", "--input", "1,33:long"]
    run("check", model, *options, "--confirm")
    write("shapeproof.yaml", f"confirm-with: {sys.executable}\n")
    assert run("check", model, *options).returncode == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["shapeproof.yaml", "tagger.py"]
    (tmp_path / "shapeproof.yaml").unlink()
    assert confirmation(model, *options)["status"] == "confirmed"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["tagger.py", "tagger.py.ran"]


def test_a_failure_elsewhere_confirms_nothing(write):
    script = write("script.py", "import no_such_package\nassert 1 == 2\n")
    found = confirmation(script)
    assert (found["status"], "no_such_package" in found["message"]) == ("unavailable", True)
    assert confirmation(script, python="/no/such/python")["status"] == "unavailable"


PRELUDE = "import torch\nfrom torch import nn\nfrom shapeproof import dim, tensor\n"
GREY = "x = tensor(2, 8, 8, 1).permute(0, 3, 1, 2)\n"


@pytest.mark.parametrize(
    ("body", "runs", "verdict"),
    [
        (GREY + "nn.Conv2d(1, 4, 3)(x).view(2, -1)", False, "unknown"),
        (GREY + "nn.Conv2d(1, 4, 3)(x.contiguous()).view(2, -1)", False, "unknown"),
        (GREY + "x.contiguous().view(2, -1), x.view(2, -1)", True, "proved"),
        (
            "nn.functional.conv2d(tensor(2, 3, 8, 8), tensor(4, 3, 3, 3).permute(0, 3, 1, 2)).view(2, -1)",
            False,
            "unknown",
        ),
        ("class M(nn.Module):\n    head = None\nm = M()\nm.head = nn.ReLU()\nm.head(tensor(1))", False, "unknown"),
        ("m = nn.Sequential(nn.Linear(2, 3))\nm._kind = m._items = 'mine'\nm(tensor(5))", False, "breaks"),
        ("nn.ModuleDict({'layer1.0': nn.ReLU()})", False, "breaks"),
        ("nn.ModuleDict({'train': nn.ReLU()})", False, "breaks"),
        ("nn.Module().register_buffer('steps', 3)", False, "breaks"),
        ("nn.Parameter(torch.arange(3))", False, "breaks"),
        ("class M(nn.Module):\n    def forward(self, x): ...\nM()(y=tensor(1))", False, "breaks"),
        ("m = nn.Linear(2, 3)\nm.register_forward_hook(lambda m, x, y: y[:2])\nm(m(tensor(2)))", True, "proved"),
        ("assert [*nn.ParameterDict({'b': tensor(1), 'a': tensor(1)})._parameters] == ['a', 'b']", True, "proved"),
    ],
)
def test_modules_fail_where_pytorchs_do(write, body, runs, verdict):
    script = write("script.py", PRELUDE + body)
    with contextlib.nullcontext() if runs else pytest.raises((KeyError, RuntimeError, TypeError)):
        shapeproof.run(script)
    assert report("check", script)["verdict"] == verdict


def test_a_training_loop_may_number_its_batches(write):
    body = """
        net = nn.BatchNorm1d(3)
        for step, x in enumerate(torch.utils.data.DataLoader([tensor(3)] * dim("images"), batch_size=8)):
            print(f"{step}: {net(x).sum().item()}")
    """
    assert report("explain", write("script.py", PRELUDE + textwrap.dedent(body)))["works_when"] == "images % 8 != 1"


def test_loaded_weights_are_a_named_assumption(write):
    result = report("check", write("script.py", PRELUDE + "nn.Linear(2, 2).load_state_dict(torch.load('weights.pt'))"))
    of_file, of_weights = result["assumptions"]
    assert (result["verdict"], of_weights) == ("proved", "the weights that are not here fit the model")
    assert of_file.endswith("weights.pt is there when the job runs")
