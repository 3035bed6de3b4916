"""What is certain of an exported graph: its inputs, and its outputs for inputs like the example."""

from typing import Any

import _native

from .._tensor import Tensor


def _port(name: str, tensor: Tensor, dynamic_axes: Any) -> tuple[str, tuple[str, list[Any]]]:
    axes = dynamic_axes.get(name, {})
    sizes = [*tensor.shape]
    for axis in axes:
        sizes[axis] = axes[axis] if isinstance(axes, dict) else f"{name}_dynamic_axes_{axis}"
    return name, (tensor.dtype._name, sizes)


def _ports(role: str, tensors: Any, names: Any, dynamic_axes: Any) -> list[Any]:
    """A name that the exporter makes up is not followed, and one in angle brackets stands for it."""
    names = [*(names or ()), *[f"<{role} {number}>" for number in range(len(tensors))]]
    return [_port(name, tensor, dynamic_axes or {}) for name, tensor in zip(names, tensors, strict=False)]


class Exported:
    _is_frozen = True
    optional = ()

    def __init__(self, inputs: Any, outputs: Any, options: dict[str, Any]) -> None:
        self.inputs = _ports("input", inputs, options.get("input_names"), options.get("dynamic_axes"))
        self.outputs = _ports("output", outputs, options.get("output_names"), options.get("dynamic_axes"))
        self._example = [tuple(tensor.shape) for tensor in inputs]
        self._results = [(tensor.dtype._name, tuple(tensor.shape)) for tensor in outputs]

    def run(self, feeds: list[Any]) -> Any:
        if [feed.shape for feed in feeds] != self._example:
            _native.give_up("an export may fix sizes that it calls dynamic; check the exported file for other shapes")
        _native.assuming("ONNX Runtime has kernels for the exported operators")
        return self._results


def described(inputs: Any, result: Any, options: dict[str, Any]) -> Any:
    """The exporter drops an input that no output needs, and makes inputs of the weights that it does not export."""
    outputs = result if _native.is_a(result, (list, tuple)) else (result,)
    are_tensors = all([_native.is_a(value, Tensor) and _native.is_known(value) for value in (*inputs, *outputs)])
    is_plain = options.get("export_params", True) and not options.get("dynamic_shapes") and not options.get("kwargs")
    if not (are_tensors and is_plain and _native.are_all_used(inputs, outputs)):
        return _native.unknown_value("the inputs and outputs of this exported graph are not followed")
    if any([_native.values_vary([tuple(tensor.shape)]) for tensor in outputs]):
        return _native.unknown_value("data decides the shape of an output of this exported graph")
    return Exported(inputs, outputs, options)
