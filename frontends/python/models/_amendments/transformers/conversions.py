"""The table of how checkpoints are converted has a thousand entries, each of which compiles patterns as it is made."""

from typing import Any

import _native

from .. import replace

_KINDS = ("PrefixChange", "WeightConverter", "WeightRenaming")


class _Later:
    """An entry that is not made yet. The library copies those that it takes from the table."""

    _is_frozen, _unmodelled = True, " "

    def __init__(self, make: Any) -> None:
        self._make = make

    def __getattr__(self, name: str) -> Any:
        return getattr(self._make(), name)

    def __deepcopy__(self, memo: Any) -> Any:
        return self._make()


def _put_off(kind: Any) -> Any:
    return lambda *args, **options: _Later(lambda: kind(*args, **options))


def amend(module: Any) -> None:
    build = module._build_checkpoint_conversion_mapping

    def build_lazily() -> Any:
        kinds = {name: getattr(module, name) for name in _KINDS if _native.has_own(module, name)}
        replace(module, **{name: _put_off(kind) for name, kind in kinds.items()})
        table = build()
        replace(module, **kinds)
        return table

    replace(module, _build_checkpoint_conversion_mapping=build_lazily)
