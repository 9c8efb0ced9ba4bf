import pytest

from tests.desk.support import Desk


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "workspace")
    yield desk
    desk.workspace.close()
