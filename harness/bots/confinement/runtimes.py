"""Finds what programs need on this machine: the system's libraries, the referee's Python, and other runtimes."""

import contextlib
import functools
import glob
import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from harness.bots.confinement.view import real, within

# Not all of /usr and /etc: people keep projects in /usr/src, and passwords in /etc.
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
_SETTINGS = (
    *("ld.so.*", "alternatives", "localtime", "os-release", "protocols", "services", "mime.types", "fonts"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "crypto-policies"),
    *("pki/ca-trust", "pki/java", "pki/tls/certs", "pki/tls/cert.pem", "java*", "python3*", "perl", "mono"),
)
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# What shows a folder to be the installation of a language, and not just a folder with a `bin`.
_PYTHON_MARKS = ("lib/python3*/os.py", "lib/pypy3*/os.py", "conda-meta")
_MARKS = (
    *("include/node", "lib/node_modules/npm", "lib/jrt-fs.jar", "pkg/tool", "lib/rustlib", "lib/ruby"),
    *("bin/m2.conf", "lib/gradle-launcher-*.jar"),
)
# Scripts and build tools start these, though no command names them.
USUAL_PROGRAMS = ("python3", "node", "java")
USUAL_BUILD_TOOLS = ("go", "cargo", "mvn")


@dataclass(slots=True)
class Runtimes:
    """The runtimes that a bot needs: the `paths` that its sandbox shows, and the `folders` for its PATH."""

    paths: list[Path] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)

    def search_path(self) -> str:
        return os.pathsep.join(dict.fromkeys([*self.folders, *_SYSTEM_PATH]))


def system_paths() -> list[Path]:
    patterns = [f"{top}/{part}" for top in ("", "/usr", "/usr/local") for part in _PARTS]
    patterns += [
        *(f"/etc/{name}" for name in _SETTINGS),
        "/sys/devices/system/cpu",
        "/sys/kernel/mm/transparent_hugepage",
    ]
    return [Path(path) for pattern in patterns for path in glob.glob(pattern)]


def packages() -> list[Path]:
    """The folders of `harness` and `reference_bots`, without the checkout that may contain them."""
    found = (find_spec(name) for name in ("harness", "reference_bots"))
    return [Path(spec.origin).parent for spec in found if spec and spec.origin]


def referee_python() -> list[Path]:
    prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
    parts = [part for prefix in prefixes for part in _python_parts(Path(prefix))]
    return [Path(sys.executable), *parts, *_libraries(), *packages()]


def python_variables() -> dict[str, str]:
    """What lets the referee's Python find the packages of `pip install --user` with another HOME."""
    return {"PYTHONUSERBASE": site.getuserbase()} if site.getusersitepackages() in sys.path else {}


