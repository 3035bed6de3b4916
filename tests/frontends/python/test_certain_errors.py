"""Programs whose end does not depend on any size, against a real run: what is certain is said, and nothing else."""

import contextlib
import io
import subprocess
import sys
import traceback

import pytest

from tests.support.repository import Repository
from tools.checker import ROOT, report

PRELUDE = "import os, sys, torch\nimport torch.nn.functional as F\nfrom torch import nn; torch.zeros(1) + 1\n"
CLASH = "torch.zeros(2) + torch.zeros(3)"


def failing_lines(path):
    """Runs it here. The file's lines in the traceback, or None if the exit status would be 0."""
    modules, folders = set(sys.modules), list(sys.path)
    sys.path.insert(0, str(path.parent))
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(
                compile(path.read_text(), path, "exec", dont_inherit=True),
                {"__name__": "__main__", "__file__": str(path)},
            )
    except BaseException as error:
        if not isinstance(error, SystemExit) or not (
            error.code is None or (isinstance(error.code, int) and error.code % 256 == 0)
        ):
            return [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    finally:
        sys.path[:] = folders
        for name in set(sys.modules) - modules:
            if str(path.parent) in repr(getattr(sys.modules[name], "__spec__", "")):
                del sys.modules[name]
    return None


@pytest.fixture
def checked(tmp_path):
    def check(body, files=None, *options):
        for name, text in {**(files or {}), "main.py": PRELUDE + body + "\n"}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return report("check", tmp_path / "main.py", {}, *options)

    return check


@pytest.fixture
def agrees(checked, tmp_path):
    """Requires the real run's verdict, and each of its lines in the script. Gives the verdict."""

    def compare(body, files=None):
        result, lines = checked(body, files), failing_lines(tmp_path / "main.py")
        assert result["verdict"] == ("proved" if lines is None else "breaks"), result["diagnostics"]
        errors = [found for found in result["diagnostics"] if found["severity"] == "error"]
        places = [place for error in errors for place in (error["location"], *error.get("stack", []))]
        assert {place["line"] for place in places if place["path"].endswith("main.py")} == set(lines or ())
        return result["verdict"]

    return compare


@pytest.mark.parametrize(
    "body",
    [
        "def f(x: Tensor): pass",
        "def f(*rest: int, key: int = 1, **more: Options): pass",
        "def f() -> dict[str, list[Batch]]: pass",
        "size: Size = 1",
        "class Node:\n    def next(self) -> Node: pass",
        "class A:\n    size: Optional[int] = None",
        "def outer():\n    def inner(x: Missing): pass\nouter()",
        "def f(x: 'Node' | None): pass",
        "def f(x: torch.Tensor[3, 4]): pass",
        "def f(x: nn.ModuleList[nn.Linear]): pass",
        "from typing import Optional\ndef f(x: Optional[int, str]): pass",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from torch import Tensor\ndef f(x: Tensor): pass",
        "size = 1\ndef f():\n    size: int\n    return size\nf()",
    ],
)
def test_an_annotation_that_raises_is_an_error(agrees, body):
    assert agrees(body) == "breaks"


@pytest.mark.parametrize(
    "body",
    [
        "def f(x: 'Missing') -> 'list[Missing]':\n    y: Missing = 1\n    return y\nf(1)",
        "def f[T, *Ts](x: T, *rest: *Ts) -> list[T]: pass\nclass A[K: int]:\n    def get(self) -> K | None: pass",
        "import pathlib, typing\ndef f(a: pathlib.Path | None, b: typing.IO[str], c: list[int] | nn.Module): pass",
        "from typing import *\ndef f(a: Callable[[int], str], b: Tuple[int, ...], c: Literal[b'x', -1] | 'A'): pass",
        "import argparse\nfrom typing import Annotated\nsize: Annotated[int, argparse.Namespace(low=1)] = 1",
        "class A:\n    Size = int\n    def f(self, size: Size, kind: torch.distributions.Normal): pass",
        "from typing import Generic, TypeVar\nT = TypeVar('T')\nclass A(Generic[T]): pass\nx: A[int] = A()",
        "x: torch.utils.data.DataLoader[int] | torch.LongTensor | None = None",
    ],
)
def test_an_ordinary_annotation_costs_nothing(agrees, body):
    assert agrees(body) == "proved"


def test_deferred_annotations_are_not_evaluated(agrees):
    module = "from __future__ import annotations\ndef f(x: Missing): pass\nsize: Missing = 1\n"
    assert agrees("import deferred", {"deferred.py": module}) == "proved"


PACKAGE = {"layers/__init__.py": "", "layers/norm.py": "WIDTH = 2\n"}


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("import layers.missing", PACKAGE),
        ("from layers.missing import Norm", PACKAGE),
        ("from layers import missing", PACKAGE),
        ("from layers.norm import HEIGHT", PACKAGE),
        ("import layers.norm.deeper", PACKAGE),
        ("import layers", PACKAGE | {"layers/__init__.py": "from .missing import *\n"}),
        ("import importlib\nimportlib.import_module('layers.' + 'missing')", PACKAGE),
        ("import layers.norm\nimport layers.missing", {"layers/norm.py": ""}),
        ("import own", {"own.py": "def f(:\n    pass\n"}),
        ("import own", {"own.py": "import inner\n", "inner.py": "if 1:\n  x = 1\n    y = 2\n"}),
        ("import own", {"own.py": "SIZES = {}\nWIDTH = SIZES['width']\n"}),
        ("import own", {"own.py": "from torch.nn import Relu\n"}),
        ("import own", {"own.py": "import sys\nsys.exit('no settings')\n"}),
    ],
)
def test_a_module_of_the_project_that_cannot_be_imported_is_an_error(agrees, body, files):
    assert agrees(body, files) == "breaks"


