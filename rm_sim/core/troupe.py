"""All of a world's actors in one process: the stand-in for the ROS graph."""

from typing import Any

from rm_sim.core.protocol import Answer, Letter
from rm_sim.core.seat import Seat
from rm_sim.core.world import World


class Troupe:
    def __init__(self, world: World) -> None:
        self.world = world
        self.seats: dict[str, Seat] = {}
        self.published: dict[str, Any] = {}  # this tick's value on each topic of an actor's
        self._mail: dict[Letter, Any] = {}
        self._cast_version = 0

    def seat(self, name: str) -> Seat | None:
        self._recast()
        return self.seats.get(name)

    def answer(self) -> None:
        """Have everyone on the roster answer the world's tick."""
        self._recast()
        world, tick, sense = self.world, self.world.tick, self.world.sense
        mail = [(letter, self._mail[letter]) for letter in tick.mail]
        published: dict[str, Any] = {}
        answers: dict[str, Answer] = {}
        self._mail = {}
        for name, seat in self.seats.items():
            if seat.role.born > tick.serial:
                continue
            readings = [
                published.get(t.name) if t.source else sense(t.name) for t in seat.actor.reads
            ]
            is_whole = not world.absent or all(each is not None for each in readings)
            answer = answers[name] = seat.answer(tick, readings if is_whole else None, mail)
            for topic, value in answer.said:
                published[topic.name] = value
                if topic.mail:
                    self._mail[Letter(name, topic.name, str(value[0]))] = value
        self.published = published
        world.accept(answers)

    def _recast(self) -> None:
        world = self.world
        if self._cast_version == world.cast_version:
            return
        self._cast_version, old, self.seats = world.cast_version, self.seats, {}
        # Those with no body go first, since the others may read what they publish.
        for role in sorted(world.roles.values(), key=lambda role: role.name in world.bodies):
            if not role.external and role.name not in world.absent:
                seat = old.get(role.name)
                is_current = seat is not None and seat.role.born == role.born
                self.seats[role.name] = seat if seat and is_current else Seat(world.ground, role)
