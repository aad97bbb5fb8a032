"""Follows the sizing's advice with real workers, and compares their p95 wait with what was said.

The same seeded bursts are served twice: by ample workers, and then by as many as were advised.
"""

import asyncio
import sys
import tempfile

from reading import Row, read
from stage import Jobs, staged
from worker import Actor, Pool

SLOTS = 4
AMPLE_WORKERS = 5
BURSTS = 3
BURST_EVERY_S = 30
START_WITHIN_S = 20
MOST_ERROR = 0.25


async def serve(name: str, seed: int, workers: int) -> tuple[Row, float]:
    """Returns the sizing, and the p95 time from due until a job's handler could have begun."""
    pool = Pool(workers, SLOTS, ("main",))
    async with staged(f"{name}_{seed}", f"sizing_{seed}", [Actor("job", "main")], pool) as stage:
        stream = stage.stream(Jobs("job", 4), 0.3)
        for _ in range(BURSTS):
            await stage.bulk(Jobs("job", 4), stage.dice.randint(30, 45))
            await asyncio.sleep(BURST_EVERY_S)
        stream.cancel()
        await stage.ledger.wait_for("SELECT count(*) = count(finished_at) FROM taskq.jobs")
        with tempfile.NamedTemporaryFile("w") as config:
            config.write(f"[thresholds]\nworker_slots = {SLOTS}\nstart_within = {START_WITHIN_S}\n")
            config.flush()
            reading = await read(
                stage.ledger.name, "--view=provisioning", f"--config={config.name}"
            )
        # TaskQ 0.2.2 sets started_at when a job enters a worker's buffer, which is too early.
        waited_s = await stage.ledger.pool.fetchval(
            """SELECT percentile_cont(0.95) WITHIN GROUP (ORDER BY
                   date_part('epoch', finished_at - scheduled_at) - (payload->>'seconds')::float8)
               FROM taskq.jobs"""
        )
        return reading.snapshot["sizing"][0], waited_s


async def try_seed(seed: int) -> bool:
    said, _ = await serve("ample", seed, AMPLE_WORKERS)
    _, waited_s = await serve("advised", seed, said["workers_enough"])
    is_met = abs(waited_s / said["p95_wait_s"] - 1) <= MOST_ERROR
    print(
        f"{'PASS' if is_met else 'FAIL'}: seed {seed}, {said['workers_enough']} workers:"
        f" p95 said {said['p95_wait_s']:.1f} s, was {waited_s:.1f} s"
    )
    return is_met


async def main() -> bool:
    return all(await asyncio.gather(*(try_seed(seed) for seed in (1, 2))))


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
