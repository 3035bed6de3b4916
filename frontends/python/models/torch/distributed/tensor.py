"""Sharding is not modelled, so no tensor is one of these."""

import _native


class DTensor:
    def __new__(cls, *args: object, **options: object) -> "DTensor":
        _native.give_up("DTensor is not modelled")
