"""Inputs that are made to blow up, under a cap of 1 GiB. docs/limits.md lists the limits."""

import json
import math
import os
import shutil
from pathlib import Path

import pytest

from tests.support.configs import write
from tools.checker import ROOT, report, run, run_capped

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

LONG_TEXT = "text = 'a' * 1000 * 4000\n"
LONG_LIST = "items = [1, 2] * 400000\n"
# Loops of so few iterations are never leapt over.
LONG_LOOP = "".join(" " * depth + "for _ in range(7):\n" for depth in range(7)) + " " * 7
BUDGET = "budget of steps"


def said(*arguments, mebibytes=1024):
    done = run_capped(*arguments, mebibytes=mebibytes)
    assert done.returncode in (0, 1, 2), done.stderr
    assert "which is a bug" not in done.stderr
    return done.stdout + done.stderr


PROGRAMS = {
    "doubled string": ("s = 'ab'\nfor _ in range(60):\n    s = s + s", "beyond 4 MiB"),
    "doubled f-string": ("s = 'ab'\nfor _ in range(60):\n    s = f'{s}{s}'", "beyond 4 MiB"),
    "repeated string": ("'a'.ljust(10**12)", "beyond 4 MiB"),
    "joined string": (LONG_TEXT + "''.join([text, text] * 1000)", "beyond 4 MiB"),
    "doubled list": ("a = [1, 2]\nfor _ in range(60):\n    a = a + a", "a million items"),
    "unpacked list": (LONG_LIST + "[" + "*items, " * 100 + "]", "a million items"),
    "repeated list": ("[1, 2] * 10**12", "a million items"),
    "counted list": ("sorted([0] * 10**12)", "a million items"),
    "range": ("list(range(10**12))", "a million items"),
    "letters": (LONG_TEXT + "list(text)", "a million items"),
    "searches": (LONG_TEXT + LONG_LOOP + "'b' in text", BUDGET),
    "keys": (LONG_TEXT + LONG_LOOP + "{text: 1}", BUDGET),
    "comparisons": (LONG_LIST + "same = list(items)\n" + LONG_LOOP + "same == items", BUDGET),
    "insertions": (LONG_LIST + LONG_LOOP + "items.insert(0, 1)", BUDGET),
    "deletions": (LONG_LIST + "del items[::2]", BUDGET),
    "shared tuples": ("x = ()\nfor _ in range(60):\n    x = (x, x)\nisinstance(1, x)", BUDGET),
    "power": ("10**10**10", "beyond 65,536 bits"),
    "shift": ("1 << 2**62", "beyond 65,536 bits"),
    "recursion": ("def f():\n    return f()\nf()", "nest too deeply"),
    "iterators": ("x = [1]\nfor _ in range(100000):\n    x = zip(x)\nnext(x)", "nest too deeply"),
    "generators": ("def g():\n    yield from g()\nnext(g())", "nest too deeply"),
    "classes": ("class A: pass\nfor _ in range(1000):\n    class A(A): pass", "200 ancestors"),
    "class name": ("type('A' * 256, (), {})", "too long"),
    "pattern": ("import re\nre.match('(' * 5000 + ')' * 5000, 'a')", "such deep nesting"),
    "module name": ("import importlib\nimportlib.import_module('a.' * 200000)", "too long"),
    "dims": ("from shapeproof import dim\nfor i in list(range(2000)):\n    dim(f'd{i}')", "1,000 dims"),
    "elements": ("import torch\ntorch.zeros(2**62, 4)", "more elements than 64 bits"),
    "operators": ("import torch\nx = torch.zeros(2)\n" + LONG_LOOP + "x = x + 1", "500,000 operators"),
    "solver": (
        "from shapeproof import dim, require\na, b, c = (dim(n, 1, 10**6) for n in 'abc')\n"
        "require(a**3 + b**3 != c**3, 'Fermat')",
        "could not tell",
    ),
}


