import logging
from typing import Any

from .state import Process


class MultiProcessAdapter(logging.LoggerAdapter):
    _is_frozen = True

    def _speak(self, *args: Any, **kwargs: Any) -> None:
        if Process.current is None:
            raise RuntimeError("accelerate's logger can be used only once there is an Accelerator or a PartialState")

    log = debug = info = warning = warn = warning_once = error = exception = critical = _speak


def get_logger(name: str, log_level: str | None = None) -> MultiProcessAdapter:
    logger = logging.getLogger(name)
    if log_level is not None:
        logger.setLevel(log_level.upper())
    return MultiProcessAdapter(logger, {})
