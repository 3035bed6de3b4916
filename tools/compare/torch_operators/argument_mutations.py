"""Changes to a call's expression. One that does not apply raises IndexError, as a choice from nothing does."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from keyword import iskeyword, kwlist
from random import Random
from typing import NamedTuple

import torch

from .calls import Call, Operand, imported_names
from .operand_mutations import DTYPES, any_operand, retyped

type Mutation = Callable[[Call, Random], Call]

STRANGERS = ("None", "None", "2", "1.5", "True", "'text'", "[1]", "(1, 2)", "torch.tensor(1)", "torch.tensor(0.5)")
# For an optional parameter, by its type in a schema or the type of its default.
VALUES_OF_TYPE = {
    "bool": ("True", "False"),
    "int": ("-1", "0", "1", "2"),
    "float": ("-1.0", "0.0", "0.5", "2.0"),
    "number": ("-1", "2", "0.5", "True"),
    "List[int]": ("[]", "[0]", "[1, 2]", "2"),
    "dtype": tuple(map(str, DTYPES)),
    "memory_format": ("torch.contiguous_format", "torch.channels_last", "torch.preserve_format"),
}
NOT_COMPARED = ("device", "pin_memory", "layout", "requires_grad")


class Parameter(NamedTuple):
    name: str
    type: str


def parsed(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def on_syntax(change: Callable[[ast.expr, Random], None]) -> Mutation:
    """Makes a mutation of a function that edits the expression's tree in place."""

    def mutation(call: Call, rng: Random) -> Call:
        change(tree := parsed(call.expression), rng)
        return replace(call, expression=ast.unparse(tree))

    return mutation


def any_node[T](tree: ast.expr, kind: type[T], rng: Random, such_that: Callable[[T], object] = bool) -> T:
    return rng.choice([node for node in ast.walk(tree) if isinstance(node, kind) and such_that(node)])


def any_constant(tree: ast.expr, kind: type, rng: Random) -> ast.Constant:
    return any_node(tree, ast.Constant, rng, lambda node: type(node.value) is kind)


def outermost_call(tree: ast.expr) -> ast.Call:
    if not isinstance(tree, ast.Call):
        raise IndexError
    return tree


def schemas_of(function: ast.expr) -> list[torch.FunctionSchema]:
    match function:
        case ast.Attribute(ast.Attribute(_, "linalg" | "fft" | "special" as module), name):
            return torch._C._jit_get_schemas_for_operator(f"aten::{module}_{name}")
        case ast.Attribute(_, name):
            return torch._C._jit_get_schemas_for_operator(f"aten::{name}")
    return []


def parameters(call: ast.Call, rng: Random) -> list[Parameter]:
    """From the Python signature of what is called, or else from the schema of one of its overloads."""
    name = ast.unparse(call.func)
    is_method = not all(part.isidentifier() for part in name.split(".")) or name.split(".")[0] not in imported_names()
    if not is_method:
        with suppress(AttributeError, TypeError, ValueError):
            signature = inspect.signature(eval(name, imported_names()))
            return [Parameter(key, type(entry.default).__name__) for key, entry in signature.parameters.items()]
    schema = rng.choice(schemas_of(call.func))
    return [
        Parameter("input" if entry.name == "self" else entry.name, str(entry.type))
        for entry in schema.arguments[is_method:]
        if not entry.is_out
    ]


def off_limits(call: ast.Call) -> set[str | None]:
    return {*NOT_COMPARED, *(keyword.arg for keyword in call.keywords)}


@on_syntax
def integer(tree: ast.expr, rng: Random) -> None:
    node = any_constant(tree, int, rng)
    old = ast.literal_eval(node)
    node.value = rng.choice([0, 1, -1, -old - 1, old + 1, 2 * old + 3])


@on_syntax
def fraction(tree: ast.expr, rng: Random) -> None:
    any_constant(tree, float, rng).value = rng.choice([0.0, -0.5, 1.0, 2.5, 2])


@on_syntax
def flag(tree: ast.expr, rng: Random) -> None:
    node = any_constant(tree, bool, rng)
    node.value = not node.value


@on_syntax
def length(tree: ast.expr, rng: Random) -> None:
    node = rng.choice([node for node in ast.walk(tree) if isinstance(node, ast.List | ast.Tuple)])
    node.elts = rng.choice([[], node.elts[1:], node.elts[:-1], node.elts + node.elts[-1:], [*node.elts, parsed("1")]])


