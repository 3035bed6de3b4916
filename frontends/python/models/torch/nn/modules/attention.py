from typing import Any

import _native

from ..._operators import aten
from ..._tensor import Tensor
from ..functional._attention import _additive, multi_head_attention_forward
from ..module import Module
from .linear import NonDynamicallyQuantizableLinear
from .utils import _hold, _hold_parameter


def _doubt_fused_call(query: Tensor, mask: Tensor | None, padding: Tensor | None, is_causal: bool) -> None:
    """Gives up on what only the fused kernel takes."""
    batch, length, _ = query.shape
    is_odd = query.numel() == 0 or (is_causal and mask is None) or (padding is not None and padding.ndim > 2)
    for given in (mask, padding):
        is_odd = is_odd or (given is not None and given.is_floating_point() and given.dtype is not query.dtype)
    if mask is not None and mask.ndim == 3:
        is_odd = is_odd or (padding is not None and mask.size(0) == batch) or mask.shape[1:] != (length, length)
    elif mask is not None and mask.shape != (length, length):
        is_odd = is_odd or is_causal or mask.numel() == length * length
    if is_odd:
        _native.give_up("only the fused kernel of attention, which runs without gradients, takes this input or mask")


class MultiheadAttention(Module):
    _unmodelled = " merge_masks "

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        if (embed_dim <= 0) | (num_heads <= 0):
            raise ValueError(f"embed_dim and num_heads must be positive, and are {embed_dim} and {num_heads}")
        super().__init__()
        assert embed_dim % num_heads == 0, f"a width of {embed_dim} does not divide into {num_heads} heads"
        kdim, vdim = embed_dim if kdim is None else kdim, embed_dim if vdim is None else vdim
        is_packed = bool((kdim == embed_dim) & (vdim == embed_dim))
        _hold(self, embed_dim=embed_dim, kdim=kdim, vdim=vdim, num_heads=num_heads, head_dim=embed_dim // num_heads)
        _hold(
            self, dropout=dropout, batch_first=batch_first, add_zero_attn=add_zero_attn, _qkv_same_embed_dim=is_packed
        )
        for name, width in (("q", embed_dim), ("k", kdim), ("v", vdim)):
            _hold_parameter(self, f"{name}_proj_weight", (embed_dim, width), device, dtype, not is_packed)
        _hold_parameter(self, "in_proj_weight", (3 * embed_dim, embed_dim), device, dtype, is_packed)
        _hold_parameter(self, "in_proj_bias", (3 * embed_dim,), device, dtype, bias)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        for name in ("bias_k", "bias_v"):
            if add_bias_kv:
                _hold_parameter(self, name, (1, 1, embed_dim), device, dtype)
            else:
                _native.set_own(self, name, None)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        pass

    def _nn_may_be_fused(self, x: Tensor) -> bool:
        """Whether self-attention runs as one kernel if no gradient is needed, which is not followed."""
        if self.training or not self.batch_first or x.ndim != 3 or self.in_proj_bias is None:
            return False
        is_plain = self._qkv_same_embed_dim and self.bias_k is None and not self.add_zero_attn
        return is_plain and not _native.holds(self.num_heads % 2 == 1)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        key_padding_mask = _additive(key_padding_mask, "key_padding_mask", query.dtype)
        attn_mask = _additive(attn_mask, "attn_mask", query.dtype)
        may_be_fused = self._nn_may_be_fused(query) and query is key and key is value
        if may_be_fused:
            _doubt_fused_call(query, attn_mask, key_padding_mask, is_causal)
        is_transposed = self.batch_first and query.ndim == 3
        if is_transposed:
            query, key, value = query.transpose(1, 0), key.transpose(1, 0), value.transpose(1, 0)
        # fmt: off
        output, weights = multi_head_attention_forward(
            query, key, value, self.embed_dim, self.num_heads, self.in_proj_weight, self.in_proj_bias, self.bias_k,
            self.bias_v, self.add_zero_attn, self.dropout, self.out_proj.weight, self.out_proj.bias, self.training,
            key_padding_mask, need_weights, attn_mask, not self._qkv_same_embed_dim, self.q_proj_weight,
            self.k_proj_weight, self.v_proj_weight, average_attn_weights=average_attn_weights, is_causal=is_causal,
        )
        # fmt: on
        output = output.transpose(1, 0) if is_transposed else output
        return aten.any_layout(output) if may_be_fused else output, weights
