"""Where a body may be put."""

import math
from typing import TYPE_CHECKING

from rm_sim.core.body import Body
from rm_sim.engine.records import Area, Outline, Pose
from rm_sim.engine.space import FIXED

if TYPE_CHECKING:
    from rm_sim.core.world import World

TRIES = 2000
ELBOW_ROOM = 0.1


def why_not_at(world: "World", body: Body, pose: Pose) -> str | None:
    """Say what stops a body from standing at a pose."""
    x, y, _ = pose
    place = f"{body.name} at ({x:g}, {y:g})"
    wrap = body.chassis.wrap
    if not world.ground.is_inside(x, y) or max(abs(x), abs(y)) > 1e8:
        return f"{place} would be outside the world. Choose a spot within its edges"
    if wrap is not None and not wrap.holds(x, y):
        return f"{place} would be outside its area. Choose {wrap}"
    row = world.space.obstruction(body.chassis.at(*pose), body.row, body.chassis.solid)
    if row is None:
        return None
    other = "a wall or an obstacle" if row == FIXED else world.rows[row].name
    return f"{place} would be inside {other}. Choose a free spot"


def free_pose(world: "World", body: Body, area: Area) -> Pose | None:
    """Draw a pose in an area, with room to turn round."""
    random = world.ground.scenario.random(f"{body.name}/start")
    room = body.chassis.at(0, 0, 0).reach + ELBOW_ROOM
    for _ in range(TRIES):
        x, y = random.uniform(area.left, area.right), random.uniform(area.bottom, area.top)
        if body.spots:
            x, y = body.spots[int(random.integers(len(body.spots)))]
        disc = Outline(x, y, radius=room)
        is_free = world.space.obstruction(disc, FIXED, body.chassis.solid) is None
        if is_free and world.ground.is_floor(x, y):
            return x, y, random.uniform(-math.pi, math.pi)
    return None
