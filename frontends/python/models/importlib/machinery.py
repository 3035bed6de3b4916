import os
from typing import Any

import _native

SOURCE_SUFFIXES = [".py"]


class ModuleSpec:
    _is_frozen = True

    def __init__(self, name: str, loader: Any, *, origin: Any = None) -> None:
        self.name, self.loader, self.origin = name, loader, origin


class SourceFileLoader:
    _is_frozen = True

    def __init__(self, fullname: str, path: Any) -> None:
        self.name, self.path = fullname, path

    def exec_module(self, module: Any) -> None:
        path = os.path.abspath(self.path)
        if not _native.run_file(module, path):
            open(path, "rb").close()  # It knows whether the file is surely missing.
            _native.give_up(f"{self.path} is no Python file that the check may read")

    def load_module(self, name: str | None = None) -> Any:
        module = _native.blank_module(self.name)
        _native.set_module(self.name, module)
        self.exec_module(module)
        return module
