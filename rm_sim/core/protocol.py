"""The lockstep contract between the world and its actors. Both runners keep to it."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from rm_sim.errors import ScenarioError

Twist = tuple[float, float, float]
STOP: Twist = (0.0, 0.0, 0.0)


class Topic(NamedTuple):
    """A topic whose values are of `type`: a NamedTuple with the name and fields of its message."""

    name: str
    type: Any
    source: str = ""  # the actor that publishes it, for a topic that others read on the same tick
    mail: bool = False  # heard a tick later; the value's first field tells speakers apart
    latched: int = 0  # how many messages a late subscriber gets
    frame: str = "map"
    child_frame: str = ""


class Letter(NamedTuple):
    """Identifies one message on a mail topic."""

    speaker: str
    topic: str
    key: str


class Tick(NamedTuple):
    number: int  # steps since the last reset
    time: float
    serial: int  # ticks since the world was made; stamps follow this, so they never go back
    resets: int
    roster: tuple[str, ...]
    mail: tuple[Letter, ...]  # what was said on the previous tick, by speaker's name


class Input(NamedTuple):
    """Something from outside the simulation. The scenario and these decide a run."""

    kind: str
    target: str = ""
    data: Mapping[str, Any] = {}

    def number(self, key: str, default: float | None = None) -> float:
        value = self.data.get(key, default)
        if type(value) is float and math.isfinite(value):  # the usual case, without the slow ABC
            return value
        if not isinstance(value, Real) or not abs(value) < 1e308:  # type: ignore[operator]
            subject = f"{self.kind} {self.target}".strip()
            raise ScenarioError(f"{subject}: {key} is {value!r}. Give a finite number")
        return float(value)

    def until(self, now: float) -> float:
        """Give the time at which a command lapses."""
        return now + self.number("timeout") if "timeout" in self.data else math.inf


class Answer(NamedTuple):
    twist: Twist = STOP
    status: str = ""
    report: Sequence[float] = ()  # for the actor's own system, such as the referee's ruling
    said: Sequence[tuple[Topic, Any]] = ()
    inputs: Sequence[Input] = ()  # those that reached the actor directly, applied before it acted
    mail: Sequence[Letter] = ()


class Role(NamedTuple):
    """A part in the simulation. It is plain JSON, so any process can make the actor for it."""

    name: str
    kind: str
    system: str
    settings: Mapping[str, Any] = {}
    external: bool = False  # played by the user
    born: int = 0  # the serial of its first tick; a new value calls for a new actor
    memory: Sequence[float] = ()  # its last report, if it is joining again


class Actor:
    """A behaviour: observations in, an answer out."""

    reads: Sequence[Topic] = ()  # passed to act(), as of the same tick
    hears: Sequence[Topic] = ()  # passed to hear() before act(), as of the previous tick
    says: Sequence[Topic] = ()

    def act(self, tick: Tick, readings: Sequence[Any]) -> Answer:
        raise NotImplementedError

    def hear(self, topic: Topic, value: Any, time: float) -> None:
        raise NotImplementedError

    def apply(self, given: Input) -> None:
        """Take an input that was addressed to this actor."""
        raise ScenarioError(f"{given.target} takes no input named {given.kind}")

    def parameters(self) -> Mapping[str, tuple[Any, str]]:
        """Give the value and description of each setting that a `set` input may change."""
        return {}
