"""The interpreter against CPython, and what it does with code that it cannot follow."""

import ast
import runpy
import textwrap

import pytest

from tools.checker import ROOT, report, run

PRELUDE = 'import torch\nfrom torch import nn\nfrom shapeproof import dim, require\nn = dim("n", 1, 100)\n'
CLASH = "torch.zeros(2) + torch.zeros(3)\n"


@pytest.fixture
def script(tmp_path):
    def write(body, name="script.py", prelude=PRELUDE):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(prelude + textwrap.dedent(body))
        return path

    return write


@pytest.mark.parametrize(
    "program", sorted((ROOT / "tests/frontends/python/programs").glob("*.py")), ids=lambda path: path.stem
)
def test_agrees_with_cpython(program, script):
    runpy.run_path(str(program))
    # The last line shows that the run got there.
    result = report("check", script(program.read_text() + "raise ValueError('the end')\n", prelude=""))
    assert [diagnostic["message"] for diagnostic in result["diagnostics"]] == ["ValueError: the end"]
    # An error hides the gaps before it.
    assert (
        report("check", script(program.read_text() + "import torch\ntorch.zeros(1)\n", prelude=""))["diagnostics"] == []
    )


@pytest.mark.parametrize(
    ("body", "condition"),
    [
        ("assert n % 4 == 0", "n % 4 == 0"),
        ("require(2 < n <= 9, 'out of range')", "3 <= n <= 9"),
        ("10 // (n - 5)", "n != 5"),
        ("[1, 2, 3][n]", "n <= 2"),
        ("{1: 'a', 2: 'b'}[min(n, 3)]", "n <= 2"),
        ("assert len([0] * n + [1]) <= 8", "n <= 7"),
        ("assert len([2 * x for x in [1] * n]) == n", "True"),
        ("assert f'layer{min(n, 2)}' == 'layer1'", "n == 1"),
        ("assert sum(range(min(n, 9))) < 10", "n <= 4"),
        ("assert int(n * 0.1) < 3", "n <= 29"),
        ("x = torch.zeros(4)\nfor _ in [0] * n:\n    x = x * 2\nx.view(2, 2)", "True"),
        ("x = torch.zeros(8)\nfor _ in [0] * n:\n    x = x[::2].clone()\nx[1]", "n <= 2"),
        ("count = 0\nfor _ in [0] * n:\n    count += 1\nassert count < 90", "n < 90"),
        ("try:\n    torch.zeros(n).view(2, -1)\nexcept RuntimeError:\n    assert n < 50", "n <= 50 or n % 2 == 0"),
        ("try:\n    torch.zeros(5)[n]\nexcept RuntimeError:\n    pass", "n <= 4"),
        ("ids = torch.arange(n)\nids += 90\nnn.Embedding(100, 2)(ids)", "n <= 10"),
        ("nn.BatchNorm1d(2)(torch.zeros(n, 2))", "n >= 2"),
        ("nn.BatchNorm1d(2).eval()(torch.zeros(n, 2))", "True"),
        ("torch.zeros(n / 2)", "False"),
        (
            "import functools\ncalls = []\nf = functools.cache(calls.append)\nf(n), f(7), f(n)\nassert len(calls) == 2",
            "n != 7",
        ),
        ("match n % 3:\n    case 0 | 1:\n        pass\n    case _:\n        assert n < 9", "n < 9 or n % 3 != 2"),
        ("for _ in range(2000):\n    assert any(x for x in [1, 1]) and [*zip(map(abs, [1, 2]), [3])]", "True"),
    ],
)
def test_finds_the_exact_sizes(script, body, condition):
    found = report("explain", script(body))["works_when"]
    assert found is not None
    assert [n for n in range(1, 101) if eval(found)] == [n for n in range(1, 101) if eval(condition)]


