"""The world: it senses, takes answers and moves. Both runners drive this one class."""

import hashlib
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from rm_sim.core.body import Body, Sensor
from rm_sim.core.ground import Ground
from rm_sim.core.placement import free_pose, why_not_at
from rm_sim.core.protocol import STOP, Answer, Letter, Role, Tick
from rm_sim.core.sensors import body_sensors
from rm_sim.engine.records import Area, Pose
from rm_sim.engine.space import Space
from rm_sim.errors import ScenarioError
from rm_sim.scenario.limits import MAX_BODIES
from rm_sim.scenario.model import KeyPath
from rm_sim.scenario.wording import closest, show

RESERVED_NAMES = {"world", "light_world", "referee", "dispatcher", "visualizer", "sim", "window"}


class World:
    """Each tick is sensed, then answered with accept(), then left with advance().

    Inputs (see inputs.py) may come at any point. They give the same result before accept() as
    after it, so a run does not depend on when in a tick they arrived.
    """

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.step = ground.scenario.step
        self.space = Space(ground.fixed, ground.area)
        self.systems = list(ground.systems.values())
        if (count := sum(system.head_count() for system in self.systems)) > MAX_BODIES:
            problem = f"has {count:,} bodies, past the limit of {MAX_BODIES:,}. Use fewer"
            raise ground.scenario.error((), problem)
        self.cast_version = 0
        self.disturbances: list[str] = []
        self.tick = Tick(0, 0.0, -1, -1, (), ())
        self.restart()

    def restart(self) -> None:
        """Go back to the start of the run, on a new tick."""
        self.roles: dict[str, Role] = {}
        self.bodies: dict[str, Body] = {}
        self.rows: list[Body] = []
        self.sensors: dict[str, Sensor] = {}
        self.absent: set[str] = set()  # dropped from the roster
        self.taken_over: dict[str, float] = {}  # driven from outside, until this time
        self._earliest_release = np.inf
        self.reports: dict[str, Any] = {}  # the latest of each role with no body
        self.answers: Mapping[str, Answer] = {}
        self.next_number: dict[str, int] = {}
        self._hash = hashlib.sha256()
        self.tick = self.tick._replace(number=0, time=0.0)
        self.space.clear()
        self.cast_version += 1
        cast: list[Body | Role] = []
        self._cast_names: set[str] = set()
        for part in (part for system in self.systems for part in system.cast(self)):
            cast.append(part)
            self._cast_names.add(part.name)
        # Those with a given pose go first, so that a random one never takes their place.
        cast.sort(key=lambda part: isinstance(part, Body) and isinstance(part.start, Area))
        for part in cast:
            if isinstance(part, Body):
                self.add_body(part)
            else:
                self._enrol(part, ())
        self._check_externals()
        for system in self.systems:
            system.start(self)
        self.recast()
        self._roster_version = 0
        self._begin(0, self.tick.resets + 1, ())

    def recast(self) -> None:
        for system in self.systems:
            system.recast(self)

    def sense(self, topic: str) -> Any:
        """Read a sensor. Nothing is worked out for a topic that nobody asks for."""
        value = self.readings.get(topic)
        if value is None:
            value = self.readings[topic] = self.sensors[topic].read()
        return value

    def accept(self, answers: Mapping[str, Answer]) -> None:
        self.answers, self.is_answered = answers, True
        for name in self._bodiless:
            if name in answers and (report := answers[name].report):
                self.reports[name] = report
                self._hash.update(struct.pack(f"{len(report)}d", *report))
        self.last_answered = self.tick, self.state_hash
        for system in self.systems:
            system.receive(answers)

    def advance(self) -> None:
        tick, bodies, command = self.tick, self.bodies, self.space.command
        self._release_expired()
        present = [name for name in tick.roster if name in self.answers]
        heeded = {name: self.answers[name] for name in present if name not in self.taken_over}
        for name, answer in heeded.items():
            if name in bodies:
                command(bodies[name].row, *answer.twist)
        for system in self.systems:
            system.before_move(self, heeded)
        self.space.advance(self.step)
        for system in self.systems:
            system.after_move(self)
        mail = tuple(letter for name in present for letter in self.answers[name].mail)
        self._begin(tick.number + 1, tick.resets, mail)

    @property
    def state_hash(self) -> str:
        return self._hash.hexdigest()

    @property
    def next_time(self) -> float:
        return (self.tick.number + 1) * self.step

    def body(self, name: str) -> Body:
        if name not in self.bodies:
            raise ScenarioError(f"there is no body named {show(name)}. {_hint(name, self.bodies)}")
        return self.bodies[name]

    def pose(self, body: Body) -> Pose:
        return self.space.state(body.row)[:3]

    def status(self, name: str) -> str:
        if name in self.absent:
            return "no answer"
        if name in self.taken_over and not self.roles[name].external:
            return "taken over"
        return self.answers[name].status if name in self.answers else ""

    def noise(self, name: str) -> np.random.Generator:
        """Make a generator for this tick alone, so that noise does not depend on who reads."""
        return self.ground.scenario.random(f"{name}/{self.tick.number}")

    def fresh_name(self, kind: str) -> str:
        number = self.next_number.get(kind, 0)
        while f"{kind}_{number}" in self.roles or f"{kind}_{number}" in self._cast_names:
            number += 1
        self.next_number[kind] = number + 1
        return f"{kind}_{number}"

    def offer(self, sensor: Sensor) -> None:
        self.sensors[sensor.topic.name] = sensor

    def add_body(self, body: Body) -> None:
        """Place a body and give it its sensors. One with no scenario path is being spawned."""
        pose = self._starting_pose(body)
        body.role = self._enrol(body.role, body.path)
        body.row, body.odom_origin = self.space.add(body.chassis, pose), pose
        self.bodies[body.name] = body
        self.rows.append(body)
        for sensor in body_sensors(self, body):
            self.offer(sensor)
        for system in self.systems:
            for sensor in system.sensors(self, body):
                self.offer(sensor)

    def remove_body(self, body: Body) -> None:
        for system in self.systems:
            system.dismiss(body)
        self.space.remove(body.row)
        del self.bodies[body.name], self.rows[body.row]
        for row, other in enumerate(self.rows):
            other.row = row
        for topic in [name for name in self.sensors if name.startswith(f"/{body.name}/")]:
            del self.sensors[topic]
        for role in list(self.roles.values()):
            if body.name in (role.name, role.settings.get("speaks_for")):
                self.strike(role.name)
                del self.roles[role.name]
                self.absent.discard(role.name)
        self.taken_over.pop(body.name, None)

    def strike(self, name: str) -> None:
        """Take a role off this tick's roster."""
        roster = tuple(each for each in self.tick.roster if each != name)
        self.tick = self.tick._replace(roster=roster)
        self.cast_version += 1

    def take_over(self, body: Body, until: float) -> None:
        """Stop heeding a body's own actor."""
        if body.name not in self.taken_over:
            self.space.command(body.row, *STOP)
        self.taken_over[body.name] = until
        self._earliest_release = min(self._earliest_release, until)

    def _release_expired(self) -> None:
        now = self.tick.time + 1e-9
        if self._earliest_release <= now:
            for name in [name for name, until in self.taken_over.items() if until <= now]:
                self.space.command(self.bodies[name].row, *STOP)
                del self.taken_over[name]
            self._earliest_release = min(self.taken_over.values(), default=np.inf)

    def _begin(self, number: int, resets: int, mail: tuple[Letter, ...]) -> None:
        roster = self.tick.roster
        if self._roster_version != self.cast_version:
            self._roster_version = self.cast_version
            roster = tuple(sorted(filter(self._is_waited_for, self.roles)))
            self._bodiless = [name for name in roster if name not in self.bodies]
        self.tick = Tick(number, number * self.step, self.tick.serial + 1, resets, roster, mail)
        self.readings: dict[str, Any] = {}
        self.is_answered = False
        self.poses, self.posed = self.space.poses(), self.rows.copy()  # as hashed
        self._hash.update(self.poses.tobytes())
        for system in self.systems:
            self._hash.update(system.state())

    def _is_waited_for(self, name: str) -> bool:
        return not self.roles[name].external and name not in self.absent

    def _starting_pose(self, body: Body) -> Pose:
        if len(self.rows) >= MAX_BODIES:
            raise self.refusal(body.path, f"passes the limit of {MAX_BODIES:,} bodies. Use fewer")
        if body.name in RESERVED_NAMES:
            raise self.refusal(body.path, f"the name {body.name} is reserved. Choose another")
        if body.name in self.roles:
            raise self.refusal(body.path, f"the name {body.name} is taken. Choose another")
        if not isinstance(body.start, Area):
            if problem := why_not_at(self, body, body.start):
                raise self.refusal(body.path, problem)
            return body.start
        pose = free_pose(self, body, body.start)
        if pose is None:
            raise self.refusal(
                body.path, f"found no room for {body.name}. Use fewer, or more space"
            )
        return pose

    def refusal(self, path: KeyPath, problem: str) -> ScenarioError:
        return self.ground.scenario.error(path, problem) if path else ScenarioError(problem)

    def _enrol(self, role: Role, path: KeyPath) -> Role:
        if role.name in self.roles:
            raise self.refusal(path, f"the name {role.name} is taken. Choose another")
        control = self.ground.scenario.data["external"].get(role.name)
        if control is not None:
            role = role._replace(external=True, settings={**role.settings, **control})
        role = self.roles[role.name] = role._replace(born=self.tick.serial + 1)
        self.cast_version += 1
        return role

    def _check_externals(self) -> None:
        for name, control in self.ground.scenario.data["external"].items():
            path = ("external", name)
            if name not in self.roles:
                raise self.refusal(path, f"is not an actor here. {_hint(name, self.roles)}")
            if name not in self.bodies and control["lockstep"]:
                raise self.refusal(path, "has no body to command, so set lockstep: false")


def _hint(name: object, names: Mapping[str, Any]) -> str:
    if match := closest(str(name), names):
        return f"Did you mean {match}?"
    some = ", ".join(list(names)[:12]) + (", ..." if len(names) > 12 else "")
    return f"Choose from: {some}" if names else "The scenario has none"
