"""Compiled code has the shapes of the eager code, so it runs as that."""

from ..compiler import allow_in_graph as allow_in_graph
from ..compiler import assume_constant_result as assume_constant_result
from ..compiler import disable as disable
from ..compiler import is_compiling as is_compiling
from .eval_frame import OptimizedModule as OptimizedModule
