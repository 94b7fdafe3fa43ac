"""What a confined build gets beyond its bot: a home that lasts, and packages."""

import hashlib
import os
from pathlib import Path

from harness.bots.sandbox.confinement import Refusal
from harness.bots.sandbox.view import real
from harness.common import machine

# Set by a cluster's worker, for itself.
BUILDS_VARIABLE = "BRIDGE_BUILD_CACHES"
_HOME = "/build-home"
_MIRRORS = ("GOPROXY", "GOSUMDB", "PIP_INDEX_URL", "NPM_CONFIG_REGISTRY", "npm_config_registry")
_PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def build_caches() -> Path:
    return Path(os.getenv(BUILDS_VARIABLE) or machine.cache_folder() / "builds")


def build_cache(folder: Path) -> Path:
    return build_caches() / hashlib.sha256(os.fsencode(real(folder))).hexdigest()[:24]


def build_setup(folder: Path, online: bool) -> tuple[list[str], dict[str, str]]:
    """Bubblewrap's arguments, and the variables. No two bots share a cache that either can write."""
    place = build_cache(folder)
    has_downloads = place / "online"
    try:
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        (place / "home").mkdir(exist_ok=True)
        if online:
            has_downloads.touch()
    except OSError as error:
        raise Refusal(f"its build's cache {place} cannot be made ({error.strerror}). Set XDG_CACHE_HOME") from None

    words = ["--bind", str(place / "home"), _HOME]
    # Go's cache would otherwise be read-only, and so a trouble to delete.
    env = {"HOME": _HOME, "MAVEN_OPTS": f"-Duser.home={_HOME}", "GOFLAGS": "-modcacherw"}
    if online:
        # An address with an @ holds a password.
        return words, env | {name: os.environ[name] for name in _MIRRORS + _PROXIES if "@" not in os.getenv(name, "@")}
    env |= {"GOPROXY": "off", "CARGO_NET_OFFLINE": "true", "npm_config_offline": "true", "PIP_NO_INDEX": "1"}
    if has_downloads.exists():
        return words, env

    # Lent at their own paths, so that what was compiled outside the sandbox is still up to date inside.
    go = _from_variable("GOMODCACHE", _from_variable("GOPATH", "~/go") / "pkg/mod")
    cargo, npm = _from_variable("CARGO_HOME", "~/.cargo"), _from_variable("npm_config_cache", "~/.npm")
    maven = real(Path(os.path.expanduser("~/.m2/repository")))
    words += ["--tmpfs", str(cargo), "--tmpfs", str(npm)]
    for packages in (go, cargo / "registry", npm / "_cacache", maven):
        words += ["--ro-bind-try", str(packages), str(packages)]
    env |= {"GOMODCACHE": str(go), "CARGO_HOME": str(cargo), "npm_config_cache": str(npm)}
    env["MAVEN_OPTS"] += f" -Dmaven.repo.local={maven}"
    return words, env


def _from_variable(name: str, default: str | Path) -> Path:
    return real(Path(os.path.expanduser(os.getenv(name, "").split(os.pathsep)[0] or default)))