@pytest.mark.parametrize(
    "condition",
    [
        "int(f'--size={n}'.split('=')[1]) % 7 == 0",
        "int(f'a{n}b'[1:-1]) > 500",
        "int(f'{n}_x'.partition('_')[0] + '0') < 7000",
        "f'a{n}.{2 * n}'.removeprefix('a').rsplit('.', 1)[1] == '1200'",
        "f'{n}'[0] not in '-+' and f'{n}'[0] == '7'",
        "f'{n}'[-1] == '3' and not f'{n}'.startswith('-')",
        "len(f'é{n - 50}') == 4",
        "f'{n:04d}' == '0042'",
        "f'k{n}' in {'k': 1, 'k12': 2, 'k012': 3, 5: 4}",
        "n in {1, 2.0, 900}",
        "int(f' {n}\\n'.encode().strip().decode()) == 77",
        "sum(int(digit) for digit in str(n)) == 26",
        "f'v18_{n}'.upper().replace('V18', '') == '_5'",
        "float('%d' % n) / 2 > 450",
        "len({(n, 2 * n), (n, n + n), (7, 14)}) == 2",
        "{f'k{n}': 1, n: 2, 900: 3}.get(n) == 2",
        "literal_eval(f'[{n}, -{n}, \"run{n}\"]')[1:] == [-640, 'run640']",
        "eval(f'({n}, 2)')[0] % 100 == 0",
        "n < 2**64 and n % 2**64 == 9",
    ],
)
def test_a_size_gets_through_text_without_a_case_for_each_value(script, condition):
    path = script(f"from ast import literal_eval\nassert {condition}", prelude=PRELUDE.replace("100", "1000"))
    found = report("explain", path)["works_when"]
    assert found is not None
    for n in range(1, 1001):
        assert eval(found, {"n": n}) == eval(condition, {"n": n, "literal_eval": ast.literal_eval})


@pytest.mark.parametrize(
    "text", ["\n\n" + CLASH, "def f():\n    " + CLASH + "f()", "\nx = (", "import math\nmath.sqrt(-1)"]
)
def test_a_failure_in_text_that_is_run_is_at_the_call(script, text):
    (diagnostic,) = report("check", script(f"text = {text!r}\nexec(text)\n"))["diagnostics"]
    assert (diagnostic["severity"], diagnostic["location"]["line"]) == ("error", PRELUDE.count("\n") + 2)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("assert len(sorted(torch.rand(1).item() for _ in range(30))) == 30", "proved"),
        ("torch.zeros(9)[sorted([random.randint(0, 8), random.randint(0, 8), 4])[0]]", "proved"),
        ("low, high = sorted([random.randint(0, 8), 4])\nassert low <= 4", "unknown"),
        ("assert abs(random.uniform(-2, -1)) >= 1 and max(random.random(), 2.0) >= 2", "proved"),
        ("table = {n: 1} if random.random() < 0.5 else {n + 1: 1}\nassert n in table", "breaks"),
        (
            "own = {}\nexec('import random\\nsize = 3 if random.random() < 0.5 else 2', own)\nassert own['size'] > 2",
            "breaks",
        ),
    ],
)
def test_builtins_take_what_chance_decides(script, body, verdict):
    assert report("check", script(f"import random\n{body}\ntorch.zeros(1)"))["verdict"] == verdict


def test_an_error_that_is_raised_again_keeps_its_words(script):
    path = script("try:\n    [][0]\nexcept IndexError as error:\n    print(f'{error}')\n    raise")
    (diagnostic,) = report("check", path)["diagnostics"]
    assert diagnostic["message"] == "IndexError: index 0 is out of range for a list of 0"


def test_a_message_about_unknown_values_is_no_gap(script):
    body = """
        loss = torch.rand(n).mean()
        line = "loss: %.3f | " % loss.item() + "{:.2f} {}".format(loss, loss) + f"{n / 3:8.1e}".strip()
        print("-" * len(line), " ".join([line.ljust(80), str(loss)])[:60].upper(), isinstance(line, str))
    """
    assert report("check", script(body))["verdict"] == "proved"


