"""Asks when waiting jobs should start, and prints how many then started within their range."""

import asyncio
import os
import random
import re
import statistics
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime

from fleets import FLEETS, QUEUE, Fleet
from reading import Row, read
from stage import Jobs, Stage, staged
from worker import Actor, Pool

TARGET_SHARE = 0.8
JOBS_PER_FLEET = 10
BACKLOG_AGE_S = 30
PATIENCE_S = 300

WAITING = (
    "SELECT id FROM taskq.jobs WHERE queue = $1 AND status IN ('pending', 'scheduled') ORDER BY id"
)
ALL_ENDED = "SELECT bool_and(finished_at IS NOT NULL) FROM taskq.jobs WHERE id = ANY ($1::uuid[])"
STARTS = """
SELECT id::text, started_at FROM taskq.jobs
WHERE id = ANY ($1::uuid[]) AND finished_at IS NOT NULL"""


@dataclass(frozen=True)
class Start:
    """In seconds from the reading. None is what was not said, or a start that did not come."""

    low_s: float | None
    likely_s: float | None
    high_s: float | None
    actual_s: float | None

    @property
    def has_range(self) -> bool:
        return self.low_s is not None and self.high_s is not None

    @property
    def is_within(self) -> bool:
        return (
            self.has_range
            and self.actual_s is not None
            and self.low_s <= self.actual_s <= self.high_s
        )


async def two_actors(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 1.5), 300)
    await stage.bulk(Jobs("other", 1), 150)


async def priorities(stage: Stage) -> None:
    await stage.bulk(Jobs("job", 1.5), 420)
    await stage.ledger.pool.execute("UPDATE taskq.jobs SET priority = abs(hashtext(id::text)) % 3")


def order_fleet(script: Callable[[Stage], Awaitable[None]]) -> Fleet:
    actors = [Actor("job", QUEUE), Actor("other", QUEUE)]
    return Fleet(
        script, "workers", actors, Pool(2, 3, (QUEUE,)), needs_remedy=False, tells_slots=False
    )


def start_of(answer: Row, started_at: datetime | None) -> Start:
    taken_at = datetime.fromisoformat(answer["taken_at"])
    said = [
        answer["job"][name]
        for name in ("starts_earliest_at", "should_start_at", "starts_latest_at")
    ]
    times = [*(at and datetime.fromisoformat(at) for at in said), started_at]
    return Start(*(at and (at - taken_at).total_seconds() for at in times))


async def try_fleet(fleet: Fleet, seed: str) -> list[Start]:
    name = f"starts_{fleet.name}"
    async with staged(name, f"{name} {seed}", fleet.actors, fleet.pool) as stage:
        await fleet.script(stage)
        await asyncio.sleep(BACKLOG_AGE_S)
        waiting = await stage.ledger.pool.fetch(WAITING, QUEUE)
        chosen = random.Random(seed).sample(waiting, min(JOBS_PER_FLEET, len(waiting)))
        answers = [(await read(name, f"--job={row['id']}")).snapshot for row in chosen]
        answers = [answer for answer in answers if answer["job"]["waiting_for"]]
        ids = [answer["job"]["id"] for answer in answers]
        for _ in range(PATIENCE_S):
            if await stage.ledger.pool.fetchval(ALL_ENDED, ids) is not False:
                break
            await asyncio.sleep(1)
        starts = dict(await stage.ledger.pool.fetch(STARTS, ids))
    return [start_of(answer, starts.get(answer["job"]["id"])) for answer in answers]


def describe(name: str, starts: list[Start]) -> str:
    timed = [start for start in starts if start.has_range and start.likely_s and start.actual_s]
    within = sum(start.is_within for start in starts)
    line = f"{name:24} {within:3} of {len(starts):3} within their range"
    line += f", {sum(not start.has_range for start in starts)} without one"
    if timed:
        error = statistics.median(abs(each.likely_s / each.actual_s - 1) for each in timed)
        width = statistics.median((each.high_s - each.low_s) / each.actual_s for each in timed)
        line += f"; median error {error:.0%}, and width {width:.0%} of the wait"
    return line


async def main(only: str, seed: str) -> bool:
    fleets = [*FLEETS, order_fleet(two_actors), order_fleet(priorities)]
    fleets = [fleet for fleet in fleets if re.search(only, fleet.name)]
    trials = []
    for fleet in fleets:
        trials.append(asyncio.create_task(try_fleet(fleet, seed)))
        await asyncio.sleep(5)  # Starting workers is the dearest part.
    results = await asyncio.gather(*trials)
    for fleet, starts in zip(fleets, results, strict=True):
        print(describe(fleet.name, starts))
        for start in starts:
            if not start.is_within or os.environ.get("VERBOSE"):
                print(f"    {start}")
    everything = [start for starts in results for start in starts]
    print(describe("all", everything))
    return sum(start.is_within for start in everything) >= TARGET_SHARE * max(len(everything), 1)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(os.environ.get("ONLY", ""), os.environ.get("SEED", "1"))) else 1)
