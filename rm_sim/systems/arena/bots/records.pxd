# The state of the built-in strategies. `Memory` has no pointers, so a batch can pickle it.

from libc.math cimport sqrt

from rm_sim.engine.angles cimport rough_bearing
from rm_sim.systems.arena.records cimport (
    MAX_SHAPES, OBSERVED, Order, Rng, Score, Screens, View, uniform,
)

cdef enum:
    MAX_CORNERS = 8
    MAX_NODES = 4 * (MAX_SHAPES + 6)
    INPUTS = 101
    MAX_WIDTH = 512  # of a network's layers

cdef struct Spot:
    double x, y

cdef struct Path:
    int count, next
    Spot corners[MAX_CORNERS]

# The places where a shortest path may turn, and the distances between those that see each other.
cdef struct Roadmap:
    int count
    double margin, width, height
    void* router  # a borrowed `GridRouter` that plans in its place, or null
    Screens blocks  # grown by the margin
    Spot nodes[MAX_NODES]
    float lengths[MAX_NODES * MAX_NODES]

cdef struct Track:
    double time, x, y, vx, vy

cdef struct HunterMemory:
    double next_plan, last_shot
    int cells, hazards
    bint has_clue, is_searching
    Spot clue  # where an enemy was last seen
    Spot search
    Spot last_place  # and the time at which it last got somewhere
    double moved_at
    Spot way_out  # the velocity with which it works itself free
    double freeing_until
    Track tracks[2]
    Path path

cdef struct SimpleMemory:
    Order order
    double until, moved_at

cdef struct NetworkMemory:
    bint has_begun
    float previous[OBSERVED]

cdef struct Memory:
    Rng rng
    HunterMemory hunter
    SimpleMemory simple
    NetworkMemory network

ctypedef Spot* SpotPointer
ctypedef Path* PathPointer
ctypedef Roadmap* RoadmapPointer
ctypedef Track* TrackPointer
ctypedef HunterMemory* HunterPointer
ctypedef Memory* MemoryPointer
ctypedef float NodeFloats[MAX_NODES]
ctypedef int NodeIntegers[MAX_NODES]
ctypedef float Layer[MAX_WIDTH]


cdef inline double length(double x, double y) noexcept nogil:
    return sqrt(x * x + y * y)


cdef inline double between(Rng* rng, double low, double high) noexcept nogil:
    return low + (high - low) * uniform(rng)


cdef inline double bearing(View* view, double dx, double dy) noexcept nogil:
    """Return the angle of a direction on the field, relative to the robot's heading."""
    return rough_bearing(
        dx * view.way.cos + dy * view.way.sin + 1e-12, dy * view.way.cos - dx * view.way.sin
    )


cdef inline int unused_cells(Score* score, int kind) noexcept nogil:
    """Return a bit for each unused cell of a kind."""
    cdef int cell, found = 0
    for cell in range(6):
        found |= ((score.cell_type[cell] == kind) & (score.cell_used[cell] == 0)) << cell
    return found


cdef inline bint sees_enemy(View* view, Score* score, int enemy) noexcept nogil:
    return view.others.sees[view.robot][enemy] and score.health[enemy] > 0


cdef inline int nearer_enemy(View* view) noexcept nogil:
    """Return the enemy that is nearer if both are in sight, and otherwise either of them."""
    cdef int first = (view.robot ^ 2) & 2
    cdef double ax = view.others.x[first] - view.x, ay = view.others.y[first] - view.y
    cdef double bx = view.others.x[first + 1] - view.x, by = view.others.y[first + 1] - view.y
    return first + (bx * bx + by * by < ax * ax + ay * ay)
