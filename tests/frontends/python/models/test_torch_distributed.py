"""Process groups, against two real processes; launchers; spawn."""

import pytest
import torch  # noqa: F401

from tests.support.ranks import JOINING, disagreements, job_report, real_verdicts, summary
from tests.support.statements import twins

HEADER = f"""{JOINING}import random
from torch.nn.parallel import DistributedDataParallel as DDP
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset
Z = torch.zeros
def loader(rows, size):
    data = TensorDataset(torch.randn(rows, 2))
    return DataLoader(data, size, sampler=DistributedSampler(data))
"""
TWINS = twins(
    [
        "assert dist.get_rank() < {2|1} and dist.get_world_size() == 2",
        "torch.manual_seed(rank); assert rank + random.randint(1, 2) < {4|2}",
        "dist.{is_initialized()|init_process_group('gloo')}",
        "dist.barrier(); dist.destroy_process_group(); dist.{is_initialized|get_rank}()",
        "dist.new_group([0, {1|2}]); dist.barrier()",
        "dist.all_reduce(Z(2 + {0|rank}))",
        "dist.all_reduce(Z(2, 3) if rank else Z(3, {2|3}))",
        "dist.all_reduce({Z(1)|1.0})",
        "dist.all_reduce(Z(2, dtype=torch.{int32|int16}))",
        "dist.all_reduce(Z(2).{float|long}(), dist.ReduceOp.AVG)",
        "dist.all_reduce(Z(2), op={dist.ReduceOp.MAX|'max'}, async_op=True).wait()",
        "n = torch.tensor([rank + 1, 5]); dist.all_reduce(n); assert n.tolist() == [3, {10|5}]",
        "n = torch.tensor([2.0]); dist.all_reduce(n); assert n.item() == {4|2}",
        "n = torch.tensor(rank + 3); dist.broadcast(n, 1); assert n == {4|3}",
        "dist.broadcast(Z(3 - {0|rank}), 0); dist.barrier()",
        "dist.broadcast(Z(2), {1|2}); dist.barrier()",
        "dist.all_gather([Z(2) for _ in range({2|1})], Z(2))",
        "dist.all_gather([Z(2, 3), Z({2, 3|3, 2})], Z(2, 3))",
        "dist.all_gather([Z(2), Z(2).{float|long}()], Z(2))",
        "n = [Z(1).long(), Z(1).long()]; dist.all_gather(n, torch.tensor([rank + 7])); assert n[1] == {8|7}",
        "dist.all_gather_into_tensor(Z({4|5}, 3), Z(2, 3))",
        "dist.reduce_scatter_tensor(Z(2, 3), Z({4|6}, 3))",
        "dist.gather(Z(2), [Z(2), Z(2)] if {rank == 0|True} else None); dist.barrier()",
        "dist.scatter(Z(2), [Z(2)] * {2|3} if rank == 0 else None); dist.barrier()",
        "got = [None] * {2|1}; dist.all_gather_object(got, dict(n=[rank])); assert got[1]['n'] == [1]",
        "got = [Z(3) if rank == 0 else None]; dist.broadcast_object_list(got); got[0].view({3|2}); dist.barrier()",
        "if rank == 0:\n    dist.barrier()\nif {rank != 0|False}:\n    dist.barrier()",
        "DDP(nn.Linear(2, 2 + {0|rank}))",
        "DDP(nn.{PReLU|ReLU}())",
        "DDP(nn.Linear(2, 2), device_ids={None|[rank]})",
        "DDP(nn.{BatchNorm1d|SyncBatchNorm}(2))",
        "DDP(nn.Linear(2, 2)){.module|}.weight",
        "net = DDP(nn.BatchNorm1d(2))\nfor (x,) in loader({11|9}, 4):\n    net(x).sum().backward()",
        "if rank == 0:\n    torch.save(Z(3), 'a.pt')\ndist.barrier()\ntorch.load('a.pt').view({3|2})",
    ]
)
PADDED = """x = Z(random.randint(1, 9))
sizes = [torch.tensor([0]) for _ in range(world)]
dist.all_gather(sizes, torch.tensor([len(x)]))
most = max(int(size) for size in sizes)
x = torch.cat([x, Z(most - len(x))])
dist.all_gather([Z(most) for _ in range(world)], x)"""
DOUBTFUL = [
    "dist.all_reduce(Z(random.randint(1, 9)))",
    "x = torch.randn(9); dist.all_reduce(x[x > 0])",
    "if random.random() < 0.5:\n    dist.barrier()",
    "for _ in range(1000 + rank):\n    dist.barrier()",
    "net = DDP(nn.Linear(2, 2))\nfor _ in range(3 + rank):\n    net(Z(2)).sum().backward()",
    "dist.all_reduce(Z(2)) if rank else dist.broadcast(Z(2), 0)",
    "if rank == 0:\n    dist.all_reduce(Z(2))\nelse:\n    dist.all_reduce(Z(3))",
    "if rank == 1:\n    exit()\ndist.barrier()",
    "if rank == 0:\n    torch.save(1, 'a.pt')\ntorch.load('a.pt')",
    "os.mkdir('out')",
    "net = DDP(nn.BatchNorm1d(2)).eval()\nif rank == 0:\n    net(Z(1, 2))",
    "n = torch.tensor(rank); dist.recv(n, 0); assert n == 5",
]


