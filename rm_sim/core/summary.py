"""A run's results, the same from both runners."""

from rm_sim.core.world import World
from rm_sim.scenario.model import Json

VERSION = 1


def summarise(world: World, wall_time: float) -> Json:
    summary: Json = {
        "version": VERSION,
        "seed": world.ground.scenario.seed,
        "steps": world.tick.number,
        "sim_time": round(world.tick.time, 9),
        "wall_time": wall_time,
        "state_hash": world.state_hash,
    }
    for system in world.systems:
        summary |= system.summary(world)
    return summary | {"disturbances": list(world.disturbances)}