def editable_packages() -> tuple[list[Path], list[Path]]:
    """The folders that editable installs and PYTHONPATH add to Python's path, and the modules that come that way.

    Such a folder is often a whole project, so only its modules and packages are shown.
    """
    roots = [Path(entry).absolute() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    for library in _libraries():
        for listing in library.glob("*.pth"):
            with contextlib.suppress(OSError):
                lines = map(os.fsdecode, listing.read_bytes().splitlines())
                roots += [library / line.rstrip() for line in lines if line and not line.startswith(("#", "import"))]
    roots = [root for root in dict.fromkeys(roots) if os.path.isdir(root) and real(root) != real(packages()[0].parent)]
    modules = [path for root in roots for path in root.glob("*") if _is_importable(path)]
    # Setuptools installs a finder for a project whose packages are not alone in their folder.
    for name in [name for name in sys.modules if name.startswith("__editable__")]:
        for path in map(Path, getattr(sys.modules[name], "MAPPING", {}).values()):
            modules += [path, path.with_suffix(".py")]
    return roots, modules


def environment_of(program: Path) -> list[Path]:
    """The parts of the virtual environment that a program is in, if it is in one."""
    return _python_parts(program.parent.parent) if os.path.isfile(program.parent.parent / "pyvenv.cfg") else []


def _libraries() -> list[Path]:
    return [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]


def _is_importable(path: Path) -> bool:
    if path.name.startswith("."):
        return False
    is_package = os.path.isfile(path / "__init__.py") or path.parent.name in ("src", "site-packages")
    return is_package or path.suffix in (".py", ".so", ".dist-info", ".egg-info", ".libs")


def find_runtimes(programs: Iterable[str], folder: Path, strangers: Collection[Path], by_organiser: bool) -> Runtimes:
    """Finds the programs' runtimes. An untrusted command can select an installed language, but expose nothing else.

    `strangers` are the folders whose contents come from bots. What looks like a runtime there is not trusted.
    """
    found = Runtimes()
    for program in dict.fromkeys(programs):
        on_path = "/" not in program
        path = _look_up(program) if on_path else folder / program
        if path is None or not os.path.isfile(path):
            continue
        if within(real(path), strangers):
            # Nothing of a bot's is shown for being named, but a copied interpreter needs its installation.
            path = _original(real(path))
        target = _original(real(path))
        if within(target, strangers):
            continue
        paths = _installation(target.parent.parent) if target.parent.name == "bin" else []
        if on_path or by_organiser:
            paths += environment_of(path)
        if paths or by_organiser or (on_path and str(path.parent) in _SYSTEM_PATH):
            found.paths += [path, *paths]
            if on_path and str(path.parent) not in _SYSTEM_PATH:
                found.folders.append(str(path.parent))
    return found


def _original(program: Path) -> Path:
    """The program, or the Python that it was copied from if it is in a virtual environment."""
    if program.name.startswith("python") and os.path.isfile(settings := program.parent.parent / "pyvenv.cfg"):
        with contextlib.suppress(OSError, ValueError), settings.open("rb") as file:
            if home := re.search(rb"^home *= *(/.*)", file.read(10_000), re.MULTILINE):
                return real(Path(os.fsdecode(home[1].strip()), "python3"))
    return program


def _installation(prefix: Path) -> list[Path]:
    home = real(Path(os.path.expanduser("~")))
    if home.is_relative_to(prefix) or prefix in (home / ".local", Path("/usr"), Path("/usr/local")):
        return []

    def has(marks: tuple[str, ...]) -> bool:
        return any(glob.glob(mark, root_dir=prefix) for mark in marks)

    if has(_PYTHON_MARKS):
        return [part for part in _python_parts(prefix) if real(part).is_relative_to(prefix)]
    return [prefix] if has(_MARKS) else []


def _python_parts(prefix: Path) -> list[Path]:
    """The parts of a Python prefix to show. The rest may be a whole project, or hold a pip.conf with a password."""
    if prefix in (Path(os.path.expanduser("~")), Path(os.path.expanduser("~/.local"))):
        return [prefix / "pyvenv.cfg", *prefix.glob("lib*/python3*")]
    return [prefix / part for part in (*_PARTS, "ssl", "pyvenv.cfg")]


@functools.cache
def _look_up(program: str) -> Path | None:
    """Finds the program on the referee's PATH. A version manager's shim is resolved to the real program."""
    found = shutil.which(program)
    if found is None or not os.path.isabs(found):
        return None
    path, manager = Path(found), None
    if path.parent.name == "shims":
        name = path.parent.parent.name.lstrip(".")
        manager = shutil.which(name, path=path.parent.parent / "bin") or shutil.which(name)
    elif (rustup := path.with_name("rustup")).exists() and rustup.samefile(path):
        manager = str(rustup)
    if manager:
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            # Never in a bot's folder, whose files would choose the version.
            asked = subprocess.run([manager, "which", program], cwd="/", capture_output=True, timeout=30, check=True)
            return Path(os.fsdecode(asked.stdout.strip()))
    return path
