"""Fleets whose jobs call a gateway that thrashes, run by someone who obeys each first line."""

import asyncio
import time
from dataclasses import dataclass, field, replace

from fleets import JOB, QUEUE
from forecasts import follow
from reading import Row, read
from stage import Jobs, Stage, staged
from watch import LOOK_EVERY_S
from worker import Pool

LEAD_IN_S = 40
FOLLOW_FOR_S = 540
MEASURE_FOR_S = 60
# It takes a person this long to make one change and look again.
CHANGE_TAKES_S = 10
# Advice that runs away must not take the machine with it.
MOST_WORKERS = 14

FINISHED_LATELY = "SELECT count(*) FROM taskq.jobs WHERE finished_at > now() - $1 * interval '1 s'"


@dataclass(frozen=True)
class Gateway:
    """A call takes twice its time when `knee` are under way, and ever longer beyond that."""

    name: str
    pool: Pool
    seconds: float
    knee: int
    steepness: float = 2

    def slowing(self, calls: int) -> float:
        return 1 + (calls / self.knee) ** self.steepness

    @property
    def best_per_s(self) -> float:
        return max(calls / (self.seconds * self.slowing(calls)) for calls in range(1, 100))


GATEWAYS = [
    Gateway("gateway_at_its_best", Pool(1, 8, (QUEUE,)), seconds=1.4, knee=8),
    Gateway("gateway_underused", Pool(1, 3, (QUEUE,)), seconds=2, knee=9, steepness=3),
    Gateway("gateway_overrun", Pool(2, 8, (QUEUE,)), seconds=0.8, knee=5),
]


@dataclass
class Course:
    gateway: Gateway
    # The second and the words of each line that was followed.
    steps: list[tuple[float, str]] = field(default_factory=list)
    output_per_s: float = 0


async def serve(gateway: Gateway) -> asyncio.Server:
    """A caller sends the seconds that its call takes alone, and waits for the connection to end."""
    calls = 0

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        nonlocal calls
        calls += 1
        try:
            await asyncio.sleep(float(await reader.readline()) * gateway.slowing(calls))
        finally:
            calls -= 1
            writer.close()

    return await asyncio.start_server(answer, "127.0.0.1", 0)


def workers_asked_for(remedy: Row) -> int:
    steps = [which for which in ("", "then_") if remedy.get(f"{which}change") == "workers"]
    return max((remedy[f"{which}to"] for which in steps), default=0)


async def obey(stage: Stage, course: Course) -> None:
    began = time.monotonic()
    while (elapsed := time.monotonic() - began) < FOLLOW_FOR_S:
        reading = await read(stage.ledger.name)
        line = reading.alarms[0] if reading.alarms else {}
        if line.get("remedy"):
            await stage.ledger.keep_copy(f"step_{len(course.steps)}")
            course.steps.append((elapsed, line["action"]))
            if workers_asked_for(line["remedy"]) > MOST_WORKERS:
                return
            pool = replace(course.gateway.pool, size=len(stage.workers))
            await follow(stage, pool, reading, line["remedy"])
            await asyncio.sleep(CHANGE_TAKES_S)
        await asyncio.sleep(LOOK_EVERY_S)


async def try_gateway(gateway: Gateway, seed: int) -> Course:
    """Arrivals rise to a fifth over the most that the gateway can do, so no advice clears them."""
    course = Course(gateway)
    name = f"{gateway.name}_{seed}"
    server = await serve(gateway)
    jobs = Jobs("job", gateway.seconds, gateway_port=server.sockets[0].getsockname()[1])
    async with staged(name, name, [JOB], gateway.pool) as stage:
        stage.stream(jobs, 0.3 * gateway.best_per_s)
        await asyncio.sleep(LEAD_IN_S)
        stage.stream(jobs, 0.9 * gateway.best_per_s)
        await obey(stage, course)
        await stage.ledger.keep_copy("at_end")
        finished = await stage.ledger.pool.fetchval(FINISHED_LATELY, MEASURE_FOR_S)
        course.output_per_s = finished / MEASURE_FOR_S
    server.close()
    return course
