cimport cython

from rm_sim.engine.grid cimport PointGrid, ShapeGrid
from rm_sim.engine.records cimport Addresses, Bodies, Body, CShape, DoubleRows, Integers, Shapes

cdef double LOOK_AHEAD


# What earlier searches around a body found, which holds until something has moved far enough.
cdef struct Surroundings:
    double x, y, yaw, cos, sin  # its pose when the last step began
    double first_bend, last_bend  # of its path in that step, as rows of `bends`; 0 for none
    double travel  # the farthest that any point of it can move in this step
    double room, fixed_room  # lower bounds on its gaps to the other bodies and the fixed shapes

# What a body found when it last searched for the nearest fixed shape.
cdef struct NearestFixed:
    double x, y, yaw  # its pose then
    double first, second  # the indices of the nearest two, or -1
    double second_gap, beyond  # its gap to the second, and a lower bound on those to the others

ctypedef Surroundings* SurroundingsPointer
ctypedef Surroundings[::1] SurroundingsArray
ctypedef NearestFixed[::1] NearestFixedArray


@cython.final
cdef class Space:
    cdef readonly object bodies
    cdef readonly dict touches
    cdef readonly int watched
    cdef object area, storage, polygons
    cdef Shapes fixed
    cdef Bodies rows
    cdef int count, capacity
    cdef ShapeGrid fixed_grid
    cdef PointGrid body_grid
    cdef Integers parts, divided, found
    cdef SurroundingsArray around
    cdef NearestFixedArray nearest
    cdef bint has_new_body
    cdef Bodies starts
    cdef DoubleRows lost, bends
    cdef int bend_count
    cdef double widest
    cdef Addresses addresses
    cdef CShape** near

    cdef int gather(self, double x, double y, double distance, int skip, bint bodies) noexcept
    cdef int collect(
        self, double x, double y, double distance, int skip, bint bodies, int* found, CShape** near
    ) noexcept nogil
    cdef bint is_clear(self, double x, double y, double dx, double dy) noexcept
    cdef int row_of(self, CShape* shape) noexcept
    cdef int overlap(self, CShape* shape, int skip, bint bodies) noexcept
    cdef void refile(self, int first, int count) noexcept
    cdef Body* _body(self, int row) except NULL
    cdef void _enter(self, int row) noexcept
