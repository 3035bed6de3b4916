from typing import Any

from _native import apply

from ._tensor import Tensor, both, function, method, written


def _add_unary(name: str) -> None:
    both(lambda input: apply(name, input), name)
    method(lambda self: written(self, apply(name, self)), f"{name}_")


# fmt: off
for _name in (
    "abs", "acos", "angle", "asin", "atan", "bitwise_not", "ceil", "cos", "cosh", "erf", "exp", "expm1", "floor",
    "isfinite", "isinf", "isnan", "log", "log10", "log1p", "log2", "logical_not", "nan_to_num", "neg", "reciprocal",
    "relu", "round", "rsqrt", "sigmoid", "sign", "sin", "sinh", "sqrt", "tan", "tanh", "trunc", "view_as_complex",
    "view_as_real",
):
    _add_unary(_name)
# fmt: on
Tensor.__neg__, Tensor.__abs__, Tensor.__invert__ = Tensor.neg, Tensor.abs, Tensor.bitwise_not
Tensor.real = Tensor.imag = property(lambda self: apply("real", self))


def _is_operand(value: Any) -> bool:
    return isinstance(value, (Tensor, int, float))


def _add_binary(name: str, operator: str = "", has_in_place: bool = False) -> None:
    both(lambda input, other: apply(name, input, other), name)
    if operator:
        method(
            lambda self, other: apply(name, self, other) if _is_operand(other) else NotImplemented, f"__{operator}__"
        )
        method(
            lambda self, other: apply(name, other, self) if _is_operand(other) else NotImplemented, f"__r{operator}__"
        )
    if has_in_place:
        method(
            method(lambda self, other: written(self, apply(f"{name}_", self, other)), f"{name}_"), f"__i{operator}__"
        )


for _name, _operator in (
    ("add", "add"),
    ("sub", "sub"),
    ("mul", "mul"),
    ("div", "truediv"),
    ("floor_divide", "floordiv"),
    ("remainder", "mod"),
    ("pow", "pow"),
    ("bitwise_and", "and"),
    ("bitwise_or", "or"),
    ("bitwise_xor", "xor"),
):
    _add_binary(_name, _operator, has_in_place=True)
for _name in ("eq", "ne", "lt", "le", "gt", "ge", "matmul"):
    _add_binary(_name, _name)
for _name in ("atan2", "bmm", "complex", "logical_and", "logical_or", "maximum", "minimum", "mm", "polar"):
    _add_binary(_name)


@both
def div(input: Any, other: Any, *, rounding_mode: Any = None) -> Any:
    return apply({None: "div", "floor": "floor_divide"}[rounding_mode], input, other)


@both
def square(input: Any) -> Any:
    return input**2


@both
def clamp(input: Any, min: Any = None, max: Any = None) -> Any:
    return apply("clamp", input, min, max)


@method
def clamp_(self: Any, min: Any = None, max: Any = None) -> Any:
    return written(self, apply("clamp_", self, min, max))


both(clamp, "clip")
both(lambda input, min: clamp(input, min), "clamp_min")
both(lambda input, max: clamp(input, None, max), "clamp_max")
both(lambda input, diagonal=0: apply("tril", input, diagonal), "tril")
both(lambda input, diagonal=0: apply("triu", input, diagonal), "triu")


@function
def where(condition: Any, input: Any, other: Any) -> Any:
    return apply("where", condition, input, other)


@both
def masked_fill(input: Any, mask: Any, value: Any) -> Any:
    return apply("masked_fill", input, mask, value)


@method
def masked_fill_(self: Any, mask: Any, value: Any) -> Any:
    return written(self, apply("masked_fill_", self, mask, value))


@method
def copy_(self: Any, src: Any, non_blocking: bool = False) -> Any:
    return written(self, apply("copy_", self, src))


@method
def normal_(self: Any, *args: Any, **kwargs: Any) -> Any:
    return copy_(self, apply("empty", (), dtype=self.dtype.number))


method(copy_, "fill_")
method(lambda self: copy_(self, 0), "zero_")
method(normal_, "uniform_")
method(normal_, "bernoulli_")


@function
def einsum(equation: str, *operands: Any) -> Any:
    return apply("einsum", *(operands[0] if isinstance(operands[0], (list, tuple)) else operands), equation=equation)


@both
def outer(input: Any, vec2: Any) -> Any:
    if input.ndim != 1 or vec2.ndim != 1:
        raise RuntimeError(f"outer() needs two vectors, and got {[*input.shape]} and {[*vec2.shape]}")
    return input.unsqueeze(1) * vec2
