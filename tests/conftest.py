import functools
import os
import sys
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import pytest

from harness.api.results.base import Result, field_types
from harness.bots.confinement.backends import SandboxUnavailable, find_backend
from harness.bots.sandbox.spec import SANDBOX_VARIABLE
from tests.support import processes_marked

# Most bots of these tests record what they are sent, or misbehave with files and signals.
_UNCONFINED_FOLDERS = ("bluechip", "cluster", "events", "referee", "web")
# The whole suite can be run on one back end.
_CHOSEN_BACKEND = os.getenv(SANDBOX_VARIABLE, "")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tests' solves and builds out of the user's cache. Go keeps its own, or it would compile gRPC again."""
    users = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache")
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "linux" and "GOCACHE" not in os.environ:
            patch.setenv("GOCACHE", str(users / "go-build"))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Bots are confined, as a user's are, unless the test needs them free or this machine has no sandbox."""
    is_free = item.path.parent.name in _UNCONFINED_FOLDERS or item.get_closest_marker("unconfined")
    os.environ[SANDBOX_VARIABLE] = "off" if is_free or not has_sandbox() else _CHOSEN_BACKEND


@functools.cache
def has_sandbox():
    os.environ[SANDBOX_VARIABLE] = _CHOSEN_BACKEND
    try:
        return bool(find_backend())
    except SandboxUnavailable:
        return False


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Makes the test's folder the working directory, so that a run with no `out` goes there."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def left_running(tmp_path, monkeypatch):
    """Gives the ids of the processes that were started during the test, by anyone, and that still run."""
    # Every bot inherits a variable of the locale, even a confined one.
    monkeypatch.setenv("LC_MARK", str(tmp_path))
    return lambda: processes_marked(f"MARK={tmp_path}")


@pytest.fixture(scope="session", autouse=True)
def results_match_their_types():
    """Fails any test in which the API gives a key, or a value, that the result's class does not declare."""
    build = Result.__init__

    def build_and_check(result, values):
        build(result, values)
        types = field_types(type(result))
        for key, value in result.items():
            assert key in types, f"{type(result).__name__} does not declare '{key}'"
            assert is_of_type(value, types[key]), f"{type(result).__name__}.{key} is not {types[key]}: {value!r:.200}"

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Result, "__init__", build_and_check)
        yield


def is_of_type(value, hint):
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(is_of_type(value, each) for each in arguments)
    if origin is Literal:
        return value in arguments
    if origin in (list, dict):
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(is_of_type(item, arguments[-1]) for item in items)
    return hint is Any or isinstance(value, int | float if hint is float else hint)
