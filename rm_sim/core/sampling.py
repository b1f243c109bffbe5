"""Lets a sensor measure less often than every tick, and still compute only what is read."""

from functools import cached_property
from typing import NamedTuple

from rm_sim.core.body import Body
from rm_sim.core.contacts import ContactTracker
from rm_sim.core.inertia import Inertia, Motion
from rm_sim.core.messages import Contact
from rm_sim.core.protocol import last_sample
from rm_sim.engine.poses import compose, relative
from rm_sim.engine.records import Pose
from rm_sim.engine.space import Space

NO_MOTION = Motion()


class Moment:
    """The bodies as they were on one tick. Making one costs a copy of their array."""

    def __init__(self, space: Space, rows: list[Body], number: int) -> None:
        self._live, self._bodies = space, space.bodies.copy()
        self.rows, self.number = rows.copy(), number

    @cached_property
    def space(self) -> Space:
        """A space that holds the bodies as they were."""
        return self._live.with_bodies(self._bodies)


class Present(NamedTuple):
    """The bodies as they are now, in the form of a `Moment`."""

    space: Space
    rows: list[Body]
    number: int


class Sample(NamedTuple):
    """All that a body's sensors can measure on one tick.

    Attributes:
        moment: Every body on that tick.
        row: The body's row in that moment.
        origins: The true and the believed origin of its odometry.
        motion: Its mean motion over the last period of its IMU, if it has one.
        contacts: What it has touched since the sample before.
    """

    moment: Moment | Present
    row: int
    origins: tuple[Pose, Pose]
    motion: Motion
    contacts: tuple[Contact, ...]

    @property
    def state(self) -> tuple[float, float, float, float, float, float]:
        """The body's true pose, and its velocity in its own frame."""
        return self.moment.space.state(self.row)

    @property
    def believed_pose(self) -> Pose:
        """Where the odometry puts the body in the map frame."""
        (true, believed), pose = self.origins, self.state[:3]
        return pose if true == believed else compose(believed, relative(true, pose))


class Sampler:
    """Holds the latest sample of each body, at each of the rates of its sensors."""

    def __init__(self, space: Space, rows: list[Body], contacts: ContactTracker, step: float):
        self._space, self._rows, self._contacts, self._step = space, rows, contacts, step
        self._samples: dict[float, dict[Body, Sample | None]] = {}  # by rate
        self._new: list[tuple[float, Body]] = []
        self._touched: dict[tuple[float, Body], tuple[Contact, ...]] = {}
        self._inertias: dict[Body, Inertia] = {}  # of the bodies that have an IMU

    @property
    def is_idle(self) -> bool:
        """Whether no body has a sensor that needs work in each step."""
        return not (self._inertias or any(self._samples.values()))

    def add(self, body: Body) -> None:
        """Sample a new body from the next tick on."""
        mounts = [*body.mounts.values(), *(mount for _, mount in body.lidars.values())]
        for rate in {mount.rate for mount in mounts} - {0.0}:
            self._samples.setdefault(rate, {})[body] = None
            self._new.append((rate, body))
        if "imu" in body.mounts:
            self._inertias[body] = Inertia()

    def remove(self, body: Body) -> None:
        """Forget a body."""
        for rate, samples in self._samples.items():
            samples.pop(body, None)
            self._touched.pop((rate, body), None)
        self._inertias.pop(body, None)

    def before_move(self) -> None:
        """Note the velocities from which accelerations follow."""
        for body, inertia in self._inertias.items():
            inertia.before = self._space.state(body.row)[3:]

    def begin_tick(self, number: int) -> None:
        """Take the samples that are due, and the first of each new body."""
        for body, inertia in self._inertias.items():
            inertia.add_step(self._space.state(body.row)[3:], self._step)
            rate = body.mounts["imu"].rate
            is_due = not rate or last_sample(number, rate, self._step) == number
            if is_due or self._samples[rate][body] is None:
                inertia.end_period()
        if not self._samples:
            return
        for body, contacts in self._contacts.touching.items():
            if (bumper := body.mounts.get("contacts")) and bumper.rate:
                self._touched[bumper.rate, body] = contacts
        due = [(rate, body) for rate, body in self._new if body in self._samples[rate]]
        self._new = []
        for rate, samples in self._samples.items():
            if last_sample(number, rate, self._step) == number:
                due += [(rate, body) for body in samples]
        if due:
            moment = Moment(self._space, self._rows, number)
            for rate, body in dict.fromkeys(due):
                touched = self._touched.pop((rate, body), ())
                self._samples[rate][body] = self._take(moment, body, touched)

    def latest(self, body: Body, rate: float, number: int) -> Sample:
        """Return what a body's sensors of one rate last saw. `number` is the current tick's."""
        if rate and (sample := self._samples[rate][body]):
            return sample
        present = Present(self._space, self._rows, number)
        return self._take(present, body, self._contacts.touching.get(body, ()))

    def _take(self, moment: Moment | Present, body: Body, contacts: tuple[Contact, ...]) -> Sample:
        motion = self._inertias[body].mean if body in self._inertias else NO_MOTION
        return Sample(moment, body.row, (body.odom_origin, body.believed_origin), motion, contacts)
