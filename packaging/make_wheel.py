"""`./dev package`: usage: make_wheel.py FOLDER. Prints the path of the wheel.

The checker goes in as one of the wheel's scripts, which installers copy as they are, so no Python starts when it runs.
Its libraries go in as data, which lands in the folder above the scripts.
"""

import base64
import hashlib
import platform
import shutil
import stat
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import elf
from bundle import BUILT, ROOT, bundle_checker

# `pip install --target` drops whatever a wheel has under lib/.
LIBRARIES = "libexec/shapeproof"


def platform_tag(binaries: list[Path]) -> str:
    major, minor = max(map(elf.least_glibc, binaries))
    return f"manylinux_{major}_{minor}_{platform.machine()}"


def files_in(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def metadata(version: str, licence_files: list[Path]) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    fields = [
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"License-File: {file}" for file in licence_files),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*fields, "", (ROOT / project["readme"]).read_text("utf-8")])


def record_line(tree: Path, file: Path) -> str:
    content = (tree / file).read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{file},sha256={digest},{len(content)}\n"


def write_archive(tree: Path, wheel: Path) -> None:
    """With no dates, so that the same build gives the same bytes. The format asks for the metadata to come last."""
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in sorted(files_in(tree), key=lambda file: file.parts[0].endswith(".dist-info")):
            entry = zipfile.ZipInfo(str(file))
            entry.external_attr = (stat.S_IFREG | (0o755 if file.parent.name == "scripts" else 0o644)) << 16
            archive.writestr(entry, (tree / file).read_bytes(), zipfile.ZIP_DEFLATED)


def make_wheel(tree: Path, folder: Path) -> Path:
    version = subprocess.check_output([BUILT / "shapeproof", "--version"], text=True).split()[1]
    prefix, scripts = tree / f"shapeproof-{version}.data/data", tree / f"shapeproof-{version}.data/scripts"
    info = tree / f"shapeproof-{version}.dist-info"

    shutil.copytree(ROOT / "python/shapeproof", tree / "shapeproof", ignore=shutil.ignore_patterns("__pycache__"))
    bundle_checker(prefix, prefix / LIBRARIES)
    (prefix / "bin").rename(scripts)
    info.mkdir()
    (prefix / LIBRARIES / "licenses").rename(info / "licenses")

    tag = "py3-none-" + platform_tag([*scripts.iterdir(), *(prefix / LIBRARIES).iterdir()])
    (info / "METADATA").write_text(metadata(version, files_in(info / "licenses")), "utf-8")
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: shapeproof\nRoot-Is-Purelib: false\nTag: {tag}\n")
    record = "".join(record_line(tree, file) for file in files_in(tree))
    (info / "RECORD").write_text(f"{record}{info.name}/RECORD,,\n")

    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"shapeproof-{version}-{tag}.whl"
    write_archive(tree, wheel)
    return wheel


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as name:
            print(make_wheel(Path(name), Path(sys.argv[1])))
    except OSError as error:
        sys.exit(f"dev: cannot write a wheel in {sys.argv[1]}: {error}")
