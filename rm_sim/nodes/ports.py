"""Publishers and subscriptions that deal in values instead of messages."""

import importlib
import json
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from rm_sim import msg
from rm_sim.core.ground import Ground
from rm_sim.core.protocol import Topic
from rm_sim.scenario.model import Scenario
from rm_sim.systems import lay_out
from rm_sim.wire.codec import Encoder, decode, message_name
from rm_sim.wire.fields import time_of

TICK, ANSWERS, CAST, APPLY = "/sim/tick", "/sim/answers", "/sim/cast", "/sim/apply"
DEPTH = 10
CROWDED_DEPTH = 2000  # for a topic on which many speak at once


@cache
def message_class(name: str) -> Any:
    module, _, kind = name.replace("/", ".").rpartition(".")
    return getattr(importlib.import_module(module), kind)


def qos(depth: int = DEPTH, latched: bool = False) -> QoSProfile:
    durability = DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
    return QoSProfile(depth=depth, durability=durability)


# A best-effort subscription matches publishers of either kind.
FROM_ANYONE = QoSProfile(depth=DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)


class Outlet:
    def __init__(self, node: Node, topic: Topic, step: float = 0.0) -> None:
        self.topic = topic
        self._encoder = Encoder(topic, lambda name: message_class(name)(), step)
        profile = qos(topic.latched or DEPTH, bool(topic.latched))
        self.publisher = node.create_publisher(type(self._encoder.message), topic.name, profile)
        self.listeners: Callable[[], int] = self.publisher.get_subscription_count

    def publish(self, value: Any, stamp: int = 0) -> None:
        self.publisher.publish(self._encoder.encode(value, stamp))


def subscribe(
    node: Node, topic: Topic, receive: Callable[[Any, int], None], profile: QoSProfile | None = None
) -> Any:
    """Pass each message's value and stamp to `receive`."""
    kind = message_class(message_name(topic.type))
    is_shared = topic.mail or bool(topic.source)

    def on_message(message: Any) -> None:
        receive(*(_unpack_once(topic, message) if is_shared else _unpack(topic, message)))

    profile = profile or qos(CROWDED_DEPTH if topic.mail else DEPTH, bool(topic.latched))
    return node.create_subscription(kind, topic.name, on_message, profile, raw=is_shared)


def _unpack(topic: Topic, message: Any) -> tuple[Any, int]:
    stamp = time_of(message.header.stamp) if hasattr(message, "header") else 0
    return decode(topic.type, message), stamp


@lru_cache(maxsize=256)
def _unpack_once(topic: Topic, data: bytes) -> tuple[Any, int]:
    """Spare the nodes of one process from each deserialising the same message."""
    return _unpack(topic, deserialize_message(data, message_class(message_name(topic.type))))


class CastListener:
    """Learns the scenario from the world, so that no other node needs its files."""

    def __init__(self, node: Node, run: str, receive: Callable[[Ground, Any], None]) -> None:
        self._run, self._receive = run, receive
        self._known: tuple[str, Ground] | None = None
        node.create_subscription(msg.Cast, CAST, self._on_cast, qos(1, latched=True))

    def _on_cast(self, cast: Any) -> None:
        if self._run in ("", cast.run):
            if self._known is None or self._known[0] != cast.run:
                self._known = cast.run, lay_out(Scenario(json.loads(cast.scenario)))
            self._receive(self._known[1], cast)
