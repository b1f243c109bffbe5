"""The actor that runs a `Controller`, in one process or as a node."""

import math
from collections.abc import Sequence

from rm_sim.core.actor import Actor, Observes
from rm_sim.core.controller import Controller, Straight
from rm_sim.core.observation import BodySpec
from rm_sim.core.protocol import ActorOutput, ActorSpec, Tick, Topic, Twist, Value
from rm_sim.core.static_world import StaticWorld
from rm_sim.core.user_code import BUILT_IN, check_findable, describe_exception, find_class
from rm_sim.errors import ScenarioError, UserCodeError
from rm_sim.scenario.settings import from_json, to_json
from rm_sim.scenario.wording import closest


def check_controller(name: str) -> None:
    """Raise ScenarioError if a controller cannot be found. This does not import it."""
    if name in BUILT_IN:
        return
    if ":" not in name and not name.endswith(".py"):
        match = closest(name, BUILT_IN)
        raise ScenarioError(
            f"there is no controller named {name}. {f'Did you mean {match}? ' if match else ''}"
            f"Give module:Class, file.py or one of: {', '.join(BUILT_IN)}"
        )
    check_findable(name)


def find_controller(name: str) -> type[Controller]:
    """Import a controller's class, or raise ScenarioError."""
    check_controller(name)
    return find_class(BUILT_IN.get(name, name), Controller)


class ControllerActor(Actor[Sequence[Value]]):
    """Runs the controller of a body. `light` is the topic of its light sensors, if it has any."""

    def __init__(
        self, static: StaticWorld, spec: ActorSpec, light: Topic[Value] | None = None
    ) -> None:
        scenario = static.scenario
        try:
            kind = find_controller(spec.controller)
        except ScenarioError as error:
            raise ScenarioError(f"the controller of {spec.name}: {error}") from error
        self._name, self._datum = spec.name, scenario.world.gps_datum
        body = (
            spec.body
            if isinstance(spec.body, BodySpec)
            else from_json(BodySpec, to_json(spec.body))
        )
        if kind is Straight:  # it uses only its pose, so its other sensors need not be computed
            body = BodySpec(body.size, body.corners, body.limits, body.goal, body.inputs[:1])
        self._body = body
        self.observes = Observes.in_order([*body.topics(), *([light] if light else [])])
        self._status = spec.controller if spec.controller in BUILT_IN else kind.__name__
        self._is_created = False
        self.controller = kind.__new__(kind)
        self.controller.body, self.controller.step = body.model(spec.name), scenario.step
        self.controller.random = scenario.random(f"{spec.name}/controller")

    def act(self, tick: Tick, observation: Sequence[Value]) -> ActorOutput:
        seen = self._body.observation(tick.time, observation, self._datum)
        try:
            if not self._is_created:
                type(self.controller).__init__(self.controller)
                self._is_created = True
            result = self.controller.act(seen)
        except (Exception, SystemExit) as error:
            raise self._failure(tick, describe_exception(error)) from error
        return ActorOutput(self._checked(tick, result), self._status)

    def _checked(self, tick: Tick, result: Twist) -> Twist:
        try:
            vx, vy, wz = result
            if math.isfinite(vx) and math.isfinite(vy) and math.isfinite(wz):
                return float(vx), float(vy), float(wz)
        except (TypeError, ValueError, OverflowError):
            pass
        code = getattr(self.controller.act, "__code__", None)
        place = f" ({code.co_filename}:{code.co_firstlineno})" if code else ""
        advice = "Return three finite numbers: vx, vy, wz"
        raise self._failure(tick, f"returned {result!r:.200}{place}. {advice}")

    def _failure(self, tick: Tick, reason: str) -> UserCodeError:
        subject = f"the controller {self._status} of {self._name}"
        return UserCodeError(f"at {tick.time:.2f} s, {subject} {reason}")
