from typing import Any

import _native

maxsize = 9223372036854775807
version_info = (3, 12)
platform = "linux"


def exit(status: Any = None) -> None:
    raise SystemExit(status)


class _Modules:
    """A module that we have not met may still have been imported, by PyTorch or by a module that was not read."""

    _is_frozen = True

    def __contains__(self, name: str) -> Any:
        return _native.is_imported(name) or _native.give_up(f"whether {name} has been imported is not followed")

    def __getitem__(self, name: str) -> Any:
        return name in self and _native.import_module(name)

    def __setitem__(self, name: str, module: Any) -> None:
        _native.set_module(name, module)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name]


modules = _Modules()
