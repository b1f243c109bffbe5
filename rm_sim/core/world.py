"""The state of a run, as systems see it."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

import numpy as np

from rm_sim.core.body import Body, Sensor
from rm_sim.core.check import Limit
from rm_sim.core.contacts import ContactTracker
from rm_sim.core.events import Detail, Event, EventLog
from rm_sim.core.protocol import STOP, ActorOutput, ActorSpec, Tick, Topic, Twist, Value
from rm_sim.core.sampling import Sample, Sampler
from rm_sim.core.static_world import StaticWorld
from rm_sim.core.truth import Truth
from rm_sim.core.value_types import ValueType, value_type
from rm_sim.core.verdict import Verdict
from rm_sim.engine.records import Point, Pose, Records
from rm_sim.engine.seeding import short_stream
from rm_sim.engine.space import Space
from rm_sim.errors import ScenarioError, UserCodeError
from rm_sim.scenario.source import Json, KeyPath
from rm_sim.scenario.wording import closest, show

KEPT_EVENTS = 100_000  # of each kind, which bounds the memory of an endless run

T = TypeVar("T")
MakeCheck = Callable[[Body, float], Limit | None]


class World:
    """The bodies and the clock of a run. Systems receive it in their hooks.

    Attributes:
        static: The walls, obstacles and map.
        step: The length of one step in seconds.
        tick: The current tick. During `after_move` it is still the tick that is being left.
        bodies: Every body by name, in the order in which they move. Do not change it.
        events: What has happened since the last reset. Add to it with `add_event`.
    """

    def __init__(self, static: StaticWorld) -> None:
        self.static = static
        self.step = static.scenario.step
        self.space = Space(static.fixed, static.area)
        self.tick = Tick(0, 0.0, -1, -1, (), ())
        self._earliest_release: float
        self.actors_version = 0  # counts the changes to the list of actors
        self._clear()

    @property
    def next_time(self) -> float:
        """The time at the end of the current step."""
        return (self.tick.number + 1) * self.step

    def body(self, name: str) -> Body:
        """Find a body, or raise a ScenarioError that suggests a name."""
        if not isinstance(name, str) or name not in self.bodies:
            raise ScenarioError(f"there is no body named {show(name)}. {hint(name, self.bodies)}")
        return self.bodies[name]

    def pose(self, body: Body) -> Pose:
        """Return a body's x, y and yaw in the map frame."""
        return self.space.state(body.row)[:3]

    def velocity(self, body: Body) -> Twist:
        """Return the vx, vy and wz that a body achieved in its last move, in its own frame."""
        return self.space.state(body.row)[3:]

    def truth(self, body: Body) -> Truth:
        """Return a body as checks see it."""
        time = self.next_time if self.is_moving else self.tick.time
        return Truth(body, time, self.space, self.bodies, self.contacts)

    def status(self, name: str) -> str:
        """Return what an actor last said that it is doing."""
        if name in self.absent:
            return "no answer"
        if name in self.taken_over and not self.specs[name].external:
            return "taken over"
        return self.outputs[name].status if name in self.outputs else ""

    def noise(self, name: str, number: int | None = None) -> np.random.Generator:
        """Make a generator from the seed, a name and a tick's number, by default this one's.

        Use it for sensor noise, which then does not depend on who reads the sensor or how often.
        """
        number = self.tick.number if number is None else number
        return short_stream(self.static.scenario.seed, f"{name}/{number}")

    def sample(self, body: Body, rate: float) -> Sample:
        """Return the world as a body's sensors of one rate last saw it. 0 stands for now."""
        return self.sampler.latest(body, rate, self.tick.number)

    def fresh_name(self, kind: str) -> str:
        """Return the next unused name of the form `kind_0`."""
        number = self.next_number.get(kind, 0)
        while f"{kind}_{number}" in self.specs or f"{kind}_{number}" in self._initial_names:
            number += 1
        self.next_number[kind] = number + 1
        return f"{kind}_{number}"

    def add_sensor(self, sensor: Sensor) -> None:
        """Offer a topic until the next reset. Call this from `on_start`."""
        read = partial(_read_exactly, sensor, value_type(sensor.topic.type))
        self.sensors[sensor.topic.name] = Sensor(sensor.topic, read)

    def add_metric(self, key: str, measure: Callable[[str], float]) -> None:
        """Add a key to every robot's safety metrics. `measure` is given the robot's name."""
        self.extra_metrics[key] = measure

    def add_check(self, key: str, make: MakeCheck) -> None:
        """Decide a key of the `expect` section. Call this from `on_start`.

        `make(body, limit)` returns the body's check, or None if the key does not apply to it.
        """
        self.extra_checks[key] = make

    def add_actor(self, spec: ActorSpec, section: str) -> ActorSpec:
        """Add an actor of a system from the next tick on, and return its completed spec."""
        control = self.static.scenario.common.external.get(spec.name)
        if control is not None:
            spec = replace(spec, external=True, control=control)
        spec = replace(spec, system=section, spawn_tick=self.tick.serial + 1)
        self.specs[spec.name] = spec
        self.actors_version += 1
        return spec

    def add_event(
        self,
        kind: str,
        names: Iterable[str] = (),
        position: Point | None = None,
        *,
        time: float | None = None,
        **details: Detail,
    ) -> None:
        """Log an event, such as `add_event("docked", [body.name], charge=0.4)`.

        The position defaults to that of the first of the named bodies. The time defaults to
        `next_time` in `before_move` and `after_move`, and to the tick's time elsewhere.
        """
        names = (names,) if isinstance(names, str) else tuple(names)
        if position is None:
            body = self.bodies.get(names[0]) if names else None
            position = self.pose(body)[:2] if body else (0.0, 0.0)
        if time is None:
            time = self.next_time if self.is_moving else self.tick.time
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in details.items()}
        x, y = float(position[0]), float(position[1])
        self.events.add(Event(round(float(time), 9), kind, names, x, y, plain))

    def sense(self, topic: Topic[T]) -> T:
        """Return a sensor's value for the current tick."""
        value = self.readings.get(topic.name)
        if value is None:
            value = self.readings[topic.name] = self.sensors[topic.name].read()
        return value  # type: ignore[return-value]

    def take_over(self, body: Body, until: float) -> None:
        """Ignore a body's own actor until a simulated time, so that commands drive the body."""
        if body.name not in self.taken_over:
            self.space.command(body.row, *STOP)
        self.taken_over[body.name] = until
        self._earliest_release = min(self._earliest_release, until)

    def error(self, path: KeyPath, problem: str) -> ScenarioError:
        """Make an error about a place in the scenario. An empty path stands for a command."""
        return self.static.scenario.error(path, problem) if path else ScenarioError(problem)

    def _clear(self) -> None:
        self.specs: dict[str, ActorSpec] = {}
        self.bodies: dict[str, Body] = {}
        self.rows: list[Body] = []  # the bodies by their rows in `space`
        self.sensors: dict[str, Sensor] = {}
        self.readings: dict[str, Value | None] = {}
        self.outputs: Mapping[str, ActorOutput] = {}
        self.extra_metrics: dict[str, Callable[[str], float]] = {}
        self.extra_checks: dict[str, MakeCheck] = {}
        self.own_metrics: dict[str, Callable[[str], Json]] = {}  # of each section's bodies, by name
        self.verdict = Verdict(is_test=self.static.scenario.common.under_test is not None)
        self.contacts = ContactTracker(self.space, self.rows)
        self.sampler = Sampler(self.space, self.rows, self.contacts, self.step)
        # What `sensors.all_ranges` prepared, and for which `actors_version`.
        self.scan_plan: tuple[int, Callable[[World], dict[str, Records]] | None] = 0, None
        self.absent: set[str] = set()  # actors that were dropped because they did not answer
        self.taken_over: dict[str, float] = {}  # bodies that commands drive, and until when
        self.next_number: dict[str, int] = {}
        self._initial_names: set[str] = set()
        self._earliest_release = math.inf
        self.events = EventLog(KEPT_EVENTS)
        self.is_moving = False
        self.space.clear()

    def _release_expired(self) -> None:
        now = self.tick.time + 1e-9
        if self._earliest_release <= now:
            for name in [name for name, until in self.taken_over.items() if until <= now]:
                self.space.command(self.bodies[name].row, *STOP)
                del self.taken_over[name]
            self._earliest_release = min(self.taken_over.values(), default=math.inf)


def _read_exactly(sensor: Sensor, kind: ValueType) -> Value:
    try:
        return cast(Value, kind.convert(sensor.read()))
    except UserCodeError as error:
        raise UserCodeError(f"the sensor {sensor.topic.name}: {error}") from None


def hint(name: object, names: Collection[str]) -> str:
    """Suggest the name that was probably meant, or list some."""
    if match := closest(str(name), names):
        return f"Did you mean {match}?"
    some = ", ".join(list(names)[:12]) + (", ..." if len(names) > 12 else "")
    return f"Choose from: {some}" if names else "The scenario has none"