def test_two_ranks(tmp_path):
    assert disagreements(HEADER, {**TWINS, PADDED: "proved"}, tmp_path) == {}


def test_two_real_ranks(tmp_path):
    expected = {**TWINS, PADDED: "proved"}
    assert real_verdicts(HEADER, expected, tmp_path) == expected


def test_ranks_that_may_disagree_are_not_proved(tmp_path):
    assert disagreements(HEADER, dict.fromkeys(DOUBTFUL, "unknown"), tmp_path) == {}


def test_any_number_of_ranks(tmp_path):
    samples = [
        "parts = [Z(2, 3) for _ in range({world|2})]; dist.all_gather(parts, Z(2, 3)); torch.cat(parts).view(world, 6)",
        "net = DDP(nn.BatchNorm1d(2))\nfor _ in range(90):\n    for x, in loader({1680|1000}, {2|4}):\n        net(x)",
        "n = torch.tensor(3); dist.all_reduce(n); assert n == {3 * world|6}",
    ]
    assert disagreements(HEADER, twins(samples), tmp_path, "{n}", ("--dim=gpus=0", "--dim=n=1..8")) == {}


def test_on_gpus(tmp_path):
    header = JOINING.replace("gloo", "nccl")
    samples = [
        "dist.all_reduce(torch.zeros(2){.cuda(rank)|})",
        "dist.all_gather_into_tensor(torch.zeros(2, {3|4}).cuda(), torch.zeros(3).cuda())",
        "nn.{SyncBatchNorm|BatchNorm1d}(2).cuda()(torch.randn(1, 2).cuda())",
        "torch.cuda.set_device(rank + {0|1})",
    ]
    assert disagreements(header, twins(samples), tmp_path, options=("--dim=gpus=2",)) == {}


LAUNCHES = [
    ("torchrun --nproc-per-node 4", "E['WORLD_SIZE'] == '4' and E['RANK'] == E['LOCAL_RANK'] and not sys.argv[1:]"),
    ("torchrun --nproc_per_node 4", "torch.cuda.device_count() >= 4"),
    ("torchrun --nproc_per_node gpu", "int(E['LOCAL_WORLD_SIZE']) == torch.cuda.device_count()"),
    ("torchrun --nnodes 2 --nproc_per_node 3", "E['WORLD_SIZE'] == '6' and int(E['LOCAL_RANK']) < 3"),
    ("python -m torch.distributed.launch --nproc_per_node 2", "parsed('--local-rank') == int(E['RANK'])"),
    ("python -m torch.distributed.launch --nproc_per_node 2", "parsed('--local_rank') == int(E['RANK'])"),
    ("python -m torch.distributed.launch --use_env", "not sys.argv[1:] and E['RANK'] == '0'"),
    ("deepspeed --num_gpus 2", "parsed('--local_rank') == int(E['RANK']) and E['WORLD_SIZE'] == '2'"),
    ("deepspeed --include localhost:1,2,5", "E['WORLD_SIZE'] == '3' and torch.cuda.device_count() == 3"),
    ("accelerate launch --num_processes 2 --mixed_precision bf16", "E['ACCELERATE_MIXED_PRECISION'] == 'bf16'"),
    ("accelerate launch", "int(E.get('WORLD_SIZE', 1)) == torch.cuda.device_count()"),
    ("accelerate launch --config_file three.yaml", "E['WORLD_SIZE'] == '3'"),
    ("CUDA_VISIBLE_DEVICES=2,3 python", "torch.cuda.device_count() == 2"),
    ("CUDA_VISIBLE_DEVICES=-1 python", "not torch.cuda.is_available()"),
]
LAUNCHED = """import argparse, sys, torch
from os import environ as E
def parsed(option):
    parser = argparse.ArgumentParser()
    parser.add_argument(option, type=int)
    return parser.parse_args().local_rank
"""


