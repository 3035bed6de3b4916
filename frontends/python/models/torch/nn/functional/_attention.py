"""Multi-head attention, from projections and products. Its tensors are [length, batch, width]."""

from typing import Any

import _native

from ..._arguments import check_number
from ..._operators import aten
from ..._tensor import Tensor
from ..._types import boolean

_MINUS_INFINITY = _native.float("-inf")


def _none_or_dtype(input: Tensor | None) -> Any:
    if input is not None and not isinstance(input, Tensor):
        raise RuntimeError(f"a mask must be a tensor or None, and is of type '{type(input).__name__}'")
    return None if input is None else input.dtype


def _additive(mask: Tensor | None, name: str, dtype: Any) -> Tensor | None:
    """A mask as what is added to the scores."""
    if mask is None:
        return None
    if _none_or_dtype(mask) is boolean:
        return aten.zeros_like(mask, dtype=dtype).masked_fill_(mask, _MINUS_INFINITY)
    assert mask.is_floating_point(), f"{name} must be bool or float, but is {mask.dtype}"
    return mask


def _canonical_mask(
    mask: Tensor | None, mask_name: str, other_type: Any, other_name: str, target_type: Any, check_other: bool = True
) -> Tensor | None:
    return _additive(mask, mask_name, target_type)


def _check_mask(name: str, mask: Tensor, *shapes: tuple[int, ...]) -> None:
    """There is one shape for each rank that it may have."""
    fitting = [shape for shape in shapes if len(shape) == mask.ndim]
    assert fitting, f"{name} has shape {[*mask.shape]}, and must have {[*shapes[0]]}"
    if mask.shape != fitting[0]:
        error = RuntimeError if name == "attn_mask" else AssertionError
        raise error(f"{name} has shape {[*mask.shape]}, and must have {[*fitting[0]]}")


def _thirds(packed: Tensor | None) -> Any:
    return (None, None, None) if packed is None else packed.chunk(3)


