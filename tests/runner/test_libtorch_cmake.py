"""runner/libtorch.cmake, against small mocks of torch's wheels."""

import os
import re
import subprocess
import sys

import pytest

from tools.checker import ROOT

PROJECT = f"""cmake_minimum_required(VERSION 3.21)
project(mock LANGUAGES C)
include("{ROOT}/runner/libtorch.cmake")
add_executable(program main.c)
target_link_libraries(program PRIVATE libtorch)
install(TARGETS program)
include("{ROOT}/packaging/relocatable.cmake")
make_relocatable(program)
"""
# The folder under nvidia/, and the versions in the names of NVRTC and of its builtins.
WHEELS = {"11.8": ("cuda_nvrtc", "11.2", "11.8"), "12.8": ("cuda_nvrtc", "12", "12.8"), "13.0": ("cu13", "13", "13.0")}


def library(path, source="", *flags):
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", path, f"-Wl,-soname,{path.name}", *flags, "-ldl"]
    subprocess.run(command, input=f"#include <dlfcn.h>\n{source}", text=True, check=True)


def configure(site, version, cuda):
    (site / "torch").mkdir(exist_ok=True)
    (site / "torch/__init__.py").write_text(
        f"__version__ = {version!r}\nclass version: cuda = {cuda!r}\ndef compiled_with_cxx11_abi(): return True\n"
    )
    (site / "CMakeLists.txt").write_text(PROJECT)
    (site / "main.c").write_text("int compile_kernel(void);\nint main(void) { return !compile_kernel(); }\n")
    command = ["cmake", "-S", site, "-B", site / "build", "-GNinja", f"-DTORCH_PYTHON={sys.executable}"]
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It has the NVRTC of every CUDA release, as an environment may after an upgrade."""
    site = tmp_path_factory.mktemp("site")
    for folder, version, builtins in WHEELS.values():
        lib = site / "nvidia" / folder / "lib"
        library(lib / f"libnvrtc-builtins.so.{builtins}")
        source = f'int compile(void) {{ return !!dlopen("libnvrtc-builtins.so.{builtins}", RTLD_NOW); }}'
        library(lib / f"libnvrtc.so.{version}", source)
    library(site / "nvidia/cudnn/lib/libcudnn_ops.so.9")
    library(site / "torch/lib/libc10.so")
    library(site / "torch/lib/libtorch.so")
    (site / "torch/include/ATen").mkdir(parents=True)
    (site / "torch/include/ATen/ATen.h").touch()
    return site


@pytest.mark.parametrize("cuda", WHEELS)
def test_libtorch_can_open_nvrtc_in_a_built_and_an_installed_program(site, tmp_path, cuda):
    source = f"""int compile_kernel(void) {{
        void* nvrtc = dlopen("libnvrtc.so.{WHEELS[cuda][1]}", RTLD_NOW);
        return nvrtc && ((int (*)(void))dlsym(nvrtc, "compile"))();
    }}"""
    library(site / "torch/lib/libtorch_cpu.so", source, "-Wl,--enable-new-dtags,-rpath,$ORIGIN")
    done = configure(site, "2.10.0+cu" + cuda.replace(".", ""), cuda)
    assert done.returncode == 0, done.stderr
    subprocess.run(["cmake", "--build", site / "build"], check=True)
    subprocess.run(["cmake", "--install", site / "build", "--prefix", tmp_path], check=True)
    for program in site / "build/program", tmp_path / "bin/program":
        done = subprocess.run([program], env={"LD_DEBUG": "libs"}, capture_output=True, text=True, check=False)
        assert done.returncode == 0
        assert set(re.findall(r"calling init: .*/libnvrtc.*\.so\.(.+)", done.stderr)) == set(WHEELS[cuda][1:])
        assert f"{site}/nvidia/cudnn/lib" in done.stderr, "cuDNN opens its own parts by name"


def test_a_torch_before_the_oldest_that_is_tested_is_refused(site):
    major, minor = re.search(r"pytorch=(\d+)\.(\d+)", (ROOT / "tests/oldest_libtorch.yml").read_text()).groups()
    done = configure(site, f"{major}.{int(minor) - 1}.2+cpu", None)
    assert done.returncode != 0
    assert f"The runner needs torch {major}.{minor} or later" in done.stderr
    assert f"torch {major}.{minor} or later" in (ROOT / "docs/confirm.md").read_text()
