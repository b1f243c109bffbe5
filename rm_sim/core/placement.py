"""Decides where a body may be put."""

import math
from collections.abc import Iterator
from itertools import chain, product

import numpy as np
from numpy.typing import NDArray

from rm_sim.core.body import Body
from rm_sim.core.world import World
from rm_sim.engine.floor import MARGIN
from rm_sim.engine.planning import grown
from rm_sim.engine.records import Area, Point, Pose, Shape
from rm_sim.engine.space import FIXED

TRIES = 200
CLEARANCE = 0.1  # around a body, while there is room for that
CORNER = 3.0  # metres, within which robots are checked for shutting a person in
PACKING_GAP = 0.005
SCAN_STEPS = 500  # along each side of an area that has no grid of its own


def starting_pose(world: World, body: Body) -> Pose:
    """Check the pose that a body asks for, or find it a free one in its area."""
    if not isinstance(body.start, Area):
        if problem := why_not_at(world, body, body.start):
            raise world.error(body.path, problem)
        return body.start
    pose = _random_pose(world, body, body.start) or _packed_pose(world, body)
    if pose is None:
        problem = f"there is no room for {body.name}. Use fewer bodies, or more space"
        raise world.error(body.path, problem)
    return pose


def why_not_at(world: World, body: Body, pose: Pose) -> str | None:
    """Say what prevents a body from standing at a pose, if anything does."""
    x, y, _ = pose
    place = f"{body.name} at ({x:g}, {y:g})"
    wrap = body.chassis.wrap
    if not world.static.is_inside(x, y) or max(abs(x), abs(y)) > 1e8:
        return f"{place} would be outside the world. Choose a spot within its edges"
    if wrap is not None and not wrap.contains(x, y):
        return f"{place} would be outside its area. Choose {wrap}"
    row = world.space.obstruction(body.chassis.at(*pose), body.row, body.chassis.solid)
    if row is None:
        return None
    other = "a wall or an obstacle" if row == FIXED else world.rows[row].name
    return f"{place} would be inside {other}. Choose a free spot"


def _random_pose(world: World, body: Body, area: Area) -> Pose | None:
    """Draw a pose in an area, with room to turn round."""
    random = world.static.scenario.random(f"{body.name}/start")
    for x, y in chain(body.spots, _random_places(world, body, area, random)):
        if _fits(world, body, x, y, CLEARANCE) and not _is_shut_in(world, body, x, y):
            return x, y, random.uniform(-math.pi, math.pi)
    return None


def _is_shut_in(world: World, body: Body, x: float, y: float) -> bool:
    """Return whether parked robots would keep a person in a corner."""
    if not (body.is_person and body.chassis.radius and world.space.watched):
        return False
    records = world.space.bodies
    shapes = records["shape"]
    gaps = np.hypot(shapes["x"] - x, shapes["y"] - y) - shapes["reach"]
    near = [world.rows[row] for row in np.flatnonzero((gaps < CORNER) & (records["watched"] != 0))]
    robots = [grown(each.chassis.at(*world.pose(each)), CLEARANCE) for each in near]

    def farthest(avoid: list[Shape]) -> float:
        route, least = world.static.floor.planner.route, body.chassis.radius + MARGIN
        goals = product((x - CORNER, x + CORNER), (y - CORNER, y + CORNER))
        return max(math.dist(route((x, y), to, least, least, avoid)[-1], (x, y)) for to in goals)

    return bool(robots) and farthest(robots) < farthest([]) / 2


def _packed_pose(world: World, body: Body) -> Pose | None:
    """Find any free place. If there is none at the start of a run, pack the bodies in rows."""
    placed = [each for each in world.rows if each.start == body.start]
    place = _first_free(world, body, world.pose(placed[-1])[:2] if placed else None)
    if place is None and body.path and placed:
        for each in placed:  # out of the way, one beside another
            away = 1e7 + 100.0 * each.row
            world.space.place(each.row, each.chassis, (away, away, each.odom_origin[2]))
        for each in placed:
            if (place := _first_free(world, each, place)) is None:
                return None
            each.odom_origin = each.believed_origin = *place, each.odom_origin[2]
            world.space.place(each.row, each.chassis, each.odom_origin)
        place = _first_free(world, body, place)
    return place and (*place, 0.0)


def _first_free(world: World, body: Body, after: Point | None) -> Point | None:
    """Scan a body's area row by row. Starting after the last body placed saves a full scan."""
    assert isinstance(body.start, Area)
    area = body.start
    cells = _main_cells(world, body, area)
    if cells is None:
        xs, ys = (np.linspace(area[n], area[n + 2], SCAN_STEPS).tolist() for n in (0, 1))
        first = int(np.searchsorted(ys, after[1])) if after else 0
        places = ((x, y) for y in ys[first:] + ys[:first] for x in xs)
    else:
        planner = world.static.floor.planner
        first = int(np.searchsorted(cells, planner.cell_at(*after))) if after else 0
        places = (planner.point_of(cell) for cell in chain(cells[first:], cells[:first]))
    return next((place for place in places if _fits(world, body, *place, PACKING_GAP)), None)


def _random_places(
    world: World, body: Body, area: Area, random: np.random.Generator
) -> Iterator[Point]:
    cells = _main_cells(world, body, area)
    for _ in range(TRIES):
        if cells is None:
            yield random.uniform(area.left, area.right), random.uniform(area.bottom, area.top)
        else:
            planner = world.static.floor.planner
            x, y = planner.point_of(cells[random.integers(len(cells))])
            half = planner.resolution / 2
            yield x + random.uniform(-half, half), y + random.uniform(-half, half)


def _main_cells(world: World, body: Body, area: Area) -> NDArray[np.intp] | None:
    """List the cells where a body may start, or return None if the whole area will do.

    Bodies on a map, and people who may start anywhere, keep to the largest connected region.
    """
    static, chassis = world.static, body.chassis
    if static.scenario.map is None and not (body.is_person and area == static.area):
        return None
    cells = static.floor.main_cells(chassis.radius or min(chassis.length, chassis.width) / 2, area)
    return cells if len(cells) else None


def _fits(world: World, body: Body, x: float, y: float, clearance: float) -> bool:
    disc = Shape(x, y, radius=body.chassis.at(0, 0, 0).reach + clearance)
    is_free = world.space.obstruction(disc, body.row, body.chassis.solid) is None
    return is_free and world.static.is_floor(x, y)
