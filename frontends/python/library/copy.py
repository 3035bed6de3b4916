from typing import Any

import _native

_SHARED = (type(None), int, float, str, range, slice, type, type(lambda: None))


def _rebuilt(original: Any, convert: Any, made: Any) -> Any:
    kind = type(original)
    if isinstance(original, _SHARED) or _native.defines(kind, "_is_frozen"):
        return original
    if any([_native.defines(kind, name) for name in ("__copy__", "__deepcopy__", "__getstate__", "_stands_for")]):
        return _native.unmodelled(f"copying a {kind.__name__}")(original)
    made[id(original)] = result = _native.allocate(kind)
    if _native.defines(kind, "_is_tensor"):
        _native.rebind(result, original.clone())
    elif isinstance(original, (list, tuple)):
        _native.fill(result, [convert(item) for item in original])
    elif isinstance(original, (dict, set)):
        for key in original:
            _native.set_item(result, key, convert(_native.item(original, key)) if isinstance(original, dict) else None)
    for name, value in _native.own_attributes(original).items():
        _native.set_own(result, name, convert(value))
    return result


def copy(original: Any) -> Any:
    if _native.defines(type(original), "_nn_kinds"):
        return _native.unmodelled("a shallow copy of a module, which shares its tables of children and hooks")(original)
    return _rebuilt(original, lambda part: part, {})


def deepcopy(original: Any) -> Any:
    made: Any = {}

    def convert(part: Any) -> Any:
        if not _native.is_known(part) or isinstance(part, _SHARED):
            return part
        return made[id(part)] if id(part) in made else _rebuilt(part, convert, made)

    return convert(original)
