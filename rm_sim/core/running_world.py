"""Takes a world through its ticks. Both runners drive this one class."""

import copy
from array import array
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import numpy as np

from rm_sim.core.body import Body
from rm_sim.core.controller_actor import check_controller, find_controller
from rm_sim.core.loader import LoadedScenario
from rm_sim.core.observation import BodySpec
from rm_sim.core.placement import Placer
from rm_sim.core.protocol import ActorOutput, ActorSpec, MessageId, Tick, new_record
from rm_sim.core.sensors import BUMPER, body_sensors
from rm_sim.core.stepping import command_bodies, packed_poses
from rm_sim.core.system import AnySystem, System
from rm_sim.core.user_code import BUILT_IN
from rm_sim.core.world import World, hint
from rm_sim.engine import movement
from rm_sim.engine.records import Area, Records
from rm_sim.engine.run_hash import RunHash
from rm_sim.errors import ScenarioError
from rm_sim.scenario.limits import MAX_BODIES, MAX_TOTAL_BEAMS
from rm_sim.scenario.source import KeyPath

RESERVED_NAMES = {"world", "visualizer", "sim", "window"}


class RunningWorld(World):
    """A world with its systems. Each tick is sensed, then given to `accept`, then to `advance`.

    Commands may come at any point. They have the same result before `accept` as after it, so a
    run does not depend on when within a tick they arrived.
    """

    def __init__(self, loaded: LoadedScenario) -> None:
        super().__init__(loaded.static)
        self.loaded = loaded
        self.systems = list(loaded.systems.values())
        if (count := sum(system.body_count() for system in self.systems)) > MAX_BODIES:
            problem = f"there are {count:,} bodies, past the limit of {MAX_BODIES:,}. Use fewer"
            raise loaded.scenario.error((), problem)
        self._reserved = RESERVED_NAMES | {node.name for s in self.systems for node in s.nodes}
        self.disturbances: list[str] = []
        self._unhashed = b""
        self._with_state = self._overriding("state")
        self._with_on_outputs = self._overriding("on_outputs")
        self._with_end = self._overriding("is_finished")
        self.restart()

    @property
    def state_hash(self) -> str:
        """The digest of the run up to and including the current tick."""
        current = self.running_hash
        if self._unhashed:
            current = copy.copy(current)
            current.update(self._unhashed)
        return current.hexdigest()

    @property
    def last_completed(self) -> tuple[Tick, str]:
        """The latest tick whose outputs were accepted, and the digest up to it."""
        return self.completed_tick, self._completed_hash.hexdigest()

    @property
    def hashed_poses(self) -> Records:
        """A row of x, y and yaw for each of `hashed_bodies`, as they were when the tick began."""
        return np.frombuffer(self.packed_poses).reshape(-1, 3)

    @property
    def only_system(self) -> AnySystem | None:
        """The one system that has work in each step, if nothing else has but the bodies' moves."""
        hooked = self._with_state + self._with_on_outputs
        working = {s.section: s for s in hooked + self._with_before_move + self._with_after_move}
        is_plain = self.sampler.is_idle and not self.space.watched
        return working.popitem()[1] if len(working) == 1 and is_plain else None

    @property
    def has_checks(self) -> bool:
        """Whether anything can fail."""
        return self.verdict.has_checks or bool(self._overriding("failures"))

    def is_finished(self) -> bool | None:
        """Return whether a system has reached its end, or None if none has an end condition."""
        answer = None
        for system in self._with_end:
            if (is_finished := system.is_finished(self)) is not None:
                answer = answer or bool(is_finished)
        return answer

    def restart(self) -> None:
        """Go back to the start of the run, on a new tick."""
        self._clear()
        self.reports: dict[str, Sequence[float]] = {}  # the latest from each actor with no body
        self.running_hash = RunHash()
        self._removed: list[Body] = []
        self._has_new_bodies = False
        self._beams = 0
        self.tick = self.tick._replace(number=0, time=0.0)
        self.actors_version += 1
        self._populate()
        self._check_externals()
        for system in self.systems:
            system.on_start(self)
        self._has_new_bodies = True
        self.finish_body_changes()
        self._roster_version = 0
        self._begin(0, self.tick.resets + 1, ())

    def accept(self, outputs: Mapping[str, ActorOutput]) -> None:
        """Take the actors' outputs for the current tick."""
        self.outputs, self.has_outputs = outputs, True
        unhashed, self._unhashed = self._unhashed, b""
        for name in self._bodiless:
            if name in outputs and (report := outputs[name].report):
                self.reports[name] = report
                unhashed += array("d", report)
        self.running_hash.update(unhashed)
        self.completed_tick, self._completed_hash = self.tick, self.running_hash
        for system in self._with_on_outputs:
            system.on_outputs(self, outputs)

    def advance(self) -> None:
        """Move the bodies, and begin the next tick."""
        tick = self.tick
        if self._unhashed:  # no outputs were accepted
            self.running_hash.update(self._unhashed)
        if self.taken_over:
            self._release_expired()
        in_control, delayed = command_bodies(
            self.space, self.bodies, tick.roster, self.outputs, self.taken_over
        )
        self.is_moving = True
        for system in self._with_before_move:
            system.before_move(self, in_control)
        self.sampler.before_move()
        movement.advance(self.space, self.step)
        self.contacts.update()
        if self.contacts.begun:
            self._log_collisions()
        for system in self._with_after_move:
            system.after_move(self)
        self._begin(tick.number + 1, tick.resets, delayed)

    def add_body(self, body: Body, section: str, placer: Placer | None = None) -> None:
        """Place a body of a system, and give it its sensors. See `finish_body_changes`."""
        if len(self.rows) >= MAX_BODIES:
            raise self.error(
                body.path, f"this passes the limit of {MAX_BODIES:,} bodies. Use fewer"
            )
        beams = self._beams + _beams_of(body)
        if beams > MAX_TOTAL_BEAMS:
            limit = f"the limit of {MAX_TOTAL_BEAMS:,} beams in all lidars together"
            raise self.error(body.path, f"this passes {limit}. Use fewer beams, or fewer robots")
        self._check_name(body.name, body.path)
        if body.controller:
            self._prepare_controller(body)
        sensors = list(body_sensors(self, body))
        for name in (sensor.topic.name for sensor in sensors if sensor.topic.name in self.sensors):
            problem = f"another body has the topic /{name}. Give {body.name} its own namespace"
            raise self.error(body.path, problem)
        pose = (placer or Placer(self)).starting_pose(body)
        body.spots, self._beams = (), beams  # the spots may be a generator, which cannot be copied
        body.spec = self.add_actor(body.spec, section)
        body.row = self.space.add(body.chassis, pose)
        body.odom_origin = body.believed_origin = pose
        self.bodies[body.name] = body
        self.rows.append(body)
        if body.is_robot or body.controller:
            self.space.watch(body.row)
        self.sampler.add(body)
        self.sensors.update((sensor.topic.name, sensor) for sensor in sensors)
        for system in self.systems:
            for sensor in system.sensors(self, body):
                self.add_sensor(sensor)
                sensors.append(sensor)
        body.topics = [sensor.topic.name for sensor in sensors]
        self._has_new_bodies = True

    def remove_body(self, body: Body) -> None:
        """Delete a body and its actors. It keeps its row until `finish_body_changes`."""
        for system in self.systems:
            system.on_remove(self, body)
        del self.bodies[body.name]
        self._removed.append(body)
        self._beams -= _beams_of(body)
        self.sampler.remove(body)
        for topic in body.topics:
            self.sensors.pop(topic, None)
        self.taken_over.pop(body.name, None)

    def finish_body_changes(self) -> None:
        """Do the work that takes time for every body. This must follow each add or removal.

        One call may follow a series of adds or one of removals, with nothing else between them.
        """
        if self._removed or self._has_new_bodies:
            if self._removed:
                self._drop_removed()
            self._has_new_bodies = False
            for system in self.systems:
                system.on_bodies_changed(self)
            self._with_before_move, self._with_after_move = (
                [system for system in self._overriding(hook) if not system.is_idle(self)]
                for hook in ("before_move", "after_move")
            )

    def remove_from_roster(self, names: Container[str]) -> None:
        roster = tuple(each for each in self.tick.roster if each not in names)
        self.tick = self.tick._replace(roster=roster)
        self.actors_version += 1

    def _drop_removed(self) -> None:
        removed, self._removed = self._removed, []
        for row in sorted((body.row for body in removed), reverse=True):
            self.verdict.remove(self.rows[row])
            self.contacts.forget(self.rows.pop(row))
            self.space.remove(row)
        for row, body in enumerate(self.rows):
            body.row = row
        names = {body.name for body in removed}
        names.update([spec.name for spec in self.specs.values() if spec.owner in names])
        for name in names:
            del self.specs[name]
        self.absent -= names
        self.remove_from_roster(names)

    def _populate(self) -> None:
        parts: list[tuple[Body | ActorSpec, str]] = []
        for system in self.systems:
            for part in system.populate(self):
                parts.append((part, system.section))
                self._initial_names.add(part.name)
        # Bodies with a given pose go first, so that a random one never takes their place.
        parts.sort(key=lambda each: isinstance(each[0], Body) and isinstance(each[0].start, Area))
        placer = Placer(self)
        for part, section in parts:
            if isinstance(part, Body):
                part.path = part.path or (section,)
                self.add_body(part, section, placer)
            else:
                self._check_name(part.name, (section,))
                self.add_actor(part, section)

    def _begin(self, number: int, resets: int, delayed: tuple[MessageId, ...]) -> None:
        roster = self.tick.roster
        if self._roster_version != self.actors_version:
            self._roster_version = self.actors_version
            roster = tuple(sorted(filter(self._is_waited_for, self.specs)))
            self._bodiless = [name for name in roster if name not in self.bodies]
            self.hashed_bodies = self.rows.copy()
        fields = number, number * self.step, self.tick.serial + 1, resets, roster, delayed
        self.tick = new_record(Tick, fields)
        self.readings = {}
        self.has_outputs = self.is_moving = False
        self.events.begin_tick()
        self.sampler.begin_tick(number)
        # This enters the hash in `accept`, so that the last completed tick keeps its digest.
        unhashed = self.packed_poses = packed_poses(self.space)
        for system in self._with_state:
            unhashed += system.state()
        self._unhashed = unhashed

    def _overriding(self, hook: str) -> list[AnySystem]:
        """List the systems whose hook is not the default, which does nothing."""
        default = getattr(System, hook)
        return [s for s in self.systems if getattr(getattr(s, hook), "__func__", s) is not default]

    def _is_waited_for(self, name: str) -> bool:
        return not self.specs[name].external and name not in self.absent

    def _check_name(self, name: str, path: KeyPath) -> None:
        if name in self._reserved:
            raise self.error(path, f"the name {name} is reserved. Choose another")
        if name in self.specs:
            raise self.error(path, f"the name {name} is taken. Choose another")

    def _prepare_controller(self, body: Body) -> None:
        """A class that is named in a scenario is imported only by the process that runs it."""
        try:
            if not self.static.scenario.is_replayed:
                (check_controller if body.path else find_controller)(body.controller)
        except ScenarioError as error:
            raise self.error(body.path and (*body.path, "controller"), str(error)) from error
        body.mounts = {"contacts": BUMPER, **body.mounts}
        is_users, spec = body.controller not in BUILT_IN, BodySpec.of(body)
        body.spec = replace(body.spec, controller=body.controller, is_users=is_users, body=spec)

    def _log_collisions(self) -> None:
        for collision in self.contacts.begun:
            bodies = collision.bodies
            self.add_event(
                "contact",
                [body.name for body in bodies],
                collision.point,
                time=self.tick.time + collision.share * self.step,
                closing_speed=collision.closing_speed,
                obstacle=len(bodies) == 1,
            )

    def _check_externals(self) -> None:
        for name, control in self.static.scenario.common.external.items():
            path = ("external", name)
            if name not in self.specs:
                raise self.error(path, f"the scenario has no such actor. {hint(name, self.specs)}")
            if name not in self.bodies and control.lockstep:
                raise self.error(path, "this actor has no body to command. Set lockstep: false")


def _beams_of(body: Body) -> int:
    return sum(laser.beams for laser in body.lasers)
