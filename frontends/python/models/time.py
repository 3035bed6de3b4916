import _native

time = monotonic = perf_counter = _native.any_float


def sleep(seconds: float, /) -> None:
    if seconds < 0:
        raise ValueError(f"cannot sleep for {seconds} seconds")
