from rm_sim.systems.arena.records cimport Fight, Layout, Score
from rm_sim.engine.records cimport Body

cdef void begin_fight(Fight* fight, double seed) noexcept nogil
cdef void before_move(Fight* fight, Layout* layout, Score* score, Body* robots) noexcept nogil
cdef void after_move(Fight* fight, Layout* layout, Body* robots, int count) noexcept nogil
cdef object fight_state(Fight* fight, Layout* layout, object info)
