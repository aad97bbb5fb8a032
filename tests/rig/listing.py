"""Whether a new process lists an incident that was reported while it lasted, and is now over."""

from reading import read
from watch import Aim, Sighting


async def check(sightings: list[Sighting]) -> str | None:
    """Returns what is wrong."""
    if sightings[-1].aim is not Aim.RECOVERY:
        return None
    alarm = sightings[0]
    listed = (await read(alarm.ledger, "--view=incidents")).snapshot["incidents"]
    if sum(row["kind"] in alarm.kinds and not row["open"] for row in listed) == 1:
        return None
    return f"listed {[row['kind'] for row in listed]}, and not one of {alarm.kinds}"
