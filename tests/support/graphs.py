"""Short ways to write a graph in a test."""

import re

import numpy as np
import onnx
from onnx import helper, numpy_helper

OPSETS = {"com.microsoft": 1, "local": 1, "acme": 1}


def parse(text, opset=21, functions=""):
    """A model from ONNX's text syntax, starting at the graph's signature."""
    imports = ", ".join(f'"{domain}": {version}' for domain, version in ({"": opset} | OPSETS).items())
    return onnx.parser.parse_model(f"<ir_version: 10, opset_import: [{imports}]> graph {text} {functions}")


def save(model, folder, name="model.onnx"):
    onnx.save(model, folder / name)
    return folder / name


def varint(value):
    return bytes([value & 127 | 128]) + varint(value >> 7) if value > 127 else bytes([value])


def append_weight(path, size):
    """Adds `w`, of this many bytes, as a hole in the file. That works since protobuf merges repeated messages."""
    header = onnx.TensorProto(name="w", data_type=onnx.TensorProto.UINT8, dims=[size]).SerializeToString()
    tensor = header + b"\x4a" + varint(size)
    graph = b"\x2a" + varint(len(tensor) + size) + tensor
    with path.open("ab") as file:
        file.write(b"\x3a" + varint(len(graph) + size) + graph)
        file.truncate(file.tell() + size)


def ints(*values, dtype=np.int64):
    return np.array(values, dtype)


def floats(*values):
    return np.array(values, np.float32)


def single_node(op, *operands, outputs=1, opset=21, **attributes):
    """An operand is an array (a constant), None (left out) or an input such as "b,3" or "int64:b,n"."""
    inputs, stored, names = [], [], []
    for i, operand in enumerate(operands):
        names.append("" if operand is None else f"x{i}")
        if isinstance(operand, str):
            dtype, _, dims = operand.rpartition(":")
            shape = [int(dim) if dim.isdigit() else dim for dim in dims.split(",") if dim]
            element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype or "float32"))
            inputs.append(helper.make_tensor_value_info(names[-1], element, shape))
        elif operand is not None:
            stored.append(numpy_helper.from_array(np.asarray(operand), names[-1]))
    domain, _, op_type = op.rpartition(".")
    results = [f"y{i}" for i in range(outputs)]
    node = helper.make_node(op_type, names, results, domain=domain, **attributes)
    graph = helper.make_graph([node], op, inputs, list(map(helper.make_empty_tensor_value_info, results)), stored)
    imports = [helper.make_opsetid(name, version) for name, version in ({"": opset} | OPSETS).items()]
    return helper.make_model(graph, opset_imports=imports, ir_version=10)


def dim_names(model):
    stated = [dim.dim_param for value in model.graph.input for dim in value.type.tensor_type.shape.dim]
    return list(dict.fromkeys(re.findall(r"[a-z]\w*", " ".join(stated))))