@pytest.mark.plain_build
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_meets_a_limit(name):
    text, limit = PROGRAMS[name]
    write({"p.py": text + "\n"})
    output = said("check", "p.py")
    assert limit in output
    assert "p.py: proved" not in output
    assert "p.py: breaks" not in output


@pytest.mark.parametrize(
    "text",
    [
        "items = sorted([i * 7919 % 100003 for i in range(100000)])\nassert items[:3] == [0, 1, 2]",
        "names = {i: f'LABEL_{i}' for i in range(21843)}\nassert dict(zip(names.values(), names))['LABEL_9'] == 9",
        "table = dict.fromkeys(range(50000))\nfor key in list(table):\n    del table[key]\nassert not table",
    ],
)
def test_large_tables_are_within_the_budget(text):
    write({"p.py": text + "\n"})
    assert "p.py: proved" in said("check", "p.py")


@pytest.mark.plain_build
def test_a_value_may_come_from_many_settings():
    labels = {f"label {i}": i * 7919 % 21843 for i in range(21843)}
    pipeline = "from shapeproof import config\nassert sum(sorted(config['labels'].values())) > 0\nprint(f'{config}')\n"
    write({"c.json": json.dumps({"labels": labels}), "p.py": pipeline})
    assert "c.json: proved" in said("check", "c.json", "--pipeline=p.py")


def test_searching_a_string_takes_linear_time():
    write({"p.py": "assert 'a' * 1000 * 1000 + 'b' not in 'a' * 1000 * 4000\n"})
    assert "p.py: proved" in said("check", "p.py")


FILES = {
    "ignore file": ({".gitignore": "*?" * 2_000_000}, "1 MiB of patterns"),
    "aliased patterns": ({"shapeproof.yaml": f"exclude: [&a '{'?' * 100_000}'{', *a' * 500}]"}, "1 MiB of text"),
    "aliased overrides": ({"shapeproof.yaml": f"overrides: [&a {{files: x}}{', *a' * 100_000}]"}, "50,000 values"),
    "many folders in a pattern": (
        {"shapeproof.yaml": f"exclude: '{'**/' * 300_000}*x*'", **{f"d/{i}.json": "" for i in range(300)}},
        "nothing to check",
    ),
    "defaults": (
        {"shapeproof.yaml": "pipeline: piper", "a.yaml": f"defaults: [{'g/b,' * 900}]", "g/b.yaml": "#" * 500_000},
        "over 4 MiB",
    ),
}


@pytest.mark.plain_build
@pytest.mark.parametrize("name", FILES)
def test_a_folder_meets_a_limit(name):
    files, limit = FILES[name]
    write(files)
    assert limit in said("check")


@pytest.mark.plain_build
def test_a_lack_of_memory_is_named_and_costs_one_file():
    write({"p.py": "kept = []\n" + LONG_LOOP + "kept.append('a' * 1000 * 4000)\n", "q.py": "assert True"})
    output = said("check", "p.py", "q.py", mebibytes=256)
    assert "p.py: there is not enough memory" in output
    assert "q.py: proved" in output


@pytest.mark.plain_build
def test_the_parser_may_run_out_of_memory_too():
    write({"p.py": "a;" * 490_000})
    assert "p.py: there is not enough memory" in said("check", "p.py", mebibytes=160)


@pytest.mark.plain_build
def test_files_that_fit_the_memory_one_at_a_time_are_all_checked():
    write({f"{name}.py": "kept = ['a' * 1000 * 4000 for _ in range(50)]\n" for name in "abcdefgh"})
    assert "8 files: 8 proved" in said("check", *[f"{name}.py" for name in "abcdefgh"], "--jobs=8", mebibytes=768)


def test_what_is_within_the_limits_is_followed():
    chain = "class A: pass\nfor _ in range(20):\n    class A(A): pass\n"
    mixins = "def mixin():\n    class M(A): pass\n    return M\nclass All(*[mixin() for _ in range(12)]): pass\n"
    write(
        {
            "p.py": chain
            + mixins
            + "items = [1] + [0] * 2000000 + [2]\nassert [items[-i] for i in (1, 2, 2000002)] == [2, 0, 1]"
        }
    )
    assert "p.py: proved" in said("check", "p.py")