def test_a_module_that_does_not_compile_is_shown_at_its_line(checked):
    (error,) = checked("import own", {"own.py": "x = 1\nreturn x\n"})["diagnostics"]
    assert error["message"] == "SyntaxError: `return` is outside any function"
    assert (error["location"]["path"][-6:], error["location"]["line"], error["stack"][0]["line"]) == ("own.py", 2, 4)


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("try:\n    from layers import fast\nexcept ImportError:\n    fast = None\nassert fast is None", PACKAGE),
        ("try:\n    import own\nexcept SyntaxError:\n    pass", {"own.py": "def f(:\n"}),
        ("import own", {"own.py": "import os\nHERE = os.path.dirname(os.path.abspath(__file__))\n"}),
        ("import own", {"own.py": "from pathlib import Path\nROOT = Path(__file__).resolve().parent\n"}),
        ("import own", {"own.py": "try:\n    import apex\nexcept ImportError:\n    print('slow')\n    apex = None\n"}),
        ("import json", {"json/log.txt": ""}),
    ],
)
def test_imports_that_work_are_proved(agrees, body, files):
    assert agrees(body, files) == "proved"


@pytest.mark.parametrize(
    "module",
    [
        "import zlib\nSETTINGS = zlib.decompress(b'{')",
        "import json\nSETTINGS = json.load(open('/srv/absent.json'))",
        "try:\n    import apex\nexcept ImportError:\n    raise RuntimeError('install apex')",
        "import apex\nassert apex.version > 2",
        "from . import sibling",
    ],
)
def test_a_module_that_may_raise_on_import_is_not_proved(checked, module):
    assert checked("import own", {"own.py": module + "\n"})["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("from layers.version import NUMBER as used", PACKAGE | {".gitignore": "version.py\n"}),
        ("from layers import fast as used", PACKAGE | {"layers/fast.pyx": ""}),
        ("from layers import scan_cuda as used", PACKAGE | {"setup.py": "Extension('layers.scan_cuda')"}),
        ("from datasets import load_dataset as used", {"datasets/prepare.py": ""}),
        ("import aim\nused = aim.Run", {"aim/debug.log": ""}),
        ("from apex.parallel import used", {"apex/setup.py": ""}),
        ("sys.path.insert(0, 'vendor')\nfrom layers.other import used", PACKAGE),
    ],
)
def test_a_module_that_may_be_there_when_the_job_runs_is_no_error(checked, tmp_path, monkeypatch, body, files):
    monkeypatch.chdir(tmp_path)
    assert checked(body + "\nused()", files)["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("from tqdm import tqdm\nassert tqdm([1]) == 3", {"tqdm.py": "def tqdm(items):\n    return 3\n"}),
        ("from einops.own import WIDTH\nassert WIDTH == 3", {"einops/__init__.py": "", "einops/own.py": "WIDTH = 3\n"}),
        ("import packaging\nassert packaging.OWN and torch.__version__ > '2.1'", {"packaging.py": "OWN = True\n"}),
        ("import _native\nassert _native.OWN and len(torch.zeros(2)) == 2", {"_native.py": "OWN = True\n"}),
        ("import time\ntime.time()", {"time.py": "raise ValueError\n"}),
    ],
)
def test_the_projects_module_comes_before_our_model(checked, tmp_path, body, files):
    assert checked(body, files)["verdict"] == "proved"


