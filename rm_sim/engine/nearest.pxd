from rm_sim.engine.space cimport Space

cdef void gaps_to_fixed(Space space, int* rows, double* limits, int count) noexcept
