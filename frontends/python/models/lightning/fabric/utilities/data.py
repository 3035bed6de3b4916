from typing import Any


class AttributeDict(dict[str, Any]):
    _unmodelled = " "

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"there is no hyperparameter '{key}'")
        return self[key]

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value

    def __delattr__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        del self[key]
