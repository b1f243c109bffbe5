"""The physical part of an actor, and the sensors that it carries."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_sim.core.messages import LaserScan
from rm_sim.core.protocol import ActorSpec, Topic, Value
from rm_sim.engine.lidar import Lidar
from rm_sim.engine.records import Area, Chassis, Point, Pose
from rm_sim.scenario.source import KeyPath

ORIGIN: Pose = (0.0, 0.0, 0.0)

KEPT_LIDARS = 10_000  # bounds the caches, since `vary` can give each run a new lidar

shared_lidar = lru_cache(KEPT_LIDARS)(Lidar)


class Sensor(NamedTuple):
    """A topic that the world publishes, and the function that computes its value.

    `read` is called at most once a tick, and only if somebody needs the value. It must therefore
    change nothing.
    """

    topic: Topic[Value]
    read: Callable[[], Value | None]


class Laser(NamedTuple):
    """A lidar. `noise` is a standard deviation in metres. `x`, `y` and `yaw` are its mount."""

    beams: int
    range: float
    fov: float = math.tau
    noise: float = 0.0
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0
    min_range: float = 0.0
    rate: float = 0.0  # in Hz; 0 stands for every tick

    @property
    def mount(self) -> Pose:
        """The lidar's pose in the body's frame."""
        return self.x, self.y, self.yaw

    @property
    def lidar(self) -> Lidar:
        """The kernel that computes the scans."""
        return shared_lidar(self.beams, self.range, self.fov, self[4:7])

    @property
    def angles(self) -> NDArray[np.float64]:
        """The direction of each beam in the lidar's own frame."""
        return self.lidar.first_angle + self.lidar.spacing * np.arange(self.beams, dtype=np.float64)

    def points(self, ranges: NDArray[np.float32]) -> NDArray[np.float64]:
        """Turn a scan into a row of x and y in the body's frame for each beam that has a return."""
        has_return = np.isfinite(ranges)
        return (self.x, self.y) + _directions(self)[has_return] * ranges[has_return, None]

    def message(self, ranges: NDArray[np.float32]) -> LaserScan:
        """Make the message for a scan."""
        return LaserScan(ranges, *_single_precision(self))


@lru_cache(KEPT_LIDARS)
def _directions(laser: Laser) -> NDArray[np.float64]:
    return np.array([(math.cos(angle), math.sin(angle)) for angle in laser.angles + laser.yaw])


@lru_cache(KEPT_LIDARS)
def _single_precision(laser: Laser) -> list[float]:
    values = laser.lidar.first_angle, laser.lidar.spacing, laser.range, laser.min_range
    return np.array(values, np.float32).tolist()


class Mount(NamedTuple):
    """Where a sensor is on its body, and how it is published.

    Attributes:
        topic: The name of its topic within the body's namespace.
        frame: The name of its TF frame, without the body's prefix.
        pose: The pose of that frame in the body's frame.
        rate: How often it measures, in Hz. 0 stands for every tick.
        noise: The standard deviation of the positions that it reports, in metres.
    """

    topic: str
    frame: str = "base_link"
    pose: Pose = ORIGIN
    rate: float = 0.0
    noise: float = 0.0


class Goal(NamedTuple):
    """A point that a body should come within `tolerance` metres of."""

    x: float
    y: float
    tolerance: float


@dataclass(slots=True, eq=False)
class Body:
    """Something that moves in the world.

    Attributes:
        spec: The actor that drives it, which also gives it its name.
        chassis: Its shape and its motion limits.
        start: Its first pose in the map frame, or an area in which to find it a free one.
        color: `#rrggbb`, or a name from the palette.
        path: Where the scenario describes it, for error messages.
        laser: Its first lidar, if it has one.
        awareness: The distance within which its `neighbours` topic lists other bodies.
        is_person: Whether the safety metrics and people detectors count it as a person.
        is_robot: Whether safety metrics are measured for it.
        spots: The places in the `start` area to try first, in order.
        group: The name that people who walk together share.
        announce: Whether it tells people where it is.
        controller: The name of the `Controller` class that drives it, if one does.
        light: The topic whose `readings` are the `light` of its observation.
        namespace: The prefix of its topics and frames. By default it is the name.
        frame_names: Other names for the frames `odom` and `base_link`.
        command_timeout: For how many seconds a command from a ROS topic holds.
    """

    spec: ActorSpec
    chassis: Chassis
    start: Pose | Area
    color: str = "blue"
    path: KeyPath = ()
    laser: Laser | None = None
    awareness: float = 0.0
    is_person: bool = False
    is_robot: bool = False
    goal: Goal | None = None
    spots: Iterable[Point] = ()
    group: str = ""
    announce: bool = False
    controller: str = ""
    light: Topic[Value] | None = None
    namespace: str | None = None
    frame_names: Mapping[str, str] = field(default_factory=dict)
    namespaced_tf: bool = False
    map_to_odom: bool = True
    command_timeout: float = 0.5
    # The rest is internal. Lidars are by name, and other mounts by the observation's field.
    lidars: Mapping[str, tuple[Laser, Mount]] = field(default_factory=dict)
    mounts: Mapping[str, Mount] = field(default_factory=dict)
    destinations: Sequence[Point] = ()  # a random start is one from which these can be reached
    start_yaw: float | None = None  # at a random start
    row: int = -1
    odom_origin: Pose = ORIGIN  # where the odom frame truly is in the map frame
    believed_origin: Pose = ORIGIN  # where it would be if the odometry had no error
    twist_error: tuple[float, float] = (0.0, 0.0)  # of the odometry's vx and wz
    variances: tuple[float, ...] = ()  # of the odometry, as in `Odometry`
    topics: list[str] = field(default_factory=list)  # the names of its sensors' topics

    def __post_init__(self) -> None:
        if self.lidars:
            self.laser = self.lasers[0]
        elif self.laser:
            self.lidars = {"lidar": (self.laser, Mount("scan", "base_link", self.laser.mount))}

    @property
    def name(self) -> str:
        """The name of the body and of its actor."""
        return self.spec.name

    @property
    def lasers(self) -> tuple[Laser, ...]:
        """All of its lidars."""
        return tuple(laser for laser, _ in self.lidars.values())

    def topic(self, name: str) -> str:
        """Return the full name of one of the body's topics, such as `scan`."""
        prefix = self.spec.name if self.namespace is None else self.namespace
        return f"{prefix}/{name}" if prefix else name

    def frame(self, link: str) -> str:
        """Return the full name of one of the body's TF frames, such as `base_link`."""
        link = self.frame_names.get(link, link)
        return link if self.namespaced_tf else self.topic(link)
