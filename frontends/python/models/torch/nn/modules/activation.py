from typing import Any

import _native

from ..._arguments import check_integers, check_number
from ..._tensor import in_any_layout, unfollowed
from ..._types import boolean
from .. import functional as F
from ..module import Module
from ..stateless import stateless_layer as __getattr__  # noqa: F401
from .linear import NonDynamicallyQuantizableLinear
from .utils import _hold, _hold_parameter


class PReLU(Module):
    _unmodelled = " "

    def __init__(self, num_parameters: int = 1, init: float = 0.25, device: Any = None, dtype: Any = None) -> None:
        super().__init__()
        check_number(init, "init")
        _hold(self, num_parameters=num_parameters, init=init)
        _hold_parameter(self, "weight", (num_parameters,), dtype)

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.prelu(input, self.weight)


def _check_mask(name: str, mask: Any, *shapes: Any) -> None:
    """There is one shape for each rank that it may have."""
    if mask.dtype is not boolean and not mask.is_floating_point():
        raise AssertionError(f"{name} must be bool or float, but is {mask.dtype}")
    fitting = [shape for shape in shapes if len(shape) == mask.ndim]
    if not fitting:
        raise AssertionError(f"{name} has shape {[*mask.shape]}, and must have {[*shapes[0]]}")
    if mask.shape != fitting[0]:
        error = RuntimeError if name == "attn_mask" else AssertionError
        raise error(f"{name} has shape {[*mask.shape]}, and must have {[*fitting[0]]}")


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
        kdim: Any = None,
        vdim: Any = None,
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
            _hold_parameter(self, f"{name}_proj_weight", (embed_dim, width), dtype, not is_packed)
        _hold_parameter(self, "in_proj_weight", (3 * embed_dim, embed_dim), dtype, is_packed)
        _hold_parameter(self, "in_proj_bias", (3 * embed_dim,), dtype, bias)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, dtype=dtype)
        _hold_parameter(self, "bias_k", (1, 1, embed_dim), dtype, add_bias_kv)
        _hold_parameter(self, "bias_v", (1, 1, embed_dim), dtype, add_bias_kv)

    def _reset_parameters(self) -> None:
        pass

    def _projected(self, *inputs: Any) -> Any:
        """The queries, keys and values as [batch, length, width]."""
        weights = self.q_proj_weight, self.k_proj_weight, self.v_proj_weight
        outputs = []
        for input, weight in zip(inputs, self.in_proj_weight.chunk(3) if self._qkv_same_embed_dim else weights):  # noqa: B905
            output = F.linear(input, weight)
            outputs.append(output[None] if input.ndim == 2 else output if self.batch_first else output.transpose(0, 1))
        return outputs

    def forward(
        self,
        query: Any,
        key: Any,
        value: Any,
        key_padding_mask: Any = None,
        need_weights: bool = True,
        attn_mask: Any = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> Any:
        shapes = f"{[*query.shape]}, {[*key.shape]} and {[*value.shape]}"
        assert query.ndim in (2, 3) and query.ndim == key.ndim == value.ndim, (  # noqa: PT018
            f"the query, key and value must all have rank 2 or all rank 3, but have shapes {shapes}"
        )
        check_integers(head_dim=self.head_dim)
        if self.training:
            check_number(self.dropout, "the dropout probability", None, 1, ValueError if need_weights else RuntimeError)
        is_single = query.ndim == 2
        q, k, v = self._projected(query, key, value)
        if q.numel() == 0 or k.numel() == 0 or (is_causal and attn_mask is None):
            _native.give_up("attention over nothing, or with is_causal and no mask, depends on the kernel")
        batch, length, source = q.shape[0], q.shape[1], k.shape[1]
        assert k.shape[:2] == v.shape[:2], f"the keys and values differ in number: the shapes are {shapes}"
        if k.shape[0] != batch:
            raise RuntimeError(f"the queries and keys differ in batch size: the shapes are {shapes}")
        if key_padding_mask is not None:
            _check_mask("key_padding_mask", key_padding_mask, (source,) if is_single else (batch, source))
        if attn_mask is not None:
            allowed = (length, source), (batch * self.num_heads, length, source)
            if is_causal and not need_weights and key_padding_mask is None and attn_mask.shape != allowed[0]:
                _native.give_up("whether a mask is read beside is_causal depends on the kernel")
            _check_mask("attn_mask", attn_mask, *allowed)
        for mask in (key_padding_mask, attn_mask):
            if mask is not None and mask.dtype is not boolean and mask.dtype is not q.dtype:
                _native.give_up("only some kernels take a mask of another float type")

        output = F.linear(q, self.out_proj.weight, self.out_proj.bias)
        if is_single:
            output = output[0]
        elif self.batch_first:
            # The fused kernel's output is contiguous and the other's is not.
            output = in_any_layout(output)
        else:
            output = output.transpose(0, 1).contiguous()
        if not need_weights:
            return output, None
        source += (self.bias_k is not None) + bool(self.add_zero_attn)
        heads = () if average_attn_weights else (self.num_heads,)
        weights = unfollowed(q.new_empty((batch, *heads, length, source)))
        return output, weights[0] if is_single else weights
