"""Makes a call of a template: its variables get arrays, and its holes in angle brackets get arguments."""

import math
import re
from collections.abc import Callable
from random import Random

COMMON_TYPES = ["int64", "int64", "float64", "float64", "float32", "bool", "uint8", "int32"]
RARE_TYPES = ["int8", "int16", "uint16", "uint32", "uint64", "float16", "complex64", "complex128"]
NUMBERS = ["0", "1", "2", "3", "-1", "-2", "0.5", "2.0", "-1.5", "0.1", "True", "300"]
CHANCE_OF_A_DIM = 0.3

Shape = list[int | str]


class Drawer:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.has_dim = rng.random() < CHANCE_OF_A_DIM
        self.shape = self.any_shape()

    def size(self) -> int | str:
        return "n" if self.has_dim and self.rng.random() < 0.4 else self.rng.choice([0, 1, 1, *[2, 3, 4] * 5, 6])

    def any_shape(self, rank: int | None = None) -> Shape:
        return [
            self.size() for _ in range(self.rng.choice([0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4]) if rank is None else rank)
        ]

    def related_shape(self) -> Shape:
        """Mostly one that goes with that of `x`."""
        shape = self.shape[self.rng.choice([0, 0, 0, 1]) :]
        if shape and self.rng.random() < 0.4:
            shape[self.rng.randrange(len(shape))] = self.rng.choice([1, self.size()])
        return shape[::-1] if self.rng.random() < 0.15 else shape

    def dtype(self) -> str:
        return "np." + self.rng.choice(RARE_TYPES if self.rng.random() < 0.15 else COMMON_TYPES)

    def filled(self, shape: Shape, dtype: str) -> str:
        rng, sizes = self.rng, [size for size in shape if isinstance(size, int)]
        if len(sizes) == len(shape) and math.prod(sizes) <= 24 and rng.random() < 0.7:
            choices = [0, 1, 1, 2, 3] + [-1, -2] * ("uint" not in dtype) + [0.5, 0.1, 2.5] * ("float" in dtype)
            return f"np.array({rng.choices(choices, k=math.prod(sizes))}, {dtype}).reshape({spelt(shape)})"
        if rng.random() < 0.4:
            return f"np.full({spelt(shape)}, {rng.choice([0, 1, 2])}, {dtype})"
        line = f"np.arange({' * '.join(map(str, shape)) or 1})"
        line = rng.choice([line, line, f"({line} % 3)", f"({line} - 1)"])
        return f"{line}.reshape({spelt(shape)}).astype({dtype}, copy=False)"

    def array(self, shape: Shape, dtype: str | None = None) -> str:
        """Some are views: transposed, reversed, or with gaps."""
        rng, dtype = self.rng, dtype or self.dtype()
        kind = rng.choice(["plain"] * 5 + ["permuted", "permuted", "reversed", "gaps"]) if shape else "plain"
        if kind == "permuted":
            order = rng.sample(range(len(shape)), len(shape))
            stored = [shape[order.index(axis)] for axis in range(len(shape))]
            return f"{self.filled(stored, dtype)}.transpose({order})"
        if kind == "gaps":
            return f"{self.filled([*shape, 2], dtype)}[..., 1]"
        return self.filled(shape, dtype) + (rng.choice(["[::-1]", "[..., ::-1]"]) if kind == "reversed" else "")

    def operand(self, shape: Shape) -> str:
        """An array, or what may stand for one."""
        kind = self.rng.choice(["array"] * 14 + ["number", "number", "scalar", "list"])
        if kind == "number":
            return self.rng.choice(NUMBERS)
        if kind == "scalar":
            return self.scalar()
        is_listed = kind == "list" and "n" not in shape
        return f"{self.array(shape, self.rng.choice(['int', 'float']))}.tolist()" if is_listed else self.array(shape)

    def scalar(self) -> str:
        return f"{self.dtype()}({self.rng.choice([0, 1, 2, 3, 100, 2.5])})"

    def integer(self) -> str:
        return (
            "n" if self.has_dim and self.rng.random() < 0.2 else str(self.rng.choice([0, 1, 1, 2, 2, 3, 4, -1, -2, -4]))
        )

    def axis(self) -> str:
        rank = len(self.shape)
        return str(self.rng.randrange(-rank, rank) if rank and self.rng.random() < 0.9 else self.rng.randint(-3, 3))

    def axes(self) -> str:
        return self.rng.choice(["None", self.axis(), self.axis(), self.axis(), f"({self.axis()}, {self.axis()})"])

    def new_shape(self) -> str:
        shape = self.rng.sample(self.shape, len(self.shape)) if self.rng.random() < 0.4 else [*self.shape]
        for _ in range(self.rng.randint(0, 2)):
            at = self.rng.randint(0, len(shape))
            shape[at : at + self.rng.randint(0, 2)] = self.rng.choice([[-1], [-1], [1], [2, -1], [self.size()]])
        return spelt(shape)

    def index_item(self) -> str:
        rng, kind = self.rng, self.rng.randrange(12)
        if kind < 5:
            ends = [rng.choice(["", "", self.integer()]) for _ in range(2)]
            return ":".join([*ends, *rng.choice([[], [], ["2"], ["-1"], ["-2"]])])
        if kind < 7:
            return self.integer()
        mask = self.array(self.shape[: rng.randint(1, 2)] or [1], "bool")
        return [
            rng.choice(["None", "..."]),
            "[0, 1]",
            "[[0], [-1]]",
            self.array(self.any_shape(rng.randint(1, 2)), "int"),
            mask,
        ][kind - 7]

    def index(self) -> str:
        return ", ".join(self.index_item() for _ in range(self.rng.randint(1, max(len(self.shape), 1))))

    def holes(self) -> dict[str, Callable[[], str]]:
        return {
            "axes": self.axes,
            "axis": self.axis,
            "dtype": self.dtype,
            "flag": lambda: self.rng.choice(["True", "False"]),
            "index": self.index,
            "int": self.integer,
            "new shape": self.new_shape,
            "number": lambda: self.rng.choice(NUMBERS),
            "permutation": lambda: str(self.rng.sample(range(len(self.shape)), len(self.shape))),
            "scalar": self.scalar,
            "shape": lambda: spelt(self.any_shape()),
            "size": lambda: str(self.size()),
        }

    def variables(self) -> dict[str, Callable[[], str]]:
        return {
            "x": lambda: self.array(self.shape),
            "y": lambda: self.operand(self.related_shape()),
            "z": lambda: self.array(self.related_shape()),
            "v": lambda: self.array(self.any_shape(1)),
            "m": lambda: self.array([*self.any_shape(self.rng.choice([0, 0, 1, 2])), *[self.size()] * 2]),
            "i": lambda: self.array(self.related_shape(), "int"),
            "k": lambda: self.array(self.related_shape(), "bool"),
            "t": lambda: (
                f"torch.from_numpy({self.filled(self.related_shape(), 'np.' + self.rng.choice(COMMON_TYPES))})"
            ),
        }


def spelt(shape: Shape) -> str:
    return f"({', '.join(map(str, shape))}{',' * (len(shape) == 1)})"


def statements_of(template: str, rng: Random) -> list[str]:
    """A hole is named, as `<axis>`, or lists its choices, as `<min|max>`. The last statement sets `result`."""
    drawer = Drawer(rng)
    holes = drawer.holes()

    def fill(hole: re.Match[str]) -> str:
        choices = hole[1].split("|")
        return (
            holes[hole[1]]()
            if len(choices) == 1
            else rng.choice(choices).replace("OR", "|").replace("LT", "<").replace("GT", ">")
        )

    used = re.sub(r"'[^']*'", "", template)
    made = [
        f"{name} = {draw()}"
        for name, draw in drawer.variables().items()
        if re.search(rf"(?<![.\w]){name}\b(?!=)", used)
    ]
    *before, last = re.sub(r"<([^<>]+)>", fill, template).split("; ")
    return [*made, *before, f"result = {last}"]
