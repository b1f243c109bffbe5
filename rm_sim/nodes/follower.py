"""How a node that only watches keeps up with the world, and asks things of it."""

import json
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

from rm_sim import srv
from rm_sim.core.ground import Ground
from rm_sim.core.protocol import Input
from rm_sim.core.snapshot import Snapshot
from rm_sim.nodes import ports
from rm_sim.wire.values import SNAPSHOT, String


class Follower:
    def __init__(self, node: Node, run: str) -> None:
        self.ground: Ground | None = None
        self.callbacks = ReentrantCallbackGroup()  # so that a service may await the world's reply
        self.client = node.create_client(srv.Apply, ports.APPLY, callback_group=self.callbacks)
        self._text = ""
        self._snapshot: Snapshot | None = None
        ports.CastListener(node, run, self._on_cast)
        ports.subscribe(node, SNAPSHOT, self._on_snapshot, ports.qos(1, latched=True))

    def snapshot(self) -> Snapshot | None:
        """Give the latest, once there is one that fits the scenario."""
        if self._snapshot is None and self._text:
            self._snapshot = Snapshot.from_json(self._text)
        fits = (
            self.ground
            and self._snapshot
            and self._snapshot.systems.keys() == self.ground.systems.keys()
        )
        return self._snapshot if fits else None

    def send(self, given: Input) -> Any:
        """Give a future of the world's reply."""
        request = srv.Apply.Request(
            kind=given.kind, target=given.target, data=json.dumps(given.data)
        )
        return self.client.call_async(request)

    def _on_cast(self, ground: Ground, cast: Any) -> None:
        self.ground = ground

    def _on_snapshot(self, value: String, stamp: int) -> None:
        self._text, self._snapshot = value.data, None