def test_a_module_that_the_base_had_is_missed(tmp_path):
    repository = Repository(tmp_path)
    repository.write("helpers.py", "WIDTH = 2\n")
    repository.write("main.py", PRELUDE + "import helpers\nimport wandb\ntorch.zeros(2)\n")
    repository.branch()
    (tmp_path / "helpers.py").unlink()
    (error,) = repository.news("main.py")
    assert error["message"] == "ModuleNotFoundError: no module named 'helpers'"


def test_a_module_that_hides_one_that_torch_imports_is_named(checked):
    (gap,) = checked("torch.zeros(2)", {"tokenize.py": ""})["diagnostics"]
    assert "tokenize.py hides Python's tokenize" in gap["message"]


@pytest.mark.parametrize(
    "body",
    [
        "nn.Relu()",
        "nn.Swish",
        "F.swish(torch.zeros(2))",
        "torch.zeros(2).reshpe(1, 2)",
        "torch.optim.Adamw",
        "torch.optim.lr_scheduler.CosineLR",
        "torch.distributions.Gaussian",
        "torch.cuda.is_avaliable()",
        "import torch.nn.functionl",
        "import torch.nn.Linear",
        "from torch.nn.module import Module",
        "from torch.utils.data import Dataloader",
        "from torch.utils.dataset import Subset",
        "getattr(nn, 'Leaky' + 'Relu')",
        "def f(model: nn.module): pass",
        "import argparse\nnn.Swish",
        "from math import sqrtt",
        "raise NotImplementError",
        "nn.Linear(2, 2, biass=False)",
        "nn.LSTM(2, 2, batch_frist=True)",
        "nn.Dropout(prob=0.5)",
        "nn.Bilinear(2, 2, 2, use_bias=True)",
        "torch.zeros(2, type=torch.long)",
        "torch.zeros(2).sum(dims=0)",
        "torch.cat([torch.zeros(2)], axes=0)",
        "F.interpolate(torch.zeros(1, 1, 2), scale=2)",
        "F.max_pool1d(torch.zeros(1, 1, 2), kernel=2)",
        "torch.utils.data.DataLoader([1], batchsize=2)",
        "torch.optim.SGD(nn.Linear(1, 1).parameters(), learning_rate=1)",
        "x = torch.zeros(1, 2)\nnn.MultiheadAttention(2, 1)(x, x, x, mask=None)",
        "nn.Linear(1, 1).parameters(recursive=False)",
        "class A(nn.Conv1d):\n    def __init__(self):\n        super().__init__(1, 1, kernel=3)\nA()",
        "class A(nn.Conv1d): pass\nA(1, 1, kernel=3)",
        "from functools import partial\npartial(nn.LayerNorm, epsilon=1e-6)(4)",
    ],
)
def test_a_name_or_keyword_that_does_not_exist_is_an_error(agrees, body):
    assert agrees(body) == "breaks"


@pytest.mark.parametrize(
    "body",
    [
        "assert not hasattr(nn, 'Swish') and getattr(F, 'swish', None) is None",
        "try:\n    from torch.nn import Swish\nexcept ImportError:\n    Swish = nn.SiLU\nSwish()",
        "try:\n    nn.Linear(1, 1, gain=2)\nexcept TypeError:\n    pass",
        "import torch.nn.utils.weight_norm, torch.autograd.function, torch.utils.data.distributed",
        "x = torch.zeros(2)\nx.label = 'a'\nassert x.label == 'a'",
        "from torch.nn.init import *\nnn.init.kaiming_normal_\nxavier_uniform_(torch.zeros(2, 2), gain=2)",
        "class A(nn.Linear):\n    def __init__(self, width):\n        super().__init__(width, 1)\nA(width=2)",
        "class A(nn.ReLU):\n    def forward(self, x, mask): pass\nA()(1, mask=2)",
    ],
)
def test_names_and_keywords_that_exist_are_proved(agrees, body):
    assert agrees(body) == "proved"


