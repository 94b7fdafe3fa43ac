"""A cluster's workers: admits each one that can play the run's bots, and shares out the jobs."""

import asyncio
import contextlib
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from harness.bots.archives import is_sent_alone, pack, refusal
from harness.bots.endpoints import Absent, Program
from harness.bots.entrant import Entrant, all_parts
from harness.bots.version import Version
from harness.common.errors import StartError, UserError
from harness.workers.cluster import agent, scheduler
from harness.workers.cluster.connection import DaskConnection, Job, UnusableWorker
from harness.workers.protocol import Unpack
from harness.workers.slices import StartCheck, StartResults, Worker, WorkerLost

# Seconds that play waits for the slower workers, once one has started every bot. They join in later.
_WAIT_FOR_SLOW_WORKERS = 10.0
_MOST_LOSSES = 3
_SENT_ALONE = "  Only the files that it names were sent. With a bot.toml, its whole folder would be."


class ClusterWorkerGroup:
    """The `WorkerGroup` of a Dask cluster, whose workers may come and go during a run."""

    is_one_machine = False

    def __init__(
        self,
        client: Any,
        address: str,
        secrets: Sequence[Path],
        archive: IO[bytes],
        group: asyncio.TaskGroup,
        warn: Callable[[str], None],
    ) -> None:
        self._client, self._address, self._secrets = client, address, secrets
        self._archive, self._group, self._warn = archive, group, warn
        self._identity = agent.identity()
        self._tasks: set[asyncio.Task[None]] = set()
        self._connections: dict[str, DaskConnection] = {}
        self._leaving: set[asyncio.Task[None]] = set()
        self._start_results: dict[DaskConnection, StartResults] = {}
        self._unusable: dict[str, str] = {}
        self._losses: Counter[str] = Counter()
        # The bots that a worker must be able to start; None until the first workers have settled that.
        self._field: set[str] | None = None
        # The versions of each bot's packages, which every worker must have too.
        self._packages: dict[str, Mapping[str, str]] = {}
        self._most_jobs: int | None = None
        # The coordinator follows this very list.
        self._jobs: list[Job] = []
        self._is_closing = False

    async def check_starts(self, request: StartCheck) -> StartResults:
        """The results from the worker that starts the most bots. Workers that start fewer are left out."""
        entrants = request.entrants
        refused = {name: error for name, each in entrants.items() for part in each.parts if (error := refusal(part))}
        absent = {name: Entrant(name=name, endpoint=Absent(spec="", why=str(error))) for name, error in refused.items()}
        request = replace(request, entrants={**entrants, **absent})
        # The log's fingerprints are of the files as they are here, which is where `resume` looks.
        versions = {
            name: Version.of(part.endpoint, part.options.values())
            for name, part in all_parts(request.entrants).items()
            if isinstance(part.endpoint, Program) and not part.endpoint.house
        }
        packed_bots = pack(all_parts(request.entrants), self._secrets, self._archive, self._warn)
        self._begin(self._follow(Unpack(packed_bots, request)))
        everyone = sum(not isinstance(each.endpoint, Absent) for each in request.entrants.values())
        last_call = float("inf")
        while not self._start_results or (
            len(self._start_results) < len(self._connections) and time.monotonic() < last_call
        ):
            await asyncio.sleep(0.02)
            if any(len(start_results.measurements) == everyone for start_results in self._start_results.values()):
                last_call = min(last_call, time.monotonic() + _WAIT_FOR_SLOW_WORKERS)
        connection, best = max(self._start_results.items(), key=lambda each: len(each[1].measurements))
        self._field = set(best.measurements)
        self._packages = {name: version.packages for name, version in best.versions.items() if version.packages}
        for address in self._unusable:
            self._warn_of(address)
        for each in list(self._start_results):
            self._judge(each)
        broken = {name: _located(error, entrants[name], connection) for name, error in best.broken.items()}
        versions |= {name: versions[name].with_loads_of(copy) for name, copy in best.versions.items()}
        return StartResults(best.measurements, broken | refused, versions=versions)

    def workers(self, jobs: int | None) -> Sequence[Worker]:
        self._most_jobs = jobs
        self._jobs.clear()
        self._share_out()
        return self._jobs

    async def close(self, at_once: bool) -> None:
        self._is_closing = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*(connection.close(at_once) for connection in self._connections.values()), *self._leaving)

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := self._group.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _follow(self, request: Unpack) -> None:
        """Polls the scheduler, admits the workers that are new and drops those that have gone."""
        was_empty = False
        while True:
            present = await scheduler.threads_by_worker(self._client, self._address)
            if self._field is None and present and present.keys() <= self._unusable.keys():
                reasons = (f"{address}: {self._unusable[address]}" for address in present)
                raise UserError("\n".join(["No worker of the cluster can play.", *reasons]))
            for address in self._connections.keys() - present:
                self._connections[address].lose()
            for address, threads in present.items():
                if address not in self._connections and address not in self._unusable:
                    connection = self._connections[address] = DaskConnection(self._client, address, self._lost)
                    self._begin(self._admit(connection, replace(request, most_jobs=threads)))
            if not self._connections and not was_empty:
                self._warn(f"The cluster has no workers to play on. Waiting for one: dask worker {self._address}")
            was_empty = not self._connections
            await asyncio.sleep(0.5)

    async def _admit(self, connection: DaskConnection, request: Unpack) -> None:
        try:
            start_results = await connection.open(self._identity, self._archive, request)
        except UnusableWorker as reason:
            self._leave_out(connection, str(reason))
        except WorkerLost:
            connection.lose()
        else:
            if connection.loss is None:
                self._start_results[connection] = start_results
                self._judge(connection)

    def _judge(self, connection: DaskConnection) -> None:
        """Leaves the worker out unless it starts every bot of the run, in the run's version."""
        if self._field is not None:
            start_results = self._start_results[connection]
            failures = [str(error) for name, error in start_results.broken.items() if name in self._field]
            failures += [
                f"it has installed other versions of the packages of {name} than the first worker"
                for name, version in start_results.versions.items()
                if version.packages and version.packages != self._packages.get(name, version.packages)
            ]
            if failures:
                self._leave_out(connection, "\n".join(failures))
            self._share_out()

    def _lost(self, connection: DaskConnection) -> None:
        """Drops a lost worker. It is admitted afresh if the scheduler goes on listing it."""
        if self._connections.get(connection.address) is connection and not self._is_closing:
            self._losses[connection.address] += 1
            if self._losses[connection.address] > _MOST_LOSSES:
                self._leave_out(connection, f"it failed repeatedly ({connection.loss}). Its own log may say why")
            else:
                self._dismiss(connection)

    def _leave_out(self, connection: DaskConnection, reason: str) -> None:
        self._unusable[connection.address] = reason if "\n" in reason else f"{reason.rstrip('.')}."
        self._dismiss(connection)
        if self._field is not None:
            self._warn_of(connection.address)

    def _warn_of(self, address: str) -> None:
        self._warn(f"The worker {address} is left out: {self._unusable[address]}")

    def _dismiss(self, connection: DaskConnection) -> None:
        if self._connections.get(connection.address) is connection:
            del self._connections[connection.address]
            self._start_results.pop(connection, None)
            self._leaving.add(task := asyncio.create_task(connection.close(at_once=True)))
            task.add_done_callback(self._leaving.discard)
            self._share_out()

    def _share_out(self) -> None:
        """Updates the list of jobs. Under a limit, old jobs stay, and new ones are spread over the workers."""
        kept = [job for job in self._jobs if job.connection in self._start_results]
        spare = [
            job
            for connection, results in self._start_results.items()
            if not results.broken.keys() & (self._field or ())
            for number in range(results.jobs)
            if (job := Job(connection, number)) not in kept
        ]
        spare.sort(key=lambda job: (job.number, job.connection.address))
        self._jobs[:] = [*kept, *spare][: self._most_jobs]


def _located(error: StartError, entrant: Entrant, connection: DaskConnection) -> StartError:
    """The error with the address of the worker on which it happened."""
    is_loose = is_sent_alone(entrant)
    return StartError("\n".join([str(error), f"  worker:  {connection.address}", *([_SENT_ALONE] if is_loose else [])]))


@contextlib.asynccontextmanager
async def open_cluster(
    address: str, secrets: Sequence[Path], warn: Callable[[str], None]
) -> AsyncIterator[ClusterWorkerGroup]:
    """Connects to a cluster. `secrets` are files that must not go to the workers with a bot's folder."""
    async with scheduler.connect(address) as client:
        try:
            # Through the group, the loss of the scheduler stops the run whatever it is waiting for.
            async with asyncio.TaskGroup() as group:
                with tempfile.TemporaryFile() as archive:
                    worker_group = ClusterWorkerGroup(client, address, secrets, archive, group, warn)
                    try:
                        yield worker_group
                    except BaseException:
                        await worker_group.close(at_once=True)
                        raise
                    await worker_group.close(at_once=False)
        except BaseExceptionGroup as errors:
            raise errors.exceptions[0] from None
