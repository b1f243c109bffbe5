"""The positions of everything in the orchard, in the map frame."""

import numpy as np

from rm_sim.engine.records import Area, Chassis, Point, Shape
from rm_sim.systems.orchard.tracking import Lanes

SIDE = 100.0
ROW_SPAN = 80
TREE_SPACING = 2
TREES_ALONG = 26
TRUNK_RADIUS = 0.3
ROCK_SIDE = 1.5
ROCK_OFFSET = 4.2
MAX_ROBOTS = 45  # the drop-off's parking places

PERSON = Chassis(0.6, 0.8, max_speed=2.0, max_turn_rate=3.0)
TRACTOR = Chassis(3.5, 2.5, max_speed=2.0, max_turn_rate=1.5)
ROBOT = Chassis(2.35, 2.5, max_speed=2.0, max_turn_rate=1.5)
DOG = Chassis(1.5, 0.5, max_speed=3.0, max_turn_rate=4.0)

HALF_ROW = 1 + TRUNK_RADIUS
_HALF_PASSAGE = 1.9  # kept free of rocks, either side of a lane's middle
MAX_ROWS = max(n for n in range(1, ROW_SPAN) if ROW_SPAN // n - 2 * HALF_ROW > ROBOT.width)


class Layout:
    """The rows, the lanes between them, and the routes of people and robots."""

    def __init__(self, rows: int, origin: Point = (0.0, 0.0)) -> None:
        x, y = self.origin = origin
        self.area = Area.around(x, y, SIDE, SIDE)
        self.spacing = ROW_SPAN // rows
        self.rows = [x - ROW_SPAN // 2 + self.spacing // 2 + self.spacing * n for n in range(rows)]
        self.lanes = list(zip(self.rows, self.rows[1:], strict=False))
        self.south, self.north = y - 10, y + 40
        self.lane_finder = Lanes(self.rows, self.spacing, self.south, self.north)
        self.drop_off = Area(self.area.left, y - 50, self.area.right, y - 34)
        # Where people walk.
        self.visitors_way, self.south_exit, self.north_exit = y - 15, y - 20, y + 45
        self.lookout = x + 30
        # Where robots drive. Each track leads north, on the west side of its row.
        self.tracks = [row - min(self.spacing / 2, 3.5) for row in self.rows]
        self.south_road, self.north_road, self.east_road = y - 26, y + 47.75, x + 47.5
        # Where visitors and dogs start, and where workers do, south of the rows.
        self.open_ground = Area.around(x, y, ROW_SPAN, ROW_SPAN)._replace(bottom=self.south_road)
        self.yard = self.open_ground._replace(bottom=self.south_exit - 4, top=self.visitors_way + 1)

    def trees(self) -> list[Point]:
        """List the trunks: row by row, from the south, the western of each pair first."""
        ys = [self.south + TREE_SPACING * n for n in range(TREES_ALONG)]
        return [(row + side, y) for row in self.rows for y in ys for side in (-1, 1)]

    def rocks(self, count: int, random: np.random.Generator) -> list[Shape]:
        """Scatter rocks beside the rows, where they never block a lane."""
        offset = min(ROCK_OFFSET, self.spacing / 2 - _HALF_PASSAGE - ROCK_SIDE / 2)
        rocks = []
        for _ in range(count):
            x = self.rows[random.integers(len(self.rows))] + offset * (-1, 1)[random.integers(2)]
            rocks.append(
                Shape(x, random.uniform(self.south, self.north), 0.0, ROCK_SIDE, ROCK_SIDE)
            )
        return rocks

    def parking_place(self, index: int) -> Point:
        """Return where a robot parks in the drop-off."""
        line, place = divmod(index, 15)
        return self.origin[0] + 6.0 * (7 - place), self.origin[1] - 36.5 - 5.25 * line

    def track_at(self, x: float, y: float) -> int | None:
        """Find the row whose track, to its west, a robot is on or beside."""
        if self.south - 3 <= y <= self.north + 3 and x < self.rows[-1]:
            return next(index for index, row in enumerate(self.rows) if x < row)
        return None
