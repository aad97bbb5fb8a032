"""Runs each kind of printed command as it is printed, and waits for what its line promised."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from uuid import UUID

import asyncpg
from taskq.backend._sql_templates import render

from ledger import dsn_of
from reading import Reading, Row, read
from shell import Shell, misleading_shell
from stage import Jobs, Stage, staged
from watch import LOOK_EVERY_S
from worker import Actor, Fault, Pool, Work

type Script = Callable[[Stage, Shell], Awaitable[None]]

PATIENCE_S = 300
POOL = Pool(1, 8, ("main",))
JOB = Actor("job", "main", max_attempts=1)
FOR_EVER = Work(seconds=3600)
LEAVE_DEAD_ROWS = """
INSERT INTO taskq.jobs (id, actor, queue, payload, max_attempts, retry_kind)
SELECT gen_random_uuid(), 'gone', 'gone', '{}', 1, 'transient' FROM generate_series(1, 12000);
DELETE FROM taskq.jobs WHERE actor = 'gone'"""


@dataclass(frozen=True)
class Case:
    script: Script
    actors: list[Actor]

    @property
    def name(self) -> str:
        return self.script.__name__


CASES: list[Case] = []


def case(*actors: Actor) -> Callable[[Script], None]:
    return lambda script: CASES.append(Case(script, list(actors)))


async def look(stage: Stage, *options: str) -> Reading:
    """TaskQ's workers cannot use the socket, so a command must name the server by its address."""
    return await read(stage.ledger.name, "--host=127.0.0.1", *options)


async def first_line(stage: Stage, pattern: str) -> Row:
    """Waits until its kind and action match."""
    while True:
        for line in (await look(stage)).alarms[:1]:
            if re.search(pattern, f"{line['kind']}: {line['action']}"):
                return line
        await asyncio.sleep(LOOK_EVERY_S)


async def job_command(stage: Stage, job: UUID, verb: str) -> str:
    return (await look(stage, f"--job={job}")).snapshot["job"]["commands"][verb]


async def enqueue(stage: Stage, work: Work, actor: str = "job", **options: object) -> UUID:
    return (await stage.client.enqueue(stage.declared[actor], work, **options)).job_id


async def becomes(stage: Stage, job: UUID, status: str) -> None:
    query = "SELECT status::text = $2 FROM taskq.jobs WHERE id = $1"
    await stage.ledger.wait_for(query, job, status)


async def fix_the_fault(stage: Stage) -> None:
    await stage.ledger.pool.execute("UPDATE taskq.jobs SET payload = '{}'")


async def failed_job(stage: Stage) -> UUID:
    job = await enqueue(stage, Work(fault=Fault.FAIL))
    await becomes(stage, job, "failed")
    await fix_the_fault(stage)
    return job


@case(JOB)
async def retry(stage: Stage, shell: Shell) -> None:
    job = await failed_job(stage)
    await shell.run(await job_command(stage, job, "retry"))
    await becomes(stage, job, "succeeded")
    soon = datetime.now(UTC) + timedelta(seconds=1)
    job = await enqueue(
        stage, Work(), scheduled_at=soon + timedelta(hours=1), schedule_to_close=soon
    )
    await becomes(stage, job, "failed")
    await shell.run(await job_command(stage, job, "retry"))
    await becomes(stage, job, "succeeded")


@case(JOB)
async def cancel(stage: Stage, shell: Shell) -> None:
    waiting = await enqueue(stage, Work(), scheduled_at=datetime.now(UTC) + timedelta(hours=1))
    running = await enqueue(stage, FOR_EVER)
    await becomes(stage, running, "running")
    for job in waiting, running:
        await shell.run(await job_command(stage, job, "cancel"))
        await becomes(stage, job, "cancelled")


@case(JOB)
async def repair_a_retry(stage: Stage, shell: Shell) -> None:
    job = await failed_job(stage)
    await stage.ledger.pool.execute(render("taskq").retry_job, job)
    await first_line(stage, "^stuck_retry")
    stage.workers[0].kill()
    await stage.ledger.pool.execute(
        "UPDATE taskq.workers SET last_seen_at = now() - '1m'::interval"
    )
    await shell.run((await first_line(stage, "^stuck_retry: .*each new leader"))["command"])
    await stage.start_workers(POOL)
    await becomes(stage, job, "succeeded")


