from typing import Any

import _native
from omegaconf import OmegaConf

_config: Any = None


class HydraConfig:
    """All its instances are one."""

    _is_frozen = True

    @property
    def cfg(self) -> Any:
        return _config

    @cfg.setter
    def cfg(self, config: Any) -> None:
        global _config
        _config = config

    def set_config(self, cfg: Any) -> None:
        OmegaConf.set_readonly(cfg.hydra, True)
        self.cfg = OmegaConf.masked_copy(cfg, "hydra")
        self.cfg.hydra._set_parent(cfg)

    @staticmethod
    def instance() -> Any:
        return HydraConfig()

    @staticmethod
    def initialized() -> bool:
        return _config is not None

    @staticmethod
    def get() -> Any:
        if _config is None:
            if _native.may_have_happened("a job of Hydra's starts"):
                _native.guess("code that was not followed may have set HydraConfig")
            raise ValueError("HydraConfig is set only while a job of hydra.main runs")
        return _config.hydra
