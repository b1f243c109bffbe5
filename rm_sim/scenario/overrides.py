"""Changing a scenario's values by dotted key."""

import re
from typing import Any

from rm_sim.scenario.model import Json, KeyPath
from rm_sim.scenario.plain import Blame, plain_copy
from rm_sim.scenario.wording import show


def apply_override(data: Json, key: str, value: object, blame: Blame) -> KeyPath:
    """Set a value, or remove it when given None. Return the path that the key led to.

    A list's item goes by its index or its name: robots.0.radius, robots[0].radius or
    robots.scout.radius.
    """
    parts = re.sub(r"\[([0-9]+)\]", r".\1", key).split(".")
    if not all(parts):
        raise blame((), f"cannot set {show(key)}. Write a key such as orchard.rows")
    holder: Any = data
    path: KeyPath = ()
    for position, part in enumerate(parts, start=1):
        if not isinstance(holder, dict | list):
            raise blame(path, f"is {show(holder)}, so {key} cannot be set. Set it as a whole")
        slot = part if isinstance(holder, dict) else _index(holder, part, path, blame)
        path = (*path, slot)
        if position < len(parts):
            if isinstance(holder, dict) and holder.get(slot) is None:
                if value is None:
                    return path
                holder[slot] = {}
            holder = _item(holder, slot)
    _store(holder, path[-1], plain_copy(value, blame, path))
    return path


def _item(holder: Any, slot: str | int) -> Any:
    return holder[slot]


def _store(holder: Any, slot: Any, value: object) -> None:
    if value is not None:
        holder[slot] = value
    elif isinstance(holder, list) or slot in holder:
        del holder[slot]


def _index(items: list[Any], part: str, path: KeyPath, blame: Blame) -> int:
    for index, item in enumerate(items):
        if part == str(index) or (isinstance(item, dict) and item.get("name") == part):
            return index
    raise blame(path, f"has no item {part}. Give an item's name, or an index below {len(items)}")
