"""Create a conda-forge environment with py-rattler, for machines without a conda client."""

import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def create(prefix: Path, packages: list[str]) -> None:
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), sys.argv[2:]))
