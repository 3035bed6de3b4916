"""The build backend (PEP 517) behind `pip install .`, which hands the work to `./dev package`."""

import os
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    """The name by which a front end knows to build the wheel straight from the source tree."""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    # pip isolates a build through PYTHONPATH, which would hide the packages of the Pythons that `./dev` runs.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    wheel = subprocess.check_output(["./dev", "package", "wheel", wheel_directory], env=environment, text=True)
    return Path(wheel.strip()).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("shapeproof has no source distribution; build a wheel from its repository")
