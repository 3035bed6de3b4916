from tools.generate import schemas


def test_the_table_is_that_of_the_installed_torch():
    assert schemas.TABLE.read_text() == schemas.table(), "run `./dev python -m tools.generate.schemas`"
