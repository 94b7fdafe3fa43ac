"""What a confined build gets beyond its bot: a home that lasts, and packages."""

import hashlib
import os
from pathlib import Path

from harness.seats.sandbox.confinement import Refusal
from harness.seats.sandbox.view import real

_HOME, _LENT = "/build-home", "/packages"
_MIRRORS = ("GOPROXY", "GOSUMDB", "PIP_INDEX_URL", "NPM_CONFIG_REGISTRY", "npm_config_registry")
_PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def build_caches() -> Path:
    return _from_variable("XDG_CACHE_HOME", "~/.cache") / "bridge-harness" / "builds"


def build_setup(folder: Path, online: bool) -> tuple[list[str], dict[str, str]]:
    """Bubblewrap's arguments, and the variables. No two bots share a cache that either can write."""
    place = build_caches() / hashlib.sha256(os.fsencode(real(folder))).hexdigest()[:24]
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

    # Lent outside the home, where an earlier build may have left links in the way.
    words += ["--tmpfs", _LENT, "--dir", f"{_LENT}/cargo", "--dir", f"{_LENT}/npm"]
    for source, target in {
        _from_variable("GOMODCACHE", _from_variable("GOPATH", "~/go") / "pkg/mod"): "go",
        _from_variable("CARGO_HOME", "~/.cargo") / "registry": "cargo/registry",
        _from_variable("npm_config_cache", "~/.npm") / "_cacache": "npm/_cacache",
        Path(os.path.expanduser("~/.m2/repository")): "maven",
    }.items():
        words += ["--ro-bind-try", str(source), f"{_LENT}/{target}"]
    env |= {"GOMODCACHE": f"{_LENT}/go", "CARGO_HOME": f"{_LENT}/cargo", "npm_config_cache": f"{_LENT}/npm"}
    env["MAVEN_OPTS"] += f" -Dmaven.repo.local={_LENT}/maven"
    return words, env


def _from_variable(name: str, default: str | Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.getenv(name, "").split(os.pathsep)[0] or default)))
