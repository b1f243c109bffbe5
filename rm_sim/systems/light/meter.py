# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cython: cdivision=True, infer_types=True
"""Measures all vehicles at every step."""

import math
from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, cos, fabs, remainder, sin, sqrt
from cython.cimports.rm_sim.engine.records import DoubleRows, Vector
from cython.cimports.rm_sim.systems.light.field import LightField

from rm_sim.core.body import Body
from rm_sim.scenario.source import Json
from rm_sim.systems.light.optics import EVERY_COLOR, color_code
from rm_sim.systems.light.settings import Traits

# The columns of the meter's table. The first five describe a vehicle, and the rest are its tally.
ROW = cython.declare(cython.int, 0)
WITHIN = cython.declare(cython.int, 1)
COLOR = cython.declare(cython.int, 2)
WRAP_WIDTH = cython.declare(cython.int, 3)
WRAP_HEIGHT = cython.declare(cython.int, 4)
REACHED_AT = cython.declare(cython.int, 5)
CLOSEST = cython.declare(cython.int, 6)
LIGHT_SUM = cython.declare(cython.int, 7)
STEPS = cython.declare(cython.int, 8)
PATH = cython.declare(cython.int, 9)
LAST_X = cython.declare(cython.int, 10)
LAST_Y = cython.declare(cython.int, 11)

TOLERANCE = cython.declare(cython.double, 0.002)  # metres, between an arc and the lines along it
NEW_TALLY = [math.inf, math.inf, 0.0, 0.0, 0.0, 0.0, 0.0]


@cython.final
@cython.cclass
class Meter:
    """The tallies of the vehicles of one run. Those of deleted vehicles stay, for the summary."""

    _table: DoubleRows
    _indices: dict[Body, int]
    _deleted: dict[Body, list[float]]

    def __init__(self) -> None:
        self._table, self._indices, self._deleted = np.zeros((0, LAST_Y + 1)), {}, {}

    def __reduce__(self) -> tuple[object, ...]:
        return Meter, (), (np.array(self._table), self._indices, self._deleted)

    def __setstate__(self, state: tuple[object, ...]) -> None:
        self._table, self._indices, self._deleted = state  # type: ignore[assignment]

    def follow(self, vehicles: Sequence[Body]) -> None:
        """Measure these vehicles from now on."""
        tallies = {body: self._tally(body) for body in self._indices | self._deleted}
        rows = [_describe(body) + tallies.pop(body, NEW_TALLY) for body in vehicles]
        self._table = np.array(rows, dtype=np.float64).reshape(-1, LAST_Y + 1)
        self._indices = {body: index for index, body in enumerate(vehicles)}
        self._deleted = tallies

    def metrics(self, body: Body) -> Json:
        """Return a vehicle's metrics. One that has nothing to measure is None."""
        reached_at, closest, light_sum, steps, path, _, _ = self._tally(body)
        return {
            "time_to_light": round(reached_at, 9) if reached_at < math.inf else None,
            "minimum_distance_to_light": closest if closest < math.inf else None,
            "avg_light": light_sum / steps if steps else None,
            "path_length": path,
        }

    def before_move(self, field: LightField, time: float) -> None:
        """Note where the vehicles are, so that a teleport does not count as travel."""
        table = self._table
        index: cython.int
        for index in range(table.shape[0]):
            row = cython.cast(cython.int, table[index, ROW])
            table[index, LAST_X] = field.space.rows[row].shape.x
            table[index, LAST_Y] = field.space.rows[row].shape.y
            if table[index, STEPS] == 0:
                here: Vector = Vector(table[index, LAST_X], table[index, LAST_Y])
                distance = field.nearest(here, here, 1, 1, table[index, COLOR], row)
                _note_distance(table, index, distance, time)

    def after_move(self, field: LightField, time: float, step: float) -> None:
        """Add the step that ended at `time` to the tallies."""
        table = self._table
        index: cython.int
        for index in range(table.shape[0]):
            row = cython.cast(cython.int, table[index, ROW])
            body = cython.address(field.space.rows[row])
            x, y = body.shape.x, body.shape.y
            dx = remainder(x - table[index, LAST_X], table[index, WRAP_WIDTH])
            dy = remainder(y - table[index, LAST_Y], table[index, WRAP_HEIGHT])
            length = sqrt(body.vx * body.vx + body.vy * body.vy) * step
            table[index, PATH] += length
            table[index, LIGHT_SUM] += field.reading(x, y, 0, 0, table[index, COLOR], row, True)
            table[index, STEPS] += 1
            start: Vector = Vector(table[index, LAST_X], table[index, LAST_Y])
            tint, turn = table[index, COLOR], body.wz * step
            distance = _nearest_along(field, row, tint, start, Vector(dx, dy), turn, length)
            _note_distance(table, index, distance, time)

    def _tally(self, body: Body) -> list[float]:
        if body in self._indices:
            return np.asarray(self._table)[self._indices[body], REACHED_AT:].tolist()
        return self._deleted.get(body, NEW_TALLY)


def _describe(body: Body) -> list[float]:
    target, wrap = body.spec.get_settings(Traits).target, body.chassis.wrap
    code = EVERY_COLOR if target.color is None else color_code(target.color)
    width, height = (wrap.width, wrap.height) if wrap else (math.inf, math.inf)
    return [body.row, target.within, code, width, height]


@cython.cfunc
def _nearest_along(
    field: LightField,
    row: cython.int,
    tint: float,
    start: Vector,
    chord: Vector,
    turn: float,
    length: float,
) -> float:
    """Return how close a vehicle came to a light on the arc that it drove in the last step."""
    pieces = 1 + cython.cast(cython.int, sqrt(length * fabs(turn) / (8 * TOLERANCE)))
    least: float = INFINITY
    before: Vector = start
    piece: cython.int
    for piece in range(1, pieces + 1):
        share, x, y = cython.cast(cython.double, piece) / pieces, chord.x, chord.y
        if piece < pieces:
            size, angle = sin(share * turn / 2) / sin(turn / 2), (share - 1) * turn / 2
            x = size * (chord.x * cos(angle) - chord.y * sin(angle))
            y = size * (chord.x * sin(angle) + chord.y * cos(angle))
        after: Vector = Vector(start.x + x, start.y + y)
        least = min(least, field.nearest(before, after, share - 1.0 / pieces, share, tint, row))
        before = after
    return least


@cython.cfunc
def _note_distance(
    table: DoubleRows, index: cython.int, distance: float, time: float
) -> cython.void:
    table[index, CLOSEST] = min(table[index, CLOSEST], distance)
    if distance <= table[index, WITHIN]:
        table[index, REACHED_AT] = min(table[index, REACHED_AT], time)
