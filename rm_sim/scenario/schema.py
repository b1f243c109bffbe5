"""The JSON schema of a scenario, and the pieces that systems build their sections from."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rm_sim.engine.records import Area, Pose
from rm_sim.scenario.limits import MAX_BEAMS, MAX_METRES, MAX_OBSTACLES
from rm_sim.scenario.model import Json, KeyPath

VERSION = 1
PALETTE = {
    "red": "#f0524f",
    "orange": "#ff9f43",
    "yellow": "#ffd93d",
    "green": "#4cd98a",
    "cyan": "#3dd6e0",
    "blue": "#4d96ff",
    "purple": "#b084f5",
    "pink": "#ff7eb6",
    "white": "#f2f4f8",
    "grey": "#8d96a5",
}


def number(least: float, most: float, default: float | None = None) -> Json:
    return optional({"type": "number", "minimum": least, "maximum": most}, default)


def integer(least: int, most: int, default: int | None = None) -> Json:
    return optional({"type": "integer", "minimum": least, "maximum": most}, default)


def flag(default: bool) -> Json:
    return {"type": "boolean", "default": default}


def choice(words: Iterable[str], default: str | None = None) -> Json:
    return optional({"enum": list(words)}, default)


def row(length: int, item: Json, default: list[Any] | None = None) -> Json:
    schema = {"type": "array", "items": item, "minItems": length, "maxItems": length}
    return optional(schema, default)


def listing(item: Json, most: int, default: list[Any] | None = None) -> Json:
    return optional({"type": "array", "items": item, "maxItems": most}, default)


def count_or_listing(item: Json, most: int, default: int) -> Json:
    return {"anyOf": [integer(0, most), listing(item, most)], "default": default}


def record(*required: str, **properties: Json) -> Json:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | {"required": list(required)} if required else schema


def optional(schema: Json, default: object) -> Json:
    return schema if default is None else schema | {"default": default}


def entries(value: int | list[Json], path: KeyPath) -> Iterator[tuple[Json, KeyPath]]:
    """Go through a value of `count_or_listing`, giving each entry with its path."""
    if isinstance(value, int):
        return (({}, path) for _ in range(value))
    return ((entry, (*path, index)) for index, entry in enumerate(value))


def head_count(value: int | list[Json]) -> int:
    return value if isinstance(value, int) else sum(entry.get("count", 1) for entry in value)


def pose_or(entry: Json, area: Area) -> Pose | Area:
    """Give an entry's pose, or else the area in which to find it one."""
    if "pose" not in entry:
        return area
    x, y, yaw = entry["pose"]
    return x, y, yaw


COORDINATE = number(-100 * MAX_METRES, 100 * MAX_METRES)  # room for UTM coordinates
LENGTH = number(0.001, MAX_METRES)
BODY_LENGTH = number(0.02, 50)
POINT = row(2, COORDINATE)
POSE = row(3, COORDINATE)
ORIGIN = optional(POINT, [0, 0])
NAME = {"type": "string", "pattern": r"^[A-Za-z](_?[A-Za-z0-9])*_?$(?!\n)", "maxLength": 100}
COLOR = {
    "type": "string",
    "pattern": rf"^(#[0-9A-Fa-f]{{6}}|{'|'.join(PALETTE)})$(?!\n)",
    "description": f"Give '#rrggbb' in quotes, or one of: {', '.join(PALETTE)}",
}
LIDAR = record(
    beams=integer(1, MAX_BEAMS, 360),
    range=number(0.01, 10_000, 10),
    fov=number(0.001, 6.284, 6.283185307179586),
    noise=number(0, 100, 0),
)
CONTROL = {"lockstep": flag(False), "enable_stamped_cmd_vel": flag(False)}


def scenario_schema(sections: Mapping[str, Json]) -> Json:
    obstacle = record("at", box=row(2, LENGTH), disc=LENGTH, at=POINT, yaw=optional(COORDINATE, 0))
    return record(
        version=integer(1, VERSION, VERSION),
        seed=integer(0, 2**63 - 1, 0),
        step=number(0.001, 1, 0.05),
        world=record(
            size=row(2, number(0.1, MAX_METRES)),
            map={"type": ["string", "object"]},
            publish_map={"type": "boolean"},
        ),
        obstacles=listing(obstacle, MAX_OBSTACLES, []),
        external={"type": "object", "additionalProperties": record(**CONTROL), "default": {}},
        **sections,
    )
