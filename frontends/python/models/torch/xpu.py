"""The machine has none of Intel's GPUs."""


def is_available() -> bool:
    return False


def device_count() -> int:
    return 0


is_current_stream_capturing = is_initialized = is_available
