"""Nobody sees what is logged."""

from typing import Any

FATAL, ERROR, WARNING, INFO, DEBUG = -3, -2, -1, 0, 1


def info(*args: Any, **options: Any) -> None:
    pass


debug = warning = warn = error = exception = log = vlog = log_every_n = log_first_n = log_every_n_seconds = info
set_verbosity = set_stderrthreshold = use_absl_handler = flush = info


def fatal(*args: Any, **options: Any) -> None:
    raise SystemExit(1)
