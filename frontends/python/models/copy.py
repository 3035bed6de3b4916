"""CPython's takes every object apart with `__reduce_ex__`, which is slow, and which the models of layers lack."""

from typing import Any

import _native

_SHARED = (type(None), int, float, str, bytes, range, slice, type, type(lambda: None))
_VIEWS: Any = (type({}.keys()), type({}.values()), type({}.items()))
_HOOKS = ("__getstate__", "__reduce__", "__reduce_ex__", "__setstate__")


def _ask_for(hook: str, owner: Any) -> None:
    """Python looks for some hooks on the instance, which a `__getattr__` may not expect."""
    if not _native.defines(type(owner), "__getattr__"):
        return
    try:
        found = _native.call_for_user(type(owner).__getattr__, owner, hook)
    except AttributeError:
        return
    if found is not None or hook == "__setstate__":
        _native.give_up(f"a {hook} that comes from __getattr__ is not modelled")


def _recipe(original: Any) -> Any:
    """How the hooks of an object's class say to make it again."""
    kind = type(original)
    if _native.defines(kind, "__reduce_ex__"):
        return original.__reduce_ex__(4)
    if _native.defines(kind, "__reduce__"):
        return original.__reduce__()
    if (
        isinstance(original, (dict, list, set, tuple))
        or _native.defines(kind, "_nn_kinds")
        or _native.defines(kind, "_is_tensor")
    ):
        _native.give_up(f"copying a {kind.__name__} is not modelled")
    has_state = _native.defines(kind, "__getstate__")
    return kind.__new__, (kind,), original.__getstate__() if has_state else _native.own_attributes(original) or None


def _rebuilt(original: Any, convert: Any, made: Any, copy_elements: Any) -> Any:
    kind = type(original)
    if isinstance(original, _SHARED) or _native.defines(kind, "_is_frozen"):
        return original
    if isinstance(original, _VIEWS):
        raise TypeError(f"cannot pickle '{kind.__name__}' object")
    if _native.defines(kind, "_stands_for"):
        return _native.unmodelled(f"copying a {kind.__name__}")(original)
    if any([_native.defines(kind, name) for name in _HOOKS]):
        recipe = _recipe(original)
        if isinstance(recipe, str):
            return original
        return _native.original(__name__)._reconstruct(original, made, *recipe, deepcopy=lambda part, _: convert(part))
    made[id(original)] = result = _native.allocate(kind)
    if not _native.defines(kind, "_nn_kinds") and _native.own_attributes(original):
        _ask_for("__setstate__", result)
    if _native.defines(kind, "_is_tensor"):
        _native.rebind(result, copy_elements(original))
    elif isinstance(original, (list, tuple)):
        _native.fill(result, [convert(item) for item in original])
    elif isinstance(original, (dict, set)):
        for key in original:
            value = convert(_native.item(original, key)) if isinstance(original, dict) else None
            _native.set_item(result, convert(key), value)
    for name, value in _native.own_attributes(original).items():
        _native.set_own(result, name, convert(value))
    return result


def _is_method_of_instance(value: Any) -> bool:
    """A method that is written in C stays with the original."""
    if not _native.is_known(value) or not _native.is_method(value):
        return False
    kind = type(value.__self__)
    return kind not in (bytearray, dict, list, set) and not _native.defines(kind, "_is_tensor")


def copy(original: Any) -> Any:
    if _native.defines(type(original), "__copy__"):
        return original.__copy__()
    if _native.defines(type(original), "_nn_kinds"):
        return _native.unmodelled("a shallow copy of a module, which shares its tables of children and hooks")(original)
    if _native.defines(type(original), "_shares_memory"):  # A copy of an array has memory of its own.
        return deepcopy(original)
    return _rebuilt(original, lambda part: part, {}, lambda tensor: tensor.detach())


def deepcopy(original: Any, memo: Any = None) -> Any:
    made: Any = {} if memo is None else memo
    followed: list[Any] = []

    def clone(tensor: Any) -> Any:
        if not tensor.is_floating_point() and not _native.holds_data(tensor):
            if any([_native.shares_memory(tensor, other) for other in followed]):
                _native.give_up("copying several views of one tensor, whose copies share memory too, is not modelled")
            followed.append(tensor)
        return tensor.clone()

    def convert(part: Any) -> Any:
        if _is_method_of_instance(part):
            return _native.bind(part.__func__, convert(part.__self__))
        if not _native.is_known(part) or isinstance(part, _SHARED):
            return part
        if id(part) in made:
            return made[id(part)]
        if _native.defines(type(part), "__deepcopy__"):
            return made.setdefault(id(part), part.__deepcopy__(made))
        _ask_for("__deepcopy__", part)
        return _rebuilt(part, convert, made, clone)

    return convert(original)
