"""The floor on which bodies start and people walk, and its connected regions."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rm_sim.engine.planning import Planner
from rm_sim.engine.records import Area, Point, Records, Shape

RESOLUTION = 0.1
FINE_RESOLUTION, FINE_RANGE = 0.025, 2.5
HORIZON = 1.0
EAGERNESS = 1.5
MARGIN = 0.01  # a passage must be wider than a body by this much on each side
ROOMY = 0.15  # a goal has this much room around the body, where the region allows it
BUILDING_SHARE = 1 / 8  # of the ground around it; a smaller region is a cupboard or a hollow pillar

Indices = NDArray[np.intp]


class Cells:
    """Some cells of a flattened grid, in order. Only the ends of each unbroken run are stored."""

    def __init__(self, starts: Indices, ends: Indices) -> None:
        self._starts, self._ends = starts, ends
        self._counts = np.cumsum(ends - starts)  # up to the end of each run

    def __len__(self) -> int:
        return int(self._counts[-1]) if len(self._counts) else 0

    def draw(self, random: np.random.Generator) -> int:
        """Pick a cell, each with the same chance."""
        index = random.integers(len(self))
        run = self._counts.searchsorted(index, "right")
        return int(self._ends[run] - self._counts[run] + index)

    def starting_at(self, cell: int) -> Iterator[int]:
        """Go through the cells from this one on, and then through those before it."""
        first = int(self._ends.searchsorted(cell, "right"))
        for run in range(first, len(self._starts)):
            yield from range(max(self._starts[run], cell), self._ends[run])
        for start, end in zip(self._starts[: first + 1], self._ends, strict=False):
            yield from range(start, min(end, cell))


class Regions:
    """The connected parts of a grid, labelled from 1. The grid's rim must belong to none.

    They are stored as runs along the rows, so each size of body costs far less than a grid.
    """

    def __init__(self, is_free: NDArray[np.bool_]) -> None:
        from scipy import ndimage  # slow to import

        self._rows, self._columns = is_free.shape
        flat = is_free.ravel()
        changes = np.flatnonzero(flat[1:] != flat[:-1]) + 1
        self._starts, self._ends = changes[::2].copy(), changes[1::2].copy()
        self._labels = ndimage.label(is_free, np.ones((3, 3)))[0].ravel()[self._starts]

    @cached_property
    def sizes(self) -> NDArray[np.float64]:
        """The number of cells that have each label."""
        return np.asarray(np.bincount(self._labels, self._ends - self._starts, 2), np.float64)

    def label_at(self, cell: int) -> int:
        """Return the label of a cell, or 0 if it is not free."""
        run = self._ends.searchsorted(cell, "right")
        return int(self._labels[run]) if run < len(self._ends) and self._starts[run] <= cell else 0

    def reaches_every_side(self, label: int, within: float) -> bool:
        """Return whether a region comes within some cells of all four sides of the grid."""
        own = self._labels == label
        if not own.any():
            return False
        rows, lefts = np.divmod(self._starts[own], self._columns)
        right = (self._ends[own] % self._columns).max()
        gaps = rows[0], lefts.min(), self._rows - 1 - rows[-1], self._columns - right
        return bool(max(gaps) <= within)

    def cells(self, labels: Collection[int], low: int, high: int) -> Cells:
        """List the cells of some regions that lie in the rectangle between two corner cells."""
        first, last = self._ends.searchsorted([low, high], "right")
        near = slice(first, last + 1)
        row_starts = self._starts[near] // self._columns * self._columns
        starts = np.maximum(self._starts[near], row_starts + low % self._columns)
        ends = np.minimum(self._ends[near], row_starts + high % self._columns + 1)
        is_kept = (starts < ends) & (starts <= high) & np.isin(self._labels[near], list(labels))
        return Cells(starts[is_kept], ends[is_kept])


class Floor:
    """The navigation data of one world. It is computed once, and shared by all who walk there.

    With `has_outside`, a region that reaches every edge may be only the ground around a building.
    """

    def __init__(self, shapes: Records, area: Area, has_outside: bool = False) -> None:
        self.planner = Planner(shapes, area, RESOLUTION, HORIZON, EAGERNESS, exact_passages=True)
        self._shapes, self._has_outside = shapes, has_outside
        self._regions: dict[float, Regions] = {}
        self._main_regions: dict[float, int] = {}

    def regions(self, radius: float) -> Regions:
        """Label the cells between which a disc can move."""
        least = least_room(radius)
        if least not in self._regions:
            self._regions[least] = Regions(self.planner.grid >= least)
        return self._regions[least]

    def main_region(self, radius: float) -> int:
        """Return the label of the region in which a body starts if nothing ties it to another."""
        least = least_room(radius)
        if least not in self._main_regions:
            regions, edge = self.regions(radius), 2 * least / self.planner.resolution + 3
            label = 1 + int(regions.sizes[1:].argmax())
            if self._has_outside and regions.reaches_every_side(label, edge):
                label = building_within(label, regions.sizes)
            self._main_regions[least] = label
        return self._main_regions[least]

    def region_at(self, point: Point, radius: float) -> int:
        """Return the label of the nearest region that no wall parts from a point, or else 0."""
        planner, regions = self.planner, self.regions(radius)
        if label := regions.label_at(planner.cell_at(*point)):
            return label
        leakproof = 0.75 * planner.resolution  # no step between two such cells crosses a wall
        way = planner.route_to_room(point, leakproof, least_room(radius))
        return regions.label_at(planner.cell_at(*way[-1])) if way else 0

    def cells(self, radius: float, labels: Collection[int], area: Area) -> Cells:
        """List the cells of some regions that lie within an area, row by row."""
        low = self.planner.cell_at(area.left, area.bottom)
        return self.regions(radius).cells(labels, low, self.planner.cell_at(area.right, area.top))

    def fine_route(
        self, start: Point, goal: Point, least: float, avoid: Sequence[Shape]
    ) -> list[Point]:
        """Plan the first metres towards a goal on a grid that finds the gaps beside `avoid` too."""
        area, comfort = Area(*start, *start).grown(FINE_RANGE), least + 0.05
        planner = Planner(self._shapes, area, FINE_RESOLUTION, comfort)
        return planner.route(start, goal, least, comfort, avoid)

    def random_goal(
        self, start: Point, radius: float, within: float, random: np.random.Generator
    ) -> Point:
        """Draw a place that a disc can reach, and that is at most `within` away along each axis."""
        planner, regions, (x, y) = self.planner, self.regions(radius), start
        if not (label := self.region_at(start, radius)):
            return start
        window = Area(x - within, y - within, x + within, y + within)
        left, bottom = planner.point_of(planner.cell_at(window.left, window.bottom))
        right, top = planner.point_of(planner.cell_at(window.right, window.top))
        for _ in range(40):
            goal = (
                left + (right - left) * random.random(),
                bottom + (top - bottom) * random.random(),
            )
            is_roomy = planner.room_at(*goal) >= radius + ROOMY
            if is_roomy and regions.label_at(planner.cell_at(*goal)) == label:
                return goal
        cells = self.cells(radius, [label], window)
        return planner.point_of(cells.draw(random)) if cells else start


def building_within(outside: int, sizes: Records) -> int:
    """Return the label of the building that a region surrounds, or its own if there is none."""
    others = sizes.copy()
    others[[0, outside]] = 0
    return int(others.argmax()) if others.max() >= BUILDING_SHARE * sizes[outside] else outside


def least_room(radius: float) -> float:
    """Round to centimetres, so that bodies of nearly one size share their regions."""
    return min(round(radius + MARGIN, 2), HORIZON)
