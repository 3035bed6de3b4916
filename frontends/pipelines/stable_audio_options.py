"""stable-audio-tools passes whole config sections to constructors, so a key that we do not know may change anything."""

from typing import Any

from shapeproof import unknown


def covers(layer: str, options: dict[str, Any], names: str) -> None:
    """Gives up on any option outside `names`, which are separated by spaces."""
    known = names.split()
    for name in options:
        if name not in known:
            unknown(f"the {layer} option {name} is not modelled")
