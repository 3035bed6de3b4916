"""Making a process group, and asking about it."""

from typing import Any

import _gpus
import _native

from .._devices import require_gpu


class Backend:
    UNDEFINED, GLOO, NCCL, MPI = "undefined", "gloo", "nccl", "mpi"


class ProcessGroup:
    """`first` is the rank in it of the first process that the command starts. Other commands may start others."""

    _is_frozen = True

    def __init__(self, backend: str, rank: int, size: int, first: int, members: Any = None) -> None:
        self._backend, self._rank, self._size, self._first, self._members = backend, rank, size, first, members

    def rank(self) -> int:
        return self._rank

    def size(self) -> int:
        return self._size

    def name(self) -> str:
        return self._backend


class group:
    WORLD: Any = None
    NON_GROUP_MEMBER = -100


def resolved(chosen: Any) -> ProcessGroup:
    if group.WORLD is None:
        raise ValueError("there is no process group, since init_process_group has not been called")
    if chosen is not None and not isinstance(chosen, ProcessGroup):
        _native.give_up("a process group of this kind is not modelled")
    return chosen or group.WORLD


def is_available() -> bool:
    return True


is_gloo_available, is_nccl_available = is_available, _gpus.are_present


def is_initialized() -> bool:
    return group.WORLD is not None


def is_torchelastic_launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in _native.import_module("os").environ


def _checked_backend(backend: Any) -> str:
    name = Backend.UNDEFINED if backend is None else backend.lower()
    if name == Backend.NCCL:
        _native.require(_gpus.are_present(), "the backend nccl needs CUDA, and there is no GPU")
    elif name not in (Backend.UNDEFINED, Backend.GLOO, "cpu:gloo,cuda:nccl", "cuda:nccl,cpu:gloo"):
        _native.halt(f"the backend {name} is not modelled")
    return name


def _check_timeout(timeout: Any) -> None:
    if _native.is_a(timeout, (int, float, str)):
        raise TypeError(f"the timeout must be a datetime.timedelta, and is {timeout!r}")


def _variable(name: str) -> str:
    text = _native.import_module("os").environ.get(name)
    if not text:
        raise ValueError(f"init_process_group needs the environment variable {name}, which a launcher sets")
    return text


def _rendezvous(url: Any, rank: int, size: int) -> tuple[int, int]:
    """The rank and the size of the world."""
    if url is not None and _native.is_unknown_text(url) and rank != -1 and size != -1:
        return rank, size
    scheme, _, place = ("env://" if url is None else url).partition("://")
    if "?" in place or scheme not in ("env", "tcp", "file"):
        _native.halt("this init_method is not modelled")
    if scheme == "env":
        rank = int(_variable("RANK")) if rank == -1 else rank
        size = int(_variable("WORLD_SIZE")) if size == -1 else size
        _variable("MASTER_ADDR")
        _variable("MASTER_PORT")
    elif scheme == "tcp" and ":" not in place:
        raise ValueError(f"the address {url} has no port")
    elif rank == -1 or size == -1:
        raise ValueError(f"init_process_group needs rank and world_size with an init_method of {scheme}://")
    return rank, size


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: Any = None,
    world_size: int = -1,
    rank: int = -1,
    store: Any = None,
    group_name: str = "",
    pg_options: Any = None,
    device_id: Any = None,
) -> None:
    ranks = _native.import_module("_ranks")
    if is_initialized():
        raise ValueError("init_process_group has been called already")
    if not _native.is_a(store, type(None)):
        _native.halt("a process group over a store is not modelled")
    if isinstance(device_id, int) or (device_id is not None and device_id.type == "cuda"):
        require_gpu(device_id)
    name = _checked_backend(backend)
    _check_timeout(timeout)
    rank, size = _rendezvous(init_method, rank, world_size)
    rank, size = _native.call_for_user(_native.index, rank), _native.call_for_user(_native.index, size)
    _native.require((rank >= 0) & (rank < size), f"there is no rank {rank} in a world of size {size}")
    first = ranks.on(0, rank)
    is_alone = _native.holds(size == 1)
    if not is_alone and not (ranks.is_common(size) and _native.holds(rank == first + ranks.rank)):
        _native.halt("each process must join the group with a rank of its own, and it is not certain that they do")
    if not is_alone and not _native.holds(size == ranks.count):
        _native.assuming("other commands start the other ranks of the process group, which make the same calls")
        if not _native.holds(first == 0):
            _native.note_event(_native.import_module("_filesystem").WRITTEN)
    if not is_alone:
        ranks.meet("init_process_group")
    group.WORLD = ProcessGroup(name, rank, size, first)


def destroy_process_group(chosen: Any = None, /, **named: Any) -> None:
    chosen = named.get("group", chosen)
    if group.WORLD is None:
        raise AssertionError("there is no process group to destroy")
    if chosen is None or chosen is group.WORLD:
        group.WORLD = None


def new_group(
    ranks: Any = None,
    timeout: Any = None,
    backend: str | None = None,
    pg_options: Any = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,
    device_id: Any = None,
) -> Any:
    world = resolved(None)
    name = world._backend if backend is None else _checked_backend(backend)
    _check_timeout(timeout)
    members = None if ranks is None else sorted(ranks)
    if members and (members[0] < 0 or members[-1] >= world._size):
        raise ValueError(f"a group of the ranks {members} does not fit in a world of size {world._size}")
    if members is None or len(set(members)) == world._size:
        _native.import_module("_ranks").meet("new_group")
        return ProcessGroup(name, world._rank, world._size, world._first)
    if world._rank not in members:
        return group.NON_GROUP_MEMBER
    return ProcessGroup(name, sum([member < world._rank for member in members]), len(members), 0, members)


def _is_outside(chosen: Any) -> bool:
    return isinstance(chosen, int) and chosen == group.NON_GROUP_MEMBER


def get_rank(group: Any = None) -> int:
    return -1 if _is_outside(group) else resolved(group)._rank


def get_world_size(group: Any = None) -> int:
    return -1 if _is_outside(group) else resolved(group)._size


def get_backend(group: Any = None) -> Any:
    name = resolved(group)._backend
    return _native.unknown_text("the name of the default backend") if name == Backend.UNDEFINED else name


def get_process_group_ranks(group: Any) -> list[int]:
    return list(resolved(group)._members or range(get_world_size(group)))
