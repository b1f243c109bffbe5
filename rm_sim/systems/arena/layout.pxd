cimport cython

from rm_sim.systems.arena.records cimport Layout


@cython.final
cdef class Arena:
    cdef Layout layout
    cdef object arguments
    cdef object grid  # owns what `layout.scenery` points into, with `arguments`
    cdef tuple cell_x, cell_y


cdef double first_block(Layout* layout, double x, double y, double dx, double dy) noexcept nogil
cdef bint is_hidden(Layout* layout, double x, double y, double dx, double dy) noexcept nogil
