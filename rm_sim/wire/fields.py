"""Setting the fields that many messages share."""

import math
from array import array
from collections.abc import Callable
from typing import Any

import numpy as np

New = Callable[[str], Any]  # makes a blank message from a name such as std_msgs/msg/Header


def set_time(time: Any, nanoseconds: int) -> None:
    time.sec, time.nanosec = divmod(nanoseconds, 1_000_000_000)


def time_of(time: Any) -> int:
    return time.sec * 1_000_000_000 + time.nanosec


def set_place(point: Any, rotation: Any, x: float, y: float, yaw: float) -> None:
    point.x, point.y = float(x), float(y)
    rotation.z, rotation.w = math.sin(yaw / 2), math.cos(yaw / 2)


def set_sequence(message: Any, field: str, values: Any) -> None:
    """Fill a field with the kind of container that it already has."""
    current = getattr(message, field)
    if isinstance(current, np.ndarray):
        setattr(message, field, np.asarray(values, current.dtype))
    elif isinstance(current, array):
        setattr(
            message, field, array(current.typecode, np.asarray(values, current.typecode).tobytes())
        )
    else:
        setattr(message, field, list(values))


def resized(pool: list[Any], count: int, name: str, new: New) -> list[Any]:
    """Give `count` messages, reusing those in `pool`: making one costs more than filling it."""
    return (
        pool if len(pool) == count else pool[:count] + [new(name) for _ in range(count - len(pool))]
    )
