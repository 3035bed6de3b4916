from typing import Any

import _native

_session: Any = None


class GlobalHydra:
    """All its instances are one."""

    _is_frozen = True

    @property
    def _current(self) -> Any:
        return _session

    @_current.setter
    def _current(self, session: Any) -> None:
        global _session
        _session = session

    @staticmethod
    def instance() -> Any:
        return GlobalHydra()

    def initialize(self, hydra: Any) -> None:
        if self.is_initialized():
            if _native.may_have_happened("Hydra is cleared"):
                _native.guess("code that was not followed may have cleared Hydra's state")
            raise ValueError("Hydra is initialized already; GlobalHydra.instance().clear() undoes that")
        self._current = hydra

    def is_initialized(self) -> bool:
        return _session is not None

    def clear(self) -> None:
        self._current = None