NAMES = ["a.json", "a.yaml", "a.py", "a.onnx", "config.pbtxt", "requirements.txt", "shapeproof.yaml"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "not a regular file"),
        (lambda name: os.symlink("/dev/zero", name), "not a regular file|outside the project"),
        (lambda name: os.symlink(name, name), "links"),
    ],
    ids=["fifo", "device", "circle"],
)
def test_special_files_are_refused(make, cause):
    for name in NAMES:
        Path(name + ".d").mkdir()
        os.chdir(name + ".d")
        make(name)
        make(".gitignore")
        said("check", "--gpu=A100")
        assert any(part in said("check", name, "--gpu=A100") for part in cause.split("|")), name
        os.chdir("..")


TOP = 2**63 - 1


@pytest.mark.parametrize(
    "expression",
    [
        "top + 1",
        "top * 2",
        "-top - 2",
        "-(-top - 1)",
        "abs(-top - 1)",
        "(-top - 1) // -1",
        "(-top - 1) % -1",
        "~(-top - 1)",
        "top << 1",
        "top >> 64",
        "2**63",
        "(-2) ** 63",
        "int(float(2**62) * 2)",
        "int('9223372036854775808')",
        "round(1e19)",
        "sum([top, top])",
        "len(range(-top, top)[::4])",
        "len([0] * top) + 1",
        "[1, 2, 3][top::-top][0]",
        "math.prod([2**32, 2**32])",
        "math.lcm(top, top - 1)",
    ],
)
def test_python_integers_never_wrap(expression):
    exact = eval(expression.replace("[0] * top", "range(top)"), {"top": TOP, "math": math})
    opening = "import math\nfrom shapeproof import config\ntop = config.top\n"
    write({"c.json": json.dumps({"top": TOP}), "p.py": f"{opening}assert str({expression}) == '{exact}'\n"})
    assert report("check", Path("c.json"), None, "--pipeline=p.py")["verdict"] in ("proved", "unknown")


@pytest.mark.parametrize("value", [str(TOP), str(TOP + 1), str(2**64 + 3), hex(2**64 + 3), f"${{sum:{TOP},{TOP}}}"])
def test_a_huge_setting_never_passes_for_a_small_one(value):
    check = "import torch\nfrom shapeproof import config\nassert torch.zeros(config.n, 4).numel() < 100\n"
    write({"c.yaml": f"n: {value}", "small.yaml": "n: 3", "p.py": check})
    for arguments in (["c.yaml"], ["small.yaml", f"--set=n={value}"]):
        assert ": proved" not in said("check", *arguments, "--pipeline=p.py")
        said("explain", *arguments, "--pipeline=p.py", "--vary=n")


@pytest.mark.parametrize("flag", ["--dim", "--vary"])
@pytest.mark.parametrize("size", [2**48 + 1, TOP, 2**64 + 1])
def test_a_huge_range_is_refused(flag, size):
    assert "between 0 and 2^48" in said("explain", "a.onnx", f"{flag}=n=1..{size}")


def test_every_run_says_the_same():
    """Addresses differ from run to run, and the order of a folder's entries from copy to copy."""
    outputs = set()
    files = sorted(path for path in (ROOT / "examples").rglob("*") if path.is_file())
    for copy, order in enumerate((files, files[::-1], files[1::2] + files[::2])):
        for path in order:
            target = Path(str(copy)) / path.relative_to(ROOT)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)
        write({f"{copy}/ids.py": "raise ValueError([id(x) for x in ([], {}, 'a')])\n"})
        done = run("check", "ids.py", "examples", "--gpu=A100", "--format=json", cwd=Path(str(copy)))
        assert done.returncode == 1
        outputs.add(done.stdout)
    assert len(outputs) == 1
