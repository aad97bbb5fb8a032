"""Looks at a fleet every few seconds, as a check would, and notes what the first line says."""

import asyncio
import time
from dataclasses import dataclass, field
from enum import Enum

from ledger import KEEPS_COPIES, Ledger
from reading import read

LOOK_EVERY_S = 3


class Aim(Enum):
    """What is expected, and the seconds that it may take."""

    ALARM = 90
    RECOVERY = 30
    QUIET = 0


@dataclass
class Sighting:
    ledger: str
    aim: Aim
    kinds: tuple[str | None, ...]
    after_s: float | None = None
    # What led at first and at each change, with the second. None stands for no alarm.
    story: list[tuple[float, str | None]] = field(default_factory=list)

    @property
    def is_met(self) -> bool:
        if self.aim is Aim.QUIET:
            return not any(kind for _, kind in self.story)
        return self.after_s is not None and self.after_s <= self.aim.value


class Watch:
    def __init__(self, ledger: Ledger, patience_s: float) -> None:
        self.ledger = ledger
        self.patience_s = patience_s
        self.sightings: list[Sighting] = []

    async def expect(self, *kinds: str) -> None:
        """Call it when the incident shows in the ledger. Any of the kinds is right."""
        await self._look(Sighting(self.ledger.name, Aim.ALARM, kinds), self.patience_s)

    async def expect_recovery(self) -> None:
        await self._look(Sighting(self.ledger.name, Aim.RECOVERY, (None,)), self.patience_s)

    async def expect_quiet(self, seconds: float) -> None:
        await self._look(Sighting(self.ledger.name, Aim.QUIET, ()), seconds)

    async def _look(self, sighting: Sighting, seconds: float) -> None:
        self.sightings.append(sighting)
        began = time.monotonic()
        next_copy_s = 0
        while (elapsed := time.monotonic() - began) < seconds:
            kind = (await read(self.ledger.name)).leading_kind
            if not sighting.story or sighting.story[-1][1] != kind:
                sighting.story.append((elapsed, kind))
            if kind in sighting.kinds and sighting.after_s is None:
                sighting.after_s = time.monotonic() - began
                if not KEEPS_COPIES:
                    return
            if elapsed >= next_copy_s:
                await self.ledger.keep_copy(f"part_{len(self.sightings)}_at_{next_copy_s}")
                next_copy_s += 20
            await asyncio.sleep(LOOK_EVERY_S)
