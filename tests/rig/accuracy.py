"""Stages fleets and incidents with real TaskQ workers, and prints said against happened."""

import argparse
import asyncio
import os
import re
import sys
import time
from collections.abc import Awaitable
from pathlib import Path

import report
from fleets import FLEETS, Fleet
from forecasts import Forecast, lesser_numbers, try_forecast, try_less
from gateways import GATEWAYS, try_gateway
from incidents import INCIDENTS, try_incident
from watch import Aim


async def wait_for_calm() -> None:
    """Until the cores have been a quarter idle for a second."""
    while True:
        before = idle_seconds()
        await asyncio.sleep(1)
        if idle_seconds() - before > os.cpu_count() / 4:
            return


def idle_seconds() -> float:
    return float(Path("/proc/uptime").read_text().split()[1])


class Turns:
    """Limits the fleets at work, since a crowded machine would change their pace."""

    def __init__(self, at_once: int) -> None:
        self.places = asyncio.Semaphore(at_once)
        self.door = asyncio.Lock()

    async def take[T](self, name: str, trial: Awaitable[T]) -> T:
        async with self.places:
            # Starting is the dearest part.
            async with self.door:
                await wait_for_calm()
            print(f"staging {name}", file=sys.stderr)
            return await trial


async def try_fleet(turns: Turns, fleet: Fleet, seed: int) -> Forecast:
    forecast = await turns.take(f"{fleet.name}, seed {seed}", try_forecast(fleet, seed))
    if forecast.remedy:
        await asyncio.gather(
            *(
                turns.take(f"{fleet.name}, seed {seed}, with {number}", try_less(forecast, number))
                for number in lesser_numbers(forecast.remedy)
            )
        )
    return forecast


async def note_delays(delays: list[float]) -> None:
    """A machine that is late with this timer is late with the workers' and producers' too."""
    while True:
        began = time.monotonic()
        await asyncio.sleep(0.1)
        delays.append(time.monotonic() - began - 0.1)


async def main(options: argparse.Namespace) -> bool:
    turns = Turns(options.at_once)
    # Those with a remedy go first, since more runs follow from them.
    chosen = [fleet for fleet in FLEETS if re.search(options.only, fleet.name)]
    chosen.sort(key=lambda fleet: not fleet.needs_remedy)
    patience_s = Aim.ALARM.value + 20
    delays: list[float] = []
    timer = asyncio.create_task(note_delays(delays))
    async with asyncio.TaskGroup() as group:
        # These take longest.
        courses = [
            group.create_task(turns.take(each.name, try_gateway(each, options.seeds[0])))
            for each in GATEWAYS
            if re.search(options.only, each.name)
        ]
        forecasts = [
            group.create_task(try_fleet(turns, fleet, seed))
            for fleet in chosen
            for seed in options.seeds
        ]
        watches = [
            group.create_task(
                turns.take(each.name, try_incident(each, options.seeds[0], patience_s))
            )
            for each in INCIDENTS
            if re.search(options.only, each.name)
        ]
    timer.cancel()
    return report.show(
        [task.result() for task in forecasts],
        [sighting for task in watches for sighting in task.result()],
        [task.result() for task in courses],
        delays,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the names to stage")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument(
        "--at-once", type=int, default=10 * min(os.cpu_count(), 3), metavar="FLEETS"
    )
    sys.exit(0 if asyncio.run(main(parser.parse_args())) else 1)
