# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cython: cdivision=True, infer_types=True
"""The rules and the field in the form that the arena's kernels read."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.rm_sim.arena.records import MAX_SHAPES, LayoutPointer
from cython.cimports.rm_sim.engine.geometry import may_cross, ray_hit, shape_of

from rm_sim.engine.records import Outline, Point


class Arena:
    """`shapes` starts with the four walls. Shots and sight pass over those in `low`."""

    def __init__(
        self,
        rules: dict[str, Any],
        step: float,
        origin: Point,
        shapes: Sequence[Outline],
        low: Sequence[Outline],
    ) -> None:
        if len(shapes) > MAX_SHAPES:
            raise OverflowError(len(shapes))
        self.layout.rules, self.layout.step = rules, step
        self.layout.x, self.layout.y = origin
        self.layout.shape_count = len(shapes)
        for index, outline in enumerate(shapes):
            self.layout.shapes[index] = shape_of(outline)
            if outline not in low:
                self.layout.high[self.layout.high_count] = shape_of(outline)
                self.layout.high_count += 1
        self.layout.has_discs = any(outline.radius for outline in shapes)

    def is_clear(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        return not is_hidden(cython.address(self.layout), x, y, to_x - x, to_y - y)


def first_block(layout: LayoutPointer, x: float, y: float, dx: float, dy: float) -> float:
    """Give the share of (dx, dy) that is clear of walls and high blocks."""
    share = 1.0
    index: cython.int
    for index in range(layout.high_count):
        shape = cython.address(layout.high[index])
        if may_cross(shape, x, y, dx, dy):
            share = min(share, ray_hit(x, y, dx, dy, shape).distance)
    return share


def is_hidden(layout: LayoutPointer, x: float, y: float, dx: float, dy: float) -> cython.bint:
    """Tell whether a high block lies between two points on the field."""
    crossed: cython.int = 0
    index: cython.int
    for index in range(4, layout.high_count):
        crossed += may_cross(cython.address(layout.high[index]), x, y, dx, dy)
    if layout.has_discs and crossed:
        return first_block(layout, x, y, dx, dy) < 1
    return crossed > 0
