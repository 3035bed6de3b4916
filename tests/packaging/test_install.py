"""The wheel and `./dev install`: each must work after a move, in an empty environment, with nothing of the checkout."""

import ast
import email
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.samples import image, sound
from tools.checker import BINARY, ROOT, run

pytestmark = pytest.mark.plain_build

CHECKOUT = [ROOT, (ROOT / ".deps/toolchain").resolve(), (ROOT / ".deps/oracles").resolve()]
GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|pthread|rt|util))\.so\.\d+")
BROKEN = "examples/stable-audio/broken.json"


def dev(*args):
    return subprocess.run([ROOT / "dev", *args], capture_output=True, text=True, check=False)


def pip(*args):
    subprocess.run([sys.executable, "-m", "pip", *args, "--quiet", "--no-index"], check=True)


def alone(*command, cwd, **environment):
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)


def confirmation(program, project, **environment):
    done = alone(program, "check", BROKEN, "--confirm", "--format=json", cwd=project, **environment)
    return json.loads(done.stdout)["files"][0]["diagnostics"][0]["confirmation"]


def assert_self_contained(prefix, log_folder):
    """Reads what LD_DEBUG=libs logged, and gives the names of the libraries that were loaded from `prefix`."""
    log = "".join(file.read_text() for file in log_folder.glob("ld.*"))
    assert [folder for folder in CHECKOUT if f"{folder}/" in log] == []
    loaded = {Path(path).resolve() for path in re.findall(r"calling init: (.+)", log)}
    assert [path for path in loaded if not path.is_relative_to(prefix) and not GLIBC.fullmatch(path.name)] == []
    return {path.name for path in loaded if path.is_relative_to(prefix)}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / "examples", folder / "examples")
    # UTF-16 is read through iconv, which must not need the system's conversion modules.
    (folder / "examples/utf16.json").write_text((ROOT / BROKEN).read_text(), "utf-16")
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built the way that `pip install .` builds it."""
    folder = tmp_path_factory.mktemp("dist")
    pip("wheel", ROOT, "--wheel-dir", folder)
    (wheel,) = folder.iterdir()
    return wheel


@pytest.fixture(scope="module")
def venv(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "made"], check=True)
    pip("--python", folder / "made/bin/python", "install", wheel)
    return (folder / "made").rename(folder / "moved elsewhere")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    done = dev("install", folder / "made")
    assert done.returncode == 0, done.stderr
    yield (folder / "made").rename(folder / "moved elsewhere")
    shutil.rmtree(folder)


@pytest.fixture(params=["venv", "prefix"])
def installed(request):
    return request.getfixturevalue(request.param)


def test_it_checks_the_examples_as_the_build_does(installed, project, tmp_path):
    debug = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": tmp_path / "ld"}
    done = alone(installed / "bin/shapeproof", "check", "examples", cwd=project, **debug)
    assert (done.returncode, done.stdout, done.stderr) == (1, run("check", "examples", cwd=project).stdout, "")
    assert "examples/utf16.json: breaks" in done.stdout
    assert {"libiconv.so.2", "libstdc++.so.6"} <= assert_self_contained(installed, tmp_path)


def test_codecs_are_bundled_and_loaded_only_when_needed(installed, tmp_path):
    for name in ("a.gif", "a.tif"):
        image(tmp_path / "set" / name, 8, 8)
    for name in ("a.flac", "a.mp3"):
        sound(tmp_path / "set" / name, 1000)
    (tmp_path / "probe.py").write_text(
        "from shapeproof import measure\n"
        "measure('a', 'images', None, {'n': 'height'})\n"
        "measure('b', 'audio', None, {'n': 'samples'})\n"
    )
    codecs = {"libgif.so.7", "libmpg123.so.0", "libsndfile.so.1", "libtiff.so.6"}
    debug = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": tmp_path / "ld"}
    for options, loaded in (([], set()), (["--data=set"], codecs)):
        done = alone(installed / "bin/shapeproof", "check", "probe.py", "--strict", *options, cwd=tmp_path, **debug)
        assert (done.returncode, codecs & assert_self_contained(installed, tmp_path)) == (0, loaded)


def test_its_own_libraries_come_before_ld_library_path(installed, tmp_path):
    (tmp_path / "libstdc++.so.6").write_text("not a library")
    done = alone(installed / "bin/shapeproof", "--version", cwd=tmp_path, LD_LIBRARY_PATH=tmp_path)
    assert done.stdout == run("--version").stdout


def test_completions_are_where_shells_look(installed):
    for shell, path in [
        ("bash", "bash-completion/completions/shapeproof"),
        ("fish", "fish/vendor_completions.d/shapeproof.fish"),
        ("zsh", "zsh/site-functions/_shapeproof"),
    ]:
        assert (installed / "share" / path).read_text() == run("completions", shell).stdout


def test_the_installed_runner_confirms(prefix, project, tmp_path):
    found = confirmation(prefix / "bin/shapeproof", project, LD_DEBUG="libs", LD_DEBUG_OUTPUT=tmp_path / "ld")
    assert found["status"] == "confirmed"
    loaded = assert_self_contained(prefix, tmp_path)
    assert any(re.match(r"libmkl_(avx|def|mc)", name) for name in loaded), "no kernel was loaded with dlopen"


def test_an_install_keeps_to_its_own_names(prefix):
    assert sorted(path.name for path in prefix.glob("bin/*")) == ["shapeproof", "shapeproof-run"]
    assert [path.name for path in prefix.glob("lib/*")] == ["shapeproof"]
    assert sorted(path.name for path in prefix.glob("lib/shapeproof/*")) == ["checker", "runner"]


def test_installing_again_replaces_only_the_checker(tmp_path):
    others = [tmp_path / "bin/other", tmp_path / "lib/libstdc++.so.6", tmp_path / "lib/shapeproof/runner/libc10.so"]
    stale = tmp_path / "lib/shapeproof/checker/libz3.so.4"
    for file in [*others, stale, tmp_path / "bin/shapeproof"]:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("old")
    assert dev("install", tmp_path, "checker").returncode == 0
    assert [file.read_text() for file in others] == ["old"] * 3
    assert not stale.exists()
    assert not (tmp_path / "bin/shapeproof-run").exists()
    assert alone(tmp_path / "bin/shapeproof", "--version", cwd=tmp_path).stdout == run("--version").stdout


def test_a_prefix_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    done = dev("install", tmp_path / "file", "checker")
    assert done.returncode != 0
    assert done.stderr.startswith(f"dev: cannot install in {tmp_path}/file: ")


@pytest.mark.parametrize("args", [["install"], ["install", ""], ["install", "--help"], ["package", "rpm"]])
def test_misuse_shows_the_usage(args):
    done = dev(*args)
    assert (done.returncode, done.stderr.split()[0]) == (2, "usage:")


def test_dev_run_is_silent_when_there_is_nothing_to_build():
    done = dev("run", "--version")
    assert (done.stdout, done.stderr) == (run("--version").stdout, "")


def test_the_wheel_says_how_to_get_a_runner_and_finds_one_on_path(venv, prefix, project):
    program = venv / "bin/shapeproof"
    assert "./dev install" in confirmation(program, project)["message"]
    assert confirmation(program, project, PATH=f"/nowhere:{prefix}/bin")["status"] == "confirmed"


def test_a_runner_in_the_checked_project_is_not_run(venv, project):
    (project / "shapeproof-run").symlink_to(BINARY.with_name("shapeproof-run"))
    assert confirmation(venv / "bin/shapeproof", project, PATH=".::")["status"] == "unavailable"


def test_the_module_is_typed_and_needs_no_torch(venv, project):
    script = "import shapeproof; print(shapeproof.dim('n', 3), shapeproof.__path__[0])"
    size, folder = alone(venv / "bin/python", "-c", script, cwd=project).stdout.strip().split(" ", 1)
    assert size == "3"
    assert Path(folder).is_relative_to(venv)
    assert Path(folder, "py.typed").exists()
    for file in Path(folder).glob("*.py"):
        ast.parse(file.read_text(), feature_version=(3, 10))


def test_the_wheel_states_its_version_and_licences(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (info,) = (path for path in zipfile.Path(archive).iterdir() if path.name.endswith(".dist-info"))
        metadata = email.message_from_string((info / "METADATA").read_text("utf-8"))
        texts = {name: (info / "licenses" / name).read_bytes() for name in metadata.get_all("License-File")}
    assert run("--version").stdout.split() == [metadata["Name"], metadata["Version"]]
    assert all(texts.values())
    for package in "cli11", "libiconv", "libsndfile", "libstdcxx", "libutf8proc", "libz3", "pcre2", "python-3.12":
        assert any(name.startswith(package) for name in texts), package
    assert any(name.startswith("libstdcxx") and b"TERMS AND CONDITIONS" in text for name, text in texts.items())


def test_the_wheels_tag_is_the_newest_glibc_that_it_names(wheel, venv):
    binaries = [venv / "bin/shapeproof", *venv.glob("libexec/shapeproof/*")]
    minors = [int(minor) for file in binaries for minor in re.findall(rb"\0GLIBC_2\.(\d+)", file.read_bytes())]
    assert f"-py3-none-manylinux_2_{max(minors)}_" in wheel.name
