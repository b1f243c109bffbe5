from libc.math cimport fabs, sqrt

from rm_sim.engine.bounds cimport larger, smaller
from rm_sim.engine.records cimport CShape, Gap

cdef CShape shape_of(object given)
cdef Gap point_gap(double x, double y, CShape* shape) noexcept nogil
cdef Gap gap(CShape* a, CShape* b) noexcept nogil
cdef Gap ray_hit(double x, double y, double dx, double dy, CShape* shape) noexcept nogil


cdef inline CShape edge_of(CShape* polygon, size_t index) noexcept nogil:
    """Return one side of a polygon, as a box with no width in the map frame."""
    cdef CShape* own = <CShape*>polygon.edges + index
    cdef CShape edge = own[0]
    edge.x = polygon.x + own.x * polygon.cos - own.y * polygon.sin
    edge.y = polygon.y + own.x * polygon.sin + own.y * polygon.cos
    edge.cos = own.cos * polygon.cos - own.sin * polygon.sin
    edge.sin = own.cos * polygon.sin + own.sin * polygon.cos
    return edge


cdef inline double disc_distance(CShape* disc, CShape* shape) noexcept nogil:
    """Return the distance that `gap` gives, without the direction. `shape` is not a polygon."""
    cdef double x = disc.x - shape.x, y = disc.y - shape.y
    cdef double past_x = fabs(x * shape.cos + y * shape.sin) - shape.half_x
    cdef double past_y = fabs(y * shape.cos - x * shape.sin) - shape.half_y
    cdef double inside = smaller(larger(past_x, past_y), 0)
    past_x, past_y = larger(past_x, 0), larger(past_y, 0)
    return sqrt(past_x * past_x + past_y * past_y) + inside - shape.radius - disc.radius


cdef inline double distance_between(CShape* a, CShape* b) noexcept nogil:
    """Return the distance that `gap` gives, by the quicker way where there is one."""
    return disc_distance(a, b) if a.radius > 0 and b.edge_count == 0 else gap(a, b).distance


# These sift the candidates in every hot loop. Their answers are hard to predict, so they use
# & rather than `and`, which would branch.

cdef inline bint is_within(CShape* shape, double x, double y, double distance) noexcept nogil:
    """Return whether a shape may come within `distance` of a point. It errs towards yes."""
    x, y, distance = x - shape.x, y - shape.y, distance + shape.radius
    return (
        (fabs(x * shape.cos + y * shape.sin) <= shape.half_x + distance)
        & (fabs(y * shape.cos - x * shape.sin) <= shape.half_y + distance)
    )


cdef inline bint may_reach(CShape* shape, double x, double y, double distance) noexcept nogil:
    """Return the same for a small shape, more roughly and more quickly."""
    x, y, distance = x - shape.x, y - shape.y, distance + shape.reach
    return x * x + y * y <= distance * distance


cdef inline bint may_graze(CShape* shape, double x, double y, double dx, double dy) noexcept nogil:
    """Return whether the line from a point to that plus (dx, dy) may meet a small shape."""
    x, y = x + dx / 2 - shape.x, y + dy / 2 - shape.y
    return larger(fabs(x) - fabs(dx / 2), fabs(y) - fabs(dy / 2)) <= shape.reach


cdef inline double least_gap(CShape* a, CShape* b) noexcept nogil:
    """Return a distance that the gap between two shapes is no less than."""
    cdef double aligned = fabs(a.cos * b.cos + a.sin * b.sin)
    cdef double crossed = fabs(a.sin * b.cos - a.cos * b.sin)
    cdef double x = a.x - b.x, y = a.y - b.y
    return larger(
        fabs(x * b.cos + y * b.sin) - b.half_x - a.half_x * aligned - a.half_y * crossed,
        fabs(y * b.cos - x * b.sin) - b.half_y - a.half_x * crossed - a.half_y * aligned,
    ) - a.radius - b.radius
