from typing import Any

import _native
from _native import apply

from ._arguments import check_fits, check_flags, check_generator, check_number, check_positive
from ._tensor import FUNCTIONS, Tensor, both, function, method, overwritten, scrambled, written


def _unary(rule: str) -> Any:
    return lambda input: apply(rule, input)


def _add_unary(name: str, rule: str) -> None:
    both(_unary(rule), name)
    method(lambda self: overwritten(self, apply(rule, self)), f"{name}_")


# fmt: off
for _name in (
    "abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "bitwise_not", "ceil", "cos", "cosh", "erf", "erfc",
    "erfinv", "exp", "exp2", "expm1", "floor", "log", "log10", "log1p", "log2", "logit", "neg", "reciprocal", "relu",
    "round", "rsqrt", "sigmoid", "sign", "sin", "sinc", "sinh", "sqrt", "tan", "tanh", "trunc",
):
    _add_unary(_name, _name)
# fmt: on
for _name in ("cos", "sin", "tan"):
    _add_unary(f"arc{_name}", f"a{_name}")
for _name in ("angle", "isfinite", "isinf", "isnan", "logical_not"):
    both(_unary(_name), _name)
for _name in ("view_as_complex", "view_as_real"):
    function(_unary(_name), _name)


@both
def nan_to_num(input: Any, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    for value in (nan, posinf, neginf):
        check_number(0 if value is None else value, "a replacement")
    return apply("nan_to_num", input)


def _imaginary_part(input: Any) -> Any:
    if not input.is_complex():
        raise RuntimeError(f"a tensor of type {input.dtype} has no imaginary part")
    return apply("real", input)


function(lambda input: input.real, "real")
function(lambda input: input.imag, "imag")
Tensor.__pos__ = lambda self: self
Tensor.__neg__, Tensor.__abs__, Tensor.__invert__ = Tensor.neg, Tensor.abs, Tensor.bitwise_not
Tensor.real = property(lambda self: apply("real", self) if self.is_complex() else self)
Tensor.imag = property(_imaginary_part)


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


def _add_between_tensors(name: str, define: Any = both) -> None:
    define(lambda input, other: apply(name, input, other), name)


def _with_a_tensor(name: str, input: Any, other: Any) -> Any:
    if _native.is_a(input, (int, float)) and _native.is_a(other, (int, float)):
        raise TypeError(f"torch.{name} needs a tensor, and got two numbers")
    return apply(name, input, other)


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
for _name in ("atan2", "bmm", "logical_and", "logical_or", "logical_xor", "maximum", "minimum", "mm"):
    _add_between_tensors(_name)
for _name in ("complex", "polar"):
    _add_between_tensors(_name, function)
for _name in ("bitwise_and", "bitwise_or", "bitwise_xor", "remainder"):
    function((lambda name: lambda input, other: _with_a_tensor(name, input, other))(_name), _name)


def _add_scaled(name: str) -> None:
    def scaled(rule: str, input: Any, other: Any, alpha: Any) -> Any:
        if _native.is_a(alpha, int) and not isinstance(alpha, bool) and _native.holds(alpha == 1):
            return apply(rule, input, other)
        check_number(alpha, "alpha")
        if not _is_operand(other) or isinstance(alpha, bool):
            _native.give_up(f"{name}() with these arguments is not modelled")
        exact = apply(name, input, other).dtype
        if isinstance(alpha, float) and not (exact.is_floating_point or exact.is_complex):
            raise RuntimeError(f"alpha must be an integer for a result of type {exact}")
        return apply(rule, input, other * alpha)

    both(lambda input, other, *, alpha=1: scaled(name, input, other, alpha), name)
    method(lambda self, other, *, alpha=1: written(self, scaled(f"{name}_", self, other, alpha)), f"{name}_")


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


both(lambda input, exponent: _with_a_tensor("pow", input, exponent), "pow")
both(lambda input, other: apply("div", input, other), "true_divide")
for _name, _same in (("divide", "div"), ("multiply", "mul"), ("subtract", "sub")):
    both(FUNCTIONS[_same], _name)
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    method((lambda name: lambda self, other: self.copy_(apply(name, self, other)))(_name), f"{_name}_")


@both
def square(input: Any) -> Any:
    return input**2


def _limits(input: Any, *limits: Any) -> Any:
    """Beside a number, the other limit is read as a number too."""
    if not any([_native.is_a(limit, (int, float)) for limit in limits]):
        return limits
    for limit in limits:
        if _native.is_a(limit, Tensor) and limit.ndim > 0:
            raise TypeError("the limits of clamp() must be both numbers or both tensors")
        if input.is_floating_point():
            check_fits(limit, input.dtype)
    return [limit.clone() if _native.is_a(limit, Tensor) else limit for limit in limits]


@both
def clamp(input: Any, min: Any = None, max: Any = None) -> Any:
    return apply("clamp", input, *_limits(input, min, max))


@method
def clamp_(self: Any, min: Any = None, max: Any = None) -> Any:
    return written(self, apply("clamp_", self, *_limits(self, min, max)))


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
    check_fits(value, input.dtype)
    return apply("masked_fill", input, mask, value)


@method
def masked_fill_(self: Any, mask: Any, value: Any) -> Any:
    check_fits(value, self.dtype)
    return written(self, apply("masked_fill_", self, mask, value))


@method
def copy_(self: Any, src: Any, non_blocking: bool = False) -> Any:
    if non_blocking is not False:
        check_flags(non_blocking=non_blocking)
    return written(self, apply("copy_", self, src))


@method
def fill_(self: Any, value: Any) -> Any:
    if _native.is_a(value, Tensor) and value.ndim > 0:
        raise RuntimeError(f"fill_() needs one number, and got the shape {[*value.shape]}")
    check_fits(value, self.dtype)
    return copy_(self, value.clone() if _native.is_a(value, Tensor) else value)


method(lambda self: copy_(self, 0), "zero_")


def _check_drawable(tensor: Any, name: str, generator: Any) -> None:
    check_generator(generator)
    if not (tensor.is_floating_point() or tensor.is_complex()):
        raise RuntimeError(f"{name}() draws floats, and the tensor is {tensor.dtype}")


@method
def normal_(self: Any, mean: Any = 0, std: Any = 1, *, generator: Any = None) -> Any:
    check_number(mean, "the mean")
    check_number(std, "std", 0)
    _check_drawable(self, "normal_", generator)
    return scrambled(self)


@method
def uniform_(self: Any, low: Any = 0, /, to: Any = 1, *, generator: Any = None) -> Any:
    check_number(low, "the lower bound")
    check_number(to, "the upper bound", low if _native.is_a(low, (int, float)) and _native.is_known(low) else None)
    _check_drawable(self, "uniform_", generator)
    check_fits(low, self.dtype)
    check_fits(to, self.dtype)
    return copy_(self, apply("rand", ()) * (to - low) + low)


@method
def exponential_(self: Any, lambd: Any = 1, *, generator: Any = None) -> Any:
    check_generator(generator)
    check_positive(lambd, "lambd")
    if not self.is_floating_point():
        raise RuntimeError(f"exponential_() draws real floats, and the tensor is {self.dtype}")
    return scrambled(self)


@method
def bernoulli_(self: Any, p: Any = 0.5, *, generator: Any = None) -> Any:
    check_generator(generator)
    if _native.is_a(p, Tensor):
        return copy_(self, apply("bernoulli", p).to(self.dtype))
    check_number(p, "the probability", 0, 1)
    return copy_(self, (apply("rand", self.shape) < p).to(self.dtype))


@function
def einsum(equation: str, *operands: Any) -> Any:
    return apply("einsum", *(operands[0] if isinstance(operands[0], (list, tuple)) else operands), equation=equation)


@both
def outer(input: Any, vec2: Any) -> Any:
    if input.ndim != 1 or vec2.ndim != 1:
        raise RuntimeError(f"outer() needs two vectors, and got {[*input.shape]} and {[*vec2.shape]}")
    return input.unsqueeze(1) * vec2
