"""A long loop is proved by induction, and not run step by step."""

import pytest

from tests.support.scripts import assert_works_when, written
from tools.checker import report

MODEL = "model = nn.Linear(4, 1)\noptimizer = torch.optim.Adam(model.parameters())\n"
STEP = "loss = model(torch.randn(n, 4)).pow(2).mean(); optimizer.zero_grad(); loss.backward(); optimizer.step()"
WORKER = """
reads, seen, sizes = 0, [], [3]
class Samples(torch.utils.data.Dataset):
    def __len__(self):
        return 4
    def __getitem__(self, index):
        global reads
        reads += 1
        seen.append(index)
        return torch.zeros(sizes[0])
for batch in torch.utils.data.DataLoader(Samples(), 4, num_workers=1):
    pass
"""

# Most have more iterations than the budget has steps.
CASES = {
    "a counter": ("k = 0\nfor _ in range(10**9):\n    k += n\nassert k <= 50 * 10**9", "n <= 50"),
    "nested counters": (
        "k = 0\nfor e in range(10**4):\n    for s in range(10**5):\n        k += 1\nassert k == 10**9 or n < 5",
        "True",
    ),
    "a count that the sizes give": ("k = 0\nfor _ in range(10**7 * n):\n    k += 2\nassert k < 10**9", "n < 50"),
    "a late failure": ("table = torch.zeros(n * 10**7)\nfor step in range(10**9):\n    table[step]", "n == 100"),
    "a failure in one step": (
        "for step in range(10**9):\n    if step == 5000:\n        torch.zeros(n).view(3, -1)",
        "n % 3 == 0",
    ),
    "a step that never comes": (
        "for step in range(0, 10**9, 2):\n    if step == 5001:\n        raise ValueError",
        "True",
    ),
    "every hundredth step": (
        "for step in range(1, 10**9):\n    if step % 100 == 0:\n        torch.zeros(n).view(2, -1)",
        "n % 2 == 0",
    ),
    "a switch at a late epoch": (
        "w = 4\nfor epoch in range(10**9):\n    if epoch == 777:\n        w = n\n    torch.zeros(w).view(4)",
        "n == 4",
    ),
    "a running mean": (
        MODEL + f"mean = 0.0\nfor step in range(10**9):\n    {STEP}\n    mean = 0.9 * mean + 0.1 * loss.item()\n"
        "print(f'{mean:.3f}')",
        "True",
    ),
    "a history": (
        MODEL + f"losses = []\nfor step in range(10**9):\n    {STEP}\n    losses.append(loss.item())\n"
        "assert len(losses) == 10**9\nprint(sum(losses) / len(losses), min(losses), losses[-1])",
        "True",
    ),
    "a dict of histories": (
        "log = collections.defaultdict(list)\nfor step in range(10**9):\n    log['loss'].append(data())\n"
        "assert len(log['loss']) == 10**9",
        "True",
    ),
    "a window": (
        "last = collections.deque(maxlen=20)\nfor step in range(10**9):\n    last.append(data())\n"
        "    mean = sum(last) / len(last)\nassert len(last) == 20",
        "True",
    ),
    "a meter": (
        "class Meter:\n    total, count = 0.0, 0\n    def add(self, value, k):\n        self.total += value * k\n"
        "        self.count += k\n        self.mean = self.total / self.count\n"
        "meter = Meter()\nfor _ in range(10**9):\n    meter.add(data(), n)\nassert meter.count < 10**10",
        "n < 10",
    ),
    "correct answers": (
        "right = total = 0\nfor _ in range(10**9):\n    right += (torch.empty(n) > 0).sum().item()\n    total += n\n"
        "print(right / total)",
        "True",
    ),
    "outputs that are joined": (
        "outs = []\nfor _ in range(10**9):\n    outs.append(torch.zeros(n, 3))\ntorch.cat(outs).view(7, -1)",
        "n % 7 == 0",
    ),
    "a tensor that sums": (
        "total = 0\nfor _ in range(10**9):\n    total += torch.empty(n).sum()\ntotal.item()",
        "True",
    ),
    "a hidden state": (
        "cell, h = nn.GRU(2, 3), None\nfor _ in range(10**9):\n    y, h = cell(torch.zeros(5, n, 2), h)\n"
        "    h = h.detach()\nh.view(6)",
        "n == 2",
    ),
    "early stopping": (
        "best, bad = math.inf, 0\nfor epoch in range(10**9):\n    loss = data()\n    if loss < best:\n"
        "        best, bad = loss, 0\n    else:\n        bad += 1\n    if bad >= 5:\n        break\n"
        "torch.zeros(n).view(2, -1)",
        "n % 2 == 0",
    ),
    "the best weights": (
        MODEL + "best, kept = math.inf, None\nfor epoch in range(10**9):\n    loss = data()\n    if loss < best:\n"
        "        best, kept = loss, model.state_dict()\nif kept is not None:\n    kept['bias'].view(1)",
        "True",
    ),
    "while True": ("k = 0\nwhile True:\n    k += 1\n    if k > 10**9:\n        break\nassert k == 10**9 + n", "n == 1"),
    "until data says so": ("x = torch.zeros(n)\nwhile data() > 0:\n    x = x * 2\nx[4]", "n >= 5"),
    "until a draw fits": (
        "while True:\n    k = random.randrange(1000)\n    if k < n:\n        break\ntorch.zeros(n)[k]",
        "True",
    ),
    "a draw that was tried until it fit": (
        "while True:\n    k = random.randrange(1000)\n    if k < min(n, 5):\n        break\ntorch.zeros(5)[k]",
        "True",
    ),
    "a context that grows": (
        "ids, places = torch.zeros(1, 1), nn.Embedding(n * 10**7, 2)\nfor _ in range(10**9):\n"
        "    places(torch.arange(ids.size(1)))\n    ids = torch.cat([ids, torch.zeros(1, 1)], 1)",
        "n == 100",
    ),
    "a context that is cropped": (
        "ids, places = torch.zeros(1, 1), nn.Embedding(64, 2)\nfor _ in range(10**9):\n"
        "    seen = ids if ids.size(1) <= n else ids[:, -n:]\n    places(torch.arange(seen.size(1)))\n"
        "    ids = torch.cat([ids, torch.zeros(1, 1)], 1)",
        "n <= 64",
    ),
    "a schedule": (
        "def rate(it):\n    if it < 100:\n        return 0.1 * (it + 1) / 100\n"
        "    ratio = (it - 100) / (10**9 - 100)\n    assert 0 <= ratio <= 1\n"
        "    return 0.5 * (1 + math.cos(math.pi * ratio))\n"
        + MODEL
        + "for it in range(10**9):\n    for group in optimizer.param_groups:\n        group['lr'] = rate(it)",
        "True",
    ),
    "accumulation": (
        MODEL + "steps = 0\nfor i in range(10**9):\n    model(torch.randn(n, 4)).sum().backward()\n"
        "    if (i + 1) % 4 == 0:\n        optimizer.step()\n        steps += 1\nprint(steps)",
        "True",
    ),
    "an endless generator": (
        "def batches():\n    while True:\n        for k in (3, n):\n            yield torch.zeros(k)\n"
        "source = batches()\nfor step in range(10**9):\n    next(source).view(3, -1)",
        "n % 3 == 0",
    ),
    "a source that starts again": (
        "source = iter(range(n))\nfor step in range(10**9):\n    try:\n        k = next(source)\n"
        "    except StopIteration:\n        source = iter(range(n))\n        k = next(source)\n    torch.zeros(100)[k]",
        "True",
    ),
    "a place that wraps round": (
        "tokens, at = torch.zeros(100_003), 0\nfor step in range(10**9):\n    tokens[at : at + 257][1:].view(4, 64)\n"
        "    at += 256\n    if at + 257 > len(tokens):\n        at = 0",
        "True",
    ),
    "a place that wraps round too late": (
        "tokens, at = torch.zeros(100_003), 0\nfor step in range(10**9):\n    tokens[at : at + 257][1:].view(4, 64)\n"
        "    at += 256\n    if at > len(tokens):\n        at = 0",
        "False",
    ),
    "a sum that starts again": (
        "k = 0\nfor step in range(10**9):\n    k += 1\n    if k == 50:\n        k = 0\n    torch.zeros(50)[k]",
        "True",
    ),
    "a context manager": (
        "@contextlib.contextmanager\ndef timed():\n    yield\nfor _ in range(10**9):\n"
        "    with timed(), torch.no_grad():\n        torch.zeros(n)[2]",
        "n >= 3",
    ),
    "a coin in each step": (
        "k = 0\nfor _ in range(10**9):\n    if coin():\n        k += 1\nassert k <= 10**9",
        "True",
    ),
    "a count that chance decides": ("k = 0\nfor _ in range(10**9):\n    k += coin()\nassert k != 12345", None),
    "a square": ("k = 0\nfor i in range(10**6):\n    k += i\n    torch.zeros(2) + 1\nassert k % 7 == 3", None),
    "a stride that overflows": ("x = torch.ones(2, 3)\nfor _ in range(10**9):\n    x = x[::2]\nx.sum()", None),
    "a stride that overflows soon": ("x = torch.ones(2, 3)\nfor _ in list(range(70)):\n    x = x[::2]", None),
    "a count that a worker keeps": (WORKER + "assert reads == 4", None),
    "a list that a worker fills": (WORKER + "seen[0]", None),
    "what a worker leaves alone": (WORKER + "assert len(sizes) == 1", "True"),
    "a loop without an end": ("while True:\n    torch.zeros(n)", None),
    "a failure in a loop without an end": ("for step in itertools.count():\n    torch.zeros(10**6)[step]", "False"),
    "the else of a loop": (
        "for i in range(10**9):\n    if i == n * 10**8:\n        break\nelse:\n    raise ValueError",
        "n <= 9",
    ),
    "a count that a draw gives": ("for i in range(random.randrange(10**9) - 71):\n    torch.zeros(10**9)[i]", "True"),
    "a count that data gives": ("for i in range(int(data()) % 1000):\n    torch.zeros(n)[1]", None),
    "the last losses": (
        "losses = []\nfor i in range(10**9):\n    losses.append(data())\n    sum(losses[-10:]) / 10",
        "True",
    ),
    "many names": ("assert sorted([f'w{i * 7919 % 100003}' for i in range(100_000)])[0] == 'w0'", "True"),
    "a long list": (
        MODEL + f"for name in [f'file{{k}}' for k in range(50_000)]:\n    {STEP}",
        "True",
    ),
}


@pytest.mark.parametrize(("body", "condition"), CASES.values(), ids=CASES)
def test_finds_the_sizes_that_work(tmp_path, body, condition):
    assert_works_when(tmp_path, body, condition)


def test_a_failure_says_when_it_comes(tmp_path):
    body = "for epoch in range(100):\n    for step in range(10**6):\n"
    body += "        torch.zeros(5000 if epoch == 42 else 10**6)[step]"
    (found,) = report("check", written(tmp_path, body))["diagnostics"]
    told = " ".join(found["help"])
    assert "after 5000 iterations" in told
    assert "after 42 iterations" in told
