"""The folder through which `rm-sim test --command` follows the world of one run."""

import json
from pathlib import Path


class TrialFiles:
    """Names the files. The world writes the history first, and the summary once all is done."""

    def __init__(self, folder: Path) -> None:
        self.summary, self.history = folder / "summary.json", folder / "history.pickle"
        self.arrived = folder / "arrived"  # it exists once the nodes have nothing left to do
        self._options, self._progress = folder / "options.json", folder / "progress"

    def write_options(self, keeps_history: bool, timeout: float) -> None:
        """Tell the world how to run."""
        self._options.write_text(json.dumps([keeps_history, timeout]))

    def read_options(self) -> tuple[bool, float]:
        """Return what `write_options` was given."""
        keeps_history, timeout = json.loads(self._options.read_text())
        return keeps_history, timeout

    def write_progress(self, time: float) -> None:
        """Note a simulated time at which the user's nodes were commanding their robots."""
        draft = self._progress.with_suffix(".part")
        draft.write_text(str(time))
        draft.replace(self._progress)

    def read_progress(self) -> float | None:
        """Return the last time that was noted, if there is one."""
        return float(self._progress.read_text()) if self._progress.exists() else None
