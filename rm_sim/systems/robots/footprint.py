"""Reads a footprint that is given as text, as Nav2's parameter holds it."""

import re

from rm_sim.engine.records import Point

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def parse_footprint(text: str) -> tuple[Point, ...] | None:
    """Return the corners, or None if the text is not a list of pairs of numbers.

    As in Nav2, commas and spaces only separate, and numbers are spelt as in C, such as `+.3`.
    """
    outline = re.sub(r"[,\s]", "", _NUMBER.sub("0", text))
    if outline and not re.fullmatch(r"\[(\[00\])*\]", outline):
        return None
    numbers = [float(number) for number in _NUMBER.findall(text)]
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))
