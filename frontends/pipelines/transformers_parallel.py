"""Tensor parallelism: what vLLM and transformers each need in order to split a model over GPUs.

They differ, so only a split that neither can make is an error. Where one can, a warning names the other.
"""

from dataclasses import dataclass
from typing import Any

from shapeproof import assuming, config, require, unknown, warn

# What must hold, and what is wrong otherwise.
Demand = tuple[Any, str]


@dataclass
class Split:
    """The sizes of a model that are divided among the ranks."""

    heads: list[int]
    tables: list[int]  # Rows of embedding tables.
    widths: list[int]  # Inner widths of dense feed-forward layers.
    # Only the families that transformers has a plan for give the rest.
    kv_heads: int | None = None
    head_width: int = 0
    gathered: int | None = None  # Outputs that are put together again.
    expert_width: int | None = None
    most_ranks: int | None = None


def divides(ranks: int, count: int, what: str) -> Demand:
    return count % ranks == 0, f"{count} {what} cannot be split evenly over {ranks} GPUs"


def vllm_demands(split: Split, ranks: int) -> list[Demand]:
    demands = [divides(ranks, width, "feed-forward columns") for width in split.widths]
    demands += [divides(ranks, (rows + 63) // 64 * 64, "embedding rows, padded to 64s,") for rows in split.tables]
    if split.kv_heads is not None:
        fits = (split.kv_heads % ranks == 0) | (ranks % split.kv_heads == 0)
        demands.append((fits, f"{split.kv_heads} key-value heads can be neither split nor copied over {ranks} GPUs"))
    if split.expert_width is not None:
        demands.append(divides(ranks, split.expert_width, "columns of an expert"))
    if split.most_ranks is not None:
        demands.append((ranks <= split.most_ranks, f"{ranks} GPUs are more than the {split.most_ranks} experts"))
    return demands


def transformers_demands(split: Split, kv_heads: int, ranks: int) -> list[Demand]:
    """It copies no key-value heads and pads no table, but takes uneven shards of a feed-forward layer."""
    demands = [divides(ranks, kv_heads, "key-value heads")]
    if split.gathered is not None:
        demands.append(divides(ranks, split.gathered, "rows of lm_head"))
    return demands


def check(model: Any, ranks: int) -> None:
    split = getattr(model, "split", None)
    if split is None:
        if ranks > 1:
            unknown(f"tensor_parallel is not modelled for {config['model_type']}, which neither engine has a plan for")
        return
    if split.kv_heads is not None and split.head_width < ranks and split.kv_heads % ranks != 0:
        unknown(f"heads of {split.head_width} columns on {ranks} GPUs are not modelled, as uneven shards may hold them")
    for heads in split.heads:
        require(*divides(ranks, heads, "attention heads"))

    vllm = vllm_demands(split, ranks)
    if split.kv_heads is None:
        assuming(f"vLLM splits it, since transformers has no plan for {config['model_type']}")
        for holds, problem in vllm:
            require(holds, f"in vLLM, {problem}")
        return

    assuming("it is split for inference, by vLLM or transformers, whichever no warning names")
    native = transformers_demands(split, split.kv_heads, ranks)
    for in_vllm, vllm_problem in vllm:
        for natively, native_problem in native:
            require(in_vllm | natively, f"in vLLM, {vllm_problem}; in transformers, {native_problem}")
    if split.expert_width is not None and split.expert_width % ranks != 0:
        unknown(f"vLLM cannot split {split.expert_width} columns of an expert, and uneven shards are not modelled")
    for engine, demands in (("vLLM", vllm), ("transformers", native)):
        for holds, problem in demands:
            warn(holds ^ True, f"{engine} cannot run this: {problem}")
