# Measures to the fixed shapes on the field that are not the arena's own.

from libc.math cimport INFINITY, fabs

from rm_sim.engine.bounds cimport smaller
from rm_sim.engine.geometry cimport gap, is_within, ray_hit
from rm_sim.engine.grid cimport Block, block_under
from rm_sim.engine.records cimport CShape
from rm_sim.systems.arena.records cimport Scenery


cdef inline double scenery_hit(
    Scenery* scenery, double x, double y, double dx, double dy
) noexcept nogil:
    """Return the share of (dx, dy) that is clear. It searches about a cell's length at a time."""
    if not scenery.count:
        return 1
    cdef double cells = smaller((fabs(dx) + fabs(dy)) * scenery.cells.per_metre, 1000)
    cdef int pieces = 1 + <int>cells, piece, row, index
    cdef double share = 1, half_x = fabs(dx) / pieces / 2, half_y = fabs(dy) / pieces / 2, middle
    cdef Block block
    cdef int* starts
    for piece in range(pieces):
        middle = (piece + 0.5) / pieces
        block = block_under(&scenery.cells, x + middle * dx, y + middle * dy, half_x, half_y)
        for row in range(block.bottom, block.top + 1):
            starts = scenery.starts + row * scenery.cells.columns
            for index in range(starts[block.left], starts[block.right + 1]):
                share = smaller(share, ray_hit(x, y, dx, dy, _entry(scenery, index)).distance)
        if share * pieces <= piece + 1:
            break
    return share


cdef inline double scenery_gap(Scenery* scenery, CShape* shape, double limit) noexcept nogil:
    """Return the gap from a shape to the scenery. Beyond a limit, it may be too large."""
    if not scenery.count:
        return INFINITY
    cdef double least = INFINITY, reach = shape.reach + limit
    cdef Block block = block_under(&scenery.cells, shape.x, shape.y, reach, reach)
    cdef int row, index
    cdef int* starts
    for row in range(block.bottom, block.top + 1):
        starts = scenery.starts + row * scenery.cells.columns
        for index in range(starts[block.left], starts[block.right + 1]):
            if is_within(_entry(scenery, index), shape.x, shape.y, reach):
                least = smaller(least, gap(shape, _entry(scenery, index)).distance)
    return least


cdef inline CShape* _entry(Scenery* scenery, int index) noexcept nogil:
    return scenery.shapes + (scenery.entries[index] >> 2)
