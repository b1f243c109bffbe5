"""A scenario that has been read and validated."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from rm_sim.engine.occupancy import OccupancyMap
from rm_sim.engine.seeding import digest_of, stream
from rm_sim.errors import ScenarioError
from rm_sim.scenario import variation
from rm_sim.scenario.common import CommonSettings, PackedMap, WorldSettings
from rm_sim.scenario.settings import from_json
from rm_sim.scenario.source import Document

ScenarioSource = str | os.PathLike[str] | Mapping[str, object]

COMMON_KEYS = tuple(field.name for field in fields(CommonSettings))


@dataclass(frozen=True)
class Scenario(Document):
    """Everything that decides a run, apart from the commands that arrive during it.

    `data` is plain JSON with the defaults filled in and every file that it named inlined, so it
    means the same in another process, on another host and in a recording. If it `is_replayed`, the
    classes that it names are neither looked for nor run.
    """

    is_replayed: bool = False

    @property
    def seed(self) -> int:
        """The seed from which all random numbers follow."""
        return int(self.data["seed"])

    @property
    def step(self) -> float:
        """The length of one step in seconds."""
        return float(self.data["step"])

    @cached_property
    def common(self) -> CommonSettings:
        """The settings that belong to no system."""
        return from_json(CommonSettings, {k: v for k, v in self.data.items() if k in COMMON_KEYS})

    @property
    def world(self) -> WorldSettings:
        """The `world` section, which is empty if the scenario has none."""
        return self.common.world or WorldSettings()

    @cached_property
    def map(self) -> OccupancyMap | None:
        """The occupancy grid, if the world is a map."""
        packed = self.world.map
        if not isinstance(packed, PackedMap):
            return None
        size = packed.height, packed.width
        grid = OccupancyMap.unpack(packed.cells, size, packed.resolution, packed.origin)
        return grid.with_unknown(self.world.unknown == "solid") if self.world.unknown else grid

    def with_seed(self, seed: int) -> "Scenario":
        """Return a copy that has another seed, and that seed's values for the keys of `vary`."""
        seeded = replace(self, data=self.data | {"seed": checked_seed(seed)})
        drawn = replace(self, data=variation.draw(seeded, seeded.random))
        if "map" in vars(self) and drawn.data.get("world") == self.data.get("world"):
            vars(drawn)["map"] = self.map  # which is large, and never changes
        return drawn

    def random(self, name: str) -> np.random.Generator:
        """Make a new generator from the seed and a name, such as an actor's.

        Each name has its own stream, so one actor's draws never change another's.
        """
        return stream(self.seed, name)

    def digest(self, name: str) -> bytes:
        """Hash the seed and a name, as `random` does."""
        return digest_of(self.seed, name)


def checked_seed(seed: int) -> int:
    """Return a user's seed as an int, or raise ScenarioError."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ScenarioError(f"seed: expected a whole number, at least 0, got {seed!r}")
    return int(seed)
