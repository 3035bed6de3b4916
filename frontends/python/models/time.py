import _native

time = monotonic = perf_counter = _native.any_float
