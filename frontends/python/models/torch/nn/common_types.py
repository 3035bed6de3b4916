from collections.abc import Sequence

# One number for each axis, or one for all of them.
_size_any_t = int | Sequence[int]
_size_any_opt_t = int | Sequence[int | None]
_ratio_any_t = float | Sequence[float]
