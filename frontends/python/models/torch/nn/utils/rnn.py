"""Batches of sequences of different lengths, padded or packed."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import _native

from ... import _types
from ..._creation import as_tensor
from ..._operators import aten
from ..._tensor import Tensor


class PackedSequence_(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


def _in_type(dtype: Any) -> Any:
    return lambda self: self.to(dtype=dtype)


class PackedSequence(PackedSequence_):
    def __new__(
        cls,
        data: Any,
        batch_sizes: Tensor | None = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> "PackedSequence":
        if batch_sizes is None:
            is_pair = isinstance(data, (list, tuple)) and len(data) == 2
            assert is_pair, "a PackedSequence needs its data and its batch sizes"
            data, batch_sizes = data
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return _native.fill(_native.allocate(cls), [data, batch_sizes, sorted_indices, unsorted_indices])

    def to(self, *args: Any, **kwargs: Any) -> "PackedSequence":
        data = self.data.to(*args, **kwargs)
        return self if data is self.data else type(self)(data, *self[1:])

    def pin_memory(self) -> "PackedSequence":
        return type(self)(*self)

    cpu = cuda = to
    double, float, half = _in_type(_types.float64), _in_type(_types.float32), _in_type(_types.float16)
    long, int, short = _in_type(_types.int64), _in_type(_types.int32), _in_type(_types.int16)
    char, byte = _in_type(_types.int8), _in_type(_types.uint8)


def _sequence_count(batch_sizes: Tensor) -> int:
    """The first of the batch sizes, which is known even where data decides the others."""
    return batch_sizes._first if _native.has_own(batch_sizes, "_first") else int(batch_sizes[0])


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    return None if permutation is None else permutation.argsort()


def pack_padded_sequence(
    input: Tensor, lengths: Tensor | Sequence[int], batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    counts, order = as_tensor(lengths).to(_types.int64), None
    if not enforce_sorted:
        counts, order = counts.sort(descending=True)
        order = order.to(input.device)
        input = input.index_select(0 if batch_first else 1, order)
    data, batch_sizes = aten._pack_padded_sequence(input, counts, batch_first)
    _native.set_own(batch_sizes, "_first", len(counts))
    return PackedSequence(data, batch_sizes, order)


def pad_packed_sequence(
    sequence: PackedSequence, batch_first: bool = False, padding_value: float = 0.0, total_length: int | None = None
) -> tuple[Tensor, Tensor]:
    if _native.is_a(sequence, Tensor) or type(sequence) is tuple:
        raise AttributeError(f"only a PackedSequence can be padded, and this is a {type(sequence).__name__}")
    steps = sequence.batch_sizes.size(0)
    if total_length is not None and total_length < steps:
        raise ValueError(f"total_length is {total_length}, but the longest sequence has {steps}")
    steps = steps if total_length is None else total_length
    padded, lengths = aten._pad_packed_sequence(sequence.data, sequence.batch_sizes, batch_first, padding_value, steps)
    order = sequence.unsorted_indices
    return (
        (padded, lengths)
        if order is None
        else (padded.index_select(0 if batch_first else 1, order), lengths[order.cpu()])
    )


def pad_sequence(
    sequences: Iterable[Tensor], batch_first: bool = False, padding_value: float = 0.0, padding_side: str = "right"
) -> Tensor:
    return aten.pad_sequence(tuple(sequences), batch_first, padding_value, padding_side)


def unpad_sequence(padded_sequences: Tensor, lengths: Tensor, batch_first: bool = False) -> list[Tensor]:
    if not batch_first:
        padded_sequences.transpose_(0, 1)
    steps = aten.arange(padded_sequences.size(1), device=lengths.device)
    if len(padded_sequences) != len(lengths):
        raise ValueError(f"there are {len(lengths)} lengths for {len(padded_sequences)} sequences")
    return [padded_sequences[at][steps < lengths[at]] for at in range(len(lengths))]


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    lengths = [sequence.size(0) for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, enforce_sorted=enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    padded, lengths = pad_packed_sequence(packed_sequences, batch_first=True)
    return unpad_sequence(padded, lengths, batch_first=True)
