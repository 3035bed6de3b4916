"""The models of what PyTorch writes in Python have its signatures, so a call that they cannot bind is an error."""

import importlib
import inspect
import itertools
import re

import pytest
import torch

from tests.support.statements import disagreements

HEADER = """import inspect
import torch
def parameters(function, opaque):
    return [
        (one.name, one.kind, "..." if one.name in opaque and one.default is not one.empty else one.default)
        for one in inspect.signature(function).parameters.values()
    ]
empty = inspect.Parameter.empty
"""
COMPLETE = [
    "torch.distributions",
    "torch.nn",
    "torch.nn.functional",
    "torch.nn.init",
    "torch.optim",
    "torch.optim.lr_scheduler",
    "torch.optim.swa_utils",
]
# The models have a part of these.
PARTIAL = [
    "torch.amp",
    "torch.cuda.amp",
    "torch.distributions.constraints",
    "torch.distributions.utils",
    "torch.nn.attention",
    "torch.nn.parallel",
    "torch.nn.parameter",
    "torch.nn.utils",
    "torch.nn.utils.parametrizations",
    "torch.nn.utils.parametrize",
    "torch.nn.utils.rnn",
]
# PyTorch's own helpers, and products for 8-bit floats and for groups, whose kernels have no rules.
LEFT_OUT = re.compile(
    r"factory_kwargs|assert_int_or_pair|boolean_dispatch|(has|handle)_torch_function.*|(scaled|grouped).*_mm"
)


def is_literal(value):
    return all(map(is_literal, value)) if isinstance(value, tuple) else isinstance(value, int | float | str | None)


def unwrapped(function):
    """A function that dispatches on a flag has the signature of either branch."""
    branches = torch._jit_internal.boolean_dispatched.get(function)
    return branches["if_false"] if branches else function


def comparison(path, function, first=0):
    rows, opaque = [], []
    for one in list(inspect.signature(unwrapped(function)).parameters.values())[first:]:
        if one.default is not one.empty and not is_literal(one.default):
            opaque.append(one.name)
        default = "'...'" if one.name in opaque else "empty" if one.default is one.empty else repr(one.default)
        rows.append(f"({one.name!r}, {int(one.kind)}, {default})")
    return f"assert parameters({path}, {opaque})[{first}:] == [{', '.join(rows)}]"


def constructor(path, cls):
    """The tensor classes are made in `__new__`."""
    real = cls.__new__ if issubclass(cls, torch.Tensor) else cls.__init__
    return [comparison(f"{path}.__init__", real, 1)] if inspect.isfunction(real) else []


def public(namespace):
    for name, value in vars(importlib.import_module(namespace)).items():
        is_torchs = callable(value) and (getattr(value, "__module__", None) or "").startswith("torch.")
        if not is_torchs or name.startswith("_") or LEFT_OUT.fullmatch(name):
            continue
        if value.__module__ == namespace or not namespace.endswith(("init", "lr_scheduler", "swa_utils")):
            yield f"{namespace}.{name}", value


def required(namespace):
    for path, value in public(namespace):
        if inspect.isfunction(value) and not value.__code__.co_name.startswith("deprecated_"):
            yield comparison(path, value)
        elif inspect.isclass(value):
            yield from constructor(path, value)
            if issubclass(value, torch.nn.Module):
                yield comparison(f"{path}.forward", value.forward, 1)
        else:
            yield f"assert callable({path})"


def optional(namespace):
    """The other methods, and the private base classes."""
    bases = {}
    for path, cls in public(namespace):
        for base in cls.__mro__[:-1] if inspect.isclass(cls) and not issubclass(cls, torch.Tensor) else ():
            is_private = base.__name__.startswith("_")
            methods = vars(base).items() if base is cls or is_private else ()
            named = [(name, one) for name, one in methods if inspect.isfunction(one) and not name.startswith("_")]
            yield from [comparison(f"{path}.{name}", getattr(cls, name), 1) for name, _ in named]
            if is_private and "__init__" in vars(base) and base.__module__.startswith("torch.nn.modules"):
                bases[f"{base.__module__}.{base.__name__}"] = base
    for path, base in bases.items():
        yield from constructor(path, base)


def faults(statements, folder):
    """A script holds many of them, and goes on past one that is unknown."""
    scripts = ["\n".join(some) for some in itertools.batched(statements, 40)]
    assert scripts
    return list(disagreements(HEADER, dict.fromkeys(scripts, "proved"), folder).values())


@pytest.mark.parametrize("namespace", COMPLETE)
def test_each_public_name_has_its_real_signature(namespace, tmp_path):
    assert faults(required(namespace), tmp_path) == []


def test_no_other_signature_differs(tmp_path):
    statements = [text for namespace in COMPLETE + PARTIAL for text in optional(namespace)]
    statements += [text for namespace in PARTIAL for text in required(namespace)]
    assert [fault for fault in faults(statements, tmp_path) if fault[0] != "unknown"] == []


def test_no_real_attribute_of_a_module_is_an_error(tmp_path):
    modules = [torch.nn.Module(), torch.nn.ModuleDict(), torch.nn.Sequential()]
    statements = [f"assert [torch.nn.{type(one).__name__}().{name}]" for one in modules for name in dir(one)]
    assert [fault for fault in faults(statements, tmp_path) if fault[0] != "unknown"] == []
