"""Writes ir/aten/schemas.tsv, the signatures of PyTorch's operators, from the installed torchgen package.

A line is one way to call an operator. Those of one name are in the order in which PyTorch tries them.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import torchgen
from torchgen.api.python import PythonSignatureGroup
from torchgen.gen import parse_native_yaml
from torchgen.model import Argument, NativeFunction, Variant
from torchgen.packaged.autograd.gen_python_functions import group_overloads, load_signatures, should_generate_py_binding

from tools.checker import ROOT

TABLE = ROOT / "ir/aten/schemas.tsv"
PACKAGED = Path(torchgen.__file__).parent / "packaged"
HEADER = (
    "# Written by tools/generate/schemas.py. Columns: name, overload, bound in, parameters, results, overload of out=\n"
)

# For one backend or storage format, which a model does not call by name.
LEFT_OUT = re.compile(r"(cudnn|miopen|mkldnn|fbgemm|quantized|slow|thnn|sym)_.*|.*_backward.*")
# PyTorch reaches these through code of its own, and so do our models of that code.
REACHED_INDIRECTLY = {
    "_assert_async",
    "_lu_with_info",
    "_pack_padded_sequence",
    "_pad_packed_sequence",
    "_sample_dirichlet",
    "_standard_gamma",
    "_unique2",
    "_upsample_bicubic2d_aa",
    "_upsample_bilinear2d_aa",
    "_upsample_nearest_exact1d",
    "_upsample_nearest_exact2d",
    "_upsample_nearest_exact3d",
    "_weight_norm",
    "alias",
    "contiguous",
    "copy_",
    "index",
    "mH",
    "mT",
    "matrix_H",
    "nonzero",
    "nonzero_numpy",
    "numpy_T",
    "range",
    "slice",
    "to",
    "unique_dim_consecutive",
}
NAMED_DEFAULTS = {"Mean": "1", "True": "1", "False": "0", "contiguous_format": "None", "long": "None"}


def is_wanted(function: NativeFunction) -> bool:
    name = str(function.func.name.name)
    if name in REACHED_INDIRECTLY:
        return "generated" not in function.tags
    is_private = name.startswith("_") and not name.endswith("__")
    return should_generate_py_binding(function) and not is_private and not LEFT_OUT.fullmatch(name)


def namespaces(function: NativeFunction) -> str:
    if not should_generate_py_binding(function):
        return ""
    if function.python_module:
        return str(function.python_module)
    variants = {Variant.function: "torch", Variant.method: "Tensor"}
    return " ".join(space for variant, space in variants.items() if variant in function.variants)


def parameter(argument: Argument) -> str:
    if argument.default is None:
        return f"{argument.type} {argument.name}"
    return f"{argument.type} {argument.name}={NAMED_DEFAULTS.get(argument.default, argument.default).strip('"\'')}"


def parameters(group: PythonSignatureGroup) -> str:
    # A deprecated spelling names the same parameters, in another order.
    arguments = getattr(group.signature, "deprecated_schema", group.base.func).arguments
    positional = [parameter(argument) for argument in arguments.flat_positional]
    named = [parameter(argument) for argument in arguments.flat_kwarg_only]
    if group.signature.tensor_options_args and arguments.tensor_options:
        named.append("bool? requires_grad=None")
    if group.outplace:
        named += [f"Out {argument.name}=None" for argument in group.outplace.func.arguments.out]
    return ", ".join([*positional, "*", *named] if named else positional)


def lines() -> Iterator[str]:
    native = PACKAGED / "ATen/native"
    functions = parse_native_yaml(str(native / "native_functions.yaml"), str(native / "tags.yaml")).native_functions
    wanted = [function for function in functions if is_wanted(function)]
    by_name = defaultdict(list)
    for pair in load_signatures(wanted, str(PACKAGED / "autograd/deprecated.yaml"), method=False):
        by_name[str(pair.function.func.name.name)].append(pair)
    for name in sorted(by_name):
        for group in sorted(group_overloads(by_name[name]), key=lambda group: group.signature.deprecated):
            schema = group.base.func
            results = ", ".join(f"{result.type} {result.name or ''}".strip() for result in schema.returns)
            out = group.outplace.func.name.overload_name if group.outplace else ""
            yield "\t".join([name, schema.name.overload_name, namespaces(group.base), parameters(group), results, out])


def table() -> str:
    return HEADER + "".join(f"{line.rstrip()}\n" for line in lines())


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    TABLE.write_text(table())
    return 0


if __name__ == "__main__":
    sys.exit(main())
