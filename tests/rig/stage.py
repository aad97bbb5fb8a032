"""One fleet at work: its ledger, its workers, and the producers that feed it."""

import asyncio
import contextlib
import random
import time
from collections.abc import AsyncIterator, Coroutine
from dataclasses import dataclass, replace
from multiprocessing.process import BaseProcess

import taskq
from taskq.obs import setup_logging

import worker
from ledger import Ledger, dsn_of
from worker import Actor, Fault, Pool, Work


@dataclass(frozen=True)
class Jobs:
    """Jobs of one actor. Run times are log-normal, with that mean and that sigma."""

    actor: str
    seconds: float
    spread: float = 0.3
    fault: Fault = Fault.NONE
    gateway_port: int | None = None

    def draw(self, dice: random.Random) -> Work:
        factor = dice.lognormvariate(-(self.spread**2) / 2, self.spread)
        return Work(seconds=self.seconds * factor, fault=self.fault, gateway_port=self.gateway_port)


class Stage:
    def __init__(self, ledger: Ledger, client: taskq.TaskQ, actors: list[Actor], seed: str) -> None:
        self.ledger = ledger
        self.client = client
        self.actors = {actor.name: actor for actor in actors}
        self.declared = {actor.name: worker.declare(actor) for actor in actors}
        self.dice = random.Random(seed)
        self.workers: list[BaseProcess] = []
        self.chores: list[asyncio.Task] = []

    def meanwhile(self, chore: Coroutine) -> asyncio.Task:
        self.chores.append(asyncio.create_task(chore))
        return self.chores[-1]

    async def start_workers(self, pool: Pool, hostname: str | None = None) -> list[BaseProcess]:
        """Returns once they have registered. Each has a host of its own, unless one is named."""
        dsn, actors = dsn_of(self.ledger.name), list(self.actors.values())
        for _ in range(pool.size):
            host = hostname or f"host-{len(self.workers) + 1}"
            self.workers.append(worker.start(dsn, host, pool, actors))
        started = self.workers[len(self.workers) - pool.size :]
        for process in started:
            await self.ledger.wait_for("SELECT true FROM taskq.workers WHERE pid = $1", process.pid)
        return started

    async def set_cap(self, actor: str, cap: int) -> None:
        """The row takes effect at once, and workers that start later must agree with it."""
        self.actors[actor] = replace(self.actors[actor], cap=cap)
        await self.ledger.pool.execute(
            "UPDATE taskq.actor_config SET max_concurrent = $2 WHERE actor = $1", actor, cap
        )

    async def bulk(self, jobs: Jobs, size: int, **options: object) -> None:
        """The options are those of TaskQ's EnqueueItem."""
        declared = self.declared[jobs.actor]
        items = [
            taskq.EnqueueItem(actor_ref=declared, payload=jobs.draw(self.dice), **options)
            for _ in range(size)
        ]
        await self.client.enqueue_batch(items)

    def stream(self, jobs: Jobs, per_s: float) -> asyncio.Task:
        """Poisson arrivals, one enqueue each, until the task is cancelled."""
        return self.meanwhile(self._feed(jobs, per_s, random.Random(self.dice.random())))

    async def _feed(self, jobs: Jobs, per_s: float, dice: random.Random) -> None:
        due = time.monotonic()
        while True:
            due += dice.expovariate(per_s)
            await asyncio.sleep(due - time.monotonic())
            with contextlib.suppress(taskq.MaxPendingExceededError):
                await self.client.enqueue(self.declared[jobs.actor], jobs.draw(dice))

    async def close(self) -> None:
        """It waits for nothing without a limit, as a library may swallow a cancellation."""
        for chore in self.chores:
            chore.cancel()
        ended = (await asyncio.wait(self.chores, timeout=10))[0] if self.chores else set()
        for process in self.workers:
            process.kill()
        self.ledger.pool.terminate()
        for chore in ended:
            if not chore.cancelled():
                chore.result()


@contextlib.asynccontextmanager
async def staged(name: str, seed: str, actors: list[Actor], *pools: Pool) -> AsyncIterator[Stage]:
    """A new ledger whose workers are up and have a leader."""
    setup_logging(level="CRITICAL")
    ledger = await Ledger.create(name)
    async with taskq.TaskQ(pool=ledger.pool) as client:
        stage = Stage(ledger, client, actors, seed)
        try:
            for pool in pools:
                await stage.start_workers(pool)
            await ledger.wait_for("SELECT true FROM taskq.maintenance_leader")
            yield stage
        finally:
            await stage.close()