def _in_projection_packed(
    q: Tensor, k: Tensor, v: Tensor, w: Tensor, b: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    weights, biases = _thirds(w), _thirds(b)
    if len(weights) != 3 or len(biases) != 3:
        raise RuntimeError(f"the packed projection {[*w.shape]} does not divide into three")
    return (
        aten.linear(q, weights[0], biases[0]),
        aten.linear(k, weights[1], biases[1]),
        aten.linear(v, weights[2], biases[2]),
    )


def _projected(role: str, x: Tensor, weight: Tensor | None, bias: Tensor | None, width: int) -> Tensor:
    assert weight is not None, f"there is no weight for the {role}"
    assert weight.ndim == 2 and weight.size(0) == width, f"the weight for the {role} has shape {[*weight.shape]}"  # noqa: PT018
    assert x.size(-1) == weight.size(1), (
        f"the {role} gives {x.size(-1)} features to a layer that takes {weight.size(1)}"
    )
    assert bias is None or bias.shape == (width,), f"the bias for the {role} must have shape {[width]}"
    return aten.linear(x, weight, bias)


def _in_projection(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    w_q: Tensor | None,
    w_k: Tensor | None,
    w_v: Tensor | None,
    b_q: Tensor | None = None,
    b_k: Tensor | None = None,
    b_v: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    width = q.size(-1)
    return (
        _projected("query", q, w_q, b_q, width),
        _projected("key", k, w_k, b_k, width),
        _projected("value", v, w_v, b_v, width),
    )


def _in_heads(
    x: Tensor, bias: Tensor | None, static: Tensor | None, add_zero: bool, sizes: tuple[int, int, int]
) -> Tensor:
    """Keys or values as [batch * heads, length, head width], with the positions that the layer adds."""
    batch, heads, width = sizes
    if static is not None:
        assert bias is None, "a bias cannot be added to static keys or values"
        fits = static.size(0) == batch * heads and static.size(2) == width
        assert fits, (
            f"static keys or values of shape {[*static.shape]} do not fit {batch * heads} heads of width {width}"
        )
        x = static
    else:
        if x.size(1) != batch and x.numel() > 0:
            raise RuntimeError(f"the queries and keys differ in batch size: {batch} and {x.size(1)}")
        x = x if bias is None else aten.cat([x, bias.repeat(1, batch, 1)])
        x = x.view(x.size(0), batch * heads, width).transpose(0, 1)
    return aten.cat([x, aten.zeros((batch * heads, 1, width), dtype=x.dtype)], 1) if add_zero else x


def _attention_weights(q: Tensor, k: Tensor, mask: Tensor | None, dropout_p: float) -> Tensor:
    scaled, keys = q * q.size(-1) ** -0.5, k.transpose(-2, -1)
    weights = (aten.bmm(scaled, keys) if mask is None else aten.baddbmm(mask, scaled, keys)).softmax(-1)
    check_number(dropout_p, "the dropout probability", None, 1, ValueError)
    is_dropped = not _native.is_known(dropout_p) or dropout_p > 0
    return aten.dropout(weights, dropout_p, True) if is_dropped else weights


def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    if query.ndim not in (2, 3) or not query.ndim == key.ndim == value.ndim:
        shapes = f"{[*query.shape]}, {[*key.shape]} and {[*value.shape]}"
        raise AssertionError(f"the query, key and value must all have rank 2 or all rank 3, but have shapes {shapes}")
    is_single = query.ndim == 2
    if is_single:
        query, key, value = query.unsqueeze(1), key.unsqueeze(1), value.unsqueeze(1)
    length, batch, width = query.shape
    assert width == embed_dim_to_check, f"the query gives {width} features to a layer that takes {embed_dim_to_check}"
    head_dim = width // num_heads
    assert head_dim * num_heads == width, f"a width of {width} does not divide into {num_heads} heads"
    if key.shape[:2] != value.shape[:2]:
        raise AssertionError(f"the keys and values differ in number: {[*key.shape[:2]]} and {[*value.shape[:2]]}")

    if is_causal and attn_mask is None:
        raise RuntimeError("is_causal is only a hint, and needs an attn_mask")
    is_causal = is_causal and key_padding_mask is None
    # The hint then replaces the mask, of which PyTorch checks no more than this.
    if is_causal and not need_weights and attn_mask is not None and 2 <= attn_mask.ndim <= (2 if is_single else 3):
        attn_mask = None
    mask = _additive(attn_mask, "attn_mask", query.dtype)
    if mask is not None:
        _check_mask("attn_mask", mask, (length, key.size(0)), (batch * num_heads, length, key.size(0)))
    padding = _additive(key_padding_mask, "key_padding_mask", query.dtype)

    if use_separate_proj_weight:
        q, k, v = _in_projection(query, key, value, q_proj_weight, k_proj_weight, v_proj_weight, *_thirds(in_proj_bias))
    else:
        assert in_proj_weight is not None, "there is no in_proj_weight"
        q, k, v = _in_projection_packed(query, key, value, in_proj_weight, in_proj_bias)
    assert (bias_k is None) == (bias_v is None), "bias_k and bias_v go together"
    q = q.view(length, batch * num_heads, head_dim).transpose(0, 1)
    k = _in_heads(k, bias_k, static_k, add_zero_attn, (batch, num_heads, head_dim))
    v = _in_heads(v, bias_v, static_v, add_zero_attn, (batch, num_heads, head_dim))
    count, added = k.size(1), (bias_k is not None) + bool(add_zero_attn)

    is_shared = padding is None and mask is not None and mask.ndim == 2
    if mask is not None and added:
        mask = aten.pad(mask, (0, added))
    if padding is not None:
        _check_mask("key_padding_mask", padding, (count - added,) if is_single else (batch, count - added))
        padding = (aten.pad(padding, (0, added)) if added else padding).view(batch, 1, 1, count)
        padding = padding.expand(batch, num_heads, 1, count).reshape(batch * num_heads, 1, count)
        mask = padding if mask is None else mask + padding

    dropout_p = dropout_p if training else 0.0
    weights = None
    if need_weights:
        weights = _attention_weights(q, k, mask, dropout_p)
        output = aten.bmm(weights, v).transpose(0, 1)
        weights = weights.view(batch, num_heads, length, count)
        weights = weights.mean(1) if average_attn_weights else weights
        weights = weights.squeeze(0) if is_single else weights
    else:
        if mask is not None and not is_shared:
            mask = mask.view(batch, num_heads, mask.size(1), count)
        q = q.view(batch, num_heads, length, head_dim)
        k, v = k.view(batch, num_heads, count, head_dim), v.view(batch, num_heads, count, head_dim)
        output = aten.scaled_dot_product_attention(q, k, v, mask, dropout_p, mask is None and is_causal).permute(
            2, 0, 1, 3
        )
    output = aten.linear(output.contiguous().view(length, batch, width), out_proj_weight, out_proj_bias)
    return output.squeeze(1) if is_single else output, weights
