"""Reads and edits programs and shared libraries, with the toolchain's binutils and CMake."""

import functools
import re
import subprocess
from pathlib import Path


@functools.cache
def _tool(name: str) -> str:
    """conda keeps its binutils where only the compiler finds them by their plain names."""
    return subprocess.check_output(["g++", f"-print-prog-name={name}"], text=True).strip()


def _headers(file: Path) -> str:
    return subprocess.check_output([_tool("objdump"), "--private-headers", file], text=True)


def needed(file: Path) -> list[str]:
    return re.findall(r"^ +NEEDED +(.+)", _headers(file), re.MULTILINE)


def rpath(file: Path) -> list[Path]:
    paths = re.findall(r"^ +RPATH +(.+)", _headers(file), re.MULTILINE)
    return [Path(folder) for path in paths for folder in path.split(":")]


def least_glibc(file: Path) -> tuple[int, int]:
    """The oldest glibc that has every symbol that `file` asks for."""
    versions = re.findall(r"\bGLIBC_(\d+)\.(\d+)", _headers(file).partition("Version References:")[2])
    return max(((int(major), int(minor)) for major, minor in versions), default=(2, 5))


def strip(file: Path) -> None:
    subprocess.run([_tool("strip"), "--strip-unneeded", file], check=True)


def set_rpath(program: Path, path: str) -> None:
    script = Path(__file__).with_name("set_rpath.cmake")
    subprocess.check_output(["cmake", f"-DPROGRAM={program}", f"-DRPATH={path}", "-P", script])
