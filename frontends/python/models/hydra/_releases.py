"""Which release of Hydra the job has."""

import _native


def series_of(version: str) -> tuple[int, int]:
    major, minor, *_ = f"{version}.0".split(".")
    return int(major), int(minor)


INSTALLED = _native.installed_version("hydra-core")
RELEASE = None if INSTALLED is None else series_of(INSTALLED)