@pytest.mark.parametrize(("launcher", "claim"), LAUNCHES)
def test_what_a_launcher_sets(launcher, claim, tmp_path):
    (tmp_path / "three.yaml").write_text("distributed_type: MULTI_GPU\nnum_processes: 3\nuse_cpu: false\n")
    assert summary(job_report(tmp_path, f"{LAUNCHED}assert {claim}\n", *launcher.split(), "job.py")) == ("proved", [])


def test_torch_2_passes_the_local_rank_with_a_hyphen(tmp_path):
    (tmp_path / "requirements.txt").write_text("torch==2.4.0\n")
    command = ("python", "-m", "torch.distributed.launch", "job.py")
    verdict, messages = summary(job_report(tmp_path, f"{LAUNCHED}parsed('--local_rank')\n", *command))
    assert verdict == "breaks"
    assert "--local-rank=0" in messages[0]


SPAWNING = """import os, torch, torch.distributed as dist, torch.multiprocessing as mp
import settings
class Plan:
    width = 2
def work(rank, plan):
    assert isinstance(plan, Plan) and plan.width == 3 and settings.depth == 1
    dist.init_process_group("gloo", rank=rank, world_size=2)
    dist.all_reduce(torch.zeros(plan.width))
    plan.width = 4
    if rank == 0:
        torch.save(plan.width, "width.pt")
    WORK
if GUARD:
    os.environ.update(MASTER_ADDR="localhost", MASTER_PORT="29500")
    plan, settings.depth, late = Plan(), 2, 1
    plan.width = 3
    mp.spawn(work, (plan,), nprocs=2)
    assert plan.width == 3 and settings.depth == 2 and torch.load("width.pt") == 4 and not dist.is_initialized()
"""


@pytest.mark.parametrize(
    ("work", "guard", "complaint"),
    [
        ("pass", "__name__ == '__main__'", None),
        ("assert rank == 0", "__name__ == '__main__'", "`rank == 0` does not hold"),
        ("print(late)", "__name__ == '__main__'", "late"),
        ("pass", "True", "each spawned process gets here again"),
    ],
)
def test_spawned_processes_import_the_program_anew(work, guard, complaint, tmp_path):
    (tmp_path / "settings.py").write_text("depth = 1\n")
    source = SPAWNING.replace("WORK", work).replace("GUARD", guard)
    verdict, messages = summary(job_report(tmp_path, source, "python", "job.py"))
    assert verdict == ("breaks" if complaint else "proved"), messages
    assert complaint is None or complaint in messages[0]


@pytest.mark.parametrize(
    ("total", "width", "verdict", "complaint"),
    [(16, 3, "unknown", "only the batch sizes"), (12, 3, "breaks", "train_batch_size is 12"), (16, 5, "breaks", "5")],
)
def test_deepspeed_is_followed_as_far_as_the_forward_pass(total, width, verdict, complaint, tmp_path):
    source = f"""import deepspeed, torch
config = dict(train_batch_size={total}, train_micro_batch_size_per_gpu=4)
net, data = torch.nn.Linear(3, 1), torch.randn(99, {width})
engine, _, loader, _ = deepspeed.initialize(model=net, training_data=data, config=config)
for x in loader:
    engine.backward(engine(x.to(engine.device)).sum())
    engine.step()
"""
    found, messages = summary(job_report(tmp_path, source, "deepspeed", "--num_gpus=2", "job.py"))
    assert found == verdict
    assert complaint in messages[0]
