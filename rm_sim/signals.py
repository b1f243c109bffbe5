"""Turns Ctrl-C and SIGTERM into a request, so that work stops at a clean boundary."""

import signal
from types import FrameType


class StopRequest:
    """Call it to learn whether a signal has come."""

    def __init__(self) -> None:
        self.is_made = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._note)

    def __call__(self) -> bool:
        return self.is_made

    def _note(self, number: int, frame: FrameType | None) -> None:
        self.is_made = True
