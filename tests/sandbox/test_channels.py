"""The ways in which two seats could pass a bit, or reach what is outside. Each also runs unconfined, where it works."""

import os
import socket
import subprocess
import uuid

import pytest

from harness.bots.process_tree import descendants
from tests.sandbox.probes import ask, folder_bot, inside, launch, told, with_launcher

pytestmark = pytest.mark.usefixtures("every_kernel")

# The first process sends on every channel, and the second says on which it has heard something.
PARTNERS = r'''
import ctypes, fcntl, mmap, resource, signal, struct
libc, role, key = ctypes.CDLL(None), Path("role").read_text(), Path("key").read_text()
number, book, kept = int(key[:7], 16), os.open("book", os.O_RDONLY), []
LONG_AGO, SET_HINT, GET_HINT = 1_000_000, 1036, 1035

def listen(address):
    family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
    kept.append(socket.create_server(address, family=family))

def datagrams():
    kept.append(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
    kept[-1].bind(("127.0.0.1", port))

def partner():
    """Its id, found by the name that it gave itself."""
    for pid in range(max(1, first_pid - 3), first_pid + 30):
        if pid != os.getpid() and readable(f"/proc/{pid}/comm") == [True]:
            if Path(f"/proc/{pid}/comm").read_text().strip() == key[:15]:
                return pid
    return first_pid

def in_files(folder):
    return lambda: Path(folder, key).touch(), lambda: os.path.exists(Path(folder, key))

def parents_pipes():
    own = {os.fstat(standard).st_ino for standard in (0, 1)}
    paths = (f"/proc/{os.getppid()}/fd/{number}" for number in range(16))
    return [path for path in paths if Path(path).is_fifo() and os.stat(path).st_ino not in own]

def is_locked():
    return fcntl.fcntl(book, fcntl.F_GETLK, struct.pack("h30x", fcntl.F_WRLCK))[0] != fcntl.F_UNLCK

first_pid, port, first_scratch = json.loads(Path("first").read_text())
CHANNELS = {
    "its folder": in_files("."),
    "/tmp": in_files("/tmp"),
    "/var/tmp": in_files("/var/tmp"),
    "/dev/shm": in_files("/dev/shm"),
    "the other's scratch": (in_files(os.environ["TMPDIR"])[0], in_files(first_scratch)[1]),
    "a Unix socket": (lambda: listen(f"/tmp/{key}.sock"), lambda: can(dial, f"/tmp/{key}.sock")),
    "an abstract socket": (lambda: listen("\0" + key), lambda: can(dial, "\0" + key)),
    "an abstract name in use": (lambda: None, lambda: not can(listen, "\0" + key)),
    "a TCP port": (lambda: listen(("0.0.0.0", port)), lambda: can(dial, ("127.0.0.1", port))),
    "a TCP port in use": (lambda: None, lambda: not can(listen, ("127.0.0.1", port))),
    "a UDP port in use": (datagrams, lambda: can(socket.socket, socket.AF_INET, socket.SOCK_DGRAM) > can(datagrams)),
    "flock": (lambda: fcntl.flock(book, fcntl.LOCK_EX), lambda: not can(fcntl.flock, book, fcntl.LOCK_EX | 4)),
    "a POSIX lock": (lambda: fcntl.lockf(book, fcntl.LOCK_SH), is_locked),
    "a write hint": (
        lambda: fcntl.fcntl(book, SET_HINT, struct.pack("Q", 3)),
        lambda: fcntl.fcntl(book, GET_HINT, bytes(8)) == struct.pack("Q", 3),
    ),
    "a file's mode": (lambda: os.fchmod(book, 0o604), lambda: os.stat("book").st_mode & 0o777 == 0o604),
    "a file's times": (lambda: os.utime("dated", (7, 7)), lambda: os.stat("dated").st_mtime == 7),
    "the time of a read": (lambda: Path("unread").read_text(), lambda: os.stat("unread").st_atime > LONG_AGO),
    "the times of /dev/null": (lambda: os.utime(os.devnull), lambda: os.stat(os.devnull).st_mtime > began),
    "an attribute": (lambda: os.setxattr("book", "user.hand", b"AKQ"), lambda: bool(os.listxattr("book"))),
    "inotify": (lambda: None, lambda: libc.inotify_init() >= 0),
    "the page cache": (lambda: None, lambda: libc.mincore(0, 0, None) >= 0),
    "System V memory": (
        lambda: libc.shmget(number, 1, 0o1600),
        lambda: libc.shmctl(libc.shmget(number, 1, 0), 0, 0) == 0,
    ),
    "a message queue": (
        lambda: libc.mq_open(f"/{key}".encode(), os.O_CREAT, 0o600, None),
        lambda: libc.mq_unlink(f"/{key}".encode()) == 0,
    ),
    "a process's name": (
        lambda: libc.prctl(15, key[:15].encode()),
        lambda: Path(f"/proc/{partner()}/comm").read_text().strip() == key[:15],
    ),
    "a process's folder": (lambda: None, lambda: os.stat(f"/proc/{partner()}/task").st_nlink > 0),
    "a pipe of the supervisor's": (
        lambda: [can(Path(path).write_text, "AKQ") for path in parents_pipes()],
        lambda: any(can(lambda: os.read(os.open(path, os.O_NONBLOCK), 3)) for path in parents_pipes()),
    ),
    "a signal": (lambda: None, lambda: can(os.kill, partner(), signal.SIGCONT)),
    "a priority": (lambda: os.nice(19), lambda: os.getpriority(os.PRIO_PROCESS, partner()) == 19),
    "a limit": (
        lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (321, 321)),
        lambda: resource.prlimit(partner(), resource.RLIMIT_NOFILE) == (321, 321),
    ),
    "a set of cores": (lambda: None, lambda: bool(os.sched_getaffinity(partner()))),
}

def heard(listener):
    try:
        return listener()
    except OSError:
        return False

if role == "send":
    for sender, _ in CHANNELS.values():
        can(sender)
    tell(os.environ["TMPDIR"])
else:
    began = float(role)
    tell({name: heard(listener) for name, (_, listener) in CHANNELS.items()})
sys.stdin.read()
'''
# These need a file system or a kernel that has them.
OPTIONAL = {"the time of a read", "an attribute", "a message queue"}
# No supervisor has one, confined or not.
OPTIONAL.add("a pipe of the supervisor's")


