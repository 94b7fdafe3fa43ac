from importlib.util import find_spec

import pytest

from tests.cluster.clusters import Dask


@pytest.fixture
def dask(tmp_path):
    if find_spec("distributed") is None:
        pytest.skip("the extra 'cluster' is not installed")
    cluster = Dask(tmp_path / "dask")
    yield cluster
    cluster.stop()