@pytest.mark.parametrize(
    "body",
    [
        "torch.zeros(2).sum(axis=0, keepdims=True)",
        "import torch_npu\ntorch.npu.is_available()",
        "import fastai\ntorch.zeros(2).pca()",
        "import missing\nif missing.flag:\n    torch.nn.Swish = nn.SiLU\nnn.Swish()",
        "import missing\nnn.Relu = missing.Relu\nnn.Relu()",
        "class Image(torch.Tensor):\n    def show(self): pass\n(Image([1.0]) + 1).show()",
        "import numpy\nnumpy.NaN",
        "from collections import Iterable",
    ],
)
def test_a_name_that_may_exist_is_no_error(checked, body):
    assert checked(body)["verdict"] != "breaks"


def test_a_slip_is_an_error_whatever_else_is_imported(checked):
    (error,) = checked("import missing\nnn.Relu()")["diagnostics"]
    assert error["message"] == "AttributeError: module torch.nn has no attribute 'Relu'; did you mean 'ReLU'?"


@pytest.mark.parametrize(
    ("body", "release"),
    [
        ("torch.rfft", "1.7.1"),
        ("from torch._six import inf", "1.13.1"),
        ("torch.optim.lr_scheduler.StepLR(None, 1, verbose=True)", "2.5.0"),
        ("nn.LinearCrossEntropyLoss", "2.16.0"),
    ],
)
def test_a_name_of_another_release_is_an_error_only_where_that_is_not_used(checked, tmp_path, body, release):
    def installing(version):
        files = {"site-packages/torch/__init__.py": "", "site-packages/torch/version.py": f"__version__ = '{version}'"}
        return checked(body, files, "--python-path", str(tmp_path / "site-packages"))["verdict"]

    assert checked(body)["verdict"] == "unknown"
    assert failing_lines(tmp_path / "main.py")
    assert [installing(release), installing("2.10.0+cu128"), installing("3.5.0")] == ["unknown", "breaks", "unknown"]


@pytest.mark.parametrize(
    ("pin", "verdict"),
    [("torch==2.7.1", "breaks"), ("torch>=2.7", "breaks"), ("torch==2.5.1", "unknown"), ("torch", "unknown")],
)
def test_a_pin_says_which_release_is_used(checked, pin, verdict):
    body = "torch.optim.lr_scheduler.StepLR(None, 1, verbose=True)"
    assert checked(body, {"requirements.txt": pin + "\n", "shapeproof.yaml": "version: 1\n"})["verdict"] == verdict


def test_the_catalogue_is_that_of_the_installed_torch():
    command = [sys.executable, "-m", "tools.generate.known_names", "--check"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


NET = {"net.py": "import torch\nclass Net(torch.nn.Module):\n  def __init__(self, width=4):\n    super().__init__()\n"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("'net.Net', 'widht': 8", "TypeError: __init__() takes no argument 'widht'"),
        ("'net.OldName'", "ImportError: cannot import 'OldName' from 'net'"),
        ("'layers.gone.Net'", "ImportError: cannot import 'gone' from 'layers'"),
        ("'torch.nn.Relu'", "ImportError: cannot import 'Relu' from 'torch.nn'; did you mean 'ReLU'?"),
        ("'torch.nn.GELU', 'fast': True", "TypeError: torch.nn.GELU() takes no argument 'fast'"),
    ],
)
def test_instantiate_fails_for_the_real_reason(agrees, checked, config, message):
    call = f"instantiate({{'_target_': {config}}})"
    imports = "from hydra.utils import instantiate\nfrom hydra.errors import InstantiationException\n"
    (error,) = checked(imports + call, NET | PACKAGE)["diagnostics"]
    assert error["message"] == message
    assert agrees(f"{imports}try:\n    {call}\nexcept (TypeError, ImportError):\n    pass") == "breaks"
    assert agrees(f"{imports}try:\n    {call}\nexcept InstantiationException:\n    pass") == "proved"


