"""How an array lies in memory, which decides what is a view of it, and what PyTorch can do with it.

Strides count elements. They are formulas, which do not always compare, so each axis also has a *depth*: its place
among the axes from the longest stride to the shortest. An *order* lists the axes in that way.
"""

from collections.abc import Callable

import _native

from ._checks import Shape

Order = Shape | None
ROWS: Order = ()  # Row-major, at any rank. None is an order that we do not know.
NO_DEPTH = -1  # Of an axis that was added or broadcast.


def is_one(size: int) -> bool:
    return _native.is_constant(size) and size == 1


def inverse(order: "Shape | list[int]") -> Shape:
    places = [0] * len(order)
    for place, axis in enumerate(order):
        places[axis] = place
    return tuple(places)


def dense_strides(shape: Shape, order: Order = ROWS) -> Shape:
    strides, step = [*shape], 1
    for axis in (order or range(len(shape)))[::-1]:
        strides[axis] = step
        step *= shape[axis]
    return tuple(strides)


def is_contiguous(shape: Shape, strides: Shape) -> bool:
    fits, step = True, 1
    for size, stride in zip(shape[::-1], strides[::-1], strict=False):
        fits &= (size == 1) | (stride == step)
        step *= size
    return fits | (step == 0)


def is_ascending(depths: "Shape | list[int]") -> bool:
    last = NO_DEPTH
    for depth in depths:
        if NO_DEPTH < depth < last:
            return False
        last = _native.max(last, depth)
    return True


def axes_by_depth(shape: Shape, depths: Shape) -> Shape:
    """A broadcast axis has the shortest stride of all, and an added one stays where it is."""
    axes = range(len(shape))
    order = sorted([axis for axis in axes if depths[axis] != NO_DEPTH], key=lambda axis: depths[axis])
    for axis in axes:
        if depths[axis] == NO_DEPTH:
            order.insert(axis if is_one(shape[axis]) else len(order), axis)
    return tuple(order)


def agreed_order(rows: list[Shape], is_outward: bool = True) -> Order:
    """Each row has one operand's depths. An axis passes another only if all that have both want it to.

    NumPy's iterators sort from the innermost axis outward, and `concatenate` the other way.
    """
    sign = 1 if is_outward else -1
    order: list[int] = []
    for axis in range(len(rows[0]))[::-sign]:
        place = len(order)
        for earlier in range(len(order) - 1, -1, -1):
            other = order[earlier]
            votes = [sign * (row[axis] - row[other]) > 0 for row in rows if NO_DEPTH not in (row[axis], row[other])]
            if not all(votes):
                break
            place = earlier if votes else place
        order.insert(place, axis)
    return tuple(order[::-sign])


def regrouped(
    old: list[tuple[int, int, int]], shape: Shape, is_sure: Callable[[bool], bool]
) -> tuple[Shape, Shape] | None:
    """The strides and depths with which axes of (size, stride, depth) show another shape. None if it takes a copy."""
    stretches: list[tuple[int, int, int]] = []
    for size, stride, depth in old[::-1]:
        if is_sure(size == 1):
            continue
        if stretches and is_sure(stride == stretches[-1][0] * stretches[-1][1]):
            stretches[-1] = (stretches[-1][0] * size, stretches[-1][1], depth)
        else:
            stretches.append((size, stride, depth))
    strides, depths, axis = [0] * len(shape), [NO_DEPTH] * len(shape), len(shape)
    for count, unit, depth in stretches:
        taken = 1
        while axis > 0 and not is_sure(taken >= count):
            axis -= 1
            strides[axis], depths[axis] = unit * taken, depth
            taken *= shape[axis]
        if not is_sure(taken == count):
            return None
    places = inverse(sorted(range(len(shape)), key=lambda axis: depths[axis]))
    return tuple(strides), tuple([NO_DEPTH if depth == NO_DEPTH else places[at] for at, depth in enumerate(depths)])
