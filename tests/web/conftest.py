import pytest

from tests.cli.conftest import in_an_empty_folder, zxbasic  # noqa: F401
from zxbasic.frontends.web.workbench import Workbench


@pytest.fixture
def bench(tmp_path):
    return Workbench(str(tmp_path))
