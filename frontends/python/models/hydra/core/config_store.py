from typing import Any

import _native
from omegaconf import OmegaConf

# For each path, with its ending: the config and its package.
stored: dict[str, tuple[Any, Any]] = {}


class ConfigStore:
    _is_frozen = True

    @staticmethod
    def instance() -> Any:
        return _STORE

    def store(self, name: str, node: Any, group: Any = None, package: Any = None, provider: Any = None) -> None:
        path = f"{group}/{name}" if group else name
        # A config that is not followed matters only once it is chosen.
        config = _native.call_for_user(OmegaConf.structured, node)
        stored[path if path.endswith(".yaml") else f"{path}.yaml"] = config, package


_STORE = ConfigStore()