@pytest.mark.parametrize(
    "body",
    [
        "import missing\nx = torch.zeros(2)\nmissing.grow(x)\nx + torch.zeros(3)",
        "import missing\nsizes = [2]\nmissing.fill({'deep': (sizes,)})\nassert sizes[0] == 3",
        "import missing\nsize = 2\nif missing.flag:\n    size = 3\nassert size == 3",
        "import missing\nsize = 2\ndef grow():\n    global size\n    size = 3\nmissing.call(grow)\nassert size == 3",
        "import missing\ndef f():\n    if missing.flag:\n        return 3\n    return 2\nassert f() == 3",
        "import missing\nclass A:\n    size = 2\nif missing.flag:\n    A.size = 3\nassert A.size == 3",
        "try:\n    import missing\n    size = 2\nexcept ImportError:\n    size = 3\nassert size == 3",
        "import missing\ntry:\n    missing.f()\n    raise KeyError\nexcept OSError:\n    pass",
        "import missing\nsize = 2\nmatch missing.pair:\n    case size, _:\n        pass\nassert size == 3",
        "import missing\nfor _ in range(missing.count):\n    pass",
        "import missing\nsize = 2\nexec(missing.text)\nassert size == 3",
        "sizes = [2]\nexec('import missing\\nif missing.flag: sizes[0] = 3')\nassert sizes[0] == 3",
        "import missing\nsizes = [2]\neval('sizes.append(3) if missing.flag else 0')\nassert len(sizes) == 2",
        "import missing\nown = {'a': 2}\nexec('if missing.flag: a = 3', globals(), own)\nassert own['a'] == 3",
        "import missing\nown = {}\nexec(missing.text, own)\nown['a']",
        "try:\n    (lambda: 0)(x=1)\nexcept TypeError as error:\n    assert 'unexpected keyword' in str(error)",
        "assert hash('a') % 2 == 0",
        "from missing import *\nhelper()",
        "int(open('/srv/absent.txt').read())",
        "torch.lobpcg(torch.zeros(2))",
        "torch.zeros(2, names=['rows'])",
        "if torch.randn(1).item() > 0:\n    " + CLASH,
        "ids = torch.zeros(4, dtype=torch.long)\nids[:2].add_(9)\nnn.Embedding(5, 2)(ids)",
        "ids = torch.full((4,), 9)\nids.view(2, 2).zero_()\nnn.Embedding(5, 2)(ids)",
        "class Late:\n    pass\nLate.__slots__ = ()\nLate().size = 1",
        "class A:\n    size = property(lambda self: 3)\nvars(A()).update(size=1)",
        "assert 2**70_000 > 0",
        "assert f'{torch.rand(1).item():.2f}'.strip() != '0.50'",
        "def f():\n    return f()\nf()",
        "a = []\na.append(a)\nb = []\nb.append(b)\nassert a == b",
        "while True:\n    pass",
        "text = 'ab'\nwhile True:\n    text += text",
        "[0, 1] * 10**12",
    ],
)
def test_is_neither_proved_nor_blamed(script, body):
    result = report("check", script(body))
    assert result["verdict"] == "unknown"
    assert all(diagnostic["location"]["line"] > PRELUDE.count("\n") for diagnostic in result["diagnostics"])


@pytest.mark.parametrize(
    "body",
    [
        "import missing\nmissing.log('text', 3)",
        "import missing\nif missing.flag:\n    other = 1",
        "torch.lobpcg(torch.zeros(2))",
        "async def f():\n    pass",
    ],
)
def test_a_gap_does_not_hide_what_is_independent_of_it(script, body):
    assert report("check", script(body + "\n" + CLASH))["verdict"] == "breaks"


def test_unused_imports_logging_and_initialisation_cost_nothing(script):
    body = """
        import logging
        import missing
        layer = nn.Linear(2, 3)
        nn.init.xavier_uniform_(layer.weight)
        optimizer = torch.optim.Adam(layer.parameters())
        loss = layer(torch.zeros(n, 2)).mean()
        loss.backward()
        optimizer.step()
        print(f"{loss.item() * 2:.3f}", loss)
        logging.getLogger(__name__).info("loss %s", loss)
    """
    assert report("check", script(body))["verdict"] == "proved"


