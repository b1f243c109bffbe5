"""An actor with its inputs and its mail. Both runners put every tick through this."""

from collections.abc import Iterable, Sequence
from typing import Any

from rm_sim.core.ground import Ground
from rm_sim.core.protocol import Answer, Input, Letter, Role, Tick


class Seat:
    def __init__(self, ground: Ground, role: Role) -> None:
        self.role = role
        self.actor = ground.systems[role.system].make_actor(ground, role)
        self.hears = {topic.name: topic for topic in self.actor.hears}
        self.queued: list[Input] = []  # applied on the next tick

    def overhear(self, topic: str, value: Sequence[Any]) -> None:
        """Queue a message from a publisher that is not on the roster."""
        self.queued.append(Input("hear", self.role.name, {"topic": topic, "value": list(value)}))

    def answer(
        self, tick: Tick, readings: Sequence[Any] | None, mail: Iterable[tuple[Letter, Any]]
    ) -> Answer:
        """Act on a tick. With no readings, because their source is absent, the body stops."""
        actor, inputs = self.actor, self.queued
        if self.hears:
            for letter, value in mail:
                if letter.topic in self.hears:
                    actor.hear(self.hears[letter.topic], value, tick.time)
        if inputs:
            self.queued = []
            for given in inputs:
                self._apply(given, tick)
        answer = Answer() if readings is None else actor.act(tick, readings)
        if inputs:
            answer = answer._replace(inputs=inputs)
        letters = [Letter(self.role.name, t.name, str(v[0])) for t, v in answer.said if t.mail]
        return answer._replace(mail=letters) if letters else answer

    def _apply(self, given: Input, tick: Tick) -> None:
        if given.kind == "hear":
            topic = self.hears[given.data["topic"]]
            self.actor.hear(topic, topic.type(*given.data["value"]), tick.time)
        else:
            self.actor.apply(given)
