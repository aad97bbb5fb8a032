"""Reads a fleet's forecast 30 s into its backlog, and sees what comes of it."""

import asyncio
import math
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from fleets import QUEUE, Fleet
from reading import Reading, Row, read
from stage import Stage, staged
from worker import Pool

READ_AFTER_S = 30
GOAL_S = 60


@dataclass
class Forecast:
    fleet: Fleet
    seed: int
    reading: Reading
    cleared_in_s: float | None = None
    # The time to clear with less than the remedy asks for, by its number.
    with_less: dict[int, float | None] = field(default_factory=dict)

    @property
    def said(self) -> Row:
        return self.reading.capacity(QUEUE)

    @property
    def remedy(self) -> Row | None:
        return self.said.get("remedy") if self.fleet.needs_remedy else None


@asynccontextmanager
async def backlog(fleet: Fleet, seed: int, suffix: str = "") -> AsyncIterator[Stage]:
    """The same fleet and seed give the same jobs at the same times."""
    name = f"{fleet.name}_{seed}"
    async with staged(name + suffix, name, fleet.actors, fleet.pool) as stage:
        await fleet.script(stage)
        await asyncio.sleep(READ_AFTER_S)
        yield stage


async def follow(stage: Stage, pool: Pool, reading: Reading, remedy: Row) -> None:
    """Makes its change, and the second one if it names one."""
    # A cap goes first, since a worker that starts during its change may find it different, and end.
    for which in sorted(("", "then_"), key=lambda which: remedy.get(f"{which}change") != "cap"):
        match remedy.get(f"{which}change"):
            case "workers":
                added = remedy[f"{which}to"] - pool.size
                # As in the advice, and in its command.
                slots = round(reading.capacity(QUEUE)["slots_per_worker"])
                await stage.start_workers(replace(pool, size=added, slots=slots))
            case "cap":
                await stage.set_cap(remedy[f"{which}subject"], remedy[f"{which}to"])


async def keep_copies(stage: Stage) -> None:
    await stage.ledger.keep_copy("at_30")
    await asyncio.sleep(40)
    await stage.ledger.keep_copy("at_70")


def options_for(fleet: Fleet) -> list[str]:
    options = [f"--goal={GOAL_S}"] if fleet.needs_remedy else []
    if fleet.tells_slots:
        config = Path(os.environ["XDG_CONFIG_HOME"], fleet.name)
        config.write_text(f"[thresholds]\nworker_slots = {fleet.pool.slots}\n")
        options.append(f"--config={config}")
    return options


async def try_forecast(fleet: Fleet, seed: int) -> Forecast:
    options = options_for(fleet)
    async with backlog(fleet, seed) as stage:
        forecast = Forecast(fleet, seed, await read(stage.ledger.name, *options))
        stage.meanwhile(keep_copies(stage))
        if forecast.remedy:
            await follow(stage, fleet.pool, forecast.reading, forecast.remedy)
        patience_s = 2 * GOAL_S if fleet.needs_remedy else 300
        forecast.cleared_in_s = await stage.ledger.seconds_to_clear(
            QUEUE, forecast.reading.taken_at, patience_s
        )
    return forecast


def least_need(remedy: Row) -> int:
    """The smallest need that the remedy is within one worker, or a quarter of a cap, of."""
    return remedy["to"] - 1 if remedy["change"] == "workers" else math.ceil(remedy["to"] / 1.25)


def lesser_numbers(remedy: Row) -> list[int]:
    """If the first of these meets the goal too, the remedy asked for too much."""
    numbers = range(least_need(remedy) - 1, least_need(remedy) + 1)
    return [number for number in numbers if remedy["from"] < number < remedy["to"]]


async def try_less(forecast: Forecast, number: int) -> None:
    async with backlog(forecast.fleet, forecast.seed, f"_with_{number}") as stage:
        since = datetime.now(UTC)
        await follow(stage, forecast.fleet.pool, forecast.reading, forecast.remedy | {"to": number})
        forecast.with_less[number] = await stage.ledger.seconds_to_clear(QUEUE, since, GOAL_S)
