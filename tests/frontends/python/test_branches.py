"""Both arms of a branch on chance or data are followed, and merged."""

import pytest

from tests.support.scripts import assert_works_when, written
from tools.checker import report

CASES = {
    "a size that a coin picks": ("w = 4 if coin() else n\ntorch.zeros(w).view(4)", "n == 4"),
    "one coin agrees with itself": ("c = coin()\ntorch.zeros(2 if c else 3) + torch.zeros(2 if c else 3)", "True"),
    "two coins need not agree": ("torch.zeros(2 if coin() else 3) + torch.zeros(2 if coin() else 3)", "False"),
    "a seed that is set twice": (
        "random.seed(0)\na = random.randint(2, 9)\nrandom.seed(0)\nassert a == random.randint(2, 9)",
        None,
    ),
    "a state that is put back": (
        "state = torch.get_rng_state()\na = bool(torch.rand(1) < 0.5)\ntorch.set_rng_state(state)\n"
        "assert a == bool(torch.rand(1) < 0.5)",
        None,
    ),
    "two sources with one seed": (
        "a, b = random.Random(1), random.Random(1)\nassert a.randrange(9) == b.randrange(9)",
        None,
    ),
    "one draw after two seeds": ("random.seed(0)\nrandom.seed(0)\nassert random.randrange(n) < 9", "n <= 9"),
    "a draw that cannot happen": ("if random.random() > 1:\n    raise ValueError", "True"),
    "each value of a draw": ("torch.zeros(50)[random.randrange(n)]", "n <= 50"),
    "a draw of PyTorch's": ("if torch.rand(1) < 0.1:\n    torch.zeros(n).view(2, -1)", "n % 2 == 0"),
    "labels in a random order": ("nn.Embedding(50, 2)(torch.arange(n)[torch.randperm(n)[:4]])", "n <= 50"),
    "a flag of 32 bits": ("if torch.IntTensor([0])[0] == 1:\n    raise ValueError", "True"),
    "a failure in one arm on data": ("if data() > 0:\n    raise ValueError", None),
    "a failure in both arms on data": (
        "if data() > 0:\n    x = torch.zeros(2)\nelse:\n    x = torch.ones(3)\nx[3]",
        "False",
    ),
    "a failure whatever the data": ("x = torch.zeros(3 if data() > 0 else 5)\nx.view(2, -1)", "False"),
    "a failure after a branch on data": ("x = torch.zeros(n)\nif data() > 0:\n    x = x * 2\nx[9]", "n >= 10"),
    "ranks that differ": ("x = torch.zeros(n, 2)\nif coin():\n    x = x[None]\nx.reshape(6)", "n == 3"),
    "None or a tensor": (
        "m = torch.ones(n) if coin() else None\nx = torch.zeros(5)\nif m is not None:\n    x = x * m",
        "n in (1, 5)",
    ),
    "None that is not tested": ("m = torch.ones(n) if coin() else None\nm.sum()", "False"),
    "a name that one arm binds": ("if coin():\n    y = 1\nprint(y)", "False"),
    "a name that is read under the same coin": ("c = coin()\nif c:\n    y = 1\nif c:\n    print(y)", "True"),
    "an attribute that one arm sets": (
        "class A: pass\na = A()\nif coin():\n    a.size = n\ntorch.zeros(getattr(a, 'size', 2)).view(2, -1)",
        "n % 2 == 0",
    ),
    "hasattr": (
        "class A: pass\na = A()\nif coin():\n    a.size = n\nif hasattr(a, 'size'):\n    assert a.size < 9",
        "n < 9",
    ),
    "an early return": (
        "def f(x):\n    if coin():\n        return x\n    return torch.cat([x, x])\nf(torch.zeros(n)).view(2, -1)",
        "n % 2 == 0",
    ),
    "an exception that is caught": (
        "k = 2\ntry:\n    if coin():\n        raise KeyError\nexcept KeyError:\n    k = n\nassert k < 50",
        "n < 50",
    ),
    "finally on each way out": (
        "log = []\ndef f():\n    try:\n        if coin():\n            return 1\n    finally:\n        log.append(1)\n"
        "f()\nassert len(log) == 1",
        "True",
    ),
    "an exit in one arm": ("import sys\nc = coin()\nif c:\n    sys.exit(0)\nassert not c", "True"),
    "a list that may grow": ("xs = [1]\nif coin():\n    xs.append(n)\nassert xs[-1] < 30", "n < 30"),
    "a dict's value": ("d = {'w': 2}\nif coin():\n    d['w'] = n\nassert d['w'] != 7", "n != 7"),
    "a key that one arm adds": ("d = {'w': 2}\nif coin():\n    d['v'] = 1\nassert d['w'] == 2\nprint(d)", "True"),
    "a function that a coin picks": (
        "f = random.choice([lambda x: x, lambda x: x[1:]])\nf(torch.zeros(n))[0]",
        "n >= 2",
    ),
    "a text that a coin picks": ("m = random.choice(['a', 'b'])\n{'a': 1, 'b': 2}[m]", "True"),
    "a write through an alias": (
        "a, b = [0], [0]\nc = a if coin() else b\nc[0] = 1\nassert a[0] + b[0] == 1",
        "True",
    ),
    "a write to what may be another": ("a = [0]\nc = a if coin() else [0]\nc[0] = 1\nassert a[0] == 0", None),
    "a write in place in one arm": (
        "ids = torch.zeros(2, dtype=torch.long)\nif coin():\n    ids += n\nnn.Embedding(10, 2)(ids)",
        "n < 10",
    ),
    "a write in the other arm": (
        "ids = torch.zeros(2, dtype=torch.long)\nif coin():\n    ids[:1].add_(50)\nelse:\n    nn.Embedding(10, 2)(ids)",
        "True",
    ),
    "a mode that a coin sets": ("bn = nn.BatchNorm1d(2)\nbn.train(coin())\nbn(torch.zeros(n, 2))", "n >= 2"),
    "an axis that a coin picks": ("torch.zeros(n, 4).sum(random.randrange(2)).view(4)", "n == 4"),
    "arrays whose ranks differ": (
        "import numpy\na = numpy.zeros((n, 2))\nif coin():\n    a = a[None]\n(a + 1).reshape(6)",
        "n == 3",
    ),
    "a library that is first used in an arm": ("if coin():\n    nn.GELU()\nnn.GELU()(torch.zeros(2))", "True"),
    "two hundred dropped layers": (
        "x = torch.zeros(n, 8)\nfor layer in [nn.Linear(8, 8) for _ in range(200)]:\n"
        "    if coin():\n        x = x + layer(x)\nx.view(16)",
        "n == 2",
    ),
    "a count of many coins": (
        "k = 0\nfor _ in list(range(300)):\n    k += 1 if coin() else 0\nassert k <= 300",
        "True",
    ),
    "a list of many coins": (
        "xs = []\nfor i in list(range(300)):\n    if coin():\n        xs.append(i)\nassert len(xs) <= 300",
        "True",
    ),
    "a generator that a coin stops": (
        "def items():\n    yield 1\n    if coin():\n        yield n\nassert sum(items()) < 20",
        "n < 19",
    ),
    "a generator that is dropped before it cleans up": (
        "def items():\n    try:\n        yield 1\n    finally:\n        log.clear()\nlog = [1]\nnext(items())\nlog[0]",
        None,
    ),
    "a property that a coin hides": (
        "class A:\n    @property\n    def size(self):\n        if coin():\n            raise AttributeError\n"
        "        return n\nassert getattr(A(), 'size', 1) < 9",
        "n < 9",
    ),
    "a filter on data": ("kept = [x for x in [1, 2, 3] if data() > 0]\nassert len(kept) <= 3", "True"),
    "any of some coins": ("if any(coin() for _ in range(3)):\n    assert n > 4", "n > 4"),
    "a draw that data undoes": ("k = random.randrange(2)\nif data() > 0:\n    k = 0\nassert k == 0", None),
}


@pytest.mark.parametrize(("body", "condition"), CASES.values(), ids=CASES)
def test_finds_the_sizes_that_work(tmp_path, body, condition):
    assert_works_when(tmp_path, body, condition)


def test_the_draw_is_part_of_the_counterexample(tmp_path):
    (found,) = report("check", written(tmp_path, "torch.zeros(7)[random.randint(3, 7)]"))["diagnostics"]
    assert "7" in found["message"]
    assert [size["value"] for size in found["sizes"] if "draw" in size["formula"]] == ["7"]
