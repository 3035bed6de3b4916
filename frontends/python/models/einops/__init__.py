"""einops on PyTorch's tensors, as the reshapes and permutations that it comes down to."""

from typing import Any

import _native
import torch

from ._patterns import Count, EinopsError, axes_in, parse, require_distinct, sides, spare_axes, spelled_out

_torch: Any = torch
_REDUCTIONS = {"min": "amin", "max": "amax", "sum": "sum", "mean": "mean", "prod": "prod", "any": "any", "all": "all"}


def _tensor(value: Any) -> Any:
    if isinstance(value, list):
        return _torch.stack(value)
    if not isinstance(value, _torch.Tensor):
        _native.give_up(f"einops is modelled for tensors, and got a {type(value).__name__}")
    return value


def _product(sizes: Any) -> Any:
    total = 1
    for size in sizes:
        total *= size
    return total


def _checked_sides(pattern: str, operation: Any, given: Any) -> Any:
    left, right = [parse(side) for side in sides(pattern)]
    before, after = axes_in(left), axes_in(right)
    require_distinct(before, pattern)
    require_distinct(after, pattern)
    lost, added = [axis for axis in before if axis not in after], [axis for axis in after if axis not in before]
    if "..." in added or ("..." in before and "..." not in left):
        raise EinopsError(f"'{pattern}' needs its ellipsis on the left, outside parentheses")
    if lost and operation in ("rearrange", "repeat"):
        raise EinopsError(f"'{lost[0]}' is only on the left of '{pattern}'")
    if added and operation != "repeat":
        raise EinopsError(f"'{added[0]}' is only on the right of '{pattern}'")
    for axis in added:
        if not isinstance(axis, Count) and axis not in given:
            raise EinopsError(f"'{pattern}' needs the size of the new axis '{axis}'")
    for axis in given:
        if axis not in before and axis not in after:
            raise EinopsError(f"a size is given for '{axis}', which is not in '{pattern}'")
    for group in left:
        if group != "..." and len([axis for axis in group if not isinstance(axis, Count) and axis not in given]) > 1:
            raise EinopsError(f"'{pattern}' needs the sizes of all but one of {group}")
    if not isinstance(operation, str):
        _native.give_up("einops with a function as its reduction is not modelled")
    if operation not in ("rearrange", "repeat") and operation not in _REDUCTIONS:
        raise EinopsError(f"there is no reduction '{operation}'")
    return left, right


def _infer_sizes(sizes: Any, group: Any, shape: Any, position: int, pattern: str) -> None:
    """Adds the size of the one axis of the group that is not known yet."""
    size, missing = shape[position], [axis for axis in group if axis not in sizes]
    if len(group) == 1 and missing:
        sizes[group[0]] = size
        return
    known = _product([sizes[axis] for axis in group if axis in sizes])
    if (known <= 0) if missing else (known < 0):
        _native.give_up("einops with a size that is not positive is not modelled")
    if (size % known != 0) if missing else (size != known):
        names = " * ".join([str(axis) for axis in group if axis in sizes])
        names = names if any([axis in sizes and isinstance(axis, str) for axis in group]) else ""
        wanted = f"{'a multiple of ' if missing else ''}{names}{' = ' if names else ''}{known}"
        raise EinopsError(f"'{pattern}' needs axis {position} of {[*shape]} to be {wanted}")
    if missing:
        sizes[missing[0]] = size // known


def _reduced(x: Any, reduction: str, axes: Any) -> Any:
    if reduction == "mean" and not x.is_floating_point():
        raise NotImplementedError(f"einops takes no mean of {x.dtype}")
    for axis in axes[::-1]:
        x = getattr(x, _REDUCTIONS[reduction])(axis)
    return x


def reduce(tensor: Any, pattern: str, reduction: Any, **axes_lengths: Any) -> Any:
    is_array = reduction == "rearrange" and _native.defines(type(tensor), "_shares_memory")
    x = tensor if is_array else _tensor(tensor)
    shape = x.shape
    left, right = _checked_sides(pattern, reduction, axes_lengths)
    if "..." in left or len(left) != len(shape):
        spare = spare_axes(left, shape, pattern)
        left, right = spelled_out(left, spare), spelled_out(right, spare)
    before, after = axes_in(left), axes_in(right)
    sizes: Any = {axis: axis.size for axis in before + after if isinstance(axis, Count)}
    sizes |= {axis: _native.index(size) for axis, size in axes_lengths.items()}
    for position, group in enumerate(left):
        _infer_sizes(sizes, group, shape, position, pattern)

    if any([len(group) != 1 for group in left]):
        x = x.reshape([sizes[axis] for axis in before])
    kept = [axis for axis in after if axis in before]
    order = kept + [axis for axis in before if axis not in after]
    if order != before:
        x = (x.transpose if is_array else x.permute)([before.index(axis) for axis in order])
    if len(kept) < len(order):
        x = _reduced(x, reduction, [*range(len(kept), len(order))])
    if len(kept) < len(after):
        x = x.view([sizes[axis] if axis in before else 1 for axis in after]).expand([sizes[axis] for axis in after])
    if any([len(group) != 1 for group in right]):
        x = x.reshape([_product([sizes[axis] for axis in group]) for group in right])
    return x


