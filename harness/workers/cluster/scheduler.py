"""Connects to a Dask scheduler. This is the one module that imports Dask."""

import asyncio
import contextlib
import logging
import re
import warnings
from collections.abc import AsyncIterator
from typing import Any

from harness.common.errors import InputError, UserError

_ADDRESS = re.compile(r"(?:(\w+)://)?(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(\d{1,5})/?")
_TLS_SETTINGS = "distributed.comm.tls.ca-file, .client.cert and .client.key in Dask's configuration"
_CONNECT_TIME = 10
_ANSWER_TIMEOUT = 60.0


@contextlib.asynccontextmanager
async def connect(address: str) -> AsyncIterator[Any]:
    """A Dask client, set up by Dask's own configuration."""
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found[2]) < 65536:
        raise InputError(f"--cluster {address:.80} is not an address: write tcp://HOST:PORT, or tls://HOST:PORT")
    try:
        import dask.config
        import distributed
    except ImportError as error:
        raise InputError(f"--cluster needs Dask ({error}). Install it: pip install 'bridge-harness[cluster]'") from None
    _quieten()
    client = None
    try:
        try:
            timeout = dask.config.get("distributed.comm.timeouts.connect")
            is_default = any(_connect_timeout(each) == timeout for each in dask.config.defaults)
            client = distributed.Client(
                address.rstrip("/"),
                asynchronous=True,
                set_as_default=False,
                name="bridge-harness",
                timeout=_CONNECT_TIME if is_default else timeout,
            )
            await client
        except Exception as error:  # From sockets, from TLS and from Dask's reading of its configuration.
            raise InputError(_why_not(address, found[1], error)) from None
        yield client
    finally:
        if client is not None:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(client.close(), 0.5)


async def threads_by_worker(client: Any, address: str) -> dict[str, int]:
    try:
        async with asyncio.timeout(_ANSWER_TIMEOUT):
            return dict(await client.nthreads())
    except Exception:
        raise UserError(f"Lost the connection to the Dask scheduler at {address}.") from None


def _quieten() -> None:
    """Dask logs a traceback for every broken connection; we say in a line what it means for the run."""

    def is_ours(record: logging.LogRecord) -> bool:
        trace = record.exc_info and record.exc_info[2]
        return not (trace and trace.tb_frame.f_globals.get("__name__", "").startswith("distributed."))

    for name in ("tornado", *logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado"):
            logger = logging.getLogger(name)
            logger.handlers, logger.propagate = [logging.NullHandler()], False
    # Where the errors of Dask's abandoned background tasks end up.
    logging.getLogger("asyncio").addFilter(is_ours)
    warnings.filterwarnings("ignore", module=r"distributed\.")


def _connect_timeout(settings: Any) -> object:
    return settings.get("distributed", {}).get("comm", {}).get("timeouts", {}).get("connect")


def _why_not(address: str, scheme: str | None, error: BaseException) -> str:
    while error.__cause__ is not None:
        error = error.__cause__
    why = re.sub(r"in <.*?>: ", "", str(error)) or "it did not answer"
    if scheme == "tls":
        advice = f"Check that `dask scheduler` is running there with TLS, and check {_TLS_SETTINGS}."
        why = "no certificate is set" if "ssl_context" in why else why
    else:
        advice = "Check that `dask scheduler` is running there; if it uses TLS, write tls://HOST:PORT."
    return f"Cannot connect to the Dask scheduler at {address}: {why.rstrip('.')}.\n{advice}"
