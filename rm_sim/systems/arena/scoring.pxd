from rm_sim.engine.records cimport Body
from rm_sim.systems.arena.records cimport Fight, Layout, Rules, Score

cdef void judge_fight(Score* score, Fight* fight, Layout* layout, Body* robots) noexcept nogil
cdef void begin_match(Score* score, Rules* rules) noexcept nogil
cdef void clear_accounts(Score* score) noexcept nogil
cdef void count_shot(Score* score, Rules* rules, int robot, double speed) noexcept nogil
cdef double count_hit(Score* score, Rules* rules, int robot, int plate, int shooter) noexcept nogil
cdef void end_tick(Score* score, Layout* layout, double* xs, double* ys) noexcept nogil