def rearrange(tensor: Any, pattern: str, **axes_lengths: Any) -> Any:
    return reduce(tensor, pattern, "rearrange", **axes_lengths)


def repeat(tensor: Any, pattern: str, **axes_lengths: Any) -> Any:
    return reduce(tensor, pattern, "repeat", **axes_lengths)


def parse_shape(x: Any, pattern: str) -> Any:
    groups, shape = parse(pattern, True), _tensor(x).shape
    require_distinct(axes_in(groups), pattern)
    if any([group != "..." and (len(group) > 1 or group == ["..."]) for group in groups]):
        raise RuntimeError(f"parse_shape() takes no groups, and got '{pattern}'")
    sizes = {}
    for group, size in zip(spelled_out(groups, spare_axes(groups, shape, pattern)), shape, strict=True):
        axis = group[0] if group else Count(1)
        if isinstance(axis, Count):
            if size != axis.size:
                raise RuntimeError(f"'{pattern}' does not fit the shape {[*shape]}")
        elif axis[0] not in "_.":
            sizes[axis] = size
    return sizes


def einsum(*tensors_and_pattern: Any) -> Any:
    *tensors, pattern = tensors_and_pattern
    inputs, output = sides(pattern)
    letters: Any = {"...": "..."}

    def spelled(text: str, may_be_new: bool) -> str:
        groups = parse(text)
        axes = axes_in(groups)
        if any([group != "..." and len(group) != 1 for group in groups]) or any([isinstance(a, Count) for a in axes]):
            raise NotImplementedError(f"einsum() takes no groups or numbers, and got '{pattern}'")
        for axis in axes:
            if axis not in letters and not may_be_new:
                raise EinopsError(f"'{axis}' is only on the right of '{pattern}'")
            if axis not in letters and len(letters) > 26:
                _native.give_up("einsum() with more than 26 axes is not modelled")
            letters.setdefault(axis, chr(ord("a") + len(letters) - 1))
        return "".join([letters[axis] for axis in axes])

    equation = ",".join([spelled(text, True) for text in inputs.split(",")]) + "->" + spelled(output, False)
    return _torch.einsum(equation, *[_tensor(tensor) for tensor in tensors])


def _around_star(pattern: str) -> Any:
    """How many axes come before the `*`, and how many after."""
    words = pattern.split()
    require_distinct(words, pattern)
    if "*" not in words:
        raise EinopsError(f"the pattern '{pattern}' needs a '*'")
    if not all([word == "*" or (word != "..." and isinstance((parse(word)[0] or [1])[0], str)) for word in words]):
        raise EinopsError(f"the pattern '{pattern}' takes only names and a '*'")
    return words.index("*"), len(words) - words.index("*") - 1


def pack(tensors: Any, pattern: str) -> Any:
    front, back = _around_star(pattern)
    parts, shapes = [], []
    for tensor in tensors:
        shape = _tensor(tensor).shape
        end = len(shape) - back
        if end < front:
            raise EinopsError(f"'{pattern}' takes {front + back} axes or more, but a tensor has shape {[*shape]}")
        shapes.append(_torch.Size(shape[front:end]))
        parts.append(tensor.reshape((*shape[:front], -1, *shape[end:])))
    return _torch.cat(parts, front), shapes


def unpack(tensor: Any, packed_shapes: Any, pattern: str) -> Any:
    front, back = _around_star(pattern)
    shape = _tensor(tensor).shape
    if len(shape) != front + back + 1:
        raise EinopsError(f"'{pattern}' takes {front + back + 1} axes, but the tensor has shape {[*shape]}")
    lengths = [None if -1 in packed else _product(packed) for packed in packed_shapes]
    free = [position for position, length in enumerate(lengths) if length is None]
    if len(free) > 1:
        raise EinopsError(f"unpack() got more than one -1 in {packed_shapes}")
    rest = shape[front] - sum([length for length in lengths if length is not None])
    if (rest < 0) if free else (rest != 0):
        if free or tensor.numel() == 0 or (rest < 0 and 0 in lengths):
            _native.give_up("unpack() into shapes that do not add up is not modelled here")
        raise EinopsError(f"the shapes {packed_shapes} do not add up to axis {front} of {[*shape]}")
    parts = tensor.split([rest if length is None else length for length in lengths], front)
    return [
        part.reshape((*shape[:front], *packed, *shape[front + 1 :]))
        for part, packed in zip(parts, packed_shapes, strict=True)
    ]
