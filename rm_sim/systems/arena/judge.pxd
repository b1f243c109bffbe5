cimport cython

from rm_sim.systems.arena.layout cimport Arena
from rm_sim.systems.arena.records cimport Score


@cython.final
cdef class Judge:
    cdef Arena arena
    cdef Score score

    cpdef restore(self, object report)


cdef object info_message(Score* score, Arena arena, tuple poses)
cdef tuple cell_numbers(Score* score)
cdef object report_of(Score* score)
cdef int read_report(Score* score, object report) except -1
cdef int read_info(Score* score, object info) except -1
