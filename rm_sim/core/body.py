"""A role's physical presence, and the sensors that any body can carry."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_sim.core.protocol import Role, Topic
from rm_sim.core.values import LaserScan
from rm_sim.engine.lidar import Lidar
from rm_sim.engine.records import Area, Chassis, Point, Pose
from rm_sim.scenario.model import KeyPath

shared_lidar = cache(Lidar)


class Sensor(NamedTuple):
    topic: Topic
    read: Callable[[], Any]


class Laser(NamedTuple):
    beams: int
    range: float
    fov: float = math.tau
    noise: float = 0.0  # metres, one standard deviation

    @property
    def lidar(self) -> Lidar:
        return shared_lidar(self.beams, self.range, self.fov)

    def message(self, ranges: NDArray[np.float32]) -> LaserScan:
        return LaserScan(ranges, *_single_precision(self))


@cache
def _single_precision(laser: Laser) -> list[float]:
    lidar = laser.lidar
    return np.array([lidar.first_angle, lidar.spacing, lidar.max_range], np.float32).tolist()


@dataclass(slots=True)
class Body:
    role: Role
    chassis: Chassis
    start: Pose | Area  # an area means any free spot in it
    color: str
    path: KeyPath  # where the scenario describes it
    laser: Laser | None = None
    awareness: float = 0.0  # how far it tracks its neighbours
    is_person: bool = False
    is_robot: bool = False  # has safety figures
    spots: Sequence[Point] = ()  # if any, the only places in the area that it may start
    row: int = -1
    odom_origin: Pose = (0.0, 0.0, 0.0)

    @property
    def name(self) -> str:
        return self.role.name

    @property
    def namespaced_tf(self) -> bool:
        return bool(self.role.settings.get("namespaced_tf"))

    def frame(self, link: str) -> str:
        return link if self.namespaced_tf else f"{self.name}/{link}"
