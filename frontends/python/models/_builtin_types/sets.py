from typing import Any

import _native


class _Set:
    _unmodelled = " clear difference_update intersection_update pop symmetric_difference symmetric_difference_update "

    def __init__(self, members: Any = ()) -> None:
        self.update(members)

    def __len__(self) -> Any:
        return _native.own_len(self)

    def __iter__(self) -> Any:
        return _native.own_iter(self)

    def add(self, member: Any, /) -> None:
        _native.set_item(self, member, None)

    def update(self, *others: Any) -> None:
        for other in others:
            for member in other:
                self.add(member)

    def remove(self, member: Any, /) -> None:
        _native.delete_item(self, member)

    def discard(self: Any, member: Any, /) -> None:
        if member in self:
            self.remove(member)

    def copy(self: Any) -> Any:
        return {*self}

    def union(self: Any, *others: Any) -> Any:
        return {member for group in (self, *others) for member in group}

    def intersection(self: Any, other: Any, /) -> Any:
        return {member for member in other if member in self}

    def difference(self: Any, other: Any, /) -> Any:
        excluded = {*other}
        return {member for member in self if member not in excluded}

    def issubset(self, other: Any, /) -> bool:
        return not self.difference(other)

    def issuperset(self, other: Any, /) -> bool:
        return {*other}.issubset(self)

    def isdisjoint(self, other: Any, /) -> bool:
        return not self.intersection(other)

    def __eq__(self: Any, other: Any) -> Any:
        return len(self) == len(other) and self <= other if isinstance(other, set) else NotImplemented

    def __lt__(self: Any, other: Any) -> Any:
        return len(self) < len(other) and self <= other

    def __or__(self, other: Any) -> Any:
        return self.union(other)

    def __and__(self, other: Any) -> Any:
        return self.intersection(other)

    def __sub__(self, other: Any) -> Any:
        return self.difference(other)

    def __xor__(self: Any, other: Any) -> Any:
        return (self - other) | (other - self)

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __isub__(self, other: Any) -> Any:
        for member in [*other]:
            self.discard(member)
        return self

    def __iand__(self, other: Any) -> Any:
        return self.__isub__(self - other)

    __le__, __ge__ = issubset, issuperset


_native.extend(set, _Set)
