from typing import Any

from _native import apply


def clip_grad_norm_(parameters: Any, *args: Any, **options: Any) -> Any:
    return apply("empty", ())
