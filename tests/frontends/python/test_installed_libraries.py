"""Installed libraries, which are read lazily, against CPython, which imports all of them."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import torchvision

from tools.checker import report
from tools.compare import model_zoo

REGISTRY = """
    MODELS = {}

    def register(function):
        MODELS[function.__name__] = function
        return function

    def create(name):
        if name not in MODELS:
            raise KeyError(name)
        return MODELS[name]()
"""
ZOO = {
    "zoo/__init__.py": "from .registry import create, MODELS\nfrom .small import *\nfrom . import large",
    "zoo/registry.py": REGISTRY,
    "zoo/small.py": "from .registry import register\n@register\ndef small():\n    return 1",
    "zoo/large/__init__.py": "from .wide import *",
    "zoo/large/wide.py": "from ..registry import register\n@register\ndef wide():\n    return 9",
}


@pytest.fixture
def checked(tmp_path):
    def check(library, body, project=None, runs=True):
        files = {f"site/{name}": text for name, text in library.items()}
        files |= {f"project/{name}": text for name, text in {**(project or {}), "main.py": body}.items()}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text) + "\n")
        (tmp_path / "site").mkdir(exist_ok=True)
        main, site = tmp_path / "project/main.py", str(tmp_path / "site")
        if runs is not None:
            real = subprocess.run([sys.executable, main], env=os.environ | {"PYTHONPATH": site}, capture_output=True)
            assert (real.returncode == 0) == runs, real.stderr
        return report("check", main, {}, "--python-path", site)

    return check


@pytest.mark.parametrize(
    ("library", "body"),
    [
        (ZOO, "import zoo\nassert (zoo.create('small'), zoo.create('wide')) == (1, 9)"),
        (
            {"a.py": "import _ctypes\nSIZE = _ctypes.sizeof\nif SIZE:\n    pass\nX = 1"},
            "try:\n    from a import X\nexcept ImportError:\n    X = 0\nassert X == 1",
        ),
        (ZOO, "import zoo\nassert sorted(zoo.MODELS) == ['small', 'wide']"),
        (ZOO, "from zoo import small\nimport zoo.small\nassert small() == zoo.small() == 1"),
        (ZOO, "from zoo import *\nassert small() + large.wide() == 10"),
        (ZOO, "import zoo\nassert zoo.registry.create is zoo.create and not hasattr(zoo, 'huge')"),
        ({"p/__init__.py": "X = 1\nfrom .a import *", "p/a.py": "X = 2"}, "from p import X\nassert X == 2"),
        (
            {"p/__init__.py": "from .a import *\nfrom .b import *", "p/a.py": "X = 1", "p/b.py": "X = 2\n__all__ = []"},
            "from p import X\nassert X == 1",
        ),
        (
            {"a.py": "from b import FLAG", "b.py": "FLAG = 1\ndef flip():\n    global FLAG\n    FLAG = 2"},
            "import a, b\nb.flip()\nassert (a.FLAG, b.FLAG) == (1, 2)",
        ),
        (
            {"a.py": "import b\ndef f():\n    return b.g()\nX = 3", "b.py": "import a\ndef g():\n    return a.X"},
            "import a\nassert a.f() == 3",
        ),
        (
            {"a.py": "try:\n    import fast\nexcept ImportError:\n    fast = None", "fast.py": ""},
            "import sys\nsys.modules['fast'] = None\nimport a\nassert a.fast is None",
        ),
        (ZOO, "import zoo.registry as r\nassert not hasattr(r, '__all__') and len(tuple(r.MODELS)) == 2"),
        (
            ZOO | {"zoo/registry.py": REGISTRY.replace("{}", "{'none': None}")},
            "import zoo\nassert zoo.MODELS.get('wide') is not None",
        ),
        (
            {"p/__init__.py": "from . import more\nfrom .table import T", "p/table.py": "T = {'a': 1}"}
            | {"p/more.py": "from .table import T\nT['b'] = 2"},
            "from p import T\nassert T.get('b') == 2",
        ),
        (
            {"p/__init__.py": "X = 1\nfrom .a import *", "p/a.py": "from .b import *", "p/b.py": "X = 2"},
            "from p import X\nassert X == 2",
        ),
        ({}, "import argparse\nclass C: pass\nassert argparse.ArgumentParser().parse_args([], C) is C"),
        ({"a.py": "import json\nTEXT = json.dumps(1)\nX = 1"}, "import a\nassert a.X == 1"),
    ],
)
def test_proves_what_cpython_runs(checked, library, body):
    assert checked(library, body)["verdict"] == "proved"


@pytest.mark.parametrize(
    "change",
    [
        "globals().update(loads(dumps({'WIDTH': 2})))",
        "for key in loads(dumps(['WIDTH'])):\n    globals()[key] = 2",
        "setattr(sys.modules[__name__], loads(dumps('WIDTH')), 2)",
        "exec(loads(dumps('WIDTH = 2')))",
    ],
)
def test_a_module_that_may_have_changed_itself_is_not_trusted(checked, change):
    settings = {"settings.py": "import sys\nfrom marshal import dumps, loads\nWIDTH = 1\n" + change}
    assert checked({}, "from settings import WIDTH\nassert WIDTH == 2", settings)["verdict"] == "unknown"


def test_a_name_that_no_module_registers_is_an_error(checked):
    (diagnostic,) = checked(ZOO, "import zoo\nzoo.create('huge')", runs=False)["diagnostics"]
    assert diagnostic["message"] == "KeyError: 'huge'"
    assert (Path(diagnostic["location"]["path"]).name, diagnostic["location"]["line"]) == ("main.py", 2)
    assert diagnostic["location"]["source"].endswith("registry.py:10")


def test_a_module_that_is_not_used_is_not_read(checked):
    library = ZOO | {"zoo/large/wide.py": "while True:\n    pass"}
    result = checked(library, "import zoo\nzoo.create('small')", runs=None)
    assert result["verdict"] == "proved"
    assert result["assumptions"] == ["the library modules that are not used change nothing"]


@pytest.mark.parametrize(
    ("library", "body"),
    [
        (
            {"p/__init__.py": "from . import more\nfrom .table import T", "p/table.py": "T = {'a': 1}"}
            | {"p/more.py": "from .table import T\nT['B'.lower()] = 2"},
            "from p import T\nassert T['b']",
        ),
        ({"a.py": "import zlib\nX = zlib.adler32(b'') + 1"}, "import a\nassert a.X == 2"),
        (
            {"a.py": "try:\n    import zlib\nexcept ImportError:\n    zlib = None"},
            "import a\nassert a.zlib is not None",
        ),
        ({}, "import os\nassert 'PYTHONPATH' in os.environ"),
        ({}, "import os\nlen(os.getenv('PYTHONPATH'))"),
    ],
)
def test_does_not_blame_what_it_has_not_seen(checked, library, body):
    assert checked(library, body)["verdict"] == "unknown"


def test_the_projects_own_modules_run_for_their_effects(checked):
    project = {"model.py": "import patch", "patch.py": "import sizes\nsizes.WIDTH = 2"}
    assert (
        checked({"sizes.py": "WIDTH = 1"}, "import model, sizes\nassert sizes.WIDTH == 2", project)["verdict"]
        == "proved"
    )


@pytest.mark.parametrize(
    ("module", "verdict"),
    [
        ("import missing\nlog = missing.logger()", "proved"),
        ("import missing, torch\nmissing.fit(torch.nn.Linear(2, 2))", "unknown"),
        ("import missing\nfrom shapeproof import dim\nmissing.train(dim('n'))", "unknown"),
    ],
)
def test_an_import_is_trusted_until_it_meets_tensors_or_sizes(checked, module, verdict):
    assert checked({}, "import own\nassert own", {"own.py": module}, runs=None)["verdict"] == verdict


def test_names_the_environment_that_it_assumes(checked):
    result = checked({}, "import os\nassert int(os.environ.get('ZOO_FAST', '0')) == 0")
    assert (result["verdict"], result["assumptions"]) == ("proved", ["the environment variable ZOO_FAST is not set"])


@pytest.mark.parametrize("name", ["squeezenet1_1", "shufflenet_v2_x0_5", "regnet_y_400mf", "lraspp_mobilenet_v3_large"])
def test_agrees_with_torchvision_from_its_source(name):
    (model,) = [model for model in model_zoo.torchvision_models() if model.name == name]
    outcome = model_zoo.analyse(model, [str(Path(torchvision.__file__).parents[1])])
    assert outcome.works_when is not None
    model_zoo.compare(model, outcome)
    assert (outcome.points > 2, outcome.disagreements) == (True, [])
