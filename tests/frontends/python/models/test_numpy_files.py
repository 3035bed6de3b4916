"""Programs that read and write arrays end here as they do under the real NumPy."""

import json
import runpy

import numpy as np
import pytest

from tools.checker import run

RUNS = [
    "x = np.load('x.npy')\nassert x.shape == (5, 3) and x.dtype == np.float32 and x.flags.c_contiguous",
    "assert np.load('columns.npy').flags.f_contiguous and not np.load('x.npy', mmap_mode='r').flags.writeable",
    "with np.load('both.npz') as both:\n    assert 'y' in both and both['x'][both['y']].shape == (5, 3)",
    "a = np.arange(6).reshape(2, 3)\nnp.save('new', a)\na[0, 1] = 9\nassert np.load('new.npy')[0, 1] == 1",
    "np.save('new.npy', {'k': [1]})\nassert np.load('new.npy', allow_pickle=True).item()['k'] == [1]",
    "np.savez('new', [1, 2], b=np.ones(3))\nnew = np.load('new.npz')\nassert new.files == ['b', 'arr_0']",
    "ids = np.memmap('ids.bin', dtype=np.uint16, mode='r')\nassert len(ids) == 9 and isinstance(ids, np.ndarray)",
    "assert np.memmap('ids.bin', np.int32, 'r', offset=2, shape=(2, 2)).shape == (2, 2)",
    "m = np.memmap('new', int, 'w+', shape=3)\nm[1] = 7\nm.flush()\nassert np.fromfile('new', int)[1] == 7",
    "np.ones(3).tofile('new')\nassert np.fromfile('new', 'f4').size == 6 and np.fromfile('ids.bin', 'i4').size == 4",
    "assert np.loadtxt('table.csv', delimiter=',', skiprows=1).shape == (2, 3)",
    "assert np.loadtxt('table.csv', int, delimiter=',', skiprows=1, usecols=-1).shape == (2,)",
    "assert np.frombuffer(b'abcd', np.int16).shape == (2,)\nnp.savetxt('new', np.ones((2, 2)))",
]
RAISES = [
    "np.load('x.npy') @ np.ones((5, 2))",
    "np.load('x.npy', mmap_mode='r')[0] = 1",
    "np.save('new.npy', {'k': 1})\nnp.load('new.npy')",
    "np.savez('new', a=1)\nnp.load('new.npz')['b']",
    "np.save('absent/new.npy', np.ones(2))",
    "np.memmap('ids.bin', np.int32, 'r')",
    "np.memmap('ids.bin', np.int16, 'r', shape=(5, 2))",
    "np.loadtxt('table.csv', delimiter=',')",
    "np.loadtxt('table.csv', skiprows=1)",
    "np.loadtxt('ragged.txt')",
    "with open('marked.txt', 'wb') as file:\n    file.write(b'\\xef\\xbb\\xbf1 2')\nnp.loadtxt('marked.txt')",
    "np.savetxt('new', np.ones((2, 2, 2)))",
]


@pytest.fixture
def checked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.ones((5, 3), np.float32))
    np.save("columns.npy", np.ones((5, 3)).T)
    np.savez_compressed("both.npz", x=np.ones((5, 3)), y=np.arange(5), confidential=np.ones(1))
    np.arange(9, dtype=np.uint16).tofile("ids.bin")
    (tmp_path / "table.csv").write_bytes(b"a,b,c\r\n1.5, 2,3\r\n\r\n# More.\r\n4,5e1,6 # Last.")
    (tmp_path / "ragged.txt").write_text("1 2\n3\n")

    def check(code):
        (tmp_path / "main.py").write_text(f"import numpy as np\nassert np.pi\n{code}\n")
        return json.loads(run("check", "--format", "json", "main.py").stdout)["files"][0]

    return check


@pytest.mark.parametrize("code", RUNS)
def test_what_runs_is_proved(checked, code):
    result = checked(code)
    assert result["verdict"] == "proved", result["diagnostics"]
    runpy.run_path("main.py")


@pytest.mark.parametrize("code", RAISES)
def test_what_raises_breaks(checked, code):
    result = checked(code)
    assert result["verdict"] == "breaks", result["diagnostics"]
    with pytest.raises((KeyError, OSError, ValueError)):
        runpy.run_path("main.py")


def test_the_names_in_an_archive_stay_out_of_the_report(checked):
    result = checked("raise ValueError(np.load('both.npz').files[-1])")
    assert "confidential" not in json.dumps(result)
