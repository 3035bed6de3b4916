"""dir and compile."""

from typing import Any

import _native

_OF_OBJECT = (
    "class delattr dir doc eq format ge getattribute getstate gt hash init init_subclass le lt ne new reduce reduce_ex"
    " repr setattr sizeof str subclasshook"
)
_OF_MODULE = "builtins cached doc file loader name package spec"


class _Names:
    """What dir() gives where we cannot list all names."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __contains__(self, name: str) -> Any:
        return hasattr(self._owner, name)


def _special(names: str) -> Any:
    return [f"__{name}__" for name in names.split()]


def dir(*owners: Any) -> Any:
    if not owners:
        return sorted(_native.call_for_user(locals))
    (owner,) = owners
    kind: Any = type(owner)
    if kind is type(_native):
        is_listed = _native.has_own(owner, "__file__") and not _native.has_own(owner, "__getattr__")
        return sorted({*vars(owner), *_special(_OF_MODULE)}) if is_listed else _Names(owner)
    if _native.defines(kind, "__dir__"):
        return sorted(kind.__dir__(owner))
    classes = (owner if isinstance(owner, type) else kind).__mro__[:-1]
    if not classes or not all([_native.has_own(cls, "__module__") and type(cls) is type for cls in classes]):
        return _Names(owner)
    names = {*_special(_OF_OBJECT), *([] if isinstance(owner, type) else getattr(owner, "__dict__", ()))}
    for cls in classes:
        names |= {*vars(cls)}
        slots = vars(cls).get("__slots__", ("__dict__", "__weakref__"))
        names |= {slots} if isinstance(slots, str) else {*slots}
    return sorted(names)


class _Compiled:
    """eval() and exec() read its text anew, as standing where they are called."""

    _is_frozen = True

    def __init__(self, source: Any, is_expression: bool) -> None:
        self._source, self._is_expression = source, is_expression


def compile(source: Any, filename: Any, mode: str, flags: int = 0, dont_inherit: bool = False) -> Any:
    if mode not in ("eval", "exec", "single"):
        raise ValueError("the mode of compile() is 'exec', 'eval' or 'single'")
    if flags or mode == "single":
        _native.give_up("compile() is modelled only without flags, in the modes 'exec' and 'eval'")
    _native.check_syntax(source, mode == "eval")
    return _Compiled(source, mode == "eval")
