import pytest

pytest.register_assert_rewrite("lsp_project")


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
