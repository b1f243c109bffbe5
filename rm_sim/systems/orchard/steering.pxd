cimport cython


@cython.final
cdef class Steering:
    cdef readonly object chassis, planner, space
    cdef readonly double step, reach, least, max_speed, max_turn_rate

    cpdef double turn_to(self, object pose, double yaw) except? -1
    cpdef head_for(self, object pose, double x, double y)
    cpdef follow(self, object pose, list path)
