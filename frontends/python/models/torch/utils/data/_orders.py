"""The order in which samples come. An order stands for a list of indices, and works one out when it is asked for.

Its length and the position may both be symbolic.
"""

from collections.abc import Callable, Iterator
from typing import Any

import _native

_LONGEST = 1 << 62


def item(container: Any, index: Any) -> Any:
    """`container[index]`, where a mistake is the user's."""
    is_builtin = type(container) in (list, tuple, dict, str) or not _native.defines(type(container), "__getitem__")
    return _native.call_for_user(_native.item, container, index) if is_builtin else container[index]


def length(container: Any) -> int:
    return _native.call_for_user(len, container)


def expect_samples(count: int, least: int) -> None:
    """Less would be no real dataset. Each such corner would be a case of its own, and a way round every error."""
    if _native.is_a(count, int) and not _native.is_constant(count):
        _native.expect_enough_data(count >= least, "the absent data fills two batches or more")


class Order:
    """Counts from 0."""

    _is_frozen = True

    def __init__(self, length: int) -> None:
        self.length = length

    def at(self, position: int, roughly: bool = False) -> Any:
        """A rough answer may be an index that data decides, which spares the solver a long formula."""
        return position

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[int]:
        return map(self.at, range(self.length))

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            positions = range(self.length)[position]
            return Part(self, positions.start, len(positions), positions.step)
        position = _native.index(position)
        if (position < -self.length) | (position >= self.length):
            raise IndexError(f"index {position} is out of range for a list of {self.length}")
        return self.at(_native.choose(position < 0, position + self.length, position))


class Part(Order):
    def __init__(self, whole: Order, start: int, length: int, step: int = 1) -> None:
        self.whole, self.start, self.length, self.step = whole, start, length, step

    def at(self, position: int, roughly: bool = False) -> Any:
        # The limit changes nothing, and spares the solver a proof.
        return self.whole.at(min(self.start + position * self.step, self.whole.length - 1), roughly)


class Cycled(Order):
    def __init__(self, round: Order, length: int) -> None:
        self.round, self.length = round, length

    def at(self, position: int, roughly: bool = False) -> Any:
        is_first_round = _native.holds(self.length <= self.round.length)
        return self.round.at(position if is_first_round else position % self.round.length, roughly)


class Listed(Order):
    """The items of the user's sequence."""

    def __init__(self, indices: Any, order: Callable[[int], Order] = Order) -> None:
        self.indices, self.length = indices, length(indices)
        self.positions = order(self.length)

    def at(self, position: int, roughly: bool = False) -> Any:
        return item(self.indices, self.positions.at(position, roughly))


class Drawn(Order):
    """With replacement. Unless it `is_fair`, some indices may never come."""

    def __init__(self, count: int, length: int, is_fair: bool = True) -> None:
        self.count, self.length, self.is_fair = count, length, is_fair

    def at(self, position: int, roughly: bool = False) -> int:
        return (_native.random_int if self.is_fair else _native.any_int)(0, self.count - 1)


class Shuffled(Order):
    """A random permutation.

    Independent draws could repeat a sample, and so fail where no real order does. Hence a coin chooses between two
    things. One is a real permutation that can start with any two samples, which makes a failure certain. The other is
    any index at each position, as if data decided it, which makes a proof hold for every permutation.
    """

    def __init__(self, length: int) -> None:
        self.length, self.last = length, max(length - 1, 0)
        self.is_real = _native.random_int(0, 1) == 0
        self.turn, self.second = _native.random_int(0, self.last), _native.random_int(min(self.last, 1), self.last)

    def at(self, position: int, roughly: bool = False) -> int:
        # A symbolic bound would be a fact, which each later query about the length had to carry.
        anywhere = min(_native.any_int(0, self.last if _native.is_constant(self.last) else _LONGEST), self.last)
        if roughly:
            return anywhere
        swapped = _native.choose(position == 1, self.second, _native.choose(position == self.second, 1, position))
        turned = swapped + self.turn
        real = _native.choose(turned > self.last, turned - self.length, turned)
        return min(max(_native.choose(self.is_real, real, anywhere), 0), self.last)
