"""Finds the licence texts of the conda packages that a program takes code from.

conda leaves most of them in its package cache, which may be cleaned, so `./dev` runs this file on each new environment
to keep them there.
"""

import functools
import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

KEPT = "conda-licenses"


@functools.cache
def packages_in(environment: Path) -> list[dict[str, Any]]:
    return [json.loads(record.read_bytes()) for record in sorted(environment.glob("conda-meta/*.json"))]


def keep_texts(environment: Path) -> None:
    for package in packages_in(environment):
        cached = Path(package.get("extracted_package_dir", ""), "info/licenses")
        kept = environment / KEPT / package["name"]
        if cached.is_dir() and not kept.exists():
            shutil.copytree(cached, kept)


def copy_texts(environment: Path, files: Iterable[Path], destination: Path) -> None:
    """Fills `destination` with a folder, NAME-VERSION, for each package that installed one of `files`."""
    keep_texts(environment)
    wanted = {str(file.relative_to(environment)) for file in files}
    for package in packages_in(environment):
        if wanted.isdisjoint(package["files"]):
            continue
        wanted.difference_update(package["files"])
        folder = destination / f"{package['name']}-{package['version']}"
        if (kept := environment / KEPT / package["name"]).is_dir():
            shutil.copytree(kept, folder, dirs_exist_ok=True)
        for file in package["files"]:
            if file.startswith("share/licenses/"):
                folder.mkdir(parents=True, exist_ok=True)
                shutil.copy(environment / file, folder)
        if package.get("license", "").startswith("GPL-3.0") and folder.exists():
            # GCC's libraries come with only their exception to the GPL. The linker's package has the licence itself.
            for text in environment.glob(f"{KEPT}/ld_impl_*/COPYING3"):
                shutil.copy(text, folder)
        if not folder.exists():
            sys.exit(f"dev: {package['name']} has no licence text in {environment}; delete that folder to remake it")
    if wanted:
        sys.exit(f"dev: no package in {environment} installed {min(wanted)}, so its licence is not known")


if __name__ == "__main__":
    keep_texts(Path(sys.argv[1]))
