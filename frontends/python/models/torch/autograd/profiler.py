from ..profiler import record_function as record_function
