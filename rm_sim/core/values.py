"""What bodies sense, exactly as it arrives over ROS, so that both runners see the same bits."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_sim.core.protocol import Topic
from rm_sim.engine.records import Outline, Pose

if TYPE_CHECKING:
    from typing_extensions import Self


class Odometry(NamedTuple):
    """A pose with its yaw as a quaternion's z and w, and a velocity in the body's own frame."""

    x: float
    y: float
    qz: float
    qw: float
    vx: float = 0.0
    vy: float = 0.0
    wz: float = 0.0

    @classmethod
    def of(cls, x: float, y: float, yaw: float, *velocity: float) -> "Self":
        return cls(x, y, math.sin(yaw / 2), math.cos(yaw / 2), *velocity)

    @property
    def yaw(self) -> float:
        return math.atan2(2 * self.qw * self.qz, self.qw * self.qw - self.qz * self.qz)

    @property
    def pose(self) -> Pose:
        return self.x, self.y, self.yaw


class PoseStamped(Odometry):
    """A pose alone. Its velocity is zero."""


class LaserScan(NamedTuple):
    ranges: NDArray[np.float32]
    angle_min: float
    angle_increment: float
    range_max: float

    def nearest(self, start: float, end: float) -> float:
        """Give the least range between two bearings."""
        first = max(0, math.ceil((start - self.angle_min) / self.angle_increment))
        last = math.floor((end - self.angle_min) / self.angle_increment)
        sector = self.ranges[first : last + 1]
        return float(sector[sector.argmin()])  # several times faster than min() at this size


class Neighbour(NamedTuple):
    name: str
    kind: str
    person: bool
    x: float
    y: float
    yaw: float
    vx: float
    vy: float
    wz: float
    length: float
    width: float
    radius: float

    @property
    def outline(self) -> Outline:
        return Outline(self.x, self.y, self.yaw, self.length, self.width, self.radius)


class Neighbours(NamedTuple):
    bodies: tuple[Neighbour, ...]


def ground_truth(name: str) -> Topic:
    return Topic(f"/{name}/ground_truth", Odometry)


def scan(name: str) -> Topic:
    return Topic(f"/{name}/scan", LaserScan)


def neighbours(name: str) -> Topic:
    return Topic(f"/{name}/neighbours", Neighbours)
