import os

import pytest

from harness.bots.confinement.backends import SandboxUnavailable, find_backend
from harness.bots.sandbox.spec import SANDBOX_VARIABLE


def choose(name, monkeypatch):
    """Where CI is set, a back end that does not work here is a failure."""
    monkeypatch.setenv(SANDBOX_VARIABLE, name)
    try:
        return find_backend().name
    except SandboxUnavailable as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(params=["bubblewrap", "landlock"])
def backend(request, monkeypatch):
    return choose(request.param, monkeypatch)


@pytest.fixture(params=["bubblewrap", "landlock", "landlock-2"])
def every_kernel(request, monkeypatch):
    """As `backend`, and also with no more of Landlock than Linux 5.19 has."""
    return choose(request.param, monkeypatch)


@pytest.fixture(autouse=True)
def any_backend(tmp_path_factory, monkeypatch):
    choose(os.environ[SANDBOX_VARIABLE].replace("off", "on"), monkeypatch)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
