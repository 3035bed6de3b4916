"""How a loss is reduced, in its three spellings: a name, a number, and two deprecated flags."""

_NUMBERS = {"none": 0, "mean": 1, "elementwise_mean": 1, "sum": 2}


def get_enum(reduction: str) -> int:
    if not isinstance(reduction, str) or reduction not in _NUMBERS:
        raise ValueError(f"there is no reduction '{reduction}'")
    return _NUMBERS[reduction]


def legacy_get_string(size_average: bool | None, reduce: bool | None, emit_warning: bool = True) -> str:
    is_mean = size_average is None or bool(size_average)
    return "none" if reduce is not None and not reduce else "mean" if is_mean else "sum"


def legacy_get_enum(size_average: bool | None, reduce: bool | None, emit_warning: bool = True) -> int:
    return get_enum(legacy_get_string(size_average, reduce))


def stated(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    """Either flag overrides the name."""
    return reduction if size_average is None and reduce is None else legacy_get_string(size_average, reduce)
