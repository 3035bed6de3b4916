from typing import Any

import _native
import _stored

from .. import _capture
from .._tensor import CAPTURES
from ._exported import described


class TrainingMode:
    EVAL, PRESERVE, TRAINING = 0, 1, 2


class ONNXProgram:
    _is_frozen = True

    def __init__(self, graph: Any) -> None:
        self._graph = graph

    def save(self, destination: Any, **options: Any) -> None:
        if _native.is_known(destination):
            _stored.save(destination, "onnx", self._graph)

    def optimize(self) -> None:
        pass


def is_in_onnx_export() -> bool:
    return "onnx" in CAPTURES


def export(
    model: Any,
    args: Any = (),
    f: Any = None,
    *,
    kwargs: Any = None,
    dynamo: bool = True,
    training: int = TrainingMode.EVAL,
    **options: Any,
) -> Any:
    if isinstance(model, _native.import_module("torch.export").ExportedProgram):
        return _native.unmodelled("the exported graph")
    inputs = args if isinstance(args, tuple) else (args,)
    if not kwargs and inputs and isinstance(inputs[-1], dict):
        inputs, kwargs = inputs[:-1], inputs[-1]
    if dynamo:
        result = _capture.run(("onnx", "export"), model, inputs, kwargs or {})
    else:
        # The older exporter traces the model, in the mode that it is asked for.
        is_training = model.training if training == TrainingMode.PRESERVE else training == TrainingMode.TRAINING
        result = _capture.trace_in_mode(("onnx", "trace"), model, inputs, kwargs or {}, is_training)
    program = ONNXProgram(described(inputs, result, {**options, "kwargs": kwargs}))
    if not _native.is_a(f, type(None)):
        program.save(f)
    return program if dynamo else None