@pytest.mark.parametrize("call", ["exit", "quit", "sys.exit", "raise SystemExit"])
@pytest.mark.parametrize("status", ["", "0", "False", "256", "1", "-1", "''", "0.0", "[]"])
def test_an_exit_ends_the_run_with_its_status(agrees, monkeypatch, call, status):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    agrees(f"{call}({status})\n{CLASH}")


@pytest.mark.parametrize(("status", "verdict"), [(0, "proved"), (3, "breaks")])
def test_nothing_runs_after_an_immediate_exit(checked, status, verdict):
    result = checked(f"try:\n    os._exit({status})\nexcept BaseException:\n    pass\nfinally:\n    {CLASH}")
    assert (result["verdict"], [found["location"]["line"] for found in result["diagnostics"]]) == (
        verdict,
        [5][:status],
    )


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("if missing.flag:\n    exit()", "unknown"),
        ("if missing.flag:\n    os._exit(0)", "unknown"),
        ("if missing.flag:\n    raise SystemExit", "unknown"),
        ("from sys import exit as leave\nfor _ in missing.items:\n    leave(missing.status)", "unknown"),
        ("def done():\n    sys.exit(0)\nif missing.flag:\n    done()", "unknown"),
        (
            "class A:\n    def stop(self): quit()\n    def run(self): self.stop()\na = A()\nif missing.flag: a.run()",
            "unknown",
        ),
        ("sys.exit(missing.main())", "unknown"),
        ("import argparse\nargparse.ArgumentParser().error('no')", "breaks"),
        ("import argparse\nparser = argparse.ArgumentParser()\nif missing.flag:\n    parser.exit()", "unknown"),
        ("if missing.flag:\n    sys.exit('no data')", "breaks"),
        ("class A:\n    def stop(self): quit()\n    def run(self): pass\na = A()\nif missing.flag: a.run()", "breaks"),
    ],
)
def test_a_failure_after_what_may_exit_is_not_certain(checked, body, verdict):
    assert checked(f"import missing\n{body}\n{CLASH}")["verdict"] == verdict


@pytest.mark.parametrize("letter", ["f", ".2e", "d", "-5i", "x", "s"])
def test_percent_converts_as_python_does(agrees, letter):
    for value in ("torch.zeros(1)", "torch.ones(1, 1).long()", "torch.zeros(2)", "1.5", "'a'", "None"):
        agrees(f"print('%g %{letter}' % (1, {value}))")


BATCHES = """from torch.utils.data import DataLoader
class Rows:
    def __len__(self):
        return 10
    def __getitem__(self, index):
        return torch.zeros(3 if index < 9 else [][0])
whole = DataLoader([torch.zeros(3)] * 10, batch_size=4, collate_fn=lambda rows: torch.stack(rows).view(4, 3))
"""


@pytest.mark.parametrize("loader", ["whole", "DataLoader(Rows(), batch_size=4)"])
@pytest.mark.parametrize(
    ("use", "verdict"),
    [
        ("for x in {}:\n    x + 1", "breaks"),
        ("for x in {}:\n    break", "proved"),
        ("for step, x in enumerate({}):\n    if step == 1:\n        break", "proved"),
        ("next(iter({}))", "proved"),
    ],
)
def test_a_batch_is_made_when_the_loop_gets_to_it(agrees, loader, use, verdict):
    assert agrees(BATCHES + use.format(loader)) == verdict


PARTLY_KNOWN = """import missing
net = nn.Module()
net.first, net.second = nn.Linear(2, 2), nn.Linear(2, 3)
"""


@pytest.mark.parametrize("gap", ["missing.touch(net.first)", "net.first = missing.Layer()"])
@pytest.mark.parametrize(
    ("use", "verdict"),
    [
        ("assert len(list(net.parameters())) == 4", "unknown"),
        ("assert len(net.state_dict()) == 4", "unknown"),
        ("assert next(net.parameters()).shape == (2, 2)", "unknown"),
        ("count = 0\nfor _ in net.modules():\n    count += 1\nassert count == 9", "unknown"),
        (
            "found = []\nfor name, p in net.named_parameters():\n    if 'first' in name: found += [p]\nfound[0]",
            "unknown",
        ),
        ("del net.second\ntorch.optim.Adam(net.parameters())", "unknown"),
        ("for p in net.parameters():\n    p.requires_grad = False\nnet.second(torch.zeros(5))", "breaks"),
    ],
)
def test_parameters_after_a_gap_are_not_taken_to_be_all(checked, gap, use, verdict):
    assert checked(f"{PARTLY_KNOWN}{gap}\n{use}")["verdict"] == verdict


