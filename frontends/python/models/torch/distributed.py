"""No process group exists, since making one is not modelled."""


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return False
