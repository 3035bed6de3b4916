from typing import Any

import _native

from ..._arguments import check_choice, check_flags, check_number
from ..._creation import as_tensor
from ..._shapes import stack
from ..._tensor import in_any_layout, unfollowed
from ..._types import int64
from .. import functional as F


class PackedSequence:
    """Held as the padded tensor that it unpacks to, with time first."""

    _stands_for = tuple
    _padded: Any
    _lengths: Any

    def __init__(self, *fields: Any, **named: Any) -> None:
        _native.give_up("building a PackedSequence from its fields is not modelled")

    def _holding(self, padded: Any) -> Any:
        return _packed(padded, self._lengths)

    def __getitem__(self, index: Any) -> Any:
        _native.give_up("the fields of a PackedSequence are not modelled")


def _packed(padded: Any, lengths: Any) -> Any:
    packed = _native.allocate(PackedSequence)
    packed._padded, packed._lengths = padded, lengths
    return packed


def pack_padded_sequence(input: Any, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True) -> Any:
    check_flags(batch_first=batch_first)
    lengths = as_tensor(lengths).to(int64)
    if input.ndim < 2 or lengths.ndim != 1:
        raise RuntimeError(f"cannot pack a tensor of shape {[*input.shape]} with lengths of shape {[*lengths.shape]}")
    padded = input.transpose(0, 1) if batch_first else input
    steps, batch = padded.shape[:2]
    if input.numel() == 0:
        raise RuntimeError(f"cannot pack the empty tensor {[*input.shape]}")
    if len(lengths) != batch:
        if len(lengths) < batch and not enforce_sorted:
            _native.give_up("packing with fewer lengths than sequences is not modelled")
        raise RuntimeError(f"there are {len(lengths)} lengths for {batch} sequences")
    shortest, longest = lengths.min().item(), lengths.max().item()
    if _native.holds_data(lengths):
        # Like indices that come from data, they are taken to be valid.
        longest = min(max(longest, 1), steps)
    elif shortest <= 0:
        raise RuntimeError(f"a sequence to pack has length {shortest}")
    elif longest > steps:
        _native.give_up("PyTorch does not check a length beyond the padded sequence")
    elif enforce_sorted and not _native.holds(shortest == longest):
        listed = lengths.tolist()
        if any([listed[index] < listed[index + 1] for index in range(len(listed) - 1)]):
            raise RuntimeError(f"the lengths {listed} must decrease, unless enforce_sorted is False")
    return _packed(padded.narrow(0, 0, longest), lengths)


def pad_packed_sequence(
    sequence: Any, batch_first: bool = False, padding_value: float = 0.0, total_length: Any = None
) -> Any:
    steps, *rest = sequence._padded.shape
    if total_length is not None and total_length < steps:
        raise ValueError(f"total_length is {total_length}, but the longest sequence has {steps}")
    padded = unfollowed(sequence._padded.new_empty((steps if total_length is None else total_length, *rest)))
    if batch_first:
        # Whether it is contiguous depends on whether it was sorted.
        padded = in_any_layout(padded.transpose(0, 1))
    return padded, sequence._lengths.clone()


def pad_sequence(
    sequences: Any, batch_first: bool = False, padding_value: float = 0.0, padding_side: str = "right"
) -> Any:
    check_flags(batch_first=batch_first)
    check_choice(padding_side, "padding_side", ("left", "right"))
    check_number(padding_value, "padding_value")
    parts = [*sequences]
    if not parts or any([part.ndim == 0 or part.dtype is not parts[0].dtype for part in parts]):
        _native.give_up("padding no sequences, scalars or mixed types is not modelled")
    longest = max([len(part) for part in parts])
    padded = []
    for part in parts:
        if part.ndim != parts[0].ndim or not _native.holds(part.shape[1:] == parts[0].shape[1:]):
            part = part.expand(len(part), *parts[0].shape[1:]) if part.ndim == parts[0].ndim else None
        if part is None:
            _native.give_up("padding sequences of different ranks is not modelled")
        margins = [0, longest - len(part)] if padding_side == "right" else [longest - len(part), 0]
        padded.append(F.pad(part, [0, 0] * (part.ndim - 1) + margins, value=padding_value or None))
    return stack(padded, 0 if batch_first else 1).contiguous()
