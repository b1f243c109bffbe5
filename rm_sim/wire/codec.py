"""From values to messages and back.

A NamedTuple stands for the rm_sim message of the same name, field for field. The standard
messages have an encoder each.
"""

import typing
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rm_sim.core.protocol import Topic
from rm_sim.core.values import LaserScan, Odometry, PoseStamped
from rm_sim.engine.occupancy import OccupancyMap
from rm_sim.wire.fields import New, resized, set_place, set_sequence, set_time
from rm_sim.wire.markers import MarkerPool
from rm_sim.wire.values import Clock, MarkerArray, String, TFMessage

_STANDARD: dict[type, str] = {
    Clock: "rosgraph_msgs/msg/Clock",
    LaserScan: "sensor_msgs/msg/LaserScan",
    MarkerArray: "visualization_msgs/msg/MarkerArray",
    OccupancyMap: "nav_msgs/msg/OccupancyGrid",
    Odometry: "nav_msgs/msg/Odometry",
    PoseStamped: "geometry_msgs/msg/PoseStamped",
    String: "std_msgs/msg/String",
    TFMessage: "tf2_msgs/msg/TFMessage",
}


class _Field(NamedTuple):
    name: str
    type: Any
    is_sequence: bool
    is_nested: bool


def message_name(kind: type) -> str:
    return _STANDARD.get(kind) or f"rm_sim/msg/{kind.__name__}"


class Encoder:
    """Fills one message over and over for a topic."""

    def __init__(self, topic: Topic, new: New, step: float) -> None:
        self.new, self.step = new, step
        self.message = message = new(message_name(topic.type))
        self._stamp = message.header.stamp if hasattr(message, "header") else None
        if self._stamp is not None:
            message.header.frame_id = topic.frame
        if topic.child_frame:
            message.child_frame_id = topic.child_frame
        encoders: dict[type, Callable[[Any, int], None]] = {
            Clock: lambda _, stamp: set_time(message.clock, stamp),
            LaserScan: self._scan,
            MarkerArray: self._markers,
            OccupancyMap: self._grid,
            Odometry: self._odometry,
            PoseStamped: lambda value, _: _set_pose(message.pose, value),
            TFMessage: self._transforms,
        }
        self._fill = encoders.get(topic.type, self._by_name)
        self._pool = MarkerPool(new) if topic.type is MarkerArray else None

    def encode(self, value: Any, stamp: int) -> Any:
        if self._stamp is not None:
            set_time(self._stamp, stamp)
        self._fill(value, stamp)
        return self.message

    def _by_name(self, value: Any, stamp: int) -> None:
        _fill_by_name(self.message, value, self.new)

    def _odometry(self, value: Odometry, stamp: int) -> None:
        _set_pose(self.message.pose.pose, value)
        twist = self.message.twist.twist
        twist.linear.x, twist.linear.y, twist.angular.z = value.vx, value.vy, value.wz

    def _scan(self, value: LaserScan, stamp: int) -> None:
        message = self.message
        message.angle_min, message.angle_increment = value.angle_min, value.angle_increment
        message.angle_max = value.angle_min + value.angle_increment * (len(value.ranges) - 1)
        message.range_max, message.scan_time = value.range_max, self.step
        set_sequence(message, "ranges", value.ranges)

    def _grid(self, value: OccupancyMap, stamp: int) -> None:
        info = self.message.info
        (info.height, info.width), info.resolution = value.cells.shape, float(value.resolution)
        set_place(info.origin.position, info.origin.orientation, *value.origin)
        set_sequence(self.message, "data", value.cells.reshape(-1))

    def _markers(self, value: MarkerArray, stamp: int) -> None:
        assert self._pool is not None
        self.message.markers = self._pool.markers(value.figures)

    def _transforms(self, value: TFMessage, stamp: int) -> None:
        name = "geometry_msgs/msg/TransformStamped"
        messages = resized(self.message.transforms, len(value.transforms), name, self.new)
        for message, (parent, child, pose) in zip(messages, value.transforms, strict=True):
            message.header.frame_id, message.child_frame_id = parent, child
            set_time(message.header.stamp, stamp)
            set_place(message.transform.translation, message.transform.rotation, *pose)
        self.message.transforms = messages


def decode(kind: Any, message: Any) -> Any:
    if kind is LaserScan:
        ranges = np.frombuffer(message.ranges, np.float32)
        return LaserScan(ranges, message.angle_min, message.angle_increment, message.range_max)
    if kind is PoseStamped:
        return PoseStamped(*_pose_of(message.pose))
    if kind is Odometry:
        twist = message.twist.twist
        return Odometry(
            *_pose_of(message.pose.pose), twist.linear.x, twist.linear.y, twist.angular.z
        )
    values = []
    for name, inner, is_sequence, is_nested in _fields(kind):
        value = getattr(message, name)
        if is_nested:
            value = tuple([decode(inner, each) for each in value])
        elif is_sequence:
            value = tuple(value if isinstance(value, list) else value.tolist())
        values.append(value)
    return kind._make(values)


def from_json(kind: Any, data: list[Any]) -> Any:
    """Restore a value that JSON has turned into lists."""
    return kind._make(
        tuple(from_json(field.type, each) if field.is_nested else each for each in value)
        if field.is_sequence
        else value
        for field, value in zip(_fields(kind), data, strict=True)
    )


@cache
def _fields(kind: type) -> list[_Field]:
    fields = []
    for name, hint in typing.get_type_hints(kind).items():
        is_sequence = typing.get_origin(hint) is tuple
        inner = typing.get_args(hint)[0] if is_sequence else hint
        fields.append(_Field(name, inner, is_sequence, hasattr(inner, "_fields")))
    return fields


def _fill_by_name(message: Any, value: Any, new: New) -> None:
    for (name, inner, is_sequence, is_nested), item in zip(
        _fields(value.__class__), value, strict=True
    ):
        if is_nested:
            parts = resized(getattr(message, name), len(item), message_name(inner), new)
            for part, each in zip(parts, item, strict=True):
                _fill_by_name(part, each, new)
            setattr(message, name, parts)
        elif is_sequence:
            set_sequence(message, name, item)
        else:
            setattr(message, name, inner(item))  # rclpy aborts on an int where a float belongs


def _set_pose(pose: Any, value: Odometry) -> None:
    position, orientation = pose.position, pose.orientation
    position.x, position.y, orientation.z, orientation.w = value[:4]


def _pose_of(pose: Any) -> tuple[float, float, float, float]:
    return pose.position.x, pose.position.y, pose.orientation.z, pose.orientation.w
