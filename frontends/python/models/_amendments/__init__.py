"""Changes to installed libraries. After each of a library's modules has run, its `amend` here is called with it.

One that sets `IS_LAZY` puts off its own imports, so that none of its registries waits for a module that is not read.
One that sets `IS_LARGE` gets a larger budget of steps.
"""

from typing import Any

import _native


def replace(owner: Any, **members: Any) -> None:
    """Only those that this release has."""
    for name, member in members.items():
        if _native.has_own(owner, name):
            _native.store(owner, name, member)


def unchanged(definition: Any) -> Any:
    return definition


def documenting(*args: Any, **options: Any) -> Any:
    """In place of a decorator with arguments that only writes a docstring."""
    return unchanged


def nothing(*args: Any, **options: Any) -> None:
    pass
