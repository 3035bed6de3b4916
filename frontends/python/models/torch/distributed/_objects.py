"""The collective calls on objects, which arrive as pickled copies."""

from typing import Any

import _native
from _snapshots import Copier, Snapshot

from .._tensor import Tensor
from ._collectives import is_root_with_list, root_of, whole
from ._groups import ProcessGroup
from ._values import has_all_here, integer_on, ranks, receive

_NOT_FOLLOWED = "the object that another rank sends is not followed"


class _SentBy(Copier):
    """Copies a value as another rank has it."""

    def __init__(self, other: int) -> None:
        super().__init__()
        self._other = other

    def of(self, value: Any) -> Any:
        if _native.is_known(value) and type(value) is int:
            return integer_on(self._other, value)
        value = ranks().on(self._other, value)
        if _native.is_a(value, Tensor) or not _native.differs_by(value):
            return super().of(value)
        if _native.is_a(value, bool):
            return _native.shared_int(0, 1) == 1
        if _native.is_a(value, str):
            return _native.unknown_text("the text that another rank has made is not followed")
        return _native.any_float() if _native.is_float(value) else _native.unknown_value(_NOT_FOLLOWED)

    def _count(self, count: int) -> int:
        return integer_on(self._other, count)

    def _of_object(self, value: Any) -> Any:
        if not isinstance(value, Tensor):
            return super()._of_object(_native.holder_on_rank(value, ranks().rank, self._other, False))
        made = value.new_empty([self._count(size) for size in value.shape])
        is_alike = all([ranks().is_common(size) for size in value.shape])
        receive(made, value, self._other if is_alike else None)
        return self._remember(value, made)


def _sent_by(other: int, value: Any, is_followed: bool) -> Any:
    if not is_followed:
        return _native.unknown_value(_NOT_FOLLOWED)
    return Snapshot(_SentBy(other).of(value)).restored()


def _meet(call: str, group: ProcessGroup, root: int = 0, size: int = 0, waits: bool = True) -> bool:
    return ranks().meet(call, root, size, waits) and has_all_here(group)


def _fill(objects: list[Any], group: ProcessGroup, sent: list[Any]) -> None:
    if len(objects) < group._size:
        raise IndexError(f"the list needs a place for each of the {group._size} ranks, and has {len(objects)}")
    objects[: len(sent)] = sent


def _from_each(group: ProcessGroup, value: Any, is_followed: bool) -> list[Any]:
    return [_sent_by(other, value, is_followed) for other in range(_native.fix(group._size))]


def all_gather_object(object_list: list[Any], obj: Any, group: Any = None) -> None:
    group = whole(group)
    _fill(object_list, group, _from_each(group, obj, _meet("all_gather_object", group)))


def gather_object(
    obj: Any, object_gather_list: Any = None, dst: int | None = None, group: Any = None, group_dst: int | None = None
) -> None:
    group = whole(group)
    root = root_of(group, dst, group_dst, 0)
    sent = _from_each(group, obj, _meet("gather_object", group, root, waits=False))
    if is_root_with_list(group, root, object_gather_list, "object_gather_list"):
        _fill(object_gather_list, group, sent)


def broadcast_object_list(
    object_list: list[Any], src: int | None = None, group: Any = None, device: Any = None, group_src: int | None = None
) -> None:
    group = whole(group)
    root, count = root_of(group, src, group_src, 0), len(object_list)
    is_followed = _meet("broadcast_object_list", group, root, count, root == 0)
    if is_followed:
        ranks().require_agreement(count, "the length of the list for broadcast_object_list", (count,))
    if is_followed or group._rank != root:
        object_list[:] = _sent_by(root, object_list, True) if is_followed else [_sent_by(root, None, False)] * count
