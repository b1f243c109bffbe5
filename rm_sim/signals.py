"""How processes are told to stop."""

import ctypes
import signal
import sys
from types import FrameType


class StopRequest:
    """Catches Ctrl-C and SIGTERM, so that work stops at a clean boundary. Call it to ask."""

    def __init__(self) -> None:
        self.is_made = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._note)

    def __call__(self) -> bool:
        return self.is_made

    def _note(self, number: int, frame: FrameType | None) -> None:
        self.is_made = True


def end_with_parent() -> None:
    """Have this process sent SIGTERM when its parent dies, even by SIGKILL."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGTERM)
