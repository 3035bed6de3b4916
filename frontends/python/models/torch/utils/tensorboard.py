"""A class, so that a program can derive its logger from it. Its methods have rows."""

from typing import Any

import _native
from _effects import Handle

from .. import _capture


class SummaryWriter(Handle):  # type: ignore[misc]
    _is_frozen = True
    _real_name = "tensorboard.SummaryWriter"

    def __init__(self, log_dir: Any = None, *args: Any, **options: Any) -> None:
        self._ask("__init__")
        folder = options.get("logdir", log_dir)
        # The default has the date and the host in it, for which this stands.
        _native.set_own(self, "log_dir", "runs/Jan01_00-00-00_host" if _native.is_a(folder, type(None)) else folder)

    def get_logdir(self) -> Any:
        return self.log_dir

    def add_graph(self, model: Any, input_to_model: Any = None, *args: Any, **options: Any) -> None:
        inputs = input_to_model if isinstance(input_to_model, (tuple, list)) else (input_to_model,)
        _capture.trace_in_mode(("trace",), model, inputs, {}, is_training=False)


writer = _native.import_module(__name__)
