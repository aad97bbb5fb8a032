"""A database with TaskQ's own migrations, and what it says really happened."""

import asyncio
import os
from datetime import datetime
from typing import Self

import asyncpg
from taskq.migrate import apply_pending

KEEPS_COPIES = bool(os.environ.get("KEEP"))

# The first instant from $2 on at which every job created so far had begun its last attempt.
CLEARED_AT = """
SELECT min(all_begun_at)
FROM (SELECT max(CASE status WHEN 'succeeded' THEN started_at ELSE 'infinity' END)
                 OVER arrival AS all_begun_at,
             lead(created_at, 1, 'infinity') OVER arrival AS next_arrival
      FROM taskq.jobs WHERE queue = $1
      WINDOW arrival AS (ORDER BY created_at, id)) AS job
WHERE all_begun_at >= $2 AND all_begun_at < next_arrival"""

# Through text, since each schema has an enum of its own.
COPY_TABLE = """
INSERT INTO {schema}.{table} SELECT (copy).*
FROM (SELECT original::text::{schema}.{table} AS copy
      FROM taskq.{table} AS original OFFSET 0) AS copies"""

COPIED_TABLES = (
    *("workers", "maintenance_leader", "actor_config", "queues", "cron_schedules"),
    *("jobs", "job_attempts", "job_events", "reservation_slots"),
)


def dsn_of(database: str) -> str:
    return f"postgresql://postgres@127.0.0.1:{os.environ['PGPORT']}/{database}"


class Ledger:
    def __init__(self, name: str, pool: asyncpg.Pool) -> None:
        self.name = name
        self.pool = pool

    @classmethod
    async def create(cls, name: str) -> Self:
        """Each fleet needs a database, since one advisory lock elects a database's leader."""
        server = await asyncpg.connect(dsn_of("postgres"))
        await server.execute(f"CREATE DATABASE {name}")
        await server.close()
        pool = await asyncpg.create_pool(dsn_of(name), min_size=1, max_size=3)
        async with pool.acquire() as connection:
            await apply_pending(connection, schema="taskq")
            await connection.execute("CREATE TABLE copies (schema text, at timestamptz)")
        return cls(name, pool)

    async def wait_for(self, query: str, *values: object) -> None:
        async with asyncio.timeout(600):
            while not await self.pool.fetchval(query, *values):  # noqa: ASYNC110 (no event to await)
                await asyncio.sleep(0.5)

    async def seconds_to_clear(
        self, queue: str, since: datetime, patience_s: float
    ) -> float | None:
        """Waits until the queue has cleared, or is known not to within that patience."""
        # A job shows when it began only once it has succeeded.
        longest_job_s = 30
        while True:
            cleared_at = await self.pool.fetchval(CLEARED_AT, queue, since)
            if cleared_at:
                return (cleared_at - since).total_seconds()
            if (datetime.now(since.tzinfo) - since).total_seconds() > patience_s + longest_job_s:
                return None
            await asyncio.sleep(2)

    async def keep_copy(self, schema: str) -> None:
        """Copies the ledger to that schema, and notes the instant in the table "copies"."""
        if not KEEPS_COPIES:
            return
        async with self.pool.acquire() as connection:
            await apply_pending(connection, schema=schema)
            async with connection.transaction(isolation="repeatable_read"):
                await connection.execute(
                    "INSERT INTO copies VALUES ($1, clock_timestamp())", schema
                )
                for table in COPIED_TABLES:
                    await connection.execute(COPY_TABLE.format(schema=schema, table=table))
