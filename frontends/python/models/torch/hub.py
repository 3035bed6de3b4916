from typing import Any

import _native


def load_state_dict_from_url(url: Any, *args: Any, **options: Any) -> Any:
    return _native.unmodelled("the content of a checkpoint")
