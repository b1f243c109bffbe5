"""What a scenario lays out and never changes."""

from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np

from rm_sim.core.system import System
from rm_sim.engine.occupancy import FREE
from rm_sim.engine.planning import Planner
from rm_sim.engine.records import Area, Outline, pack
from rm_sim.engine.space import Space
from rm_sim.scenario.model import Json, Scenario

WALL_THICKNESS = 0.2
OPEN_MARGIN = 10.0  # metres of open ground around a scenario that has no edges


class Ground:
    """The systems of a scenario, and all of their fixed shapes."""

    def __init__(self, scenario: Scenario, kinds: Iterable[type[System]]) -> None:
        self.scenario = scenario
        self.systems = {k.section: k(scenario) for k in kinds if k.section in scenario.data}
        self.obstacles = obstacles_of(scenario)
        size = scenario.data.get("world", {}).get("size")
        self.edges = Area.around(0, 0, *size) if size else None
        self.walls = self.edges.walls(WALL_THICKNESS) if self.edges else []
        parts = [self.walls, self.obstacles, *(system.fixed for system in self.systems.values())]
        packed = [pack(part) for part in parts]
        if scenario.map is not None:
            self.edges = Area(*scenario.map.bounds)
            packed.append(pack(np.pad(scenario.map.solid_boxes(), ((0, 0), (0, 1)))))
        self.fixed = np.concatenate(packed)
        self.area = self.edges or self._extent()
        self.planner = cache(self._planner)

    @cached_property
    def space(self) -> Space:
        """The fixed shapes with no bodies among them."""
        return Space(self.fixed, self.area)

    def is_floor(self, x: float, y: float) -> bool:
        """Tell whether a point is within the world's edges and, on a map, known to be free."""
        grid = self.scenario.map
        return grid.cell_at(x, y) == FREE if grid else self.is_inside(x, y)

    def is_inside(self, x: float, y: float) -> bool:
        if grid := self.scenario.map:
            return grid.cell_at(x, y) is not None
        return self.edges is None or self.edges.holds(x, y)

    def _planner(self, area: Area, resolution: float, horizon: float) -> Planner:
        return Planner(self.fixed, area, resolution, horizon)

    def _extent(self) -> Area:
        areas = [system.area for system in self.systems.values() if system.area]
        areas += [Area.around(o.x, o.y, 0, 0).grown(o.reach + 1) for o in self.obstacles]
        return Area.covering(areas or [Area(0, 0, 0, 0).grown(OPEN_MARGIN)])


def area_around(points: Iterable[list[float]]) -> Area | None:
    """Give the open ground around some points, if there are any."""
    areas = [Area.around(point[0], point[1], 0, 0) for point in points]
    return Area.covering(areas).grown(OPEN_MARGIN) if areas else None


def obstacles_of(scenario: Scenario) -> list[Outline]:
    return [outline_of(entry) for entry in scenario.data["obstacles"]]


def outline_of(entry: Json) -> Outline:
    (x, y), (length, width) = entry["at"], entry.get("box", (0.0, 0.0))
    return Outline(x, y, entry["yaw"], length, width, entry.get("disc", 0.0))
