"""CPython's. It seeks a parser's `get...` methods with dir(), which here cannot list an abstract class's names."""

import _native


def _defined_names(parser: object) -> list[str]:
    return sorted({name for owner in (parser, *type(parser).__mro__[:-1]) for name in vars(owner)})


_native.original(__name__).dir = _defined_names
