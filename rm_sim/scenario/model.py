"""A scenario that has been read and validated."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rm_sim.engine.occupancy import OccupancyMap
from rm_sim.errors import ScenarioError

Json = dict[str, Any]
KeyPath = tuple[str | int, ...]
ScenarioSource = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Scenario:
    """Everything that decides a run.

    `data` is plain JSON with the schema's defaults filled in and every file that it named
    inlined, so it means the same in another process, on another host and in a recording.
    """

    data: Json
    source: str = "scenario"
    lines: Mapping[KeyPath, int] = field(default_factory=dict, compare=False)

    @property
    def seed(self) -> int:
        return int(self.data["seed"])

    @property
    def step(self) -> float:
        return float(self.data["step"])

    @cached_property
    def map(self) -> OccupancyMap | None:
        packed = self.data.get("world", {}).get("map")
        return None if packed is None else OccupancyMap.from_json(packed)

    def with_seed(self, seed: int) -> "Scenario":
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise ScenarioError(f"the seed is {seed!r}. Give a whole number, at least 0")
        return replace(self, data=self.data | {"seed": int(seed)})

    def random(self, name: str) -> np.random.Generator:
        """Make the generator of one actor or purpose, which no other name's draws disturb."""
        digest = hashlib.sha256(f"{self.seed}/{name}".encode()).digest()
        return np.random.default_rng(int.from_bytes(digest, "little"))

    def error(self, path: KeyPath, problem: str) -> ScenarioError:
        """Blame the value at `path`. `problem` says what is wrong and how to mend it."""
        known = (path[:length] for length in range(len(path), 0, -1))
        line = next((self.lines[prefix] for prefix in known if prefix in self.lines), None)
        place = self.source if line is None else f"{self.source}:{line}"
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
        return ScenarioError(": ".join(filter(None, (place, key.lstrip("."), problem))))
