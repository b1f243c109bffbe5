"""The simulation in one process, with no ROS: the public Python API."""

import operator
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rm_sim.arena.system import ArenaSystem
from rm_sim.arena.values import REFEREE_INFO, ReferSystemInfo
from rm_sim.core import sensors
from rm_sim.core.ground import Ground
from rm_sim.core.inputs import Inputs
from rm_sim.core.protocol import Input
from rm_sim.core.summary import summarise
from rm_sim.core.troupe import Troupe
from rm_sim.core.world import World
from rm_sim.engine.records import Pose
from rm_sim.errors import ScenarioError
from rm_sim.light.system import LightSystem
from rm_sim.scenario.model import ScenarioSource
from rm_sim.systems import read_ground


def load(
    scenario: ScenarioSource = "full",
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> "Simulation":
    """Load a built-in name, a path or a dict. `overrides` sets dotted keys: {"orchard.rows": 3}."""
    changes = dict(overrides or {}) | ({} if seed is None else {"seed": seed})
    return Simulation(read_ground(scenario, changes))


class Simulation:
    """A running scenario, made by `load`. Positions are in the map frame, in SI units.

    Bad input raises ScenarioError and changes nothing.
    """

    def __init__(self, ground: Ground) -> None:
        self._world = World(ground)
        self._inputs = Inputs(self._world)
        self._troupe = Troupe(self._world)
        self._observers: list[Callable[[World], None]] = []
        self._wall_time = 0.0
        self._troupe.answer()

    @property
    def time(self) -> float:
        """Simulated seconds since the start or the last reset."""
        return self._world.tick.time

    @property
    def names(self) -> list[str]:
        """The name of every body."""
        return list(self._world.bodies)

    @property
    def state_hash(self) -> str:
        """A digest of every step's poses and game state so far."""
        return self._world.state_hash

    def step(self, steps: int = 1) -> None:
        if not isinstance(steps, int | np.integer) or steps < 0:
            raise ScenarioError(f"step: steps is {steps!r}. Give a whole number, at least 0")
        started = time.perf_counter()
        for _ in range(operator.index(steps)):
            self._world.advance()
            self._answer()
        self._wall_time += time.perf_counter() - started

    def reset(self) -> None:
        """Start the same run again."""
        self._apply(Input("reset"))

    def summary(self) -> dict[str, Any]:
        """Give the results so far, as `rm-sim run --json` prints them."""
        return summarise(self._world, self._wall_time)

    def pose(self, name: str) -> Pose:
        """Give x, y and yaw."""
        return self._world.pose(self._world.body(name))

    def status(self, name: str) -> str:
        """Say what a built-in actor is doing."""
        return self._world.status(self._world.body(name).name)

    def scan(self, name: str) -> NDArray[np.float32]:
        """Give a body's ranges, with +inf for no return."""
        body = self._world.body(name)
        if body.laser is None:
            raise ScenarioError(f"{name} has no lidar. Give a robot one with lidar: {{beams: 360}}")
        return sensors.ranges(self._world, body)

    def scans(self) -> dict[str, NDArray[np.float32]]:
        """Give the ranges of every body that has a lidar, by name."""
        return sensors.all_ranges(self._world)

    def command(self, name: str, vx: float = 0.0, vy: float = 0.0, wz: float = 0.0) -> None:
        """Set a velocity in the body's frame, until the next. This takes over a built-in actor."""
        self._inputs.apply(Input("command", name, {"vx": vx, "vy": vy, "wz": wz}))

    def release(self, name: str) -> None:
        """Stop a body, or hand it back to its built-in actor."""
        self._apply(Input("release", name))

    def teleport(self, name: str, x: float, y: float, yaw: float = 0.0) -> None:
        self._apply(Input("teleport", name, {"x": x, "y": y, "yaw": yaw}))

    def spawn(self, kind: str, **entry: Any) -> str:
        """Add a robot, vehicle or visitor from the keys of its scenario entry. Give its name."""
        return self._apply(Input("spawn", kind, entry))

    def delete(self, name: str) -> None:
        self._apply(Input("delete", name))

    def light_at(self, x: float, y: float) -> float:
        """Give what a light sensor would read, from 0 to 100."""
        light = self._world.ground.systems.get("light")
        if not isinstance(light, LightSystem):
            return 0.0
        point = Input("light_at", "", {"x": x, "y": y})
        return light.field.at(point.number("x"), point.number("y"))

    def add_light(self, x: float, y: float) -> None:
        self._apply(Input("add_light", "", {"x": x, "y": y}))

    def toggle(self) -> None:
        """Swap `attract` and `avoid` on every vehicle, and on those added later."""
        self._apply(Input("toggle"))

    def aim(self, name: str, yaw: float) -> None:
        """Turn an arena robot's gimbal towards a yaw, relative to its chassis."""
        self._inputs.apply(Input("aim", name, {"yaw": yaw}))

    def fire(self, name: str, speed: float = 20.0) -> None:
        """Fire one round on the next step, if the rules allow it then."""
        self._inputs.apply(Input("fire", name, {"speed": speed}))

    @property
    def referee(self) -> ReferSystemInfo:
        """The referee's latest broadcast."""
        if ArenaSystem.section not in self._world.ground.systems:
            raise ScenarioError(
                "there is no referee: the scenario has no arena. Add an arena section"
            )
        return self._troupe.published[REFEREE_INFO.name]

    def _apply(self, given: Input) -> str:
        result = self._inputs.apply(given)
        if not self._world.is_answered:  # a reset begins a new tick
            self._wall_time = 0.0
            self._answer()
        return result

    def _answer(self) -> None:
        self._troupe.answer()
        for observe in self._observers:
            observe(self._world)
