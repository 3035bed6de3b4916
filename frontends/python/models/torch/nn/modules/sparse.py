from typing import Any

from ..._arguments import check_integers
from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter


class Embedding(Module):
    _unmodelled = " _fill_padding_idx_with_zero from_pretrained "

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: Any = None,
        max_norm: Any = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        *,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if padding_idx is not None and padding_idx != 0:
            check_integers(padding_idx=padding_idx)
            assert -num_embeddings <= padding_idx < num_embeddings, "padding_idx lies outside the table"
            padding_idx %= num_embeddings
        _hold(self, num_embeddings=num_embeddings, embedding_dim=embedding_dim, padding_idx=padding_idx)
        _hold(self, max_norm=max_norm, norm_type=norm_type, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse)
        _hold_parameter(self, "weight", (num_embeddings, embedding_dim), dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.embedding(
            input, self.weight, None, self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        )
