# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cython: cdivision=True, infer_types=True
"""One body's move over one step: limits, the exact arc, then swept collision with sliding."""

import cython
from cython.cimports.libc.math import M_PI, ceil, cos, fabs, remainder, sin, sqrt
from cython.cimports.rm_sim.engine.geometry import gap
from cython.cimports.rm_sim.engine.records import (
    BodyPointer,
    Gap,
    Shape,
    ShapeList,
    ShapePointer,
    Stride,
)

SKIN = cython.declare(cython.double, 1e-4)  # a body stops this far short of what it meets
SWING = cython.declare(cython.double, 0.04)  # how far a corner turns between two checks
SMALL_TURN = cython.declare(cython.double, 0.31)


def plan_stride(body: BodyPointer, step: float) -> Stride:
    """Bring the body's velocity towards its command, and give the move that follows."""
    if body.held:
        body.vx = body.vy = body.wz = 0
        return Stride(0, 0, 0)
    vx, vy = _clamp(body.command_vx, body.max_vx), _clamp(body.command_vy, body.max_vy)
    wz = _clamp(body.command_wz, body.max_wz)
    if vx != 0 and vy != 0:
        excess = (vx / body.max_vx) * (vx / body.max_vx) + (vy / body.max_vy) * (vy / body.max_vy)
        if excess > 1:
            vx, vy = vx / sqrt(excess), vy / sqrt(excess)
    change = (vx - body.vx) * (vx - body.vx) + (vy - body.vy) * (vy - body.vy)
    allowed = body.acceleration * step
    if change > allowed * allowed:
        share = allowed / sqrt(change)
        vx, vy = body.vx + (vx - body.vx) * share, body.vy + (vy - body.vy) * share
    if fabs(wz - body.wz) > body.turn_acceleration * step:
        wz = body.wz + _clamp(wz - body.wz, body.turn_acceleration * step)
    body.vx, body.vy, body.wz = vx, vy, wz

    # A constant twist follows an arc. This is its chord.
    ahead, aside = step * _sinc(wz * step), step * _versinc(wz * step)
    along, across = vx * ahead - vy * aside, vx * aside + vy * ahead
    shape = cython.address(body.shape)
    return Stride(
        along * shape.cos - across * shape.sin, along * shape.sin + across * shape.cos, wz * step
    )


def stride_range(body: BodyPointer, stride: Stride) -> float:
    """Give the distance from the body's centre within which the stride could touch something."""
    pushed = 0.0 if body.shape.radius > 0 else fabs(stride.turn) * body.shape.reach
    return body.shape.reach + fabs(stride.x) + fabs(stride.y) + pushed + 4 * SKIN


def take_stride(
    body: BodyPointer, stride: Stride, near: ShapeList, count: cython.int, step: float
) -> cython.void:
    """Move as far as the `count` shapes in `near` allow, and record the velocity achieved."""
    shape = cython.address(body.shape)
    start: Shape = body.shape
    if count == 0:
        shape.x += stride.x
        shape.y += stride.y
    elif not _slide(shape, stride.x, stride.y, near, count):
        dx, dy = (shape.x - start.x) / step, (shape.y - start.y) / step
        body.vx = _clamp(dx * start.cos + dy * start.sin, body.max_vx)
        body.vy = _clamp(dy * start.cos - dx * start.sin, body.max_vy)
    if stride.turn == 0:
        return
    if count == 0 or shape.radius > 0:
        _face(body, body.yaw + stride.turn)
    else:
        body.wz *= _swing(body, stride.turn, near, count)


@cython.cfunc
@cython.exceptval(check=False)
def _slide(
    shape: ShapePointer, dx: float, dy: float, near: ShapeList, count: cython.int
) -> cython.bint:
    """Move by (dx, dy), sliding along whatever is met. Tell whether the way was clear."""
    attempt: cython.int
    index: cython.int
    for attempt in range(3):
        first: Gap = Gap(1, 0, 0)
        for index in range(count):
            contact = sweep(shape[0], dx, dy, near[index])
            if contact.distance < first.distance:
                first = contact
        shape.x += dx * first.distance
        shape.y += dy * first.distance
        if first.distance == 1:
            return attempt == 0
        into, rest = dx * first.x + dy * first.y, 1 - first.distance
        dx, dy = (dx - into * first.x) * rest, (dy - into * first.y) * rest
    return False


def sweep(moved: Shape, dx: float, dy: float, other: ShapePointer) -> Gap:
    """Find the share of (dx, dy) that is free, and the normal of the contact.

    The gap between convex shapes is convex along a line, so Newton's steps never overshoot.
    """
    x, y, share = moved.x, moved.y, 0.0
    _: cython.int
    for _ in range(40):
        found = gap(cython.address(moved), other)
        closing = -(dx * found.x + dy * found.y)
        if closing <= 1e-12 or found.distance - closing * (1 - share) >= SKIN / 2:
            return Gap(1, 0, 0)
        if found.distance <= SKIN * 1.0001:
            break
        share += (found.distance - SKIN) / closing
        moved.x, moved.y = x + dx * share, y + dy * share
    return Gap(share, found.x, found.y)


@cython.cfunc
@cython.exceptval(check=False)
def _swing(body: BodyPointer, turn: float, near: ShapeList, count: cython.int) -> float:
    """Turn a box in small pieces, easing it off what its corners meet. Give the share turned."""
    shape = cython.address(body.shape)
    pieces = cython.cast(cython.int, ceil(fabs(turn) * shape.reach / SWING))
    yaw = body.yaw
    piece: cython.int
    for piece in range(pieces):
        before: Shape = body.shape
        yaw_before = body.yaw
        _face(body, yaw + turn * (piece + 1) / pieces)
        contact = _deepest(shape, near, count)
        if contact.distance >= SKIN / 2:
            continue
        shape.x += contact.x * (SKIN - contact.distance)
        shape.y += contact.y * (SKIN - contact.distance)
        if _deepest(shape, near, count).distance < SKIN / 4:
            body.shape, body.yaw = before, yaw_before
            return cython.cast(cython.double, piece) / pieces
    return 1


@cython.cfunc
@cython.exceptval(check=False)
def _deepest(shape: ShapePointer, near: ShapeList, count: cython.int) -> Gap:
    deepest = gap(shape, near[0])
    index: cython.int
    for index in range(1, count):
        found = gap(shape, near[index])
        if found.distance < deepest.distance:
            deepest = found
    return deepest


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _face(body: BodyPointer, yaw: float) -> cython.void:
    body.yaw = yaw if fabs(yaw) <= M_PI else remainder(yaw, 2 * M_PI)
    body.shape.cos, body.shape.sin = cos(body.yaw), sin(body.yaw)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _sinc(x: float) -> float:
    """Give sin(x) / x. For one step's turn, the series is as exact and far quicker."""
    if fabs(x) > SMALL_TURN:
        return sin(x) / x
    s = x * x
    tail = 1 / 120.0 - s * (1 / 5040.0 - s * (1 / 362880.0 - s * (1 / 39916800.0)))
    return 1 - s * (1 / 6.0 - s * tail)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _versinc(x: float) -> float:
    """Give (1 - cos(x)) / x."""
    return x / 2 * _sinc(x / 2) * _sinc(x / 2)
