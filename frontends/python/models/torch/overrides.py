from typing import Any

import _native


def has_torch_function_variadic(*values: Any) -> bool:
    return any([_native.defines(type(value), "__torch_function__") for value in values])


def has_torch_function(values: Any) -> bool:
    return has_torch_function_variadic(*values)


has_torch_function_unary = has_torch_function_variadic
