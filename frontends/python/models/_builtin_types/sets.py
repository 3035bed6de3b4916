import _native

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any


def _like(original: Any, members: Any) -> Any:
    made = _native.allocate(set if isinstance(original, set) else frozenset)
    _native.add_members(made, members)
    return made


def _members(group: Any) -> Any:
    return _native.own_iter(group) if isinstance(group, (set, frozenset)) else iter(group)


def _as_set(group: Any) -> Any:
    return group if type(group) in (set, frozenset) else {*_members(group)}


def _as_member(value: Any) -> Any:
    """A set may be sought, though it cannot be added."""
    return frozenset(value) if _native.is_a(value, set) else value


def _between_sets(method: Any) -> Any:
    return lambda self, other: method(self, other) if isinstance(other, (set, frozenset)) else NotImplemented


def _in_place(change: Any) -> Any:
    return _between_sets(lambda self, other: change(self, other) or self)


class _AnySet:
    _unmodelled = " "

    def __len__(self) -> Any:
        return _native.own_len(self)

    def __iter__(self) -> Any:
        return _native.own_iter(self)

    def __contains__(self, member: Any) -> Any:
        return _native.contains(self, _as_member(member))

    def __repr__(self: Any) -> Any:
        if _native.own_len(self) > 1:
            return _native.unknown_text("the order of a set in its text", *_members(self))
        shown = "".join([f"{{{member!r}}}" for member in _members(self)])
        return shown if shown and type(self) is set else f"{type(self).__name__}({shown})"

    def copy(self) -> Any:
        return _like(self, _members(self))

    def union(self, *others: Any) -> Any:
        return _like(self, [member for group in (self, *others) for member in _members(group)])

    def intersection(self, *others: Any) -> Any:
        kept = _AnySet.copy(self) if not others else self
        for other in others:
            kept = _like(self, [member for member in _members(other) if _native.contains(kept, member)])
        return kept

    def difference(self, *others: Any) -> Any:
        kept = [*_members(self)]
        for other in others:
            excluded = _as_set(other)
            kept = [member for member in kept if member not in excluded]
        return _like(self, kept)

    def symmetric_difference(self, other: Any, /) -> Any:
        other = _as_set(other)
        return _AnySet.union(_AnySet.difference(self, other), _AnySet.difference(other, self))

    def issubset(self, other: Any, /) -> bool:
        return not _AnySet.difference(self, other)

    def issuperset(self, other: Any, /) -> bool:
        return _AnySet.issubset(_as_set(other), self)

    def isdisjoint(self, other: Any, /) -> bool:
        return not _AnySet.intersection(self, other)

    __le__, __ge__ = _between_sets(issubset), _between_sets(issuperset)
    __eq__ = _between_sets(lambda a, b: _native.own_len(a) == _native.own_len(b) and _AnySet.issubset(a, b))
    __lt__ = _between_sets(lambda a, b: _native.own_len(a) < _native.own_len(b) and _AnySet.issubset(a, b))
    __gt__ = _between_sets(lambda a, b: _AnySet.__lt__(b, a))
    __or__, __and__ = _between_sets(union), _between_sets(intersection)
    __sub__, __xor__ = _between_sets(difference), _between_sets(symmetric_difference)


class _FrozenSet:
    _is_frozen = True

    def __new__(cls, members: Any = (), /) -> Any:
        made = _native.allocate(cls)
        outcome = _native.add_members(made, members)
        return made if _native.is_known(outcome) else outcome


class _Set:
    __hash__: Any = None

    def __init__(self, members: Any = (), /) -> None:
        _native.add_members(self, members)

    def add(self, member: Any, /) -> None:
        _native.set_item(self, member, None)

    def remove(self, member: Any, /) -> None:
        _native.delete_item(self, _as_member(member))

    def discard(self: Any, member: Any, /) -> None:
        if _AnySet.__contains__(self, member):
            _Set.remove(self, member)

    def pop(self) -> Any:
        if _native.own_len(self) == 0:
            raise KeyError("pop from an empty set")
        # Asking as the user does is a gap where Python's order is not known.
        member = next(_native.call_for_user(_native.own_iter, self))
        _native.delete_item(self, member)
        return member

    def clear(self) -> None:
        while _native.own_len(self) > 0:
            _native.delete_item(self, _native.last_key(self))

    def update(self, *others: Any) -> None:
        for other in others:
            _native.add_members(self, other)

    def difference_update(self, *others: Any) -> None:
        for member in [member for other in others for member in other]:
            _Set.discard(self, member)

    def intersection_update(self: Any, *others: Any) -> None:
        _Set.difference_update(self, _AnySet.difference(self, _AnySet.intersection(self, *others)))

    def symmetric_difference_update(self, other: Any, /) -> None:
        other = _as_set(other)
        added = _AnySet.difference(other, self)
        _Set.difference_update(self, other)
        _native.add_members(self, added)

    __ior__, __iand__ = _in_place(update), _in_place(intersection_update)
    __isub__, __ixor__ = _in_place(difference_update), _in_place(symmetric_difference_update)


_native.extend(frozenset, _AnySet)
_native.extend(frozenset, _FrozenSet)
_native.extend(set, _AnySet)
_native.extend(set, _Set)
