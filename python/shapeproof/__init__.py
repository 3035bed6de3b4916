"""What a pipeline imports, for running it under real PyTorch at one size.

The checker never loads this module: it has its own version, in which `dim` stands for every size in a range.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from shapeproof._run import Section, Weights, current, run

__all__ = [
    "RequirementError",
    "UnknownError",
    "assuming",
    "config",
    "dim",
    "graph_inputs",
    "hint",
    "is_declared",
    "is_known",
    "keep",
    "measure",
    "offer",
    "release",
    "require",
    "run",
    "stored",
    "stored_weights",
    "tensor",
    "unknown",
    "warn",
]

_T = TypeVar("_T")

config: Section = current.config


class RequirementError(AssertionError):
    """A `require` failed."""


class UnknownError(BaseException):
    """The pipeline does not cover this config. No `except Exception` may swallow that."""


def dim(
    name: str,
    lo: int = 1,
    hi: int = 65536,
    *,
    typical: int | None = None,
    optional: bool = False,
    count: int | None = None,
    about: str = "",
) -> Any:
    """A size that the config does not hold. `lo..hi` applies unless the user declares a range.

    An `optional` dim is None unless declared. With `count`, the result is a tuple with one size for each sample.
    """
    fallback = current.dims.get(name, None if optional else lo if typical is None else typical)
    if count is None:
        return fallback
    return tuple(current.dims.get(f"{name}[{sample}]", fallback) for sample in range(count))


def measure(
    name: str,
    kind: str,
    paths: object,
    sizes: Mapping[str, object],
    *,
    rate: int = 0,
    optional: tuple[str, ...] = (),
    count: int | None = None,
    beside: object = (),
    within: Mapping[str, tuple[int, int]] | None = None,
    least: int = 0,
) -> Any:
    """The sizes of one sample of a dataset, as attributes. None if neither `paths` nor `--data` leads to such data.

    `sizes` maps each attribute to a property of the `kind` of data. One in `optional` is None if no sample has it.
    Audio is resampled to `rate`. With `count`, the result is a tuple of that many independent samples.

    `beside` lists the paths of the config's other datasets, so that `--data` for one of them does not stand for this.
    With `within`, a sample also has `total`, the number of samples inside those ranges, and `least`, that many of
    their smallest values of the first size. It lacks both where its sizes are declared.

    No file is read here. The sizes are the dims `NAME.KEY` or `data.KEY`, as in a counterexample.
    """

    def sample(prefix: str, suffix: str) -> Section:
        dims = current.dims
        return Section({key: dims.get(f"{prefix}.{key}{suffix}", dims.get(f"{prefix}.{key}")) for key in sizes})

    for prefix in (name, "data"):
        first = sample(prefix, "" if count is None else "[0]")
        if any(size is not None for size in first.values()):
            return first if count is None else tuple(sample(prefix, f"[{draw}]") for draw in range(count))
    return None


def stored(size: str, *, file: object = None, named: str = "", field: str = "") -> object:
    """For `measure`: a property of the tensor that goes with a manifest's line.

    It is in `file` under the name of the line's audio, or in the file of `--data` that has `named` in its name, or in
    the file that the line's `field` names.
    """
    return size, file, named, field


def tensor(*sizes: int, dtype: Any = None) -> Any:
    """An input whose elements may be anything. Here they are ones, which suit an index, a length and a mask alike."""
    import torch

    return torch.ones(sizes, dtype=dtype)


def release(*names: str) -> str:
    """The upstream version that the user chose, or else the first."""
    if current.release is not None and current.release not in names:
        raise ValueError(f"the releases are {', '.join(names)}, not {current.release}")
    return current.release or names[0]


def require(condition: object, message: str) -> None:
    """One of the framework's own checks. `message` says what is wrong when it fails."""
    if not condition:
        raise RequirementError(message)


def warn(condition: object, message: str) -> None:
    """Advice, where `condition` holds, about a run that goes on."""
    if condition:
        current.warnings.append(message)


def unknown(reason: str) -> NoReturn:
    """Stops here, with the verdict `unknown`."""
    raise UnknownError(reason)


def assuming(text: str) -> None:
    """Qualifies the verdict. The text completes "assuming that"."""


def is_declared(name: str) -> bool:
    """Whether the user declared this dim. For one of several samples, ask for `name[0]`."""
    return name in current.dims or name.partition("[")[0] in current.dims


def is_known(value: object) -> bool:
    """False for a config value that the checker could not resolve, such as `???`."""
    return True


def graph_inputs() -> dict[str, int | None] | None:
    """For a config `NAME.onnx.json`, the inputs of `NAME.onnx`, each with the rows of the table that it indexes.

    None if there is no such graph.
    """
    return current.graph_inputs


def stored_weights() -> Weights | None:
    """For a `config.json`, the checkpoint beside it, as `(name, groups, faults)`. None if there is none.

    A group is `(pattern, dtype, shape, experts, files)`: the tensors whose names differ only in the number of the layer
    and of the expert, which the pattern has `*` for. `experts` counts them in each layer, and is 0 if there are none.
    `files` maps each layer, or else 0, to a file that holds it.

    A fault is `(kind, file, reason)`. A file that is "unavailable", "damaged" or "unsupported" was not read; one
    "cut short" was.
    """
    return current.stored_weights


def keep(value: _T) -> _T:
    """Marks a config value that describes the data, such as a sample rate, so that no fix changes it."""
    return value


def offer(key: str, value: object, summary: str) -> None:
    """An edit to try if something fails later. It is shown only if the config passes with it."""


@contextmanager
def hint(text: str, about: object = None) -> Iterator[None]:
    """Adds a line of help to any failure inside the block, and points at `about` too: a config value, or a tuple."""
    yield
