"""torchvision asks whether each image is one of these, if it can import this. It makes one only when told to."""

from typing import Any

import _native


class Image:
    def __init__(self, *args: Any) -> None:
        _native.give_up("accimage is not modelled")
