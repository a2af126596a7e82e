import pytest

from runtime.tests.session.scenarios import Scenarios


@pytest.fixture
def scenarios(build, tprof, tmp_path):
    return Scenarios(build, tprof, tmp_path)
