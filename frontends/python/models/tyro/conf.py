"""The marks that `Annotated` puts on a type."""

from typing import Annotated, Any


class _Marker:
    _is_frozen = True

    def __getitem__(self, hint: Any) -> Any:
        return Annotated[hint, self]


AvoidSubcommands, Fixed, FlagConversionOff, FlagCreatePairsOff = _Marker(), _Marker(), _Marker(), _Marker()
OmitArgPrefixes, OmitSubcommandPrefixes, Positional, Suppress = _Marker(), _Marker(), _Marker(), _Marker()
EnumChoicesFromValues, HelptextFromCommentsOff, SuppressFixed = _Marker(), _Marker(), _Marker()


class arg:
    _is_frozen = _annotates = True

    def __init__(
        self,
        *,
        name: str | None = None,
        aliases: Any = (),
        help: Any = None,
        metavar: Any = None,
        prefix_name: bool = True,
    ) -> None:
        self.name, self.aliases, self.prefix_name = name, aliases, prefix_name


class subcommand:
    _is_frozen = _annotates = True

    def __init__(
        self, name: str | None = None, *, default: Any = ..., description: Any = None, prefix_name: bool = True
    ) -> None:
        self.name, self.default, self.prefix_name = name, default, prefix_name
