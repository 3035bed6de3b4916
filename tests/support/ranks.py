"""Verdicts on short scripts that two ranks run: ours under torchrun, and those of real processes over gloo."""

import json
import os
import signal
import sys

from tools.checker import run

JOINING = """import os
import torch
import torch.distributed as dist
from torch import nn
rank, world = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
dist.init_process_group("gloo", init_method=os.environ.get("STORE"), rank=rank, world_size=world)
torch.zeros(1) + 1  # Or a script would count as one that checks nothing.
"""
SECONDS_TO_HANG = 60


def job_report(folder, source, *command, options=()):
    """`command` starts the script `job.py`."""
    (folder / "job.py").write_text(source)
    done = run("check", "--format=json", *options, "--", *command, cwd=folder)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["files"][0]


def summary(report):
    return report["verdict"], [diagnostic["message"] for diagnostic in report["diagnostics"]]


def disagreements(header, expected, folder, processes="2", options=("--dim=gpus=0",)):
    command = ("torchrun", "--nproc_per_node", processes, "job.py")
    found = {text: summary(job_report(folder, f"{header}{text}\n", *command, options=options)) for text in expected}
    return {text: said for text, said in found.items() if said[0] != expected[text]}


def _become_rank(rank, source, folder):
    status = 1
    try:
        os.chdir(folder)
        os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE="2", LOCAL_WORLD_SIZE="2")
        os.environ.update(STORE=f"file://{folder}/store", GLOO_SOCKET_IFNAME="lo", CUDA_VISIBLE_DEVICES="")
        os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT="29500")
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(SECONDS_TO_HANG)
        exec(source, {"__name__": "__main__"})
        status = 0
    except Exception as error:
        print(f"rank {rank}: {error!r}", file=sys.stderr, flush=True)
    finally:
        os._exit(status)


def real_verdict(source, folder):
    """A rank that waits for one that has ended gets an error."""
    folder.mkdir()
    children = [os.fork() or _become_rank(rank, source, folder) for rank in (0, 1)]
    statuses = [os.waitpid(child, 0)[1] for child in children]
    return "breaks" if any(statuses) else "proved"


def real_verdicts(header, statements, folder):
    # Without it, a rank may end while the other is still connecting.
    settled = f"{header}dist.barrier()\n"
    return {text: real_verdict(settled + text, folder / str(number)) for number, text in enumerate(statements)}
