"""What a confined build can use besides its bot's folder: a persistent home folder, and downloaded packages."""

import contextlib
import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness.bots.confinement.policy import Refusal
from harness.bots.confinement.view import real
from harness.common import machine

# Set by a cluster's worker, for itself.
BUILDS_VARIABLE = "BRIDGE_BUILD_CACHES"
_MIRRORS = ("GOPROXY", "GOSUMDB", "PIP_INDEX_URL", "NPM_CONFIG_REGISTRY", "npm_config_registry")
_PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
# The dot names that hold a build tool's settings or products.
_OF_BUILD_TOOLS = (
    ".build",
    ".bundle",
    ".cargo",
    ".gradle",
    ".mvn",
    ".npmrc",
    ".python-version",
    ".yarn",
    ".yarnrc.yml",
)


@dataclass(frozen=True, slots=True)
class BuildSetup:
    """The home folder, package caches and environment variables of a confined build."""

    home: Path
    # This machine's downloaded packages, to be shown read-only.
    borrowed: list[Path]
    env: dict[str, str]


def build_caches() -> Path:
    return Path(os.getenv(BUILDS_VARIABLE) or machine.cache_folder() / "builds")


def build_cache(folder: Path) -> Path:
    """The build cache of the bot in `folder`. No two bots share a cache that either can write."""
    return build_caches() / hashlib.sha256(os.fsencode(real(folder))).hexdigest()[:24]


def build_setup(folder: Path, online: bool) -> BuildSetup:
    place = build_cache(folder)
    home, has_downloads = place / "home", place / "online"
    try:
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        home.mkdir(exist_ok=True)
        if online:
            has_downloads.touch()
    except OSError as error:
        raise Refusal(f"its build's cache {place} cannot be made ({error.strerror}). Set XDG_CACHE_HOME") from None

    # Go's cache would otherwise be read-only, and so a trouble to delete.
    env = {"HOME": str(home), "MAVEN_OPTS": f"-Duser.home={home}", "GOFLAGS": "-modcacherw"}
    if online:
        # An address with an @ holds a password.
        env |= {name: os.environ[name] for name in _MIRRORS + _PROXIES if "@" not in os.getenv(name, "@")}
        return BuildSetup(home, [], env)
    env |= {"GOPROXY": "off", "CARGO_NET_OFFLINE": "true", "npm_config_offline": "true", "PIP_NO_INDEX": "1"}
    if has_downloads.exists():
        return BuildSetup(home, [], env)

    # They keep their paths, so that what was compiled outside the sandbox is still up to date inside.
    go = _from_variable("GOMODCACHE", _from_variable("GOPATH", "~/go") / "pkg/mod")
    cargo, npm = _from_variable("CARGO_HOME", "~/.cargo"), _from_variable("npm_config_cache", "~/.npm")
    maven = real(os.path.expanduser("~/.m2/repository"))
    env |= {"GOMODCACHE": str(go), "CARGO_HOME": str(cargo), "npm_config_cache": str(npm)}
    env["npm_config_logs_dir"] = str(home / "npm-logs")
    env["MAVEN_OPTS"] += f" -Dmaven.repo.local={maven}"
    return BuildSetup(home, [go, cargo / "registry", npm / "_cacache", maven], env)


def dot_names_for_build(folder: Path) -> set[str]:
    """The names at the top of a bot's folder that its build sees although they begin with a dot."""
    made = []
    with contextlib.suppress(OSError):
        made = os.fsdecode((build_cache(folder) / "made").read_bytes()).split("/")
    return {*_OF_BUILD_TOOLS, *made}


def remember_made(folder: Path, names: Iterable[str]) -> None:
    """Notes dot names that a build has made, so that the next one finds them."""
    with contextlib.suppress(OSError), (build_cache(folder) / "made").open("ab") as file:
        file.writelines(os.fsencode(f"{name}/") for name in names)


def _from_variable(name: str, default: str | Path) -> Path:
    return real(os.path.expanduser(os.getenv(name, "").split(os.pathsep)[0] or default))
