from tests.cli.conftest import in_an_empty_folder, zxbasic  # noqa: F401
