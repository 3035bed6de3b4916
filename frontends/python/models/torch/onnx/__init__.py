from typing import Any

import _native

from .. import _capture
from .._tensor import CAPTURES


class TrainingMode:
    EVAL, PRESERVE, TRAINING = 0, 1, 2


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
        _capture.run(("onnx", "export"), model, inputs, kwargs or {})
        return _native.unmodelled("the exported graph")
    # The older exporter traces the model, in the mode that it is asked for.
    is_training = model.training if training == TrainingMode.PRESERVE else training == TrainingMode.TRAINING
    _capture.trace_in_mode(("onnx", "trace"), model, inputs, kwargs or {}, is_training)
    return None
