from .module import Parameter  # noqa: F401