def channels_open(folder, confine):
    key = uuid.uuid4().hex
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    bot = confine(folder_bot(folder, PARTNERS))
    for name, text in {"key": key, "book": "", "dated": "", "unread": "x", "role": "send"}.items():
        (folder / name).write_text(text)
    (folder / "first").write_text(f'[0, {port}, ""]')
    os.utime(folder / "unread", (1, 1))
    began = os.stat(os.devnull).st_mtime

    async def work(launcher):
        first = launch(launcher, bot).process
        scratch = await told(first)
        (folder / "first").write_text(f'[{max(descendants(first.pid))}, {port}, "{scratch}"]')
        (folder / "role").write_text(str(began))
        return await told(launch(launcher, bot).process)

    try:
        return with_launcher(work)
    finally:
        for path in (f"/tmp/{key}", f"/tmp/{key}.sock", f"/var/tmp/{key}", f"/dev/shm/{key}"):
            if os.path.exists(path):
                os.remove(path)


def test_partners_share_no_bit(tmp_path):
    outside = channels_open(tmp_path / "outside", lambda bot: bot)
    assert {name for name, is_open in outside.items() if not is_open} <= OPTIONAL
    confined = channels_open(tmp_path / "inside", lambda bot: inside(bot, strict=False))
    assert confined == dict.fromkeys(outside, False)


