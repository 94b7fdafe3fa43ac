"""Answers the system calls that a bot under Landlock may not make itself.

Landlock decides which files can be opened. It does not govern `stat`, `chmod`, loopback ports or another process's
priority, and it cannot hide a file inside a folder that it shows. So the seccomp filter hands those calls to the bot's
supervisor, which runs this package. A call with a pointer among its arguments is never handed back to the kernel, since
another thread could change what it points to: the broker makes the call itself, on what it has checked.
"""
