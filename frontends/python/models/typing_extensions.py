import typing


def deprecated(message: str, /, **options: object) -> object:
    return typing.final


def __getattr__(name: str) -> object:
    return getattr(typing, name)
