"""The formulas for memory, against the peaks of real runs on the CPU."""

import re
from xml.etree import ElementTree

import pytest

from tests.support.repository import Repository
from tools.checker import evaluate, report, run
from tools.compare.memory import predict, real_peak

SET_UP = """
from torch import nn
from torch.utils.checkpoint import checkpoint
def block():
    return nn.Sequential(nn.LayerNorm(64), nn.Linear(64, 256), nn.GELU(), nn.Dropout(0.1), nn.Linear(256, 64))
model = nn.Sequential(block(), block(), block())
def data():
    return torch.rand(batch, 50, 64)
def big():
    return data().repeat(9, 1, 1)
"""


def training(forward="model(data())", optimizer="AdamW(model.parameters())", before="", zeroes="True"):
    return f"""{before}
optimizer = torch.optim.{optimizer}
for step in range(3):
    loss = {forward}.mean()
    loss.backward()
    if {zeroes}:
        optimizer.step()
        optimizer.zero_grad()
"""


PROGRAMS = {
    "adam": training(),
    "plain sgd": training(optimizer="SGD(model.parameters(), 0.1)"),
    "accumulation": training(zeroes="step == 1"),
    "frozen": training(before="model[:2].requires_grad_(False)"),
    "checkpoints": training(
        "checkpoint(model[1:], checkpoint(model[0], data(), use_reentrant=False), use_reentrant=False)"
    ),
    "autocast": training("torch.autocast('cpu', torch.bfloat16)(model)(data())"),
    "inference": "with torch.no_grad():\n    kept = [model.eval()(data()) for _ in range(3)]",
    "kept graphs": "kept = []\nfor _ in range(3):\n    kept.append(model(data()).mean())",
    "a view keeps its base": "row = (data() * 2)[0]\nother = data() + data()",
    "del frees": "x = big()\ndel x\ny = big()",
    "a dict lets go": "d = {0: big()}\nd[0] = None\nd[1] = big()\nd.clear()\nbig()",
    "a closure holds": "def make():\n    x, y = big(), data()\n    return lambda: x\nf = make()\ng = make()",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_estimate_is_near_the_real_peak_and_the_bound_below(name):
    ours = predict(SET_UP + PROGRAMS[name])
    for batch in (2, 24):
        real = real_peak(SET_UP + PROGRAMS[name], batch)
        assert 0.4 * real <= evaluate(ours.at_least, {"batch": batch}) <= real
        assert evaluate(ours.peak, {"batch": batch}) == pytest.approx(real, rel=0.1)


def test_what_only_some_runs_hold_is_not_in_the_bound():
    program = "x = torch.zeros(batch, 1000)\nif torch.randn(()) > 0:\n    del x\ny = torch.zeros(batch, 1000)"
    ours = predict(program)
    assert evaluate(ours.at_least, {"batch": 8}) < 2 * 32_000 <= evaluate(ours.peak, {"batch": 8})


def test_cudas_overhead_is_only_in_the_estimate():
    ours = predict(
        "x = torch.nn.Linear(1024, 1024, bias=False).cuda()(torch.rand(batch, 1024, device='cuda'))",
        "--dim=gpus=1",
        device="cuda",
    )
    assert evaluate(ours.at_least, {"batch": 2}) == 4 * 1024 * (1024 + 2 + 2)
    assert evaluate(ours.peak, {"batch": 2}) > 512 << 20


def rules_for(tmp_path, program, *options):
    (tmp_path / "job.py").write_text(f"import torch\n{program}")
    found = report("check", tmp_path / "job.py", {"gpus": (1, 1)} if "cuda" in program else {}, *options)
    return {one["rule"]: one["message"] for one in found["diagnostics"]}


@pytest.mark.parametrize(
    ("device", "options", "rules"),
    [
        ("cuda", [], []),
        ("cuda", ["--memory=20GiB"], ["out-of-memory"]),
        ("cuda", ["--memory=22.5 GB"], ["tight-memory"]),
        ("cuda", ["--gpu=T4"], ["out-of-memory"]),
        ("cuda", ["--gpu=A100-SXM4-40GB"], []),
        ("cpu", ["--gpu=T4"], []),
    ],
)
def test_where_the_capacity_comes_from(tmp_path, device, options, rules):
    assert [*rules_for(tmp_path, f"torch.zeros(22, 256, 1024, 1024, device='{device}')", *options)] == rules


def test_running_out_where_a_handler_goes_on_is_no_error(tmp_path):
    program = "try:\n    torch.zeros(1024, 1024, 1024)\nexcept RuntimeError:\n    torch.zeros(8)"
    assert [*rules_for(tmp_path, program, "--memory=1GiB")] == ["tight-memory"]


def test_the_project_file_gives_a_capacity(tmp_path):
    (tmp_path / "shapeproof.yaml").write_text("memory: 1GiB\n")
    assert [*rules_for(tmp_path, "torch.zeros(1024, 1024, 1024)")] == ["out-of-memory"]


@pytest.mark.parametrize("size", ["24", "GiB", "-1GiB", "1e99GiB", "nanGiB", ""])
def test_a_capacity_needs_a_number_and_a_unit(size):
    done = run("check", "--memory", size, __file__)
    assert done.returncode == 2
    assert "--memory" in done.stderr


@pytest.mark.parametrize(("kept", "grows"), [("loss", True), ("loss.item()", False)])
def test_a_total_that_keeps_its_graph_runs_out_at_a_step(tmp_path, kept, grows):
    loop = "layer, total = torch.nn.Linear(512, 512), 0\nfor _ in range(100_000):\n"
    body = f"    loss = layer(torch.rand(512, 512)).mean()\n    total = total + {kept}\n"
    found = rules_for(tmp_path, loop + body, "--memory=1GiB")
    assert [*found] == ["growing-memory"] * grows
    # Each step keeps its input, which is 1 MiB.
    assert not grows or 1015 <= int(re.search(r"step (\d+)", found["growing-memory"])[1]) <= 1024


def test_a_change_that_raises_the_peak_is_reported(tmp_path):
    repo = Repository(tmp_path)
    repo.write("train.py", "import torch\nx = torch.zeros(256, 1024, 1024)\n")
    repo.write("shapeproof.yaml", "memory: 8GiB\njobs:\n  - run: python train.py\n")
    repo.branch()
    for size, is_reported in (("270", False), ("512", True)):
        repo.write("train.py", f"import torch\nx = torch.zeros({size}, 1024, 1024)\n")
        shown = run("check", "--base=main", cwd=tmp_path).stdout
        assert ("the change raises the peak of memory from about 1 GiB to 2 GiB" in shown) == is_reported


def test_the_page_plots_memory_with_the_capacity(tmp_path):
    head = "import torch\nfrom shapeproof import dim\nbatch = dim('batch', 1, 256)\n"
    (tmp_path / "job.py").write_text(head + SET_UP + training())
    page = run("explain", "--format=html", "--memory=64MiB", tmp_path / "job.py").stdout
    by_size, over_time = [ElementTree.fromstring(svg) for svg in re.findall(r"<svg viewBox=\"0 0 480.*?</svg>", page)]
    assert by_size.find("path").get("class") == "capacity"
    assert {"weights", "saved activations"} <= {title.text for title in over_time.iter("title")}
