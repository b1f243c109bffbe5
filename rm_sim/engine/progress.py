"""Noticing that a body gets nowhere."""

import math

from rm_sim.engine.records import Pose


class Progress:
    """Times how long a body has stayed near one spot."""

    def __init__(self, radius: float) -> None:
        self.radius = radius
        self._anchor, self._since = (math.inf, math.inf), 0.0

    def stalled_for(self, pose: Pose, now: float) -> float:
        if math.hypot(pose[0] - self._anchor[0], pose[1] - self._anchor[1]) > self.radius:
            self.restart(pose, now)
        return now - self._since

    def restart(self, pose: Pose, now: float) -> None:
        self._anchor, self._since = (pose[0], pose[1]), now
