from rm_sim.engine.records cimport Gap, Shape

cdef Shape shape_of(object outline)
cdef Gap point_gap(double x, double y, Shape* shape) noexcept
cdef Gap gap(Shape* a, Shape* b) noexcept
cdef Gap ray_hit(double x, double y, double dx, double dy, Shape* shape) noexcept
