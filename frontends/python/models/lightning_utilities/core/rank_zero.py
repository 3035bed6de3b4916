from collections.abc import Callable
from functools import wraps
from typing import Any

import _native


def rank_zero_only(fn: Callable[..., Any], default: Any = None) -> Callable[..., Any]:
    @wraps(fn)
    def on_first_rank(*args: Any, **kwargs: Any) -> Any:
        rank = _native.own_attribute(rank_zero_only, "rank", None)
        if rank is None:
            raise RuntimeError("rank_zero_only.rank is not set; importing Lightning sets it")
        return _native.call_for_user(fn, *args, **kwargs) if rank == 0 else default

    return on_first_rank


def rank_zero_info(*args: Any, **kwargs: Any) -> None:
    pass


rank_zero_debug = rank_zero_deprecation = rank_zero_warn = rank_zero_info


def rank_prefixed_message(message: str, rank: int | None) -> str:
    return message if rank is None else f"[rank: {rank}] {message}"
