"""A short run with real workers, for CI. It asserts kinds and limits, and no time.

Each state lasts for as long as it is watched, so a slow machine only takes longer.
"""

import asyncio
import os
import re
import sys
from dataclasses import dataclass
from functools import partial
from typing import NoReturn

import commands
import listing
from incidents import INCIDENTS, Incident, try_incident
from reading import read
from stage import Jobs, staged
from watch import LOOK_EVERY_S
from worker import Actor, Pool

PATIENCE_S = 240
# Every check gives up well before this, so one that is still running has hung.
LONGEST_CHECK_S = 1200
LASTING_INCIDENTS = {
    "all_killed",
    "hang",
    "outage",
    "snooze_loop",
    "max_pending",
    "runaway_schedule",
}


@dataclass(frozen=True)
class Backlog:
    """It needs over twice the default goal to clear."""

    limit: str
    kind: str
    remedy: str | None
    actor: Actor
    slots: int
    size: int


BACKLOGS = [
    Backlog("workers", "slow_drain", "workers", Actor("job", "main"), slots=2, size=1000),
    Backlog("actor_cap", "saturated_actor", "cap", Actor("job", "main", cap=2), slots=16, size=800),
    Backlog("rate_limit", "rate_limited", None, Actor("job", "main", tokens_per_s=0.02), 8, 40),
]


async def check_backlog(backlog: Backlog) -> str | None:
    """Returns what is wrong."""
    name, pool = f"limit_{backlog.limit}", Pool(1, backlog.slots, ("main",))
    wanted = (backlog.limit, backlog.kind, backlog.remedy)
    async with staged(name, name, [backlog.actor], pool) as stage:
        await stage.bulk(Jobs("job", 4), backlog.size)
        for _ in range(PATIENCE_S // LOOK_EVERY_S):
            await asyncio.sleep(LOOK_EVERY_S)
            reading = await read(name)
            row = reading.capacity("main")
            said = (row.get("limit"), reading.leading_kind, (row.get("remedy") or {}).get("change"))
            if said == wanted:
                return None
    return f"said {said}, not {wanted}"


async def check_incident(incident: Incident) -> str | None:
    sightings = await try_incident(incident, 1, PATIENCE_S)
    for sighting in sightings:
        if sighting.after_s is None:
            return f"never led with {sighting.kinds}, but with {sighting.story}"
    return await listing.check(sightings)


def end_hung_run() -> NoReturn:
    """Says what each task awaits. An orderly exit would wait for them."""
    for task in asyncio.all_tasks():
        awaited, places = task.get_coro(), []
        while frame := getattr(awaited, "cr_frame", None):
            places.append(f"{frame.f_code.co_qualname}:{frame.f_lineno}")
            awaited = awaited.cr_await
        print(f"FAIL: {task.get_name()} hangs in {' > '.join(places)}", flush=True)
    os._exit(1)


async def main(only: str) -> bool:
    checks = {backlog.limit: partial(check_backlog, backlog) for backlog in BACKLOGS}
    checks |= {
        each.name: partial(check_incident, each)
        for each in INCIDENTS
        if each.name in LASTING_INCIDENTS
    }
    checks |= {f"command_{each.name}": partial(commands.check, each) for each in commands.CASES}
    checks = {name: check for name, check in checks.items() if re.search(only, name)}
    tasks = [asyncio.create_task(check(), name=name) for name, check in checks.items()]
    if tasks and (await asyncio.wait(tasks, timeout=LONGEST_CHECK_S))[1]:
        end_hung_run()
    faults = [task.result() for task in tasks]
    for name, fault in zip(checks, faults, strict=True):
        print(f"FAIL: {name} {fault}" if fault else f"PASS: {name}")
    return bool(checks) and not any(faults)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(os.environ.get("ONLY", ""))) else 1)
