"""Copies a built program with every library but glibc, so that it runs from any folder and needs no environment.

PREFIX/bin/PROGRAM           looks for its libraries by a relative path
PREFIX/LIBRARIES/*.so        a folder for each program, since the two come from different environments
PREFIX/LIBRARIES/licenses/   of those libraries, and of the code that is compiled in
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import elf
import licences

ROOT = Path(__file__).resolve().parent.parent
TOOLCHAIN = (ROOT / ".deps/toolchain").resolve()
ORACLES = (ROOT / ".deps/oracles").resolve()
BUILT = ROOT / "build/bin"

GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|pthread|rt|util))\.so\.\d+")
# MKL picks its kernels for the processor at run time, with dlopen.
MKL_KERNELS = re.compile(r"libmkl_(vml_\w+|avx\w*|mc\d*|def)\.so\.\d+")
# The checker loads these on first use.
CODECS = ("libgif.so.7", "libmpg123.so.0", "libsndfile.so.1", "libtiff.so.6")
COMPLETIONS = {
    "bash": "share/bash-completion/completions/shapeproof",
    "fish": "share/fish/vendor_completions.d/shapeproof.fish",
    "zsh": "share/zsh/site-functions/_shapeproof",
}


def libraries_of(program: Path, loaded_later: Iterable[str] = ()) -> dict[str, Path]:
    """The real file for each name that is asked for. ldd would show only one of the names that a file goes by."""
    folders = elf.rpath(program)
    found: dict[str, Path] = {}
    names = [*elf.needed(program), *loaded_later]
    while names:
        name = names.pop()
        if name in found or GLIBC.fullmatch(name):
            continue
        file = next((folder / name for folder in folders if (folder / name).exists()), None)
        if file is None:
            sys.exit(f"dev: {program} needs {name}, which is not in its environment")
        found[name] = file.resolve()
        names += elf.needed(file)
    return found


def copy_program(program: Path, libraries: dict[str, Path], prefix: Path, folder: Path) -> None:
    copy = prefix / "bin" / program.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(program, copy)
    elf.strip(copy)
    elf.set_rpath(copy, f"$ORIGIN/{os.path.relpath(folder, copy.parent)}")

    folder.mkdir(parents=True)
    first_names: dict[Path, str] = {}
    for name, file in libraries.items():
        if first_names.setdefault(file, name) == name:
            shutil.copy(file, folder / name)
        else:
            # A second copy would be loaded too, and two OpenMP runtimes abort.
            (folder / name).symlink_to(first_names[file])


def copy_licences(files: list[Path], destination: Path) -> None:
    for environment in TOOLCHAIN, ORACLES:
        if inside := [file for file in files if file.is_relative_to(environment)]:
            licences.copy_texts(environment, inside, destination)


def bundle_checker(prefix: Path, folder: Path) -> None:
    """With its shell completions. `folder` is the one for its libraries."""
    program = BUILT / "shapeproof"
    libraries = libraries_of(program, CODECS)
    copy_program(program, libraries, prefix, folder)
    for name in libraries:
        elf.strip(folder / name)

    headers = [TOOLCHAIN / "include" / name for name in ("CLI/CLI.hpp", "nlohmann/json.hpp", "toml++/toml.h")]
    standard_library = TOOLCHAIN / "lib/python3.12/argparse.py"
    copy_licences([*libraries.values(), *headers, standard_library], folder / "licenses")

    for shell, path in COMPLETIONS.items():
        (prefix / path).parent.mkdir(parents=True)
        (prefix / path).write_bytes(subprocess.check_output([prefix / "bin/shapeproof", "completions", shell]))


def bundle_runner(prefix: Path, folder: Path) -> None:
    """Its libraries are not stripped: MKL's licence forbids changing it."""
    program = BUILT / "shapeproof-run"
    kernels = [file.name for file in (ORACLES / "lib").iterdir() if MKL_KERNELS.fullmatch(file.name)]
    libraries = libraries_of(program, kernels)
    copy_program(program, libraries, prefix, folder)
    copy_licences([*libraries.values(), TOOLCHAIN / "include/nlohmann/json.hpp"], folder / "licenses")
