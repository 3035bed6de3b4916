from typing import Any

import _native


class PackageNotFoundError(ModuleNotFoundError):
    pass


def version(distribution_name: str) -> Any:
    """One that we do not find may be installed where the job runs."""
    found = _native.installed_version(distribution_name)
    if found is not None:
        return found
    if distribution_name == "torch":
        return f"{_native.import_module('torch').__version__}"
    if _native.is_lacking_for_library(distribution_name.replace("-", "_")):
        raise PackageNotFoundError(distribution_name)
    return _native.harmless(f"the version of {distribution_name} is not known; name its folder with --python-path")()
