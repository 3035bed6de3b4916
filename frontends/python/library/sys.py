from typing import Any


def exit(status: Any = None) -> None:
    raise SystemExit(status)
