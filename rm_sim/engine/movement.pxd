from rm_sim.engine.space cimport Space

cpdef advance(Space space, double step)
