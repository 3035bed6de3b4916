"""Small random graphs. A step mostly fits the sizes at which it was "exported", and may clash at others."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

RANGES = {"b": (1, 3), "h": (1, 10), "w": (1, 6)}
END = 2**63 - 1


@dataclass
class Tensor:
    name: str
    dims: list[int]  # at the export's sizes, as near as is cheap to track

    @property
    def rank(self) -> int:
        return len(self.dims)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.opset = self.random.choice([13, 17, 18, 21])
        self.nodes: list[onnx.NodeProto] = []
        self.count = 0
        export = {name: self.random.randint(lo + 1, hi) for name, (lo, hi) in RANGES.items()}
        signatures: list[list[Any]] = [["b", 2, "h", "w"], ["b", 2, "h"], ["b", "h", 4], ["b", "h", "w"], ["h", "w"]]
        chosen = [self.random.choice(signatures) for _ in range(self.random.choice([1, 1, 2]))]
        self.inputs = [helper.make_tensor_value_info(f"x{i}", TensorProto.FLOAT, dims) for i, dims in enumerate(chosen)]
        self.pool = [Tensor(f"x{i}", [export.get(dim, dim) for dim in dims]) for i, dims in enumerate(chosen)]
        self.ranges = {name: span for name, span in RANGES.items() if any(name in dims for dims in chosen)}

    def name(self) -> str:
        self.count += 1
        return f"t{self.count}"

    def op(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        name = self.name()
        self.nodes.append(helper.make_node(op_type, inputs, [name], **attributes))
        return name

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        return self.op("Constant", value=numpy_helper.from_array(np.array(value, dtype)))

    def weights(self, *dims: int) -> str:
        return self.constant(np.ones([max(size, 1) for size in dims]), np.float32)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def axis(self, x: Tensor) -> int:
        return self.random.randrange(x.rank)

    def size(self, x: Tensor, axis: int) -> str:
        """One size as a vector, read from the tensor or, as a careless export does, baked in."""
        if self.chance(0.12):
            return self.constant([x.dims[axis]])
        return self.op("Gather", self.op("Shape", x.name), self.constant([axis]))

    def scalar(self, vector: str) -> str:
        return self.op("Squeeze", vector, self.constant([0]))

    def computed_size(self, x: Tensor, axis: int) -> tuple[str, int]:
        size, value, k = self.size(x, axis), x.dims[axis], self.random.randint(2, 4)
        match self.random.randrange(7):
            case 0:
                return self.op("Div", size, self.constant([k])), value // k
            case 1:
                return self.op("Mod", size, self.constant([k])), value % k
            case 2:
                return self.op("Sub", size, self.constant([k])), value - k
            case 3:
                return self.op("Min", size, self.constant([k])), min(value, k)
            case 4:
                scale = self.random.choice([0.5, 0.3, 1.5, 1 / 3])
                real = self.op("Mul", self.op("Cast", size, to=TensorProto.FLOAT), self.constant(scale, np.float32))
                rounded = self.op(self.random.choice(["Floor", "Ceil"]), real)
                return self.op("Cast", rounded, to=TensorProto.INT64), int(value * scale)
            case 5:
                return self.op("Div", self.op("Sub", self.constant([k]), size), self.constant([2])), int(
                    (k - value) / 2
                )
        return size, value

    def subgraph(self, build: Callable[[], list[tuple[str, int]]], inputs: list[tuple[str, int]]) -> onnx.GraphProto:
        outer, self.nodes = self.nodes, []
        outputs = [(self.op("Identity", name), kind) for name, kind in build()]
        nodes, self.nodes = self.nodes, outer

        def typed(values: list[tuple[str, int]]) -> list[onnx.ValueInfoProto]:
            return [helper.make_tensor_value_info(n, k, None if k == TensorProto.FLOAT else []) for n, k in values]

        return helper.make_graph(nodes, self.name(), typed(inputs), typed(outputs))

    def model(self) -> onnx.ModelProto:
        for _ in range(self.random.randint(2, 6)):
            x = self.pool[-1] if self.chance(0.7) else self.random.choice(self.pool)
            result = self.random.choice(STEPS)(self, x)
            if result and 0 < result.rank <= 5 and 0 < np.prod(result.dims) < 4000 and min(result.dims) > 0:
                self.pool.append(result)
        outputs = [helper.make_tensor_value_info(self.op("Relu", t.name), TensorProto.FLOAT, None) for t in self.pool]
        graph = helper.make_graph(self.nodes, "random", self.inputs, outputs)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=10)


Step = Callable[[Generator, Tensor], Tensor | None]
STEPS: list[Step] = []


def step(function: Step) -> Step:
    STEPS.append(function)
    return function


def replaced(dims: list[int], axis: int, *sizes: int) -> list[int]:
    return [*dims[:axis], *sizes, *dims[axis + 1 :]]


def partner(g: Generator, x: Tensor, fits: Callable[[list[int]], bool]) -> Tensor:
    others = [t for t in g.pool if t is not x and t.rank == x.rank and fits(t.dims)]
    return g.random.choice(others) if others else x


@step
def broadcast(g: Generator, x: Tensor) -> Tensor:
    if g.chance(0.3):
        return Tensor(g.op("Mul", x.name, g.weights(*[s if g.chance(0.4) else 1 for s in x.dims])), x.dims)
    y = partner(g, x, lambda dims: all(a == b or 1 in (a, b) for a, b in zip(dims, x.dims, strict=True)))
    return Tensor(g.op("Add", x.name, y.name), list(map(max, x.dims, y.dims)))


@step
def concat(g: Generator, x: Tensor) -> Tensor:
    axis = g.axis(x)
    y = partner(g, x, lambda dims: replaced(dims, axis) == replaced(x.dims, axis))
    return Tensor(g.op("Concat", x.name, y.name, axis=axis), replaced(x.dims, axis, x.dims[axis] + y.dims[axis]))


@step
def reshape(g: Generator, x: Tensor) -> Tensor:
    axis, k = g.axis(x), g.random.randint(2, 3)
    sizes = [g.constant([0]) if i < axis and g.chance(0.3) else g.size(x, i) for i in range(x.rank)]
    if axis + 1 < x.rank and g.chance(0.5):
        sizes[axis : axis + 2] = [g.constant([-1]) if g.chance(0.5) else g.op("Mul", sizes[axis], sizes[axis + 1])]
        dims = [*x.dims[:axis], x.dims[axis] * x.dims[axis + 1], *x.dims[axis + 2 :]]
    else:
        groups = g.constant([-1]) if g.chance(0.5) else g.op("Div", sizes[axis], g.constant([k]))
        sizes[axis : axis + 1] = [groups, g.constant([k])]
        dims = replaced(x.dims, axis, max(x.dims[axis] // k, 1), k)
    return Tensor(g.op("Reshape", x.name, g.op("Concat", *sizes, axis=0)), dims)


@step
def transpose(g: Generator, x: Tensor) -> Tensor:
    order = g.random.sample(range(x.rank), x.rank)
    return Tensor(g.op("Transpose", x.name, perm=order), [x.dims[i] for i in order])


@step
def sliced(g: Generator, x: Tensor) -> Tensor:
    axis, stride = g.axis(x), g.random.choice([1, 1, 1, 2, 3, -1, -2])
    start = g.random.choice([0, 0, 1, 2, -3] if stride > 0 else [-1, -1, 4])
    end = g.random.choice([END, END, -1, 4] if stride > 0 else [-END, 0])
    end_name, end = g.computed_size(x, axis) if g.chance(0.4) else (g.constant([end]), end)
    name = g.op("Slice", x.name, g.constant([start]), end_name, g.constant([axis]), g.constant([stride]))
    return Tensor(name, replaced(x.dims, axis, len(range(x.dims[axis])[start:end:stride])))


@step
def pad(g: Generator, x: Tensor) -> Tensor:
    axis, before = g.axis(x), g.random.choice([0, 0, 1, -1])
    after_name, after = g.computed_size(x, axis) if g.chance(0.6) else (g.constant([2]), 2)
    pads = [g.constant([0])] * (2 * x.rank)
    pads[axis], pads[axis + x.rank] = g.constant([before]), after_name
    # Reflecting by more than the size reads out of bounds in the runtime.
    name = g.op("Pad", x.name, g.op("Concat", *pads, axis=0), mode=g.random.choice(["constant", "constant", "edge"]))
    return Tensor(name, replaced(x.dims, axis, x.dims[axis] + before + after))


@step
def slide(g: Generator, x: Tensor) -> Tensor | None:
    if x.rank not in (3, 4):
        return None
    axes, kernel, stride = x.rank - 2, g.random.randint(1, 4), g.random.randint(1, 3)
    padding = g.random.randrange(kernel) if g.chance(0.5) else 0
    window: dict[str, Any] = {"kernel_shape": [kernel] * axes, "strides": [stride] * axes, "pads": [padding] * 2 * axes}
    spatial = [(size + 2 * padding - kernel) // stride + 1 for size in x.dims[2:]]
    kind = g.random.choice(["Conv", "ConvTranspose", "MaxPool", "AveragePool"])
    if kind.endswith("Pool"):
        return Tensor(g.op(kind, x.name, ceil_mode=int(g.chance(0.3)), **window), x.dims[:2] + spatial)
    if kind == "ConvTranspose":
        spatial = [(size - 1) * stride + kernel - 2 * padding for size in x.dims[2:]]
    return Tensor(g.op(kind, x.name, g.weights(x.dims[1], x.dims[1], *[kernel] * axes), **window), x.dims[:2] + spatial)


@step
def down_and_up(g: Generator, x: Tensor) -> Tensor | None:
    if x.rank not in (3, 4):
        return None
    axes, factor = x.rank - 2, g.random.choice([2, 2, 3])
    small = g.op("MaxPool", x.name, kernel_shape=[factor] * axes, strides=[factor] * axes)
    large = g.op("Resize", small, "", g.constant([1, 1] + [factor] * axes, np.float32))
    return Tensor(g.op("Add", large, x.name) if g.chance(0.5) else g.op("Concat", large, x.name, axis=0), x.dims)


@step
def resize(g: Generator, x: Tensor) -> Tensor:
    axis, scale = g.axis(x), g.random.choice([0.5, 0.7, 1.5, 2.0])
    scales = g.constant([scale if i == axis else 1 for i in range(x.rank)], np.float32)
    return Tensor(g.op("Resize", x.name, "", scales), replaced(x.dims, axis, int(x.dims[axis] * scale)))


@step
def matmul(g: Generator, x: Tensor) -> Tensor | None:
    if x.rank < 2:
        return None
    if g.chance(0.4):
        return Tensor(g.op("MatMul", x.name, g.weights(x.dims[-1], 3)), [*x.dims[:-1], 3])
    y = partner(g, x, lambda dims: replaced(dims, x.rank - 2) == replaced(x.dims, x.rank - 2))
    flipped = g.op("Transpose", y.name, perm=[*range(x.rank - 2), x.rank - 1, x.rank - 2])
    return Tensor(g.op("MatMul", x.name, flipped), [*x.dims[:-1], y.dims[-2]])


@step
def reduce(g: Generator, x: Tensor) -> Tensor:
    axis, keeps = g.axis(x), g.chance(0.6)
    name = g.op("ReduceSum", x.name, g.constant([axis - x.rank if g.chance(0.3) else axis]), keepdims=int(keeps))
    return Tensor(name, replaced(x.dims, axis, *[1] * keeps))


@step
def squeeze(g: Generator, x: Tensor) -> Tensor:
    if 1 in x.dims and g.chance(0.5):
        return Tensor(g.op("Squeeze", x.name, g.constant([x.dims.index(1)])), replaced(x.dims, x.dims.index(1)))
    if g.chance(0.5):
        return Tensor(g.op("Squeeze", x.name), [size for size in x.dims if size != 1])
    axis = g.axis(x)
    return Tensor(g.op("Unsqueeze", x.name, g.constant([axis])), replaced(x.dims, axis, 1, x.dims[axis]))


@step
def gather(g: Generator, x: Tensor) -> Tensor:
    axis, source = g.axis(x), g.random.choice(g.pool)
    limit, count = g.computed_size(source, g.axis(source))
    indices = g.op("Range", g.constant(0), g.scalar(limit), g.constant(1))
    for op_type in g.random.sample(["Add", "Mul", "Sub", "Div", "Min"], g.random.randint(0, 2)):
        indices = g.op(op_type, indices, g.constant(g.random.randint(1, 3)))
    return Tensor(g.op("Gather", x.name, indices, axis=axis), replaced(x.dims, axis, count))


@step
def split(g: Generator, x: Tensor) -> Tensor:
    axis, parts = g.axis(x), g.random.randint(2, 3)
    if g.chance(0.4):
        sequence = g.op("SplitToSequence", x.name, g.constant(parts), axis=axis)
        if g.chance(0.3):
            return Tensor(g.op("ConcatFromSequence", sequence, axis=axis), x.dims)
        return Tensor(
            g.op("SequenceAt", sequence, g.constant(g.random.choice([0, 1, -1]))), replaced(x.dims, axis, parts)
        )
    names = [g.name() for _ in range(parts)]
    counted: dict[str, Any] = {"num_outputs": parts} if g.opset >= 18 else {}
    g.nodes.append(helper.make_node("Split", [x.name], names, axis=axis, **counted))
    return Tensor(g.random.choice(names), replaced(x.dims, axis, max(x.dims[axis] // parts, 1)))


@step
def repeat(g: Generator, x: Tensor) -> Tensor:
    if g.chance(0.5):
        repeats = [g.random.choice([1, 1, 2]) for _ in x.dims]
        return Tensor(g.op("Tile", x.name, g.constant(repeats)), [a * b for a, b in zip(x.dims, repeats, strict=True)])
    y = partner(g, x, lambda dims: all(b in (1, a) for a, b in zip(dims, x.dims, strict=True)))
    return Tensor(g.op("Expand", x.name, g.op("Concat", *[g.size(y, i) for i in range(y.rank)], axis=0)), y.dims)


@step
def top_k(g: Generator, x: Tensor) -> Tensor:
    axis, names = g.axis(x), [g.name(), g.name()]
    k_name, k = g.computed_size(x, axis) if g.chance(0.5) else (g.constant([2]), 2)
    g.nodes.append(helper.make_node("TopK", [x.name, k_name], names, axis=axis))
    return Tensor(names[0], replaced(x.dims, axis, k))


@step
def branch(g: Generator, x: Tensor) -> Tensor:
    size, value = g.computed_size(x, g.axis(x))
    condition = g.op(g.random.choice(["Greater", "Equal"]), size, g.constant([value]))
    results: list[Tensor] = []

    def arm() -> list[tuple[str, int]]:
        results.append(g.random.choice([sliced, pad, broadcast, concat, transpose, reshape])(g, x) or x)
        return [(results[-1].name, TensorProto.FLOAT)]

    name = g.op("If", condition, then_branch=g.subgraph(arm, []), else_branch=g.subgraph(arm, []))
    return Tensor(name, results[-1].dims)


@step
def loop(g: Generator, x: Tensor) -> Tensor:
    """Walks an axis in blocks, and adds them up, joins them or stacks them."""
    axis, block, kind = g.axis(x), g.random.randint(1, 3), g.random.choice(["Add", "Concat", "stack"])
    trips = g.scalar(g.op("Div", g.op("Add", g.size(x, axis), g.constant([block - 1])), g.constant([block])))
    is_while, index, state = g.chance(0.3), g.name(), g.name()

    def piece(start: str) -> str:
        return g.op("Slice", x.name, start, g.op("Add", start, g.constant([block])), g.constant([axis]))

    def body() -> list[tuple[str, int]]:
        proceeds = g.op("Less", g.op("Add", index, g.constant(1)), trips) if is_while else g.constant(True, np.bool_)
        current = piece(g.op("Mul", index, g.constant([block])))
        joining: dict[str, Any] = {"axis": axis} if kind == "Concat" else {}
        results = [state, current] if kind == "stack" else [g.op(kind, state, current, **joining)]
        return [(proceeds, TensorProto.BOOL), *[(name, TensorProto.FLOAT) for name in results]]

    graph = g.subgraph(body, [(index, TensorProto.INT64), (g.name(), TensorProto.BOOL), (state, TensorProto.FLOAT)])
    names = [g.name() for _ in graph.output[1:]]
    inputs = ["" if is_while else trips, g.constant(True, np.bool_), piece(g.constant([0]))]
    g.nodes.append(helper.make_node("Loop", inputs, names, body=graph))
    dims = replaced(x.dims, axis, block + x.dims[axis] * (kind == "Concat"))
    return Tensor(names[-1], [-(-x.dims[axis] // block), *dims] if kind == "stack" else dims)