@case(JOB, Actor("bystander", "main"))
async def pause_and_undo(stage: Stage, shell: Shell) -> None:
    await stage.bulk(Jobs("job", 0.01, fault=Fault.FAIL), 25)
    await stage.ledger.wait_for("SELECT count(finished_at) = 25 FROM taskq.jobs")
    await shell.run((await first_line(stage, "pause it"))["command"])
    paused = await enqueue(stage, Work())
    await becomes(stage, await enqueue(stage, Work(), "bystander"), "succeeded")
    await becomes(stage, paused, "pending")

    await stage.ledger.pool.execute("DELETE FROM taskq.jobs WHERE status = 'failed'")
    stage.workers[0].terminate()
    await stage.start_workers(POOL)
    await enqueue(stage, Work(), "bystander")
    line = await first_line(stage, "job's edited cap .*max_concurrent=0")
    await shell.start_worker(line["command"], list(stage.actors.values()))
    await becomes(stage, paused, "succeeded")


@case(replace(JOB, cap=2))
async def raise_a_cap(stage: Stage, shell: Shell) -> None:
    await stage.bulk(Jobs("job", 2), 600)
    remedy = {}
    while remedy.get("change") != "cap":
        await asyncio.sleep(LOOK_EVERY_S)
        remedy = (await look(stage)).capacity("main").get("remedy") or {}
    await shell.run(remedy["command"])
    await stage.ledger.wait_for("SELECT max_concurrent = $1 FROM taskq.actor_config", remedy["to"])
    await stage.ledger.wait_for("SELECT count(*) > 2 FROM taskq.jobs WHERE status = 'running'")


@case(JOB)
async def put_a_tenant_behind(stage: Stage, shell: Shell) -> None:
    for _ in range(4):
        await stage.bulk(Jobs("job", 4), 1000, fairness_key="acme")
    for tenant in "globex", "initech", "umbrella":
        await stage.bulk(Jobs("job", 1), 10, fairness_key=tenant)
    await shell.run((await first_line(stage, "priority"))["command"])
    await stage.ledger.wait_for(
        "SELECT bool_and(status = 'succeeded') FROM taskq.jobs WHERE fairness_key <> 'acme'"
    )


@case(JOB)
async def put_a_tag_behind(stage: Stage, shell: Shell) -> None:
    for _ in range(4):
        await stage.bulk(Jobs("job", 4), 1000, tags=["backfill"])
    await stage.bulk(Jobs("job", 1), 15, tags=["checkout"])
    await stage.bulk(Jobs("job", 1), 15)
    await shell.run((await first_line(stage, "priority of tag backfill"))["command"])
    await stage.ledger.wait_for(
        "SELECT bool_and(status = 'succeeded') FROM taskq.jobs WHERE 'backfill' <> ALL (tags)"
    )


@case(Actor("job", "other"))
async def start_a_worker(stage: Stage, shell: Shell) -> None:
    job = await enqueue(stage, Work())
    line = await first_line(stage, "^unserved")
    await shell.start_worker(line["command"], list(stage.actors.values()))
    await becomes(stage, job, "succeeded")


@case(Actor("job", "other"))
async def free_a_swept_workers_jobs(stage: Stage, shell: Shell) -> None:
    other = replace(POOL, queues=("other",))
    [swept] = await stage.start_workers(other)
    job = await enqueue(stage, FOR_EVER)
    await becomes(stage, job, "running")
    swept.kill()
    await fix_the_fault(stage)
    await stage.ledger.pool.execute("DELETE FROM taskq.workers WHERE pid = $1", swept.pid)
    await shell.run((await first_line(stage, "^ghost_worker"))["command"])
    await stage.ledger.pool.execute("UPDATE taskq.jobs SET lock_expires_at = now()")
    await stage.start_workers(other)
    await becomes(stage, job, "succeeded")
    if not stage.workers[0].is_alive():
        raise RuntimeError("the leader died")


@case(JOB)
async def end_a_transaction(stage: Stage, shell: Shell) -> None:
    holder = await asyncpg.connect(dsn_of(stage.ledger.name))
    await holder.execute("BEGIN; SELECT txid_current()")
    await enqueue(stage, Work())
    await stage.ledger.pool.execute(LEAVE_DEAD_ROWS)
    await stage.ledger.pool.execute("VACUUM taskq.jobs")
    await shell.run((await first_line(stage, "^vacuum_blocked"))["command"])
    gone = "SELECT count(*) = 0 FROM pg_stat_activity WHERE pid = $1"
    await stage.ledger.wait_for(gone, holder.get_server_pid())


async def check(case: Case) -> str | None:
    """Returns what is wrong."""
    async with (
        misleading_shell(case.name) as shell,
        staged(case.name, case.name, case.actors, POOL) as stage,
    ):
        try:
            async with asyncio.timeout(PATIENCE_S):
                await case.script(stage, shell)
        except TimeoutError:
            jobs = "SELECT status::text, count(*) FROM taskq.jobs GROUP BY 1"
            counts = dict(await stage.ledger.pool.fetch(jobs))
            return f"never ended, with jobs {counts} and {(await look(stage)).alarms}"
        except RuntimeError as error:
            return str(error)
        writes = await shell.stray_writes()
        return f"changed the other database: {writes}" if writes else None
