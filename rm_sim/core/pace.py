"""When the next step is due in wall time. None of this changes a result."""

import math
import time

from rm_sim.core.protocol import Input
from rm_sim.errors import ScenarioError

KINDS = ("pause", "resume", "step", "speed")
LONGEST_CATCH_UP = 0.25  # seconds of lag that are made up for


def parse_speed(value: object) -> float:
    """Read a multiple of real time, or "max"."""
    try:
        speed = math.inf if value == "max" else float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        speed = math.nan
    if not speed >= 1e-3:
        raise ScenarioError(f"the speed is {value}. Give a number from 0.001 up, or max")
    return speed


class Pace:
    def __init__(self, step: float, speed: float) -> None:
        self.step, self.speed = step, speed
        self.is_paused = False
        self.owed = 0  # steps still to take while paused
        self._last = -math.inf

    def apply(self, given: Input) -> None:
        if given.kind == "speed":
            self.speed = parse_speed(given.data.get("speed"))
        else:
            self.is_paused = given.kind != "resume"
            self.owed = self.owed + int(given.number("steps", 1)) if given.kind == "step" else 0

    def wait(self) -> float:
        """Give the seconds until the next step: zero if it is due, and infinity while paused."""
        if self.is_paused:
            return 0.0 if self.owed > 0 else math.inf
        return max(0.0, self._last + self.step / self.speed - time.monotonic())

    def note_step(self) -> None:
        now, due = time.monotonic(), self._last + self.step / self.speed
        self._last = due if now - LONGEST_CATCH_UP < due <= now else now
        self.owed = max(0, self.owed - 1)
