cimport cython

from rm_sim.engine.planning cimport Planner
from rm_sim.engine.records cimport CShape


@cython.final
cdef class Surroundings:
    cdef Planner planner
    cdef CShape own
    cdef double yaw, step, near, notable_gap
    cdef double moved_x, moved_y
    cdef int count
    cdef double xs[256]
    cdef double ys[256]
    cdef double times[256]

    cdef update(self, double now, object pose, object scan)
    cdef bint is_about_to_bump(self) noexcept
    cdef bint allows(self, object twist, object robots) except -1
    cdef list things_in(self, object scan)
    cdef bint _slides_towards(self, double distance, CShape* robot) noexcept
    cdef void _store(self, int index, double x, double y, double time) noexcept


cdef double nearest_ahead(object scan, double spread) except? -1
