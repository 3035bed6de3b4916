from ..stateless import stateless_layer as __getattr__  # noqa: F401
