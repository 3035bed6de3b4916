import collections.abc
import dataclasses
import inspect
import types
import typing
from dataclasses import InitVar, dataclass, field
from typing import Annotated, ClassVar, Generic, Literal, NamedTuple, Protocol, TypedDict, TypeVar, get_args, get_origin

T = TypeVar("T")
Optional, Union, List, Callable = typing.Optional, typing.Union, typing.List, typing.Callable  # noqa: UP006
limit: int = 3


def fails(kind, action):
    try:
        action()
    except kind:
        return True
    return False


assert (get_origin(List[int]), get_args(dict[str, list[int]]), get_origin(int | None), get_origin(int)) == (
    list,
    (str, list[int]),
    types.UnionType,
    None,
)
assert Optional[int] == Union[None, int, int] == int | None
assert (Union[int], get_args(Optional[int | str]), get_origin(List[int] | None)) == (int, (int, str, type(None)), Union)
assert (get_args(Literal["a", 1]), get_args(Annotated[int, "x"]), get_args(Callable[[int], str])) == (
    ("a", 1),
    (int, "x"),
    ([int], str),
)
assert get_origin(typing.Sequence[int]) is collections.abc.Sequence
assert (repr(Optional[List[int]]), repr(tuple[int, ...] | None)) == (
    "typing.Optional[typing.List[int]]",
    "tuple[int, ...] | None",
)
assert [
    isinstance(None, int | None),
    isinstance(1, Optional[str]),
    isinstance([], List),
    isinstance(int | str, tuple),
] == [
    True,
    False,
    True,
    False,
]
assert fails(TypeError, lambda: isinstance([], List[int]))


def scale(size: int, *rest: "Box[int]", mode: Literal["a"] = "a") -> list["Box"] | None:
    """Scales."""


class Box(Generic[T]):  # noqa: UP046
    pass


class IntBox(Box[int], typing.Iterable[int]):
    def __iter__(self):
        return iter([1])


assert scale.__annotations__ == {"size": int, "rest": "Box[int]", "mode": Literal["a"], "return": list["Box"] | None}
assert typing.get_type_hints(scale) == {"size": int, "rest": Box[int], "mode": Literal["a"], "return": list[Box] | None}
assert (scale.__doc__, scale.__kwdefaults__, scale.__code__.co_varnames[:1], [*IntBox()]) == (
    "Scales.",
    {"mode": "a"},
    ("size",),
    [1],
)
assert (type(Box[int]()), Box.__annotations__) == (Box, {})
signature = inspect.signature(scale)
bound = signature.bind(1, 2)
bound.apply_defaults()
assert (signature.parameters["size"].annotation, bound.args, bound.kwargs) == (int, (1, 2), {"mode": "a"})
assert fails(TypeError, signature.bind)
assert inspect.getfullargspec(scale)[:3] == (["size"], "rest", None)


@typing.runtime_checkable
class Sized(Protocol):
    def size(self) -> int: ...


class Pair(NamedTuple):
    first: int
    size: "Optional[float]" = None


class Options(TypedDict, total=False):
    depth: int


assert (isinstance(Pair(1), Sized), isinstance(1, Sized), Options(depth=1)) == (True, False, {"depth": 1})
assert typing.get_type_hints(Pair) == {"first": int, "size": Optional[float]}


@dataclass(frozen=True, order=True)
class Config:
    count: ClassVar[int] = 0
    width: int = 4
    scale: InitVar[int] = 1
    sizes: tuple[int, ...] = field(default=(1,), repr=False, metadata={"help": "each"})
    _: dataclasses.KW_ONLY
    name: "str | None" = None

    def __post_init__(self, scale):
        object.__setattr__(self, "width", self.width * scale)


width, sizes, name = dataclasses.fields(Config)
assert (width.type("7"), get_args(sizes.type), sizes.metadata["help"], name.type, name.kw_only) == (
    7,
    (int, ...),
    "each",
    "str | None",
    True,
)
assert (repr(Config(2, 3)), dataclasses.astuple(Config()), Config(1) < Config(2), len({Config(), Config(2, 2)})) == (
    "Config(width=6, name=None)",
    (4, (1,), None),
    True,
    1,
)
assert [*inspect.signature(Config).parameters] == ["width", "scale", "sizes", "name"]
Point = dataclasses.make_dataclass("Point", ["x", ("y", int, 2)])
assert dataclasses.asdict(Point([Point(1)])) == {"x": [{"x": 1, "y": 2}], "y": 2}
assert fails(TypeError, lambda: {Point(1)})
