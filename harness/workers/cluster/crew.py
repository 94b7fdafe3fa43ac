"""A cluster as a crew: admits each worker that can play the run's bots, and shares out the jobs."""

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
from harness.workers.cluster.carrier import Carrier, Job, Unfit
from harness.workers.protocol import Unpack
from harness.workers.slices import Tried, TryOut, Worker, WorkerLost

# Seconds that play waits for the slower workers, once one has started every bot. They join in later.
_STRAGGLERS = 10.0
_MOST_LOSSES = 3
_SENT_ALONE = "  Only the files that it names were sent. With a bot.toml, its whole folder would be."


class Cluster:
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
        self._carriers: dict[str, Carrier] = {}
        self._leaving: set[asyncio.Task[None]] = set()
        self._tried: dict[Carrier, Tried] = {}
        self._unfit: dict[str, str] = {}
        self._losses: Counter[str] = Counter()
        # The bots that a worker must be able to start; None until the first workers have settled that.
        self._field: set[str] | None = None
        # The versions of each bot's packages, which every worker must have too.
        self._packages: dict[str, Mapping[str, str]] = {}
        self._most_jobs: int | None = None
        # The coordinator follows this very list.
        self._jobs: list[Job] = []
        self._is_closing = False

    async def try_out(self, request: TryOut) -> Tried:
        """The verdict of the worker that starts the most bots. Workers that start fewer are left out."""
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
        while not self._tried or (len(self._tried) < len(self._carriers) and time.monotonic() < last_call):
            await asyncio.sleep(0.02)
            if any(len(tried.trials) == everyone for tried in self._tried.values()):
                last_call = min(last_call, time.monotonic() + _STRAGGLERS)
        carrier, best = max(self._tried.items(), key=lambda each: len(each[1].trials))
        self._field = set(best.trials)
        self._packages = {name: version.packages for name, version in best.versions.items() if version.packages}
        for address in self._unfit:
            self._warn_of(address)
        for each in list(self._tried):
            self._judge(each)
        broken = {name: _located(error, entrants[name], carrier) for name, error in best.broken.items()}
        versions |= {name: versions[name].with_loads_of(copy) for name, copy in best.versions.items()}
        return Tried(best.trials, broken | refused, versions=versions)

    def workers(self, jobs: int | None) -> Sequence[Worker]:
        self._most_jobs = jobs
        self._jobs.clear()
        self._share_out()
        return self._jobs

    async def close(self, at_once: bool) -> None:
        self._is_closing = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*(carrier.close(at_once) for carrier in self._carriers.values()), *self._leaving)

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := self._group.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _follow(self, request: Unpack) -> None:
        was_empty = False
        while True:
            present = await scheduler.threads_by_worker(self._client, self._address)
            if self._field is None and present and present.keys() <= self._unfit.keys():
                reasons = (f"{address}: {self._unfit[address]}" for address in present)
                raise UserError("\n".join(["No worker of the cluster can play.", *reasons]))
            for address in self._carriers.keys() - present:
                self._carriers[address].lose()
            for address, threads in present.items():
                if address not in self._carriers and address not in self._unfit:
                    carrier = self._carriers[address] = Carrier(self._client, address, self._lost)
                    self._begin(self._admit(carrier, replace(request, most_jobs=threads)))
            if not self._carriers and not was_empty:
                self._warn(f"The cluster has no workers to play on. Waiting for one: dask worker {self._address}")
            was_empty = not self._carriers
            await asyncio.sleep(0.5)

    async def _admit(self, carrier: Carrier, request: Unpack) -> None:
        try:
            tried = await carrier.open(self._identity, self._archive, request)
        except Unfit as reason:
            self._leave_out(carrier, str(reason))
        except WorkerLost:
            carrier.lose()
        else:
            if carrier.loss is None:
                self._tried[carrier] = tried
                self._judge(carrier)

    def _judge(self, carrier: Carrier) -> None:
        if self._field is not None:
            tried = self._tried[carrier]
            failures = [str(error) for name, error in tried.broken.items() if name in self._field]
            failures += [
                f"it has installed other versions of the packages of {name} than the first worker"
                for name, version in tried.versions.items()
                if version.packages and version.packages != self._packages.get(name, version.packages)
            ]
            if failures:
                self._leave_out(carrier, "\n".join(failures))
            self._share_out()

    def _lost(self, carrier: Carrier) -> None:
        """It is admitted afresh if the scheduler goes on listing it."""
        if self._carriers.get(carrier.address) is carrier and not self._is_closing:
            self._losses[carrier.address] += 1
            if self._losses[carrier.address] > _MOST_LOSSES:
                self._leave_out(carrier, f"again and again {carrier.loss}. Its own log may say why")
            else:
                self._dismiss(carrier)

    def _leave_out(self, carrier: Carrier, reason: str) -> None:
        self._unfit[carrier.address] = reason if "\n" in reason else f"{reason.rstrip('.')}."
        self._dismiss(carrier)
        if self._field is not None:
            self._warn_of(carrier.address)

    def _warn_of(self, address: str) -> None:
        self._warn(f"The worker {address} is left out: {self._unfit[address]}")

    def _dismiss(self, carrier: Carrier) -> None:
        if self._carriers.get(carrier.address) is carrier:
            del self._carriers[carrier.address]
            self._tried.pop(carrier, None)
            self._leaving.add(task := asyncio.create_task(carrier.close(at_once=True)))
            task.add_done_callback(self._leaving.discard)
            self._share_out()

    def _share_out(self) -> None:
        """Under a limit, jobs stay where they are, and new ones are spread over the workers."""
        kept = [job for job in self._jobs if job.carrier in self._tried]
        able = [carrier for carrier, tried in self._tried.items() if not tried.broken.keys() & (self._field or ())]
        spare = {Job(carrier, number) for carrier in able for number in range(self._tried[carrier].jobs)} - {*kept}
        self._jobs[:] = [*kept, *sorted(spare, key=lambda job: (job.number, job.carrier.address))][: self._most_jobs]


def _located(error: StartError, entrant: Entrant, carrier: Carrier) -> StartError:
    is_loose = is_sent_alone(entrant)
    return StartError("\n".join([str(error), f"  worker:  {carrier.address}", *([_SENT_ALONE] if is_loose else [])]))


@contextlib.asynccontextmanager
async def open_cluster(address: str, secrets: Sequence[Path], warn: Callable[[str], None]) -> AsyncIterator[Cluster]:
    """`secrets` are files that must not go to the workers with a bot's folder."""
    async with scheduler.connect(address) as client:
        try:
            # Through the group, the loss of the scheduler stops the run whatever it is waiting for.
            async with asyncio.TaskGroup() as group:
                with tempfile.TemporaryFile() as archive:
                    crew = Cluster(client, address, secrets, archive, group, warn)
                    try:
                        yield crew
                    except BaseException:
                        await crew.close(at_once=True)
                        raise
                    await crew.close(at_once=False)
        except BaseExceptionGroup as errors:
            raise errors.exceptions[0] from None
