from typing import TYPE_CHECKING, Any

from ..._tensor import Tensor
from .. import functional as F
from ..module import Module, Parameter
from .utils import _hold, _hold_parameter, _padding_row

if TYPE_CHECKING:
    from typing import Self


def _table_shape(embeddings: Tensor) -> tuple[int, int]:
    assert embeddings.ndim == 2, "the embeddings must be a matrix"
    return embeddings.size(0), embeddings.size(1)


class _Table(Module):
    _unmodelled = " "

    def _nn_hold_table(
        self, rows: int, width: int, padding_idx: int | None, weight: Tensor | None, device: Any, dtype: Any
    ) -> None:
        row = None if padding_idx is None else _padding_row(padding_idx, rows)
        _hold(self, num_embeddings=rows, embedding_dim=width, padding_idx=row)
        if weight is None:
            _hold_parameter(self, "weight", (rows, width), device, dtype)
            self.reset_parameters()
        else:
            assert weight.shape == (rows, width), f"the weight {[*weight.shape]} must have the shape {[rows, width]}"
            self.weight = Parameter(weight, False)

    def reset_parameters(self) -> None:
        pass

    _fill_padding_idx_with_zero = reset_parameters


class Embedding(_Table):
    _unmodelled = " "

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _hold(self, max_norm=max_norm, norm_type=norm_type, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse)
        self._nn_hold_table(num_embeddings, embedding_dim, padding_idx, _weight, device, dtype)
        self.weight.requires_grad_(not _freeze)

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(
            input, self.weight, self.padding_idx, self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        )

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
    ) -> "Self":
        rows, width = _table_shape(embeddings)
        return cls(
            num_embeddings=rows,
            embedding_dim=width,
            padding_idx=padding_idx,
            max_norm=max_norm,
            norm_type=norm_type,
            scale_grad_by_freq=scale_grad_by_freq,
            sparse=sparse,
            _weight=embeddings,
            _freeze=freeze,
        )


class EmbeddingBag(_Table):
    _unmodelled = " "

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Tensor | None = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _hold(self, max_norm=max_norm, norm_type=norm_type, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse)
        _hold(self, mode=mode, include_last_offset=include_last_offset)
        self._nn_hold_table(num_embeddings, embedding_dim, padding_idx, _weight, device, dtype)
        self.weight.requires_grad_()

    def forward(self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None) -> Tensor:
        settings = self.max_norm, self.norm_type, self.scale_grad_by_freq, self.mode, self.sparse
        return F.embedding_bag(
            input, self.weight, offsets, *settings, per_sample_weights, self.include_last_offset, self.padding_idx
        )

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
    ) -> "Self":
        rows, width = _table_shape(embeddings)
        bags = cls(
            num_embeddings=rows,
            embedding_dim=width,
            max_norm=max_norm,
            norm_type=norm_type,
            scale_grad_by_freq=scale_grad_by_freq,
            mode=mode,
            sparse=sparse,
            _weight=embeddings,
            include_last_offset=include_last_offset,
            padding_idx=padding_idx,
        )
        bags.weight.requires_grad = not freeze
        return bags
