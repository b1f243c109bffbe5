from rm_sim.engine.records cimport Body, Gap, Shape, Stride

cdef void accelerate(Body* body, double step) noexcept
cdef Stride plan_stride(Body* body, double step) noexcept
cdef Gap sweep(Shape moved, double dx, double dy, Shape* other) noexcept
cdef void take_stride(Body* body, Stride stride, Shape** near, int count, double step) noexcept