@on_syntax
def other_type(tree: ast.expr, rng: Random) -> None:
    call = any_node(tree, ast.Call, rng)
    position = rng.choice(range(len(call.args) + len(call.keywords)))
    stranger = parsed(rng.choice(STRANGERS))
    if position < len(call.args):
        call.args[position] = stranger
    else:
        call.keywords[position - len(call.args)].value = stranger


@on_syntax
def dropped(tree: ast.expr, rng: Random) -> None:
    call = any_node(tree, ast.Call, rng)
    if call.keywords and rng.random() < 0.7:
        call.keywords.remove(rng.choice(call.keywords))
    else:
        call.args.pop()


@on_syntax
def by_keyword(tree: ast.expr, rng: Random) -> None:
    call = any_node(tree, ast.Call, rng, lambda node: node.args)
    names = [parameter.name for parameter in parameters(call, rng) if parameter.name not in off_limits(call)]
    first = rng.randrange(len(call.args))
    if any(map(iskeyword, names[first:])):
        raise IndexError
    call.keywords += [ast.keyword(names[at], call.args[at]) for at in range(first, len(call.args))]
    del call.args[first:]


@on_syntax
def option_added(tree: ast.expr, rng: Random) -> None:
    call = any_node(tree, ast.Call, rng)
    later = parameters(call, rng)[len(call.args) :]
    name, kind = rng.choice([parameter for parameter in later if parameter.name not in {*off_limits(call), *kwlist}])
    kind = kind.removeprefix("Optional[").removesuffix("]") if kind.startswith("Optional[") else kind
    values = VALUES_OF_TYPE.get(name) or VALUES_OF_TYPE.get(kind, STRANGERS)
    call.keywords.append(ast.keyword(name, parsed(rng.choice(values))))


def as_method(call: ast.Call, suffix: str) -> None:
    match call.func:
        case ast.Attribute(ast.Name("torch"), name) if hasattr(torch.Tensor, name + suffix):
            call.func = ast.Attribute(call.args.pop(0), name + suffix)
        case ast.Attribute(owner, name) if isinstance(owner, ast.Name) and hasattr(torch.Tensor, name + suffix):
            call.func = ast.Attribute(owner, name + suffix)
        case ast.Attribute(owner, name) if hasattr(torch.nn.functional, name + suffix):
            call.func = ast.Attribute(owner, name + suffix)


@on_syntax
def method(tree: ast.expr, _: Random) -> None:
    as_method(outermost_call(tree), "")


@on_syntax
def in_place(tree: ast.expr, _: Random) -> None:
    as_method(outermost_call(tree), "_")


@on_syntax
def module_mode(tree: ast.expr, rng: Random) -> None:
    call = outermost_call(tree)
    module = ast.unparse(outermost_call(call.func))
    call.func = parsed(f"{module}.{rng.choice(['eval()', 'eval()', 'double()', 'bfloat16()'])}")


def with_out(call: Call, rng: Random) -> Call:
    """Into an empty tensor or one like an operand, or into a pair for values and indices."""
    tree = outermost_call(parsed(call.expression))
    if not ast.unparse(tree.func).startswith("torch.") or any(keyword.arg == "out" for keyword in tree.keywords):
        return call
    like = any_operand(call, rng)[1].values if call.used() else torch.zeros(0)
    out = Operand(rng.choice([like, like.new_zeros(0), like.new_zeros(0)]), "zeros")
    out = rng.choice([out, replace(retyped(out, rng.choice(DTYPES), rng), maker="zeros")])
    names = f"x{len(call.operands)}"
    if any(len(schema.returns) == 2 for schema in schemas_of(tree.func)) and rng.random() < 0.7:
        names = f"({names}, x{len(call.operands) + 1})"
    tree.keywords.append(ast.keyword("out", parsed(names)))
    second = Operand(torch.zeros(0, dtype=rng.choice([torch.int64, like.dtype])), "zeros")
    return replace(call, expression=ast.unparse(tree), operands=(*call.operands, out, second))


def symbolic_integer(call: Call, rng: Random) -> Call:
    tree = parsed(call.expression)
    any_constant(tree, int, rng).value = marker = "the dim"
    return replace(call, expression=ast.unparse(tree).replace(repr(marker), "n"), largest_n=call.largest_n or 4)


# Some stand twice, to be drawn more often.
ARGUMENT_MUTATIONS = (
    *(integer, integer, integer, fraction, flag, length, length, other_type, symbolic_integer),
    *(dropped, by_keyword, option_added, option_added, method, in_place, with_out, module_mode),
)