@pytest.mark.parametrize(
    "body",
    [
        "import enum\nclass Kind(enum.Enum):\n    A = 1\n    A = 2",
        "isinstance([], list[int])",
        "from typing import List\nSizes = List[int]\nisinstance([], (str, Sizes))",
        "import copy\nclass A(dict):\n    __getattr__ = dict.__getitem__\ncopy.deepcopy(A())",
        "import numpy as np\nnn.Linear(1, 1)(torch.tensor([np.sqrt(2)]))",
        "import numpy as np\nassert isinstance(np.prod([2, 3]) * 2, int)",
        "import numpy as np\ntorch.utils.data.DataLoader([1], batch_size=np.arange(3)[2])",
    ],
)
def test_corners_of_python_that_raise(agrees, body):
    assert agrees(body) == "breaks"


@pytest.mark.parametrize(
    "body",
    [
        "nan = float('nan')\nassert nan in [nan]",
        "nan = float('nan')\nassert [nan] == [nan]",
        "live = []\nclass A:\n    def __del__(self): live.append(1)\nA()\nassert live",
    ],
)
def test_corners_of_python_that_are_not_followed(checked, tmp_path, body):
    assert (checked(body)["verdict"], failing_lines(tmp_path / "main.py")) == ("unknown", None)


PLUGINS = {"table.py": "MODELS = {}\n", "plugins/first.py": "import table\ntable.MODELS['first'] = 1\n"}
LISTED = "(['first'] * __import__('zlib').adler32(b''))"


@pytest.mark.parametrize(
    "load",
    [
        f"for name in {LISTED}:\n    importlib.import_module('plugins.' + name)",
        f"def load(name):\n    __import__('plugins.' + name)\nfor name in {LISTED}:\n    load(name)",
        f"module = importlib.import_module('plugins.' + {LISTED}[0])",
        f"if {LISTED}:\n    from plugins import first",
    ],
)
@pytest.mark.parametrize("use", ["import table\ntable.MODELS['first']", "plugins.first"])
@pytest.mark.parametrize("early", ["plugins", "plugins, table"])
def test_an_import_that_is_not_followed_may_fill_a_registry(checked, tmp_path, early, load, use):
    result = checked(f"import importlib, {early}\n{load}\n{use}", PLUGINS | {"plugins/__init__.py": ""})
    assert (result["verdict"], failing_lines(tmp_path / "main.py")) == ("unknown", None)


OPTIMIZER = "layer = nn.Linear(2, 2)\nfrom torch.optim import SGD, lr_scheduler\noptimizer = SGD([layer.weight])\n"
RIVALS = {"own.py": "", "lib/own.py": "WIDTH = 2\n"}
LIB_FIRST = "import zlib\nsys.path.insert(0, os.path.dirname(__file__) + '/lib' * zlib.adler32(b''))\n"


