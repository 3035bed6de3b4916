import os

import pytest

pytest.register_assert_rewrite("tests.support.lsp_project")


def pytest_configure(config):
    config.addinivalue_line("markers", "plain_build: limits or measures time or memory, or packages the program")


def pytest_runtest_setup(item):
    if item.get_closest_marker("plain_build") and "SHAPEPROOF_SANITIZER" in os.environ:
        pytest.skip("a sanitizer changes what this test is about")


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
