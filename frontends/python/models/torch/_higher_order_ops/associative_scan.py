from typing import Any

import _native


def associative_scan(*args: Any, **options: Any) -> Any:
    _native.give_up("associative_scan is not modelled")
