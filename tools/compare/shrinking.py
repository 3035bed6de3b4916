"""Makes a script smaller while something about it stays true."""

import ast
import copy
from collections.abc import Callable, Iterator


def _stand_ins(node: ast.AST) -> Iterator[list[ast.stmt] | ast.expr]:
    if isinstance(node, ast.stmt):
        yield []
        if not isinstance(node, ast.ClassDef):
            yield from [block for field in ("body", "orelse") if (block := getattr(node, field, None))]
    elif isinstance(node, ast.BoolOp):
        yield from node.values
    elif isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    elif isinstance(node, ast.BinOp):
        yield from (node.left, node.right)


def _with(tree: ast.Module, place: int, stand_in: list[ast.stmt] | ast.expr) -> str:
    tree = copy.deepcopy(tree)
    old = list(ast.walk(tree))[place]

    class Replace(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> object:
            if node is old:
                return stand_in
            self.generic_visit(node)
            if getattr(node, "body", None) == []:
                node.body = [ast.Pass()]  # type: ignore[attr-defined]
            return node

    Replace().visit(tree)
    return ast.unparse(tree) + "\n"


def _compiles(source: str) -> bool:
    try:
        compile(source, "<program>", "exec")
    except SyntaxError:
        return False
    return True


def shrink(source: str, still_holds: Callable[[str], bool]) -> str:
    """Goes through the nodes from the outside in, until a whole pass changes nothing."""
    before = None
    while source != before:
        before, place = source, 0
        while place < len(nodes := list(ast.walk(tree := ast.parse(source)))):
            candidates = (_with(tree, place, stand_in) for stand_in in _stand_ins(nodes[place]))
            smaller = next(
                (one for one in candidates if len(one) < len(source) and _compiles(one) and still_holds(one)), None
            )
            source, place = (source, place + 1) if smaller is None else (smaller, place)
    return source
