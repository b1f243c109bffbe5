"""A run's results, the same from both runners."""

from rm_sim.core.world import World
from rm_sim.scenario.model import Json

VERSION = 1


def summarise(world: World, wall_time: float) -> Json:
    tick, state_hash = world.last_answered  # Ctrl-C may find a graph in the middle of a tick
    summary: Json = {
        "version": VERSION,
        "seed": world.ground.scenario.seed,
        "steps": tick.number,
        "sim_time": round(tick.time, 9),
        "wall_time": wall_time,
        "state_hash": state_hash,
    }
    for system in world.systems:
        summary |= system.summary(world)
    return summary | {"disturbances": list(world.disturbances)}
