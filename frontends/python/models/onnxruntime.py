"""ONNX Runtime's InferenceSession, over a graph of the project or one that the program has exported."""

from typing import Any

import _filesystem
import _gpus
import _native
import _stored
import numpy

_TYPE_NAMES = {"float32": "float", "float64": "double"}
_NO_TENSOR = "?"
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
__version__ = _native.installed_version("onnxruntime") or _native.unknown_text("the version of ONNX Runtime")


class InvalidArgument(Exception):
    pass


class GraphOptimizationLevel:
    ORT_DISABLE_ALL, ORT_ENABLE_BASIC, ORT_ENABLE_EXTENDED, ORT_ENABLE_ALL = 0, 1, 2, 99


class ExecutionMode:
    ORT_SEQUENTIAL, ORT_PARALLEL = 0, 1


class SessionOptions:
    def add_session_config_entry(self, key: str, value: str) -> None:
        pass


def set_default_logger_severity(severity: int) -> None:
    pass


def _has_cuda() -> bool:
    """That depends on which build of the runtime is installed."""
    return _gpus.are_present() and _native.shared_int(0, 1) == 1


def get_available_providers() -> list[str]:
    return [_CUDA, _CPU] if _has_cuda() else [_CPU]


def get_device() -> str:
    return "GPU" if _has_cuda() else "CPU"


class NodeArg:
    """A size is a number, a name or None. The sizes are None if even their count is open."""

    _is_frozen = True

    def __init__(self, name: str, array: tuple[str, Any], is_input: bool = True) -> None:
        self.name, (self._element, self._sizes), self._is_input = name, array, is_input

    @property
    def type(self) -> Any:
        if self._element == _NO_TENSOR:
            return _native.unknown_text("the type of a value that is no tensor")
        return f"tensor({_TYPE_NAMES.get(self._element, self._element)})"

    @property
    def shape(self) -> Any:
        """For an output, the runtime may infer a number where the graph states none."""
        if self._sizes is None:
            return [] if self._is_input else _native.unknown_value(f"the shape that is inferred for '{self.name}'")
        inferred = _native.unknown_value(f"the size that the runtime infers for '{self.name}' is not followed")
        return [size if self._is_input or isinstance(size, int) else inferred for size in self._sizes]

    def _checked(self, fed: Any) -> Any:
        if not isinstance(fed, numpy.ndarray):
            if _native.defines(type(fed), "_is_tensor"):
                raise RuntimeError(f"the input '{self.name}' must be an array, and is a tensor; call numpy() on it")
            _native.give_up("a session's input that is no array is not modelled")
        if self._element in (_NO_TENSOR, "string", "bfloat16"):
            _native.give_up(f"the type of the input '{self.name}' is not modelled")
        self._require(fed.dtype.name == self._element, "type", f"must be {self._element}, and is {fed.dtype.name}")
        # The runtime does not tell a scalar from a tensor of any rank.
        if self._sizes:
            stated = ", ".join(["?" if size is None else str(size) for size in self._sizes])
            complaint = f"must have the shape [{stated.replace('{', '(').replace('}', ')')}], and has {{}}"
            self._require(fed.ndim == len(self._sizes), "rank", complaint, fed.shape)
            for size, own in zip(self._sizes, fed.shape, strict=True):
                self._require(not isinstance(size, int) or own == size, "size", complaint, fed.shape)
        return fed

    def _require(self, condition: bool, problem: str, complaint: str, *values: Any) -> None:
        if not _native.insist(condition, problem, f"the graph's input '{{}}' {complaint}", (self.name, *values)):
            raise InvalidArgument(f"the graph refuses its input '{self.name}'")


def _result(array: Any) -> Any:
    if array is None or array[0] in (_NO_TENSOR, "string", "bfloat16"):
        return _native.unknown_value("this output of the graph is not followed")
    element, shape = array
    contents = _native.import_module("numpy._contents").ANYTHING
    return _native.import_module("numpy._array").new(tuple(shape), numpy.dtype(element), contents)


class _OnDisk:
    def __init__(self, place: str) -> None:
        self.inputs, self.optional, self.outputs, refusal = _native.graph_signature(place)
        if refusal:
            raise RuntimeError(f"ONNX Runtime does not load {_native.shown_path(place)}: {refusal}")
        self._place = place

    def run(self, feeds: list[Any]) -> Any:
        return _native.run_graph(self._place, [feed._as_tensor() for feed in feeds])


def _graph_in(file: Any) -> Any:
    if not _native.is_known(file) or not _stored.is_path(file) or isinstance(file, bytes):
        _native.give_up("a session over a graph in memory is not modelled")
    place = _filesystem.place_of(file)
    if place and not _filesystem.is_in_overlay(place) and _native.is_graph_next_door(place):
        return _OnDisk(place)
    content = _filesystem.require_file(file)
    place = _stored.place_on_disk(file)
    if place:
        return _OnDisk(place)
    stored = _stored.load(file) if content.pieces else None
    if stored is None or stored.kind != "onnx":
        _native.give_up(content.why_unknown or "the graph in this file is not followed")
    return stored.value if _native.is_known(stored.value) else _native.give_up(stored.value)


class InferenceSession:
    _is_frozen = True

    def __init__(
        self,
        path_or_bytes: Any,
        sess_options: Any = None,
        providers: Any = None,
        provider_options: Any = None,
        **kwargs: Any,
    ) -> None:
        self._graph = _graph_in(path_or_bytes)
        self._inputs = [NodeArg(*port) for port in self._graph.inputs]
        self._outputs = [NodeArg(name, array, False) for name, array in self._graph.outputs]

    def get_inputs(self) -> list[NodeArg]:
        return [*self._inputs]

    def get_outputs(self) -> list[NodeArg]:
        return [*self._outputs]

    def get_providers(self) -> Any:
        return _native.unknown_value("which providers a session has depends on the machine")

    def _check_name(self, name: str, ports: list[NodeArg], role: str) -> None:
        names = [port.name for port in ports]
        if name not in names:
            if any([one.startswith("<") for one in names]):
                _native.give_up(f"the names that the exporter makes up are not followed; pass it {role}_names")
            raise InvalidArgument(f"the graph has no {role} '{name}', only {', '.join(names)}")

    def run(self, output_names: Any, input_feed: Any, run_options: Any = None) -> list[Any]:
        if isinstance(output_names, str) and output_names:
            raise TypeError("run() needs a list of the outputs' names, or None, and got a str")
        for name in input_feed:
            if name in [optional for optional, _ in self._graph.optional]:
                _native.give_up("feeding an input that has a stored value is not modelled")
            self._check_name(name, self._inputs, "input")
        for port in self._inputs:
            if port.name not in input_feed:
                if port._element == _NO_TENSOR:
                    _native.give_up(f"whether the input '{port.name}' may be left out is not modelled")
                raise ValueError(f"the graph needs the input '{port.name}', which the feed lacks")
        for name in output_names or ():
            self._check_name(name, self._outputs, "output")
        arrays = self._graph.run([port._checked(input_feed[port.name]) for port in self._inputs])
        results = dict(zip([port.name for port in self._outputs], arrays, strict=False))
        return [_result(results.get(name)) for name in output_names or [port.name for port in self._outputs]]
