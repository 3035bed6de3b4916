"""`./dev install`: usage: install.py PREFIX PART..., where a part is `checker` or `runner`."""

import shutil
import sys
import tempfile
from pathlib import Path

from bundle import bundle_checker, bundle_runner

BUNDLERS = {"checker": bundle_checker, "runner": bundle_runner}


def install(prefix: Path, part: str) -> None:
    """Copies first and then renames, so that a full disk spares the last install, and a running program its files."""
    folder = Path("lib/shapeproof", part)
    (prefix / folder).parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=(prefix / folder).parent) as name:
        staged = Path(name)
        BUNDLERS[part](staged, staged / folder)
        if (prefix / folder).exists():
            shutil.rmtree(prefix / folder)
        (staged / folder).rename(prefix / folder)
        for file in [path for path in staged.rglob("*") if path.is_file()]:
            target = prefix / file.relative_to(staged)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            shutil.move(file, target)


if __name__ == "__main__":
    try:
        for part in sys.argv[2:]:
            install(Path(sys.argv[1]), part)
    except OSError as error:
        sys.exit(f"dev: cannot install in {sys.argv[1]}: {error}")
