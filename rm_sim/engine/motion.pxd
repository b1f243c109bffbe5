from libc.math cimport INFINITY, fabs, sqrt
from libc.string cimport memcmp

from rm_sim.engine.records cimport Body, CShape, Gap, Move, Stops

cdef extern from *:
    """
    #define RM_SKIN 1e-4
    """
    const double SKIN "RM_SKIN"  # a body stops this far short of what it meets

cdef void accelerate(Body* body, double step) noexcept nogil
cdef Move plan_move(Body* body, double step) noexcept nogil
cdef Gap sweep(CShape moved, double dx, double dy, CShape* other) noexcept nogil
cdef void apply_move(Body* body, Move move, CShape** near, int count, double step) noexcept nogil
cdef void move_and_report(
    Body* body, Move move, CShape** near, int count, double step, Stops* stops
) noexcept nogil
cdef void add_stop(Stops* stops, CShape* shape, double share) noexcept nogil
cdef void glide(Body* bodies, int* parts, int count, double step) noexcept nogil


cdef inline double speed_of(Body* body) noexcept nogil:
    return fabs(body.vx) if body.vy == 0 else sqrt(body.vx * body.vx + body.vy * body.vy)


cdef inline bint is_cruising(Body* body) noexcept nogil:
    """Return whether a body has its commanded velocity, which `accelerate` would keep."""
    if memcmp(&body.vx, &body.command_vx, 3 * sizeof(double)) or body.held:
        return False
    if body.max_vy > 0 and body.wz != 0 and body.acceleration < INFINITY:
        return False
    return body.vy == 0 and fabs(body.vx) <= body.max_vx and fabs(body.wz) <= body.max_wz
