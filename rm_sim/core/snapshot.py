"""Everything that a viewer needs of one moment, beyond the scenario."""

import json
from typing import TYPE_CHECKING, NamedTuple

from rm_sim.core.scene import BodyView
from rm_sim.scenario.model import Json

if TYPE_CHECKING:
    from rm_sim.core.world import World


class Snapshot(NamedTuple):
    time: float
    resets: int
    bodies: list[BodyView]
    systems: Json
    paused: bool = False
    speed: float = 1.0  # infinite for as fast as possible

    @classmethod
    def of(cls, world: "World") -> "Snapshot":
        bodies = []
        for body, pose in zip(world.rows, world.space.poses().tolist(), strict=True):
            role, chassis = body.role, body.chassis
            identity = role.name, role.kind, role.system, body.color
            x, y, yaw = pose
            status = world.status(role.name)
            bodies.append(
                BodyView(*identity, x, y, yaw, *chassis[:3], chassis.solid, status, body.laser)
            )
        systems = {name: system.snapshot() for name, system in world.ground.systems.items()}
        return cls(world.tick.time, world.tick.resets, bodies, systems)

    def to_json(self) -> str:
        data = {"body_fields": BodyView._fields, **self._asdict()}
        return json.dumps(data, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Snapshot":
        data = json.loads(text)
        fields = data.pop("body_fields")
        bodies = [BodyView(**dict(zip(fields, row, strict=True))) for row in data.pop("bodies")]
        return cls(bodies=bodies, **data)
