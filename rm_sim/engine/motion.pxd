from rm_sim.engine.records cimport Body, Gap, Shape, Stride

cdef Stride plan_stride(Body* body, double step) noexcept
cdef double stride_range(Body* body, Stride stride) noexcept
cdef Gap sweep(Shape moved, double dx, double dy, Shape* other) noexcept
cdef void take_stride(Body* body, Stride stride, Shape** near, int count, double step) noexcept
