"""What an IMU feels of its body's motion, as a mean over the steps since its last reading."""

from typing import NamedTuple

from rm_sim.core.protocol import STOP, Twist


class Motion(NamedTuple):
    """Means in the body's frame, from which the acceleration of any point on it follows."""

    ax: float = 0.0
    ay: float = 0.0
    wz: float = 0.0
    wz_squared: float = 0.0
    turn_acceleration: float = 0.0

    def acceleration_at(self, x: float, y: float) -> tuple[float, float]:
        """Return the acceleration of a point on the body."""
        return (
            self.ax - self.turn_acceleration * y - self.wz_squared * x,
            self.ay + self.turn_acceleration * x - self.wz_squared * y,
        )


class Inertia:
    """Follows the velocity of one body.

    Attributes:
        before: Its velocity before the current step.
        mean: Its motion over the last period that has ended.
    """

    def __init__(self) -> None:
        self.before, self.mean = STOP, Motion()
        self._sums, self._steps = [0.0] * len(self.mean), 0

    def add_step(self, velocity: Twist, step: float) -> None:
        """Learn the velocity that the body has achieved in a step."""
        (vx, vy, wz), (old_vx, old_vy, old_wz) = velocity, self.before
        sums = self._sums
        sums[0] += (vx - old_vx) / step - wz * (vy + old_vy) / 2
        sums[1] += (vy - old_vy) / step + wz * (vx + old_vx) / 2
        sums[2] += wz
        sums[3] += wz * wz
        sums[4] += (wz - old_wz) / step
        self._steps += 1

    def end_period(self) -> None:
        """Make the steps since the last call the new `mean`."""
        self.mean = Motion._make([total / self._steps for total in self._sums])
        self._sums, self._steps = [0.0] * len(self.mean), 0
