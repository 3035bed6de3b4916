"""Where a library's releases differ. What it has dropped is an error only if the installed one lacks it too."""

import _native

Series = tuple[int, ...]


class Release:
    """Without an installed one, the newest that is modelled stands in."""

    _is_frozen = True

    def __init__(self, library: str, distribution: str, newest: str) -> None:
        installed = _native.installed_version(distribution)
        self.library, self.is_installed, self.version = library, installed is not None, installed or newest
        self.series = tuple([int(part) for part in self.version.split(".")[:2] if part.isdigit()])

    def refuse_since(self, series: Series, error: Exception) -> None:
        """Returns only if the installed release is older."""
        if not self.is_installed:
            since = f"{self.library} {series[0]}.{series[1]}"
            _native.give_up(f"{error} since {since}, though the project may use an older release")
        if series <= self.series:
            raise error