def test_a_loader_has_a_short_last_batch(script):
    body = """
        from torch.utils.data import DataLoader
        net = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4))
        total = 0.0
        for x, label in DataLoader([(torch.zeros(4), 1)] * n, batch_size=8, shuffle=True, drop_last=DROPS):
            total += nn.functional.cross_entropy(net(x), label).item()
    """
    assert report("explain", script(body.replace("DROPS", "False")))["works_when"] == "n % 8 != 1"
    assert report("explain", script(body.replace("DROPS", "True")))["works_when"] == "True"


def test_a_loader_stacks_its_samples(script):
    body = """
        from torch.utils.data import DataLoader
        first, second = dim("width", 1, 9, count=2)
        for batch in DataLoader([{"x": torch.zeros(first)}] + [{"x": torch.zeros(second)}] * 99, batch_size=min(n, 4)):
            pass
    """
    condition = report("explain", script(body))["works_when"]
    assert [eval(condition, {"n": n, "width_0_": 2, "width_1_": w}) for n, w in [(1, 3), (2, 3), (2, 2)]] == [
        True,
        False,
        True,
    ]


def test_imports_packages_from_the_python_path(script, tmp_path):
    script("from .layers import WIDTH\n", "site/models/__init__.py", prelude="")
    script("from . import sizes\nWIDTH = sizes.BASE * 2\n", "site/models/layers.py", prelude="")
    script("BASE = 4\n", "site/models/sizes.py", prelude="")
    path = script("import models\nassert n <= models.WIDTH", "project/script.py")
    assert report("explain", path)["works_when"] is None
    assert report("explain", path, {}, "--python-path", str(tmp_path / "site"))["works_when"] == "n <= 8"


def test_a_syntax_error_names_its_line(script):
    done = run("check", script("def f(:\n    pass\n"))
    assert done.returncode == 2
    assert "script.py: line 5: the ( is never closed" in done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "x = 1\n    y = 2",
        "# first\n  x = 1",
        "if 1:\n    x = 1\n  y = 2",
        "if 1:\n\tx = 1\n        y = 2",
        "if 1: x = 1\n    y = 2",
        "if 1:\n    if 1:\n        x = 1\n      else:\n        x = 2",
        "class A:\n    @staticmethod\n     def f(): pass",
        "match 1:\n    case 1:\n        x = 1\n          y = 2",
        "def f():\npass",
        "return",
        "def f():\n    class A:\n        return",
        "for _ in []:\n    def f():\n        break",
        "while 0:\n    pass\nelse:\n    continue",
        "def f(a, a): pass",
        "def f(a=1, b: int): pass",
    ],
)
def test_refuses_what_cpython_does_not_compile(script, source):
    with pytest.raises(SyntaxError) as refusal:
        compile(source, "script.py", "exec")
    done = run("check", script(source + "\n", prelude=""))
    assert done.returncode == 2
    lines = [refusal.value.lineno, refusal.value.lineno - 1]
    assert any(f"script.py: line {line}: " in done.stderr for line in lines)


@pytest.mark.parametrize(
    "source",
    [
        "if 1: x = 1; \\\n        y = 2",
        "if 1:\n\tx = 1\n\tif x:\n\t  y = 2\n  # aside\n\tz = 3",
        "\fx = 1\nif x: \\\n  y = 2\nelse: y = 3",
        "for _ in [1]:\n    while 0:\n        pass\n    else:\n        break",
        "def f(a, /, b=1, *c, d, e: int = 2, **g): return\ndef h(a=1, *, b): return",
    ],
)
def test_accepts_odd_layouts_that_cpython_compiles(script, source):
    compile(source, "script.py", "exec")
    assert report("check", script(source + "\n", prelude=""))["verdict"] in ("proved", "skipped")


def test_deep_nesting_is_refused(script):
    done = run("check", script("x = " + "(" * 5000 + "1" + ")" * 5000))
    assert (done.returncode, "nested" in done.stderr) == (2, True)


def test_a_failure_is_at_its_line_and_its_text_stays_text(script):
    (diagnostic,) = report("check", script('é = 1; require(n < 0, f"{{}} {n} \\x1b")'))["diagnostics"]
    assert diagnostic["message"] == "{} 1 \x1b"
    assert (diagnostic["location"]["line"], diagnostic["location"]["column"]) == (5, 8)
