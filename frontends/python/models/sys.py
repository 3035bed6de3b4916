from typing import Any, NamedTuple

import _native


class _Version(NamedTuple):
    major: int
    minor: int
    micro: int
    releaselevel: str
    serial: int


maxsize = 9223372036854775807
version_info = _Version(3, 12, _native.unmodelled("sys.version_info.micro"), "final", 0)
platform = "linux"


def exit(status: Any = None) -> None:
    raise SystemExit(*status if _native.is_a(status, tuple) else (status,))


class _Modules:
    """A module that we have not met may still have been imported, by PyTorch or by a module that was not read."""

    _is_frozen = True

    def __contains__(self, name: str) -> Any:
        return _native.is_imported(name) or _native.give_up(f"whether {name} has been imported is not followed")

    def __getitem__(self, name: str) -> Any:
        return name in self and _native.import_module(name)

    def __setitem__(self, name: str, module: Any) -> None:
        if not _native.is_known(name):
            _native.give_up(_native.unmodelled("_Modules.__setitem__"))
        _native.set_module(name, module)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name]


modules = _Modules()
