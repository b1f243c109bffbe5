from libc.math cimport fabs

from rm_sim.engine.records cimport Gap, Shape

cdef Shape shape_of(object outline)
cdef Gap point_gap(double x, double y, Shape* shape) noexcept
cdef Gap gap(Shape* a, Shape* b) noexcept
cdef Gap ray_hit(double x, double y, double dx, double dy, Shape* shape) noexcept

# These two sift the candidates in every hot loop. Their answers are hard to predict, so they use
# & rather than `and`, which would branch.

cdef inline bint is_within(Shape* shape, double x, double y, double distance) noexcept:
    """Tell whether a shape may come within `distance` of a point. It errs towards yes."""
    x, y, distance = x - shape.x, y - shape.y, distance + shape.radius
    return (
        (fabs(x * shape.cos + y * shape.sin) <= shape.half_x + distance)
        & (fabs(y * shape.cos - x * shape.sin) <= shape.half_y + distance)
    )


cdef inline bint may_cross(Shape* shape, double x, double y, double dx, double dy) noexcept:
    """Tell whether the line from a point to that plus (dx, dy) meets a box, or a disc's box."""
    x, y, dx, dy = x + dx / 2 - shape.x, y + dy / 2 - shape.y, dx / 2, dy / 2
    cdef double half_x = shape.half_x + shape.radius, half_y = shape.half_y + shape.radius
    cdef double along = fabs(dx * shape.cos + dy * shape.sin)
    cdef double across = fabs(dy * shape.cos - dx * shape.sin)
    return (
        (fabs(x * shape.cos + y * shape.sin) <= half_x + along)
        & (fabs(y * shape.cos - x * shape.sin) <= half_y + across)
        & (fabs(x * dy - y * dx) <= half_x * across + half_y * along)
    )
