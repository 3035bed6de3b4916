from typing import Any

import _native


def import_module(name: str, package: Any = None) -> Any:
    relative = name.lstrip(".")
    if relative != name:
        base = package.rsplit(".", len(name) - len(relative) - 1)[0]
        name = f"{base}.{relative}" if relative else base
    return _native.call_for_user(_native.import_module, name)
