"""An operator's shell in which everything points at another database than the one watched."""

import asyncio
import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

from ledger import COPIED_TABLES, Ledger, dsn_of
from worker import Actor

# A trigger for each statement also notices one that matches no row.
NOTE_WRITES = """
CREATE TABLE writes (query text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
AS 'BEGIN INSERT INTO public.writes VALUES (current_query()); RETURN NULL; END'"""
WATCH_TABLE = """
CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON taskq.{} EXECUTE FUNCTION note()"""

# A printed command says MODULE:ATTR where the application's actors go, so these have that name.
MODULE = "from worker import Actor, declare\nATTR = [declare(actor) for actor in {!r}]\n"


class Shell:
    def __init__(self, other: Ledger, folder: Path) -> None:
        self.other = other
        self.folder = folder
        self.started: list[asyncio.subprocess.Process] = []
        dsn = dsn_of(other.name)
        variables = {"TASKQ_PG_DSN": dsn, "TASKQ_PG_DSN_DIRECT": dsn, "TASKQ_PG_DSN_POOLED": dsn}
        (folder / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        self.environment = os.environ | variables
        self.environment |= {
            "PGUSER": "postgres",
            "PGDATABASE": other.name,
            "TASKQ_SCHEMA_NAME": "elsewhere",
            "TASKQ_HEALTH_ENABLED": "false",
            "PYTHONPATH": f"{folder}:{Path(__file__).parent}",
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        }

    async def _spawn(self, command: str, output: int) -> asyncio.subprocess.Process:
        return await asyncio.create_subprocess_shell(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=output,
            stderr=STDOUT,
            start_new_session=True,
        )

    async def run(self, command: str) -> None:
        process = await self._spawn(command, PIPE)
        output, _ = await process.communicate()
        if process.returncode != 0:
            raise RuntimeError(f"{command} failed: {output.decode()}")

    async def start_worker(self, command: str, actors: list[Actor]) -> None:
        (self.folder / "MODULE.py").write_text(MODULE.format(actors))
        self.started.append(await self._spawn(command, DEVNULL))

    async def stray_writes(self) -> list[str]:
        return [row["query"] for row in await self.other.pool.fetch("TABLE writes")]


@contextlib.asynccontextmanager
async def misleading_shell(name: str) -> AsyncIterator[Shell]:
    other = await Ledger.create(f"{name}_other")
    await other.pool.execute(NOTE_WRITES)
    for table in COPIED_TABLES:
        await other.pool.execute(WATCH_TABLE.format(table))
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell(other, Path(folder))
        try:
            yield shell
        finally:
            for process in shell.started:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.wait()
            other.pool.terminate()