def test_servers_outside_are_reached_only_with_the_network_granted(tmp_path_factory, tmp_path):
    path = str(tmp_path_factory.mktemp("s") / "s")
    with (
        socket.create_server(("0.0.0.0", 0), reuse_port=True) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(path, family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        udp.bind(("127.0.0.1", 0)), datagrams.bind(path + "d"), udp.setblocking(False)
        source = f"""
            server, path = ("127.0.0.1", {tcp.getsockname()[1]}), {path!r}

            def after_binding():
                with socket.socket() as own:
                    own.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
                    can(own.bind, server)
                    dial(server)

            can(lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"AKQ", {udp.getsockname()}))
            tell([
                can(dial, server),
                can(after_binding),
                can(dial, path),
                can(lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"AKQ", path + "d")),
            ])
        """
        bot = folder_bot(tmp_path / "bot", source)
        assert ask(inside(bot)) == [False] * 4
        with pytest.raises(BlockingIOError):
            udp.recv(3)
        assert ask(inside(bot, network=True)) == [True, True, False, False]
        assert udp.recv(3) == b"AKQ"
        assert ask(bot) == [True] * 4


def test_a_bot_has_its_own_children_sockets_and_shared_memory(tmp_path):
    source = """
        import ctypes, signal, subprocess, tempfile, threading
        found = []
        for address in (os.environ["TMPDIR"] + "/s", "\\0name", ("127.0.0.1", 0), ("127.0.0.1", 5000), ("", 5000)):
            family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
            with socket.create_server(address, family=family) as server:
                found.append(can(dial, address if address[1] else ("localhost", server.getsockname()[1])))
        script = "cat /proc/self/statm > /tmp/a; chmod 700 /tmp/a; echo; exec sleep 99"
        child = subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE)
        child.stdout.readline()
        found += [can(os.getpriority, os.PRIO_PROCESS, child.pid), can(child.terminate), child.wait() == -15]
        found += [os.stat("/tmp/a").st_mode & 0o777 == 0o700, bool(Path("/tmp/a").read_text())]
        found.append(ctypes.CDLL(None).shm_open(b"/own", os.O_CREAT | os.O_RDWR, 0o600) >= 0)
        os.mkfifo("/tmp/pipe")
        threading.Thread(target=Path("/tmp/pipe").write_text, args=["x"]).start()
        found += [Path("/tmp/pipe").read_text() == "x", can(tempfile.TemporaryFile), can(open, "/dev/stdout", "w")]
        tell(found)
    """
    assert ask(inside(folder_bot(tmp_path / "bot", source))) == [True] * 14


def test_a_bot_cannot_touch_another_process_or_change_a_file_that_it_cannot_write(tmp_path):
    (secret := tmp_path / "secret").write_text("seed")
    with subprocess.Popen(["sleep", "100"]) as other:
        source = f"""
            secret, pid = {str(secret)!r}, {other.pid}
            tell([
                *readable(f"/proc/{{pid}}/cmdline", f"/proc/{{pid}}/environ", f"/proc/{{pid}}/root{{secret}}"),
                can(os.stat, secret),
                can(os.chmod, secret, 0o640),
                can(os.link, secret, os.environ["TMPDIR"] + "/link"),
                can(os.symlink, secret, os.environ["TMPDIR"] + "/s") and readable(os.environ["TMPDIR"] + "/s")[0],
                can(os.open, secret, os.O_PATH),
                can(os.open, "book", os.O_RDONLY | os.O_TRUNC),
                can(os.truncate, "book", 0),
                can(os.setpriority, os.PRIO_PROCESS, pid, 19),
                can(os.kill, pid, 9),
            ])
        """
        try:
            bot = folder_bot(tmp_path / "bot", source)
            (tmp_path / "bot/book").write_text("openings")
            assert ask(inside(bot)) == [False] * 12
            assert (tmp_path / "bot/book").read_text() == "openings" and other.poll() is None
            assert ask(bot).count(True) >= 11  # The link may cross file systems.
        finally:
            other.kill()
