"""The fleets that the forecast is tried on, each with the limit that it was built to have."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from stage import Jobs, Stage
from worker import Actor, Pool

QUEUE = "main"
type Script = Callable[[Stage], Awaitable[None]]


@dataclass(frozen=True)
class Fleet:
    """Its script returns when the backlog on QUEUE has begun, or its pace has changed."""

    script: Script
    limit: str
    actors: list[Actor]
    pool: Pool
    needs_remedy: bool
    tells_slots: bool
    # The forecast has never been changed to suit it, so it is reported apart.
    is_held_out: bool

    @property
    def name(self) -> str:
        return self.script.__name__


FLEETS: list[Fleet] = []
JOB = Actor("job", QUEUE)
SIDE_JOB = Actor("side_job", "side")


def fleet(
    limit: str,
    workers: int,
    slots: int,
    *actors: Actor,
    needs_remedy: bool = False,
    tells_slots: bool = False,
    is_held_out: bool = False,
) -> Callable[[Script], None]:
    pool = Pool(workers, slots, tuple(dict.fromkeys(actor.queue for actor in actors)))
    return lambda script: FLEETS.append(
        Fleet(script, limit, list(actors), pool, needs_remedy, tells_slots, is_held_out)
    )


def about(stage: Stage, size: int) -> int:
    return round(size * stage.dice.uniform(0.9, 1.15))


async def lead_in(stage: Stage, jobs: Jobs, per_s: float) -> asyncio.Task:
    """Half a minute of traffic that the fleet keeps up with."""
    stream = stage.stream(jobs, per_s)
    await asyncio.sleep(30)
    return stream


@fleet("workers", 2, 3, JOB)
async def bulk(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 1.5), about(stage, 420))


@fleet("workers", 2, 3, JOB)
async def catch_up(stage: Stage) -> None:
    await lead_in(stage, Jobs("job", 1.5), 1.2)
    await stage.bulk(Jobs("job", 1.5), about(stage, 290))


@fleet("workers", 2, 4, JOB)
async def long_jobs(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 10), about(stage, 100))


@fleet("workers", 2, 4, JOB)
async def heavy_tail(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 2, spread=0.8), about(stage, 430))


@fleet("workers", 2, 3, JOB, Actor("slow_job", QUEUE))
async def mixed_run_times(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 0.6), about(stage, 260))
    await stage.bulk(Jobs("slow_job", 3.6), about(stage, 120))


@fleet("workers", 2, 3, JOB, SIDE_JOB)
async def shared_with_stream(stage: Stage) -> None:
    await lead_in(stage, Jobs("side_job", 1.5), 1)
    await stage.bulk(Jobs("job", 1.5), about(stage, 310))


@fleet("workers", 2, 3, JOB, SIDE_JOB)
async def shared_with_bulk(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 1.5), about(stage, 310))
    await stage.bulk(Jobs("side_job", 1.5), about(stage, 110))


@fleet("actor_cap", 1, 8, Actor("job", QUEUE, cap=4))
async def cap_by_polling(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 0.5), about(stage, 84))


@fleet("actor_cap", 2, 8, Actor("job", QUEUE, cap=6))
async def cap_on_long_jobs(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 7), about(stage, 78))


@fleet("actor_cap", 2, 8, Actor("job", QUEUE, cap=5), SIDE_JOB)
async def cap_beside_traffic(stage: Stage) -> None:
    await lead_in(stage, Jobs("side_job", 0.2), 1.5)
    await stage.bulk(Jobs("job", 1.5), about(stage, 270))


@fleet("rate_limit", 1, 8, Actor("job", QUEUE, tokens_per_s=0.4))
async def rate_limit(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 0.3), about(stage, 42))


@fleet("workers", 2, 3, JOB)
async def slows_down(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 1), 180)
    await stage.bulk(Jobs("job", 2.5), about(stage, 250))
    await stage.ledger.wait_for("SELECT count(finished_at) >= 180 FROM taskq.jobs")


@fleet("workers", 1, 3, JOB)
async def speeds_up(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 1.5), about(stage, 480))
    await asyncio.sleep(30)
    await stage.start_workers(Pool(1, 3, (QUEUE,)))


@fleet("workers", 2, 2, JOB, needs_remedy=True)
async def too_few_workers(stage: Stage) -> None:
    await lead_in(stage, Jobs("job", 2), 1)
    stage.stream(Jobs("job", 2), 3)


@fleet("actor_cap", 2, 8, Actor("job", QUEUE, cap=2), needs_remedy=True)
async def cap_under_arrivals(stage: Stage) -> None:
    await lead_in(stage, Jobs("job", 1), 0.7)
    stage.stream(Jobs("job", 1), 3.3)


@fleet("workers", 2, 2, JOB, needs_remedy=True)
async def large_bulk(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 2), about(stage, 330))


@fleet("actor_cap", 1, 16, Actor("job", QUEUE, cap=3), needs_remedy=True)
async def large_bulk_by_polling(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 0.5), about(stage, 130))


@fleet("actor_cap", 1, 4, Actor("job", QUEUE, cap=2), needs_remedy=True)
async def cap_then_workers(stage: Stage) -> None:
    stage.stream(Jobs("job", 2), 3)


@fleet("actor_cap", 1, 4, Actor("job", QUEUE, cap=2), needs_remedy=True, tells_slots=True)
async def cap_then_workers_with_slots_told(stage: Stage) -> None:
    stage.stream(Jobs("job", 2), 3)


@fleet("workers", 4, 1, JOB, is_held_out=True)
async def single_slots(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 2.5), about(stage, 170))


@fleet("workers", 1, 2, JOB, is_held_out=True)
async def unequal_workers(stage: Stage) -> None:
    await stage.start_workers(Pool(1, 7, (QUEUE,)))
    await stage.bulk(Jobs("job", 3, spread=0.5), about(stage, 330))


@fleet("workers", 1, 6, JOB, Actor("quick_job", QUEUE), is_held_out=True)
async def bulk_under_quick_stream(stage: Stage) -> None:
    await lead_in(stage, Jobs("quick_job", 0.3), 2)
    await stage.bulk(Jobs("job", 4), about(stage, 150))


@fleet("workers", 2, 4, JOB, is_held_out=True)
async def rush_has_ended(stage: Stage) -> None:
    rush = stage.stream(Jobs("job", 4), 8)
    await asyncio.sleep(35)
    rush.cancel()


@fleet("workers", 1, 3, JOB, Actor("slow_job", QUEUE), needs_remedy=True, is_held_out=True)
async def two_streams_too_few_workers(stage: Stage) -> None:
    stage.stream(Jobs("job", 1), 2)
    stage.stream(Jobs("slow_job", 4), 1)
    await asyncio.sleep(15)