@pytest.mark.parametrize(
    ("body", "files"),
    [
        (LIB_FIRST + "from own import WIDTH", RIVALS),
        (LIB_FIRST + "import own\nown.WIDTH", RIVALS),
        ("import layers.norm\nsys.modules.update({'layers.old': layers.norm})\nimport layers.old", PACKAGE),
        ("import layers.norm\nsys.modules[layers.norm.__spec__.name + '2'] = layers\nimport layers.norm2", PACKAGE),
        ("y = torch.randint(0, 20, (4,))\na = y.numpy()\na[a > 4] = 0\nnn.Embedding(5, 2)(y)", {}),
        ("assert sys.version_info >= (3, 12, 1)", {}),
        ("def f[T]():\n    return T.__name__\nassert f() == 'T'", {}),
    ],
)
def test_a_change_that_is_not_followed_gives_no_error(checked, tmp_path, body, files):
    assert (checked(body, files)["verdict"], failing_lines(tmp_path / "main.py")) == ("unknown", None)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("class R[T]: pass\nclass S[T](R[T]): pass\nclass U(S[int]): pass\ndef f(x: R[int]): pass\nS[int]()", "proved"),
        ("class R[T](nn.Linear): pass\nlayer: R[int] = R(2, 3)\nlayer(torch.zeros(2))", "proved"),
        ("import typing\ndef f[T](x):\n    return typing.cast(T, x)\nassert f(1) == 1", "proved"),
        ("def f[T](x):\n    B, T = x.shape\n    assert T == 2\nf(torch.zeros(2, 3))", "breaks"),
        ("List = list\ndef f(x: List[int, int]): pass", "proved"),
        ("from typing import List\ndef f(x: List[int, int]): pass", "breaks"),
        ("def f(x: callable[[int], int]): pass", "breaks"),
        ("def f(x: torch.tensor | None): pass", "breaks"),
        ("import numpy\ndef f(x: numpy.array[int]): pass", "breaks"),
        (
            "def f(x: torch.FloatTensor | None, y: enumerate[int], z: torch.device | str, t: torch.tensor): pass",
            "proved",
        ),
        ("assert (3, 8, 1) <= sys.version_info and sys.version_info >= (3, 12)", "proved"),
        (
            OPTIMIZER + "s = lr_scheduler.CosineAnnealingLR(optimizer, 0)\ns.T_max = 5\noptimizer.step()\ns.step()",
            "proved",
        ),
        (
            OPTIMIZER + "optimizer.add_param_group({'params': [layer.bias]})\n"
            "lr_scheduler.ReduceLROnPlateau(optimizer, min_lr=[0, 0])",
            "proved",
        ),
    ],
)
def test_types_and_settings_are_taken_for_what_they_are(agrees, body, verdict):
    assert agrees(body) == verdict


@pytest.mark.parametrize(
    "module",
    [
        "import os\nif not os.path.exists(os.path.dirname(__file__)):\n    os.makedirs('out', exist_ok=True)",
        "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--width')",
        "import pathlib, sys\nROOT = pathlib.Path(__file__).parent\n"
        "if str(ROOT) not in sys.path:\n    sys.path.append(str(ROOT))",
        "import os\nWORKERS = min(8, os.cpu_count()) + int(os.environ.get('MORE_WORKERS') or 10)",
        "import torch\ntorch.set_printoptions(precision=4)",
        "import re, threading\nLOCK, NUMBER = threading.Lock(), re.compile(r'(?<=x)\\d+(?=x)')",
        "try:\n    from ._version import NUMBER\nexcept ImportError:\n    NUMBER = 0",
        "try:\n    from . import _C\nexcept ImportError:\n    _C = None",
    ],
)
def test_setting_up_on_import_is_assumed_to_return(agrees, module):
    assert agrees("import own", {"own/__init__.py": module + "\n"}) == "proved"


@pytest.mark.parametrize(
    "line",
    [
        "parser = argparse.ArgumentParser()\nparser.add_argument('data')\nparser.parse_args()",
        "if os.cpu_count() > 4:\n    sys.exit(1)",
    ],
)
def test_setting_up_that_may_end_the_run_is_not_assumed_to_return(checked, line):
    assert checked("import own", {"own.py": f"import argparse, os, sys\n{line}\n"})["verdict"] == "unknown"


def test_a_private_version_file_costs_nothing_until_it_is_used(tmp_path, monkeypatch):
    repository = Repository(tmp_path)
    repository.write(".gitignore", "_version.py\n")
    repository.write("own/__init__.py", "from ._version import NUMBER\n")
    repository.write("own/_version.py", "NUMBER = 1\n")
    monkeypatch.chdir(tmp_path)
    repository.write("main.py", PRELUDE + "import own\n")
    assert report("check", tmp_path / "main.py", {})["verdict"] == "proved"


def test_a_module_in_a_package_does_not_import_its_siblings_by_their_bare_names(tmp_path, monkeypatch):
    repository = Repository(tmp_path)
    for name in ("own/__init__.py", "own/typing.py", "own/json.py", "own/layers.py", "layers/__init__.py"):
        repository.write(name, "")
    repository.write("layers/norm.py", "WIDTH = 2\n")
    repository.write(
        "own/net.py", PRELUDE + "from typing import Any\nfrom json import loads\nfrom layers.norm import WIDTH\n"
    )
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "own.net"], check=True)
    assert report("check", tmp_path / "own/net.py", {})["verdict"] == "proved"
