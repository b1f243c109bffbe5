# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cython: cdivision=True, infer_types=True
"""The rules and the field in the form that the arena's kernels read."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libc.math import fabs
from cython.cimports.rm_sim.arena.records import MAX_SHAPES, LayoutPointer
from cython.cimports.rm_sim.engine.geometry import ray_hit, shape_of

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
            self.layout.shapes[index], self.layout.is_low[index] = shape_of(outline), outline in low

    def is_clear(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        return first_block(cython.address(self.layout), 4, x, y, to_x - x, to_y - y) >= 1


def first_block(
    layout: LayoutPointer, first: cython.int, x: float, y: float, dx: float, dy: float
) -> float:
    """Give the share of (dx, dy) that is clear of high shapes, from the shape `first` on."""
    share = 1.0
    index: cython.int
    for index in range(first, layout.shape_count):
        shape = cython.address(layout.shapes[index])
        # Most shapes lie well to one side of the line.
        if fabs((shape.x - x) * dy - (shape.y - y) * dx) > shape.reach * (fabs(dx) + fabs(dy)):
            continue
        if not layout.is_low[index]:
            share = min(share, ray_hit(x, y, dx, dy, shape).distance)
    return share
