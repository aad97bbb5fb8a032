"""Incidents, and healthy fleets that look like them, with what the first line should say."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from multiprocessing.process import BaseProcess

from stage import Jobs, Stage, staged
from watch import Aim, Sighting, Watch
from worker import Actor, Fault, Pool

type Script = Callable[[Stage, Watch], Awaitable[None]]

POOL = Pool(2, 4, ("main",))
ONE_WORKER = replace(POOL, size=1)
JOB = Actor("job", "main")
ODD_JOB = Actor("odd_job", "main")
USUAL = Jobs("job", 1)


@dataclass(frozen=True)
class Incident:
    script: Script
    actors: list[Actor]

    @property
    def name(self) -> str:
        return self.script.__name__


INCIDENTS: list[Incident] = []


def incident(*actors: Actor) -> Callable[[Script], None]:
    return lambda script: INCIDENTS.append(Incident(script, list(actors)))


async def try_incident(incident: Incident, seed: int, patience_s: float) -> list[Sighting]:
    name = f"{incident.name}_{seed}"
    async with staged(name, name, incident.actors, POOL) as stage:
        watch = Watch(stage.ledger, patience_s)
        try:
            await incident.script(stage, watch)
        except TimeoutError:
            # It counts as a miss, and the other fleets keep their results.
            watch.sightings.append(Sighting(name, Aim.ALARM, ("its staging to end",)))
    return watch.sightings


async def usual_traffic(stage: Stage, jobs: Jobs = USUAL, per_s: float = 1) -> asyncio.Task:
    stream = stage.stream(jobs, per_s)
    await stage.ledger.wait_for("SELECT count(finished_at) >= 30 FROM taskq.jobs")
    return stream


async def restart_when_dead(stage: Stage, process: BaseProcess, hostname: str) -> None:
    while True:
        await asyncio.sleep(2)
        if not process.is_alive():
            [process] = await stage.start_workers(ONE_WORKER, hostname)


async def free_ghosts(stage: Stage) -> None:
    """TaskQ 0.2.2 cannot reclaim a job whose dead worker was swept first, as is up to chance."""
    while True:
        await asyncio.sleep(1)
        await stage.ledger.pool.execute(
            "UPDATE taskq.jobs SET locked_by_worker = NULL "
            "WHERE status = 'running' AND locked_by_worker NOT IN (SELECT id FROM taskq.workers)"
        )


async def roll_out(stage: Stage) -> None:
    for old in list(stage.workers):
        await stage.start_workers(ONE_WORKER)
        old.terminate()
        await asyncio.sleep(10)


async def roll_out_gently(stage: Stage, stream: asyncio.Task) -> None:
    """TaskQ 0.2.2 cancels whatever a worker holds when it is told to stop, however short."""
    for old in list(stage.workers):
        await stage.start_workers(ONE_WORKER)
        stream.cancel()
        await stage.ledger.wait_for("SELECT count(*) = count(finished_at) FROM taskq.jobs")
        old.terminate()
        await asyncio.sleep(1)
        stream = stage.stream(USUAL, 1)
        await asyncio.sleep(10)


@incident(JOB, ODD_JOB)
async def sigkill(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage)
    await stage.bulk(Jobs("odd_job", 20), 5)
    await asyncio.sleep(2)
    victim = await stage.ledger.pool.fetchval(
        "SELECT pid FROM taskq.jobs JOIN taskq.workers AS w ON w.id = locked_by_worker "
        "WHERE status = 'running' AND actor = 'odd_job' GROUP BY pid ORDER BY count(*) DESC"
    )
    next(process for process in stage.workers if process.pid == victim).kill()
    await watch.expect("worker_lost")


@incident(JOB)
async def all_killed(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage)
    for process in stage.workers:
        process.kill()
    await watch.expect("fleet_down")


@incident(JOB, replace(ODD_JOB, queue="side", max_attempts=1))
async def blocked_loop(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage)
    # A blocked leader keeps its lock, and nobody sweeps. So a new worker takes the job.
    await stage.start_workers(Pool(1, 4, ("main", "side")))
    await stage.bulk(Jobs("odd_job", 110, spread=0, fault=Fault.BLOCK_LOOP), 1)
    await watch.expect("worker_lost")
    await stage.ledger.wait_for(
        "SELECT true FROM taskq.jobs WHERE status = 'running' AND lock_expires_at > now() "
        "AND started_at > now() - interval '20 seconds' "
        "AND locked_by_worker NOT IN (SELECT id FROM taskq.workers)"
    )
    await watch.expect("ghost_worker")


@incident(JOB)
async def hang(stage: Stage, watch: Watch) -> None:
    (await usual_traffic(stage)).cancel()
    stage.stream(Jobs("job", 86400), 1)
    await watch.expect("hung_job")


@incident(JOB, replace(ODD_JOB, max_attempts=10))
async def poison(stage: Stage, watch: Watch) -> None:
    for number, process in enumerate(stage.workers, 1):
        stage.meanwhile(restart_when_dead(stage, process, f"host-{number}"))
    stage.meanwhile(free_ghosts(stage))
    await usual_traffic(stage)
    await stage.bulk(Jobs("odd_job", 1, fault=Fault.KILL_WORKER), 1)
    await stage.ledger.wait_for(
        "SELECT true FROM taskq.job_attempts WHERE outcome = 'crashed' AND attempt > 1"
    )
    await watch.expect("poison_job")


@incident(JOB, ODD_JOB)
async def deploy(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage)
    await stage.bulk(Jobs("odd_job", 600), 3)
    await asyncio.sleep(2)
    stage.meanwhile(roll_out(stage))
    await stage.ledger.wait_for("SELECT true FROM taskq.jobs WHERE status = 'cancelled'")
    await watch.expect("jobs_lost")


@incident(JOB)
async def outage(stage: Stage, watch: Watch) -> None:
    (await usual_traffic(stage)).cancel()
    failing = stage.stream(Jobs("job", 0.3, fault=Fault.FAIL), 1)
    await watch.expect("failure_storm", "failing_actor")
    await asyncio.sleep(20)
    failing.cancel()
    # The jobs that wait for a retry will find the other side back too.
    await stage.ledger.pool.execute("UPDATE taskq.jobs SET payload = payload - 'fault'")
    stage.stream(USUAL, 1)
    await watch.expect_recovery()


@incident(Actor("job", "main", tokens_per_s=0.1))
async def rate_limited(stage: Stage, watch: Watch) -> None:
    stage.stream(Jobs("job", 0.3), 0.6)
    await stage.ledger.wait_for(
        "SELECT true FROM taskq.job_attempts WHERE outcome = 'rate_limit_denied'"
    )
    await watch.expect("rate_limited")


@incident(JOB, ODD_JOB)
async def snooze_loop(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage)
    await stage.bulk(Jobs("odd_job", 0.1, fault=Fault.SNOOZE), 15)
    await watch.expect("snooze_loop")


@incident(JOB, ODD_JOB)
async def hog(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage)
    await stage.bulk(Jobs("odd_job", 120), 200)
    await watch.expect("hog")


@incident(Actor("job", "main", cap=2, max_pending=30))
async def max_pending(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage)
    stage.stream(USUAL, 3)
    await stage.ledger.wait_for("SELECT count(*) >= 30 FROM taskq.jobs WHERE status = 'pending'")
    await watch.expect("backlog_full")


@incident(JOB, replace(ODD_JOB, max_attempts=1))
async def failing_schedule(stage: Stage, watch: Watch) -> None:
    stage.stream(USUAL, 1)
    await stage.client.create_schedule("odd_job", "* * * * *", static_payload={"fault": Fault.FAIL})
    await stage.ledger.wait_for("SELECT true FROM taskq.jobs WHERE status = 'failed'")
    await watch.expect("cron_failing")


@incident(replace(JOB, cap=1))
async def runaway_schedule(stage: Stage, watch: Watch) -> None:
    """The first fires are dated an hour back, as a runaway takes two windows to show."""
    await stage.client.create_schedule("job", "* * * * * */10", static_payload={"seconds": 300})
    await stage.ledger.wait_for("SELECT count(*) >= 2 FROM taskq.jobs")
    await stage.ledger.pool.execute(
        "UPDATE taskq.jobs SET created_at = created_at - '1h'::interval"
    )
    await watch.expect("runaway_cron")


@incident(replace(JOB, max_attempts=1))
async def bad_release(stage: Stage, watch: Watch) -> None:
    """From the deploy on, one job in twenty fails for good."""
    quick = Jobs("job", 0.2)
    stream = stage.stream(quick, 5)
    await stage.ledger.wait_for("SELECT count(finished_at) >= 600 FROM taskq.jobs")
    stream.cancel()
    old_workers = stage.workers[:]
    await stage.start_workers(POOL)
    await stage.ledger.wait_for("SELECT count(*) = count(finished_at) FROM taskq.jobs")
    for process in old_workers:
        process.terminate()
    stage.stream(quick, 4.75)
    stage.stream(replace(quick, fault=Fault.FAIL), 0.25)
    await watch.expect("failure_rise")


@incident(JOB)
async def healthy_retries(stage: Stage, watch: Watch) -> None:
    """Every job succeeds at its third attempt."""
    stage.stream(Jobs("job", 0.2, fault=Fault.FAIL_TWICE), 2)
    await stage.ledger.wait_for("SELECT count(finished_at) >= 100 FROM taskq.jobs")
    await watch.expect_quiet(90)


@incident(JOB)
async def healthy_bursts(stage: Stage, watch: Watch) -> None:
    stage.stream(USUAL, 0.5)
    for _ in range(4):
        await stage.bulk(Jobs("job", 2), stage.dice.randint(40, 80))
        await watch.expect_quiet(30)


@incident(JOB, replace(ODD_JOB, cap=4))
async def healthy_capped_bursts(stage: Stage, watch: Watch) -> None:
    for _ in range(3):
        await stage.bulk(Jobs("odd_job", 0.5), stage.dice.randint(16, 28))
        await watch.expect_quiet(40)


@incident(JOB)
async def healthy_batch(stage: Stage, watch: Watch) -> None:
    await usual_traffic(stage, Jobs("job", 3), 1)
    await stage.bulk(Jobs("job", 3), 400)
    await watch.expect_quiet(120)


@incident(JOB)
async def healthy_deploy(stage: Stage, watch: Watch) -> None:
    stage.meanwhile(roll_out_gently(stage, await usual_traffic(stage)))
    await watch.expect_quiet(120)
