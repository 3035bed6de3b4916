"""Accelerate, against the real one: what a script sees in one process and in two."""

import json
import warnings

import accelerate  # noqa: F401
import pytest
import torch

from tests.support.ranks import JOINING, disagreements, job_report, real_verdict, real_verdicts, summary
from tests.support.statements import twins

HEADER = f"""{JOINING}from torch.utils.data import DataLoader, TensorDataset
from accelerate import Accelerator, DataLoaderConfiguration, skip_first_batches
from accelerate.logging import get_logger
from accelerate.utils import ProjectConfiguration, gather_object, set_seed
os.environ["ACCELERATE_USE_CPU"] = "1"
Z = torch.zeros
def loader(rows, size, **options):
    return DataLoader(TensorDataset(torch.arange(rows)), size, **options)
"""
TRACE = """
accelerator = Accelerator(gradient_accumulation_steps=2, dataloader_config=DataLoaderConfiguration(split_batches=SPLIT))
net = nn.Linear(1, 1)
optimizer = torch.optim.SGD(net.parameters(), 0.1)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1)
net, optimizer, batches, scheduler = accelerator.prepare(net, optimizer, LOADER, scheduler)
seen = [len(batches), batches.total_batch_size]
for (x,) in batches:
    with accelerator.accumulate(net):
        accelerator.backward(net(x[:, None].float()).sum())
        optimizer.step()
        scheduler.step()
        optimizer.zero_grad()
    steps = scheduler.scheduler.last_epoch
    seen.append([len(x), accelerator.sync_gradients, steps, len(accelerator.gather_for_metrics(x))])
seen.append([len(x) for (x,) in skip_first_batches(batches, 1)])
"""
TWINS = twins(
    [
        "Accelerator(mixed_precision='{bf16|half}')",
        "{Accelerator()|None}; get_logger('a').info('b', main_process_only=False)",
        "Accelerator(log_with={None|'board'})",
        "a = Accelerator(dataloader_config=DataLoaderConfiguration(True)); a.prepare(loader(8, {4|3}))",
        "a = Accelerator(); {a.unwrap_model|}(a.prepare(nn.Linear(2, 2))).weight",
        "a = Accelerator(); a.gather(dict(x=Z(()), y=[Z(2, 3)]))['y'][0].view({4|2}, 3)",
        "Accelerator().gather({Z(1)|1.0})",
        "a = Accelerator(); a.gather({a.pad_across_processes|}(Z(2 + rank))).view(6)",
        "Accelerator().reduce(torch.ones(1).{float|long}(), 'mean')",
        "Accelerator(); assert gather_object([rank]) == [0, {1|0}]",
        "a = Accelerator()\nwith a.main_process_first():\n    set_seed({1|None})",
        "with Accelerator().split_between_processes([1, 2, 3]) as mine:\n    assert mine[-1] == {2 + rank|3}",
        "Accelerator().register_for_checkpointing({nn.ReLU()|[]})",
        "a = Accelerator(); a.prepare(nn.Linear(2, 2)); a.save_state({'o'|}); dist.barrier(); a.load_state('o')",
        "a = Accelerator(); a.save(Z(2), 'x'); a.wait_for_everyone(); torch.load('x').view({2|3}); a.end_training()",
    ]
)


@pytest.fixture(autouse=True, scope="module")
def _imports_that_each_rank_would_repeat():
    with warnings.catch_warnings(action="ignore"):
        torch.optim.SGD([torch.zeros(1, requires_grad=True)]).step()


def test_two_processes(tmp_path):
    assert disagreements(HEADER, TWINS, tmp_path) == {}
    assert real_verdicts(HEADER, TWINS, tmp_path) == TWINS


@pytest.mark.parametrize(
    ("batches", "is_split"),
    [
        ("loader(9, 2)", False),
        ("loader(11, 2, drop_last=True)", False),
        ("loader(1, 3)", False),
        ("loader(9, 4)", True),
    ],
)
def test_each_rank_sees_the_real_batches_and_steps(batches, is_split, tmp_path):
    source = HEADER + TRACE.replace("LOADER", batches).replace("SPLIT", str(is_split))
    noting = "import json\nwith open(f'{rank}.json', 'w') as file:\n    json.dump(seen, file)\ndist.barrier()"
    assert real_verdict(source + noting, tmp_path / "real") == "proved"
    first, second = [json.loads((tmp_path / "real" / f"{rank}.json").read_text()) for rank in (0, 1)]
    claim = f"if rank == 0:\n    assert seen == {first}\nelse:\n    assert seen == {second}"
    assert disagreements(source, {claim: "proved"}, tmp_path) == {}


def test_one_process_keeps_the_short_batch(tmp_path):
    alone = HEADER.replace(JOINING, "import os, torch\nfrom torch import nn\n")
    source = alone + TRACE.replace("LOADER", "loader(5, 2)").replace("SPLIT", "False")
    seen = [3, 2, [2, False, 0, 2], [2, True, 1, 2], [1, True, 2, 1], [2, 1]]
    source += f"assert seen == {seen}\n"
    assert summary(job_report(tmp_path, source, "python", "job.py")) == ("proved", [])
    leaving = (
        "import os\nfor name in ('RANK', 'LOCAL_RANK', 'WORLD_SIZE', 'LOCAL_WORLD_SIZE'):\n    del os.environ[name]\n"
    )
    assert real_verdict(leaving + source, tmp_path / "real") == "proved"


TRAINING = """import torch
from accelerate import Accelerator
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
accelerator = Accelerator(gradient_accumulation_steps=4, log_with="wandb", mixed_precision="fp16")
net = nn.Sequential(nn.Linear(4, 3), nn.BatchNorm1d(3))
optimizer = torch.optim.AdamW(net.parameters())
batches = DataLoader(TensorDataset(torch.randn(ROWS, 4)), 16, shuffle=True)
net, optimizer, batches = accelerator.prepare(net, optimizer, batches)
accelerator.init_trackers("run", {"rate": 0.1})
step = 0
for epoch in range(100):
    for (x,) in batches:
        with accelerator.accumulate(net):
            loss = net(x).mean()
            accelerator.backward(loss)
            if accelerator.sync_gradients:
                accelerator.clip_grad_norm_(net.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        if accelerator.sync_gradients:
            step += 1
            accelerator.log({"loss": accelerator.gather(loss).mean().item()}, step=step)
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        accelerator.save_state(f"checkpoint-{step}")
accelerator.end_training()
"""


@pytest.mark.parametrize(
    ("rows", "options", "verdict"),
    [(16000, [], "proved"), (16001, ["--num_processes=1"], "breaks"), (16001, ["--num_processes=4"], "proved")],
)
def test_a_long_training(rows, options, verdict, tmp_path):
    report = job_report(tmp_path, TRAINING.replace("ROWS", str(rows)), "accelerate", "launch", *options, "job.py")
    assert report["verdict"] == verdict, summary(report)
