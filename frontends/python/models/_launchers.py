"""What torchrun, accelerate and deepspeed set up for each of their workers."""

import posix
import sys
from typing import Any

import _gpus
import _native
import _ranks

_Options = dict[str, Any]
_MAX_PROCESSES = 4096


def _export(**variables: object) -> None:
    for name, value in variables.items():
        posix.environ[name.encode()] = str(value).encode()


def _number(options: _Options, name: str, default: int) -> int:
    text = options.get(name)
    number = default if text is None else _native.parse_int(str(text), 10)
    if number is None:
        _native.halt(f"the launcher's option --{name} is followed only if it is a number")
    _native.require(number >= 1, f"the launcher needs --{name} to be 1 or more, and it is {number}")
    return int(number)


def _start_workers(nodes: int, per_node: int, address: str | None, port: str | None) -> int:
    """Gives the local rank."""
    if not _native.holds(nodes * per_node <= _MAX_PROCESSES):
        _native.halt(f"a job of over {_MAX_PROCESSES} processes is not followed")
    is_one_node = _native.holds(nodes == 1)
    if not is_one_node:
        _native.assuming("all nodes run this command, and share their files")
    _gpus.expect(per_node)
    rank: int = _ranks.begin(nodes * per_node)
    local_rank = rank if is_one_node else rank % per_node
    _export(RANK=rank, LOCAL_RANK=local_rank, WORLD_SIZE=nodes * per_node)
    _export(MASTER_ADDR=address or "127.0.0.1", MASTER_PORT=port or 29500)
    return local_rank


def _start_elastic(nodes: int, per_node: int, address: str | None, port: str | None) -> int:
    local_rank = _start_workers(nodes, per_node, address, port)
    node = 0 if _native.holds(nodes == 1) else _ranks.rank // per_node
    _export(LOCAL_WORLD_SIZE=per_node, GROUP_RANK=node, GROUP_WORLD_SIZE=nodes)
    _export(ROLE_NAME="default", ROLE_RANK=_ranks.rank, ROLE_WORLD_SIZE=_ranks.count)
    _export(TORCHELASTIC_RUN_ID="none", TORCHELASTIC_RESTART_COUNT=0, TORCHELASTIC_MAX_RESTARTS=0)
    if b"OMP_NUM_THREADS" not in posix.environ and _native.holds(per_node > 1):
        _export(OMP_NUM_THREADS=1)
    return local_rank


def _torchrun(options: _Options) -> int:
    stated = options.get("nproc_per_node")
    if _native.is_text(stated, "gpu") or (_native.is_text(stated, "auto") and _gpus.are_present()):
        _native.require(_gpus.are_present(), "--nproc_per_node gpu needs CUDA, and there is no GPU")
        per_node = _gpus.count()
    else:
        per_node = _number(options, "nproc_per_node", 1)
    least, is_range, most = options.get("nnodes", "1").partition(":")
    if is_range and least != most:
        _native.halt("a number of nodes that may change is not modelled")
    nodes = _number({"nnodes": least}, "nnodes", 1)
    return _start_elastic(nodes, per_node, options.get("master_addr"), options.get("master_port"))


def _launch(options: _Options) -> None:
    """PyTorch 2 changed the spelling of the option that it passes."""
    local_rank = _torchrun(options)
    if "use_env" in options:
        return
    is_new = _native.has_torch_2()
    sys.argv.insert(1, f"--local{'_' if is_new is False else '-'}rank={local_rank}")
    if is_new is None:
        _native.import_module("argparse")._SPELLINGS["--local-rank"] = "--local_rank", "PyTorch is older than 2.0"


def _deepspeed(options: _Options) -> None:
    host, _, slots = options.get("include", "").partition(":")
    if "exclude" in options or "hostfile" in options or "@" in slots or host not in ("", "localhost"):
        _native.halt("deepspeed on the hosts of a list is not modelled")
    if slots:
        _export(CUDA_VISIBLE_DEVICES=slots)
    per_node = _number(options, "num_gpus", 1) if "num_gpus" in options else _gpus.count()
    _native.require(per_node >= 1, "deepspeed needs a GPU, and there is none")
    nodes = _number(options, "num_nodes", 1)
    local_rank = _start_workers(nodes, per_node, options.get("master_addr"), options.get("master_port"))
    _export(LOCAL_SIZE=per_node, CROSS_SIZE=nodes, CROSS_RANK=_ranks.rank // per_node)
    if "no_local_rank" not in options:
        sys.argv.insert(1, f"--local_rank={local_rank}")


def _accelerate_settings(options: _Options) -> _Options:
    """The options, over those of the config file."""
    if "config_file" not in options:
        _native.assuming("`accelerate config` has saved no defaults")
        return options
    with open(options["config_file"]) as file:
        stored = _native.import_module("yaml").safe_load(file)
    kind = str(stored.get("distributed_type", "NO")).upper()
    flags = {"MULTI_GPU": "multi_gpu", "MULTI_CPU": "cpu", "NO": "alone"}.get(kind, f"use_{kind.lower()}")
    settings = {name: value for name, value in stored.items() if value is not None and value is not False}
    return {"num_processes": 1, **settings, flags: "", **options}


def _accelerate(options: _Options) -> None:
    settings = _accelerate_settings(options)
    for name in settings:
        if name == "tpu" or (name.startswith("use_") and name != "use_cpu"):
            _native.halt(f"accelerate with {name.removeprefix('use_')} is not modelled")
    if settings.get("gpu_ids", "all") != "all":
        _export(CUDA_VISIBLE_DEVICES=settings["gpu_ids"])
    is_on_cpu = "cpu" in settings or "use_cpu" in settings
    _export(ACCELERATE_USE_CPU=is_on_cpu, ACCELERATE_MIXED_PRECISION=settings.get("mixed_precision", "no"))
    if "gradient_accumulation_steps" in settings:
        _export(ACCELERATE_GRADIENT_ACCUMULATION_STEPS=settings["gradient_accumulation_steps"])
    processes = _number(settings, "num_processes", 1) if "num_processes" in settings else _gpus.count()
    nodes = _number(settings, "num_machines", 1)
    if "multi_gpu" in options:
        _native.require(processes >= 2, f"--multi_gpu needs 2 processes or more, and there are {processes}")
    if is_on_cpu and "num_processes" in settings and processes > 1:
        _native.halt("accelerate on several CPUs is not modelled")
    if is_on_cpu or processes <= 1:
        return
    # Unless it is told to, it starts several processes only where it finds several GPUs.
    _gpus.expect(processes // nodes)
    if "multi_gpu" in settings or ("config_file" not in options and _gpus.count() > 1):
        _start_elastic(nodes, processes // nodes, settings.get("main_process_ip"), settings.get("main_process_port"))


def start() -> None:
    name, options = _native.launcher() or ("", {})
    launchers = {"torch.distributed.launch": _launch, "accelerate": _accelerate, "deepspeed": _deepspeed}
    launchers.get(name, _torchrun)(options)
