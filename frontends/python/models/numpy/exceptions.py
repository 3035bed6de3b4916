from ._checks import AxisError  # noqa: F401
