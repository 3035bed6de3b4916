from typing import Any

from _native import apply

from ._tensor import FUNCTIONS, Tensor, as_argument, both, function, method, overwritten, written


def _add_unary(name: str, rule: str) -> None:
    both(lambda input: apply(rule, input), name)
    method(lambda self: overwritten(self, apply(rule, self)), f"{name}_")


# fmt: off
for _name in (
    "abs", "acos", "angle", "asin", "atan", "bitwise_not", "ceil", "cos", "cosh", "erf", "exp", "expm1", "floor",
    "isfinite", "isinf", "isnan", "log", "log10", "log1p", "log2", "neg", "reciprocal",
    "relu", "round", "rsqrt", "sigmoid", "sign", "sin", "sinh", "sqrt", "tan", "tanh", "trunc", "view_as_complex",
    "view_as_real",
):
    _add_unary(_name, _name)
# These have the shapes and types of another function, whose values are not followed either.
for _name in ("acosh", "arccos", "arcsin", "arctan", "asinh", "atanh", "erfc", "erfinv", "exp2", "logit", "sinc"):
    _add_unary(_name, "erf")
# fmt: on
both(lambda input: apply("logical_not", input), "logical_not")
both(lambda input, nan=0.0, posinf=None, neginf=None: apply("nan_to_num", input), "nan_to_num")
function(lambda input: input.real, "real")
function(lambda input: input.imag, "imag")
Tensor.__pos__ = lambda self: self
Tensor.__neg__, Tensor.__abs__, Tensor.__invert__ = Tensor.neg, Tensor.abs, Tensor.bitwise_not
Tensor.real = Tensor.imag = property(lambda self: apply("real", self))


def _is_operand(value: Any) -> bool:
    return isinstance(value, (Tensor, int, float))


def _add_binary(name: str, operator: str, has_in_place: bool = False) -> None:
    both(lambda input, other: apply(name, input, other), name)
    method(lambda self, other: apply(name, self, other) if _is_operand(other) else NotImplemented, f"__{operator}__")
    method(lambda self, other: apply(name, other, self) if _is_operand(other) else NotImplemented, f"__r{operator}__")
    if has_in_place:
        method(
            method(lambda self, other: written(self, apply(f"{name}_", self, other)), f"{name}_"), f"__i{operator}__"
        )


def _add_between_tensors(name: str) -> None:
    both(lambda input, other: apply(name, input, as_argument(other, name)), name)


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
    _add_between_tensors(_name)


def _add_scaled(name: str) -> None:
    def scaled(other: Any, alpha: Any) -> Any:
        return other if alpha is None else other * alpha

    both(lambda input, other, *, alpha=None: apply(name, input, scaled(other, alpha)), name)
    method(lambda self, other, *, alpha=None: written(self, apply(f"{name}_", self, scaled(other, alpha))), f"{name}_")


_add_scaled("add")
_add_scaled("sub")


@both
def div(input: Any, other: Any, *, rounding_mode: Any = None) -> Any:
    if rounding_mode is None:
        return apply("div", input, other)
    if rounding_mode not in ("floor", "trunc"):
        raise RuntimeError(f"there is no rounding mode '{rounding_mode}'")
    # The rule follows values only above zero, where the two modes agree.
    return apply("floor_divide", input, other)


both(lambda input, exponent: apply("pow", input, exponent), "pow")
both(lambda input, other: apply("logical_or", input, other), "logical_xor")
for _name, _same in (("divide", "div"), ("true_divide", "div"), ("multiply", "mul"), ("subtract", "sub")):
    both(FUNCTIONS[_same], _name)
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    method(lambda self, other, name=_name: self.copy_(apply(name, self, other)), f"{_name}_")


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
method(clamp_, "clip_")
method(lambda self, min: clamp_(self, min), "clamp_min_")
method(lambda self, max: clamp_(self, None, max), "clamp_max_")
method(lambda self, diagonal=0: overwritten(self, self.tril(diagonal)), "tril_")
method(lambda self, diagonal=0: overwritten(self, self.triu(diagonal)), "triu_")
method(lambda self: self.mul_(self), "square_")
method(lambda self, condition, other: apply("where", condition, self, other), "where")
both(lambda input, min: clamp(input, min), "clamp_min")
both(lambda input, max: clamp(input, None, max), "clamp_max")
both(lambda input, diagonal=0: apply("tril", input, diagonal), "tril")
both(lambda input, diagonal=0: apply("triu", input, diagonal), "triu")


@function
def where(condition: Any, input: Any = None, other: Any = None) -> Any:
    if input is None and other is None:
        return condition.nonzero(as_tuple=True)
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


method(lambda self, value: copy_(self, value), "fill_")
method(lambda self: copy_(self, 0), "zero_")
method(normal_, "uniform_")
method(normal_, "bernoulli_")
method(normal_, "exponential_")


@function
def einsum(equation: str, *operands: Any) -> Any:
    return apply("einsum", *(operands[0] if isinstance(operands[0], (list, tuple)) else operands), equation=equation)


@both
def outer(input: Any, vec2: Any) -> Any:
    if input.ndim != 1 or vec2.ndim != 1:
        raise RuntimeError(f"outer() needs two vectors, and got {[*input.shape]} and {[*vec2.shape]}")
    return input.unsqueeze(1) * vec2
