"""Paths for the built-in strategies on a field with scenery, which a roadmap has no room for."""

import math
from collections.abc import Iterable

from rm_sim.engine.records import Point, Shape
from rm_sim.systems.arena.field import Field

NEAR_ENOUGH = 0.5  # metres by which a detour may end short of the plain path


class GridRouter:
    """Plans on the grid that `Field.route` uses."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def route(
        self, start: Point, goal: Point, boxes: Iterable[tuple[float, float, float, float]]
    ) -> list[Point]:
        """Return the corners of a path. If it can, it keeps the robot's centre out of some boxes.

        Each box is its centre and its two half sides.
        """
        least = self.field.least_room  # the planner adds this around each shape
        avoid = [
            Shape(x, y, 0.0, 2 * max(half_x - least, 0.01), 2 * max(half_y - least, 0.01))
            for x, y, half_x, half_y in boxes
        ]
        detour = self.field.route_around(start, goal, avoid)
        if not avoid or math.dist(detour[-1], goal) < NEAR_ENOUGH:
            return detour
        plain = self.field.route_around(start, goal, ())
        return detour if math.dist(detour[-1], plain[-1]) < NEAR_ENOUGH else plain
