# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cython: cdivision=True, infer_types=True
"""The running sums behind HuNavSim's force and group metrics. docs/safety.md defines them."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, atan2, exp, sqrt
from cython.cimports.rm_sim.engine.geometry import gap, least_gap, point_gap
from cython.cimports.rm_sim.engine.records import (
    BodyPointer,
    DoubleRows,
    Integers,
    Vector,
)
from cython.cimports.rm_sim.engine.space import Space
from cython.cimports.rm_sim.systems.safety.meter import (
    OBSTACLE_RANGE,
    Roster,
    TallyPointer,
    band_of,
)

from rm_sim.engine.records import Records

FOCUS_DISTANCE = cython.declare(cython.double, 1.5)  # m, ahead of each member of a group
SPECKLE = cython.declare(cython.double, 0.02)  # m; a smaller obstacle is one cell of a fine map
SEARCH_PERIOD = cython.declare(cython.int, 12)  # steps, between full searches beside such cells
NEGLIGIBLE = cython.declare(cython.double, 20)  # a force of exp(-20) is left out


@cython.final
@cython.cclass
class SocialMeter:
    """Updates the tallies of the robots in a roster, until a body is added or removed."""

    arguments: tuple[object, ...]
    space: Space
    roster: Roster
    members: DoubleRows  # for each member of a group: its row, its group and its weight there
    foci: DoubleRows
    nearest: Integers  # for each row, the obstacle that was nearest on the last step, or -1
    walls: DoubleRows  # for a row beside speckle: the offset and the normal of the wall it forms
    steps_to_search: Integers

    def __init__(self, space: Space, roster: Roster, groups: list[list[int]]) -> None:
        self.arguments = space, roster, groups
        self.space, self.roster = space, roster
        members = [(row, n, 1.0 / len(rows)) for n, rows in enumerate(groups) for row in rows]
        self.members, self.foci = np.reshape(members, (-1, 3)), np.zeros((len(groups), 2))
        self.nearest = np.full(space.count, -1, np.intc)
        self.walls = np.zeros((space.count, 3))
        self.steps_to_search = np.zeros(space.count, np.intc)

    def __reduce__(self) -> tuple[object, ...]:
        state = np.array(self.nearest), np.array(self.walls), np.array(self.steps_to_search)
        return SocialMeter, self.arguments, state

    def __setstate__(self, state: tuple[Records, ...]) -> None:
        self.nearest, self.walls, self.steps_to_search = [each.copy() for each in state]

    def measure(self) -> None:
        """Count the step that has just ended."""
        roster, on_people = self.roster, 0.0
        tallies, slots = cython.address(roster.tallies[0]), cython.address(roster.slots[0])
        index: cython.int
        for index in range(roster.people_count):
            on_people += self._obstacle_force(roster.people[index])
        self._find_foci()
        for index in range(roster.robot_count):
            tally = tallies + slots[index]
            tally.obstacle_forces += _force_at(tally.to_obstacle)  # the Meter has just found it
        for index in range(roster.robot_count if roster.people_count else 0):
            tally, robot = tallies + slots[index], self.space._body(roster.robots[index])
            tally.obstacle_forces_on_people += on_people
            self._count_pair_forces(tally, robot)
            if self.foci.shape[0] > 0:
                self._count_groups(tally, robot)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _obstacle_force(self, row: cython.int) -> float:
        """The last nearest obstacle bounds the search.

        On a finely speckled map even that covers thousands of cells. There, the cells count as a
        straight wall for a few steps after each search.
        """
        shape, nearest = cython.address(self.space.rows[row].shape), OBSTACLE_RANGE
        if self.steps_to_search[row] > 0:
            self.steps_to_search[row] -= 1
            nearest = (
                self.walls[row, 0] + self.walls[row, 1] * shape.x + self.walls[row, 2] * shape.y
            )
            return _force_at(nearest)
        fixed = cython.address(self.space.fixed[0])
        if self.nearest[row] >= 0:
            nearest = min(nearest, gap(shape, fixed + self.nearest[row]).distance)
        index: cython.int
        for index in range(self.space.gather(shape.x, shape.y, shape.reach + nearest, -1, False)):
            other = self.space.near[index]
            if least_gap(shape, other) < nearest and gap(shape, other).distance < nearest:
                nearest = gap(shape, other).distance
                self.nearest[row] = other - fixed
        if self.nearest[row] >= 0 and fixed[self.nearest[row]].reach < SPECKLE:
            away = gap(shape, fixed + self.nearest[row])
            self.steps_to_search[row] = SEARCH_PERIOD
            self.walls[row, 1], self.walls[row, 2] = away.x, away.y
            self.walls[row, 0] = away.distance - away.x * shape.x - away.y * shape.y
        return _force_at(nearest)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _count_pair_forces(self, tally: TallyPointer, robot: BodyPointer) -> cython.void:
        net_x, net_y = 0.0, 0.0
        index: cython.int
        for index in range(self.roster.people_count):
            force = _pair_force(robot, cython.address(self.space.rows[self.roster.people[index]]))
            tally.pair_forces += sqrt(force.x * force.x + force.y * force.y)
            net_x, net_y = net_x + force.x, net_y + force.y
        tally.net_forces += sqrt(net_x * net_x + net_y * net_y)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _find_foci(self) -> cython.void:
        index: cython.int
        for index in range(self.foci.shape[0]):
            self.foci[index, 0] = self.foci[index, 1] = 0
        for index in range(self.members.shape[0]):
            row = cython.cast(cython.int, self.members[index, 0])
            group, weight = cython.cast(cython.int, self.members[index, 1]), self.members[index, 2]
            shape = cython.address(self.space.rows[row].shape)
            self.foci[group, 0] += weight * (shape.x + FOCUS_DISTANCE * shape.cos)
            self.foci[group, 1] += weight * (shape.y + FOCUS_DISTANCE * shape.sin)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _count_groups(self, tally: TallyPointer, robot: BodyPointer) -> cython.void:
        nearest = INFINITY
        index: cython.int
        for index in range(self.foci.shape[0]):
            x, y = self.foci[index, 0], self.foci[index, 1]
            nearest = min(nearest, point_gap(x, y, cython.address(robot.shape)).distance)
        band = band_of(nearest)
        tally.with_groups += 1
        tally.group_intimate += band == 0
        tally.group_personal += band == 1
        tally.group_social += band == 2


@cython.cfunc
@cython.exceptval(check=False)
def _force_at(distance: float) -> float:
    return 10 * exp(-max(0.0, distance) / 0.2) if distance < OBSTACLE_RANGE else 0.0


@cython.cfunc
@cython.exceptval(check=False)
def _pair_force(a: BodyPointer, b: BodyPointer) -> Vector:
    """Compute the force on a from b."""
    x, y = b.shape.x - a.shape.x, b.shape.y - a.shape.y
    distance = max(sqrt(x * x + y * y), 1e-9)
    x, y = x / distance, y / distance
    own, other = _velocity(a), _velocity(b)
    along_x, along_y = 2 * (own.x - other.x) + x, 2 * (own.y - other.y) + y
    size = sqrt(along_x * along_x + along_y * along_y)
    spread = 0.35 * size
    if distance >= NEGLIGIBLE * spread:
        return Vector(0, 0)
    along_x, along_y = along_x / size, along_y / size
    # In this form the sine is exactly zero when the two have the same velocity.
    sine = 2 * ((own.x - other.x) * y - (own.y - other.y) * x) / size
    angle = spread * atan2(sine, along_x * x + along_y * y)
    strength = -2.1 * exp(-distance / spread)
    back, aside = strength * exp(-9 * angle * angle), strength * exp(-4 * angle * angle)
    aside *= 1.0 if angle > 0 else -1.0 if angle < 0 else 0.0
    return Vector(back * along_x - aside * along_y, back * along_y + aside * along_x)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _velocity(body: BodyPointer) -> Vector:
    cos, sin = body.shape.cos, body.shape.sin
    return Vector(body.vx * cos - body.vy * sin, body.vx * sin + body.vy * cos)
