"""Runs a pipeline file at concrete sizes."""

import runpy
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

WeightGroup = tuple[str, str, tuple[int, ...], int, dict[int, str]]
Weights = tuple[str, list[WeightGroup], list[tuple[str, str, str]]]


class Section(dict[Any, Any]):
    """A config mapping, whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@dataclass
class Run:
    config: Section = field(default_factory=Section)
    dims: Mapping[str, int] = field(default_factory=dict)
    release: str | None = None
    graph_inputs: dict[str, int | None] | None = None
    stored_weights: Weights | None = None
    warnings: list[str] = field(default_factory=list)


current = Run()


def _with_sections(value: Any) -> Any:
    if isinstance(value, Mapping):
        return Section({key: _with_sections(item) for key, item in value.items()})
    return [_with_sections(item) for item in value] if isinstance(value, list) else value


def run(
    pipeline: Path,
    config: Mapping[str, Any] | None = None,
    dims: Mapping[str, int] | None = None,
    release: str | None = None,
    graph_inputs: dict[str, int | None] | None = None,
    stored_weights: Weights | None = None,
) -> list[str]:
    """Executes `pipeline` and returns its warnings. Whatever it raises passes through."""
    from shapeproof._devices import simulated_gpus

    current.config.clear()
    current.config.update(_with_sections(config or {}))
    current.dims, current.release, current.warnings = dims or {}, release, []
    current.graph_inputs, current.stored_weights = graph_inputs, stored_weights
    folder = pipeline.resolve().parent
    sys.path.insert(0, str(folder))
    try:
        with simulated_gpus(current.dims.get("gpus", 1)):
            runpy.run_path(str(pipeline), run_name="__main__")
    finally:
        sys.path.remove(str(folder))
        # Its helper modules may have read this run's config.
        for name, module in list(sys.modules.items()):
            if Path(vars(module).get("__file__") or "").parent == folder:
                del sys.modules[name]
    return current.warnings
