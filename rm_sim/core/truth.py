"""What is true of a body at one moment, whatever its sensors say."""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple

from rm_sim.core.body import Body
from rm_sim.core.contacts import ContactTracker
from rm_sim.core.protocol import Twist
from rm_sim.engine.records import Chassis, Point
from rm_sim.engine.space import Space
from rm_sim.errors import ScenarioError
from rm_sim.scenario.wording import show, suggest

REST_SPEED = 0.02  # m/s; a body is at rest if no point of its outline is faster


class Person(NamedTuple):
    """A person, and the gap between their outline and the robot's."""

    name: str
    gap: float


class Truth:
    """A robot as a `Check` sees it. It is valid only during the call that it is passed to.

    Attributes:
        name: The robot's name.
        time: The simulated time in seconds.
        pose: Its x, y and yaw in the map frame.
        velocity: The vx, vy and wz that it achieved in the last step, in its own frame.
    """

    def __init__(
        self,
        body: Body,
        time: float,
        space: Space,
        bodies: Mapping[str, Body],
        contacts: ContactTracker,
    ) -> None:
        state = space.state(body.row)
        self.name, self.time, self.pose, self.velocity = body.name, time, state[:3], state[3:]
        self._body, self._space, self._bodies, self._contacts = body, space, bodies, contacts

    @property
    def speed(self) -> float:
        """The speed over the ground of the outline's fastest point, or its speed at an impact."""
        speed = outline_speed(self._body.chassis, self.velocity)
        for side in (side for collision in self._contacts.begun for side in collision.sides):
            if side.body is self._body:
                speed = max(speed, outline_speed(side.body.chassis, side.twist))
        return speed

    @cached_property
    def people(self) -> list[Person]:
        """Every person, nearest first."""
        names = [n for n, body in self._bodies.items() if body.is_person and n != self.name]
        return sorted((Person(n, self.gap(n)) for n in names), key=lambda person: person.gap)

    def gap(self, name: str) -> float:
        """Return the distance between the outlines of the robot and of another body."""
        if name not in self._bodies:
            choices = suggest(str(name), self._bodies)
            raise ScenarioError(f"there is no body named {show(name)}. {choices}")
        return max(0.0, self._space.gap_to(self._body.row, self._bodies[name].row))


def outline_speed(chassis: Chassis, twist: Twist) -> float:
    """Return the speed of the fastest point of a body's outline."""
    vx, vy, wz = twist
    if not wz:
        return math.hypot(vx, vy)
    corners = _corners(chassis.corners, chassis.length / 2, chassis.width / 2)
    return max(math.hypot(vx - wz * y, vy + wz * x) for x, y in corners) + abs(wz) * chassis.radius


@cache
def _corners(polygon: tuple[Point, ...], x: float, y: float) -> tuple[Point, ...]:
    return polygon or tuple({(x, y), (x, -y), (-x, y), (-x, -y)})
