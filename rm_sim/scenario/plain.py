"""Copying what a caller gave into plain, finite JSON."""

import itertools
import math
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rm_sim.errors import ScenarioError
from rm_sim.scenario.limits import MAX_DEPTH, MAX_VALUES
from rm_sim.scenario.model import KeyPath

Blame = Callable[[KeyPath, str], ScenarioError]


def plain_copy(root: object, blame: Blame, start: KeyPath = ()) -> Any:
    """Copy `root` deeply. Tuples and arrays become lists, and paths become text."""
    counter = itertools.count(1)
    too_many = f"holds more than the limit of {MAX_VALUES:,} values. Make it smaller"

    def copy(value: object, path: KeyPath) -> Any:
        if next(counter) > MAX_VALUES:
            raise blame(path[:1], too_many)
        if len(path) > MAX_DEPTH:
            raise blame(path[:2], f"nests deeper than the limit of {MAX_DEPTH}. Flatten it")
        if isinstance(value, np.ndarray | np.generic):
            if value.size > MAX_VALUES:
                raise blame(path, too_many)
            value = value.tolist()
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int):
            if value.bit_length() > 128:
                raise blame(path, "is too large. Give a smaller number")
            return int(value)
        if isinstance(value, float):
            if not math.isfinite(value):
                raise blame(path, f"is {value}. Give a finite number")
            return float(value)
        if isinstance(value, str):
            return value
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, Mapping):
            return {str(key): copy(item, (*path, str(key))) for key, item in value.items()}
        if isinstance(value, list | tuple | range):
            return [copy(item, (*path, index)) for index, item in enumerate(value)]
        raise blame(
            path, f"is a {type(value).__name__}. Give a number, text, a boolean, a list or a dict"
        )

    return copy(root, start)
