"""What taskq-top says of a ledger: one run of --once, with no memory of the last."""

import asyncio
import json
from dataclasses import dataclass
from datetime import datetime
from subprocess import PIPE
from typing import Any

type Row = dict[str, Any]


@dataclass(frozen=True)
class Reading:
    snapshot: Row

    @property
    def taken_at(self) -> datetime:
        return datetime.fromisoformat(self.snapshot["taken_at"])

    @property
    def alarms(self) -> list[Row]:
        """The lines of warning or worse, as they stand on the screen."""
        findings = self.snapshot["findings"]
        return [row for row in findings if row["severity"] != "info" and not row["cause"]]

    @property
    def leading_kind(self) -> str | None:
        return self.alarms[0]["kind"] if self.alarms else None

    def capacity(self, queue: str) -> Row:
        rows = self.snapshot.get("capacity") or []
        return next((row for row in rows if row["queue"] == queue), {})


async def read(database: str, *options: str) -> Reading:
    process = await asyncio.create_subprocess_exec(
        *(
            "taskq-top",
            "--once",
            "--format=json",
            f"--dsn=dbname={database} user=watcher",
            *options,
        ),
        stdout=PIPE,
        stderr=PIPE,
    )
    output, complaint = await process.communicate()
    if process.returncode != 0:
        raise RuntimeError(f"taskq-top failed on {database}: {complaint.decode()}")
    return Reading(json.loads(output))
