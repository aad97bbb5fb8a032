"""A real TaskQ worker in a process of its own, and the actors that it runs."""

import asyncio
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum, auto
from multiprocessing.process import BaseProcess

import taskq
from pydantic import BaseModel
from taskq.exceptions import ActorConfigDriftList
from taskq.obs import setup_logging
from taskq.ratelimit import TokenBucket, registry
from taskq.settings import WorkerSettings
from taskq.worker.run import worker_main

# Workers fork from one process that has imported TaskQ, which saves each a second of CPU.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["__main__", __name__])


class Fault(StrEnum):
    NONE = auto()
    FAIL = auto()
    FAIL_TWICE = auto()
    SNOOZE = auto()
    BLOCK_LOOP = auto()
    KILL_WORKER = auto()


class Work(BaseModel):
    """A job's payload. Work is a sleep, so that many fleets fit on a small machine."""

    seconds: float = 0
    fault: Fault = Fault.NONE
    gateway_port: int | None = None


@dataclass(frozen=True)
class Actor:
    name: str
    queue: str
    cap: int | None = None
    max_pending: int | None = None
    max_attempts: int = 3
    tokens_per_s: float | None = None


@dataclass(frozen=True)
class Pool:
    """Workers that are started alike."""

    size: int
    slots: int
    queues: tuple[str, ...]


async def call_gateway(payload: Work) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", payload.gateway_port)
    writer.write(f"{payload.seconds}\n".encode())
    await reader.read()
    writer.close()


async def perform(payload: Work, ctx: taskq.JobContext[Work]) -> None:
    if payload.fault is Fault.BLOCK_LOOP:
        time.sleep(payload.seconds)  # noqa: ASYNC251 (blocking is the fault)
        return
    await (call_gateway(payload) if payload.gateway_port else asyncio.sleep(payload.seconds))
    match payload.fault:
        case Fault.FAIL:
            raise ConnectionError("the other side does not answer")
        case Fault.FAIL_TWICE if ctx.attempt <= 2:
            raise LookupError("the result is not ready yet")
        case Fault.SNOOZE:
            raise taskq.Snooze(timedelta(seconds=5))
        case Fault.KILL_WORKER:
            os.kill(os.getpid(), signal.SIGKILL)


def declare(actor: Actor) -> taskq.ActorRef:
    return taskq.actor(
        perform,
        name=actor.name,
        queue=actor.queue,
        max_concurrent=actor.cap,
        max_pending=actor.max_pending,
        retry=taskq.RetryPolicy(max_attempts=actor.max_attempts),
        rate_limits=[f"{actor.name}_api"] if actor.tokens_per_s else None,
    )


def end_with_parent() -> None:
    multiprocessing.parent_process().join()
    os._exit(1)


def serve(dsn: str, hostname: str, pool: Pool, actors: list[Actor]) -> None:
    threading.Thread(target=end_with_parent, daemon=True).start()
    setup_logging(level="CRITICAL")
    socket.gethostname = lambda: hostname
    for actor in actors:
        if actor.tokens_per_s:
            registry.register(TokenBucket(f"{actor.name}_api", 2, actor.tokens_per_s, "postgres"))
    # All that bears on dispatch and recovery stays at TaskQ's defaults.
    settings = WorkerSettings.load_from_dict(
        {
            "TASKQ_PG_DSN": dsn,
            "TASKQ_QUEUES": ",".join(pool.queues),
            "TASKQ_MAX_CONCURRENCY": str(pool.slots),
            "TASKQ_HEALTH_ENABLED": "false",
            "TASKQ_OTEL_ENABLED": "false",
        }
    )
    try:
        worker_main(settings, actor_registry={actor.name: declare(actor) for actor in actors})
    except (ExceptionGroup, ActorConfigDriftList) as error:
        # TaskQ 0.2.2's workers do not survive some of the staged incidents.
        sys.exit(f"{hostname} of {dsn} ended with {error!r}")


def start(dsn: str, hostname: str, pool: Pool, actors: list[Actor]) -> BaseProcess:
    process = PROCESSES.Process(target=serve, args=(dsn, hostname, pool, actors), daemon=True)
    process.start()
    return process
