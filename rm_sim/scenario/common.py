"""The settings that every scenario has, and the field types that systems share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeVar

from rm_sim.engine.polygons import why_not_polygon
from rm_sim.engine.records import Shape
from rm_sim.scenario.limits import MAX_CORNERS, MAX_METRES, MAX_OBSTACLES
from rm_sim.scenario.settings import FilePath, MaxItems, Pattern, Range
from rm_sim.scenario.source import KeyPath

T = TypeVar("T")

VERSION = 1
PALETTE = {
    "red": "#f0524f",
    "orange": "#ff9f43",
    "yellow": "#ffd93d",
    "green": "#4cd98a",
    "cyan": "#3dd6e0",
    "blue": "#4d96ff",
    "purple": "#b084f5",
    "pink": "#ff7eb6",
    "white": "#f2f4f8",
    "grey": "#8d96a5",
}
NAME_PATTERN = r"^(?=.{1,100}$)[A-Za-z](_?[A-Za-z0-9])*_?$(?!\n)"

Coordinate = Annotated[float, Range(-100 * MAX_METRES, 100 * MAX_METRES)]  # UTM coordinates fit
Length = Annotated[float, Range(0.001, MAX_METRES)]
BodyLength = Annotated[float, Range(0.02, 50)]
PointSetting = tuple[Coordinate, Coordinate]
PoseSetting = tuple[Coordinate, Coordinate, Coordinate]
Corners = Annotated[tuple[PointSetting, ...], MaxItems(MAX_CORNERS)]
Name = Annotated[
    str,
    Pattern(
        NAME_PATTERN,
        "ROS names start with a letter, and have up to 100 letters, digits and single underscores",
    ),
]
ColorName = Annotated[
    str,
    Pattern(
        rf"^(#[0-9A-Fa-f]{{6}}|{'|'.join(PALETTE)})$(?!\n)",
        f"Give '#rrggbb' in quotes, or one of: {', '.join(PALETTE)}",
    ),
]
_Factor = Annotated[float, Range(0.001, 1000)]
_WorldSide = Annotated[float, Range(0.1, MAX_METRES)]


@dataclass(frozen=True, kw_only=True)
class Control:
    """How a body takes commands from the user's own ROS nodes."""

    lockstep: bool = False
    enable_stamped_cmd_vel: bool = False


@dataclass(frozen=True, kw_only=True)
class Obstacle:
    """A box, a disc or a polygon. A polygon's corners are relative to `at` and `yaw`."""

    box: tuple[Length, Length] | None = None
    disc: Length | None = None
    polygon: Corners | None = None
    at: PointSetting | None = None
    yaw: Coordinate = 0.0

    @property
    def shape(self) -> Shape:
        """The obstacle's shape in the map frame."""
        x, y = self.at or (0.0, 0.0)
        if self.polygon:
            return Shape.polygon(x, y, self.yaw, self.polygon).centred()
        return Shape(x, y, self.yaw, *(self.box or (0.0, 0.0)), self.disc or 0.0)

    def problem(self) -> str | None:
        """Say what is wrong with the obstacle and how to fix it, if anything is."""
        if [self.box, self.disc, self.polygon].count(None) != 2:
            return (
                "an obstacle needs exactly one shape. "
                "Give box: [length, width], disc: radius or polygon: [[x, y], ...]"
            )
        if self.polygon is not None:
            return why_not_polygon(self.polygon)
        return "the key at is missing. Give at: [x, y]" if self.at is None else None


@dataclass(frozen=True, kw_only=True)
class PackedMap:
    """A map that is stored in the scenario itself, as `OccupancyMap.to_json` writes it."""

    width: int
    height: int
    resolution: float
    origin: tuple[float, float, float]
    cells: str


@dataclass(frozen=True, kw_only=True)
class WorldSettings:
    size: tuple[_WorldSide, _WorldSide] | None = None
    map: FilePath | PackedMap | None = None
    unknown: Literal["free", "solid"] | None = None  # what a map's unexplored space is
    publish_map: bool | None = None
    latitude: Annotated[float, Range(-89, 89)] | None = None
    longitude: Annotated[float, Range(-180, 180)] | None = None

    @property
    def gps_datum(self) -> tuple[float, float]:
        """The latitude and longitude of the map frame's origin, in degrees."""
        return self.latitude or 0.0, self.longitude or 0.0


@dataclass(frozen=True, kw_only=True)
class Fit:
    """Each key of `scale` has a factor for each of the values `at` that the key `to` may have."""

    to: str
    at: Annotated[tuple[_Factor, ...], MaxItems(100)]
    scale: Mapping[str, Annotated[tuple[_Factor, ...], MaxItems(100)]]


@dataclass(frozen=True, kw_only=True)
class CommonSettings:
    version: Annotated[int, Range(1, VERSION)] = VERSION
    seed: Annotated[int, Range(0, 2**63 - 1)] = 0
    step: Annotated[float, Range(0.001, 1)] = 0.05
    duration: Annotated[float, Range(0, 1e9)] | None = None
    under_test: tuple[Name, ...] | None = None  # if it is given, the run is a test of these robots
    world: WorldSettings | None = None
    obstacles: Annotated[tuple[Obstacle, ...], MaxItems(MAX_OBSTACLES)] = ()
    external: Mapping[str, Control] = field(default_factory=dict)
    vary: Mapping[str, tuple[float, float]] | None = None  # see variation.py
    fit: Fit | None = None  # see fitting.py


def entries(value: int | Sequence[T], default: T, path: KeyPath) -> Iterator[tuple[T, KeyPath]]:
    """Go through a setting that is a count or a list, and yield each entry with its path."""
    if isinstance(value, int):
        return ((default, path) for _ in range(value))
    return ((entry, (*path, index)) for index, entry in enumerate(value))
