"""Nested containers as their leaves and their structure."""

from collections import OrderedDict
from typing import Any

import _native

# For each class, how to take an instance apart into its children and a context, and how to put it together again.
_NODES: dict[Any, Any] = {
    tuple: (lambda node: (node, None), lambda children, _: tuple(children)),
    list: (lambda node: (node, None), lambda children, _: children),
    dict: (lambda node: (node.values(), [*node]), lambda children, keys: dict(zip(keys, children, strict=True))),
    OrderedDict: (
        lambda node: (node.values(), [*node]),
        lambda children, keys: OrderedDict(zip(keys, children, strict=True)),
    ),
}
_NAMED_TUPLE = (lambda node: (node, type(node)), lambda children, cls: cls(*children))


def register_pytree_node(cls: Any, flatten_fn: Any, unflatten_fn: Any, **serialization: Any) -> None:
    _NODES[cls] = (flatten_fn, unflatten_fn)


class TreeSpec:
    _is_frozen = True

    def __init__(self, assemble: Any = None, context: Any = None, children: Any = ()) -> None:
        self._assemble, self.context, self._children = assemble, context, children
        self.num_leaves = sum([child.num_leaves for child in children]) if assemble else 1

    def _filled(self, leaves: Any) -> Any:
        if self._assemble is None:
            return next(leaves)
        return self._assemble([child._filled(leaves) for child in self._children], self.context)

    def __eq__(self, other: Any) -> Any:
        return _native.unmodelled("whether two trees have one structure")


def _walk(tree: Any, is_leaf: Any, leaves: list[Any]) -> TreeSpec:
    node = None if is_leaf and is_leaf(tree) else _NODES.get(type(tree))
    if node is None and isinstance(tree, (tuple, dict)) and not (is_leaf and is_leaf(tree)):
        if not _native.defines(type(tree), "_fields"):
            _native.give_up(f"a {type(tree).__name__} is not modelled as a part of a tree")
        node = _NAMED_TUPLE
    if node is None:
        leaves.append(tree)
        return TreeSpec()
    children, context = node[0](tree)
    return TreeSpec(node[1], context, tuple([_walk(child, is_leaf, leaves) for child in children]))


def tree_flatten(tree: Any, is_leaf: Any = None) -> tuple[list[Any], TreeSpec]:
    leaves: list[Any] = []
    return leaves, _walk(tree, is_leaf, leaves)


def tree_unflatten(leaves: Any, treespec: TreeSpec) -> Any:
    leaves = list(leaves)
    if len(leaves) != treespec.num_leaves:
        raise ValueError(f"the tree has {treespec.num_leaves} leaves, and got {len(leaves)}")
    return treespec._filled(iter(leaves))


def tree_leaves(tree: Any, is_leaf: Any = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_map(func: Any, tree: Any, *, is_leaf: Any = None) -> Any:
    leaves, structure = tree_flatten(tree, is_leaf)
    return tree_unflatten([_native.call_for_user(func, leaf) for leaf in leaves], structure)
