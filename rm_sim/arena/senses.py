# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cython: cdivision=True, infer_types=True
"""What a robot may know; and that knowledge, its actions and its reward as numbers for learning."""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.rm_sim.arena.layout import is_hidden
from cython.cimports.rm_sim.arena.records import (
    BLUE_WINS,
    RED_HEALTH,
    RED_WINS,
    Chance,
    DoublePointer,
    FightPointer,
    FloatPointer,
    LayoutPointer,
    ScorePointer,
    Sight,
    SightPointer,
    normal,
)
from cython.cimports.rm_sim.engine.records import BodyPointer

OBSERVATION_SIZE = 87
ACTION_SIZE = 5
SHOT_SPEED = cython.declare(cython.double, 20)


def look(
    sight: SightPointer,
    fight: FightPointer,
    layout: LayoutPointer,
    score: ScorePointer,
    robots: BodyPointer,
) -> cython.void:
    """A robot knows of enemies that its living team sees, and of its teammate if it sees that."""
    clear = cython.declare(cython.bint[4][4])
    # The noise depends on the tick alone, so looking twice changes nothing.
    chance: Chance = Chance(fight.chance.seed + 1, 16 * fight.ticks)
    robot: cython.int
    other: cython.int
    for robot in range(4):
        x, y = robots[robot].shape.x, robots[robot].shape.y
        sight.x[robot], sight.y[robot] = x - layout.x, y - layout.y
        if layout.rules.sight_noise > 0:
            sight.x[robot] += layout.rules.sight_noise * normal(cython.address(chance))
            sight.y[robot] += layout.rules.sight_noise * normal(cython.address(chance))
        clear[robot][robot] = False
        for other in range(robot):
            dx, dy = robots[other].shape.x - x, robots[other].shape.y - y
            clear[robot][other] = clear[other][robot] = not is_hidden(layout, x, y, dx, dy)
    for robot in range(4):
        mate = robot ^ 1
        for other in range(4):
            by_itself: cython.bint = clear[robot][other] & (score.health[robot] > 0)
            by_mate: cython.bint = clear[mate][other] & (score.health[mate] > 0) & (other != robot)
            sight.sees[robot][other] = by_itself | by_mate


def observe(
    out: FloatPointer,
    fight: FightPointer,
    layout: LayoutPointer,
    score: ScorePointer,
    robots: BodyPointer,
) -> cython.void:
    """Write the four robots' observations. Blue sees the field turned round, as red does."""
    sight = cython.declare(Sight)
    look(cython.address(sight), fight, layout, score, robots)
    rules = cython.address(layout.rules)
    per_metre = 1 / (rules.size[0] + rules.size[1])
    memset(out, 0, 4 * 87 * cython.sizeof(cython.float))
    robot: cython.int
    slot: cython.int
    for robot in range(4):
        body, team = cython.address(robots[robot]), robot // 2
        x, y, side = body.shape.x - layout.x, body.shape.y - layout.y, 1.0 - 2 * team
        out[0], out[1] = side * (2 * x / rules.size[0] - 1), side * (2 * y / rules.size[1] - 1)
        out[2], out[3] = side * body.shape.cos, side * body.shape.sin
        out[4], out[5] = body.vx / rules.max_speed, body.vy / rules.max_side_speed
        out[6], out[7] = (
            body.wz / rules.max_turn_rate,
            fight.gimbal[robot] / max(rules.gimbal_limit, 1e-9),
        )
        out += 8
        for slot in range(4):  # itself, its teammate, its opposite number and the other enemy
            other = robot ^ slot
            out[0], out[1] = (
                score.health[other] / rules.health,
                min(1.0, score.bullets[other] / 400),
            )
            out[2] = score.heat[other] / max(rules.heat_cap, 1.0)
            out[3], out[4] = score.may_move[other], score.may_shoot[other]
            out += 5
        for slot in range(1, 4):
            other = robot ^ slot
            if sight.sees[robot][other]:
                seen, own = cython.address(robots[other].shape), cython.address(body.shape)
                dx, dy = (sight.x[other] - x) * per_metre, (sight.y[other] - y) * per_metre
                out[0] = 1
                out[1], out[2] = (
                    _unit(dx * own.cos + dy * own.sin),
                    _unit(dy * own.cos - dx * own.sin),
                )
                out[3] = seen.cos * own.cos + seen.sin * own.sin
                out[4] = seen.sin * own.cos - seen.cos * own.sin
            out += 5
        for slot in range(6):
            cell = (slot + 3 * team) % 6
            kind = cython.cast(cython.int, score.cell_type[cell])
            swap: cython.int = team & (kind >= RED_HEALTH)  # own colour first
            kind += swap * (2 * (kind & 1) - 1)
            out[0], out[kind] = score.cell_used[cell], 1
            out += 7
        out[0] = 1 - score.time / rules.match_time
        out[1] = _unit(side * (score.damage[0] - score.damage[1]) / (2 * rules.health))
        out += 2


def act(
    actions: DoublePointer,
    fight: FightPointer,
    layout: LayoutPointer,
    robots: BodyPointer,
    robot: cython.int,
) -> cython.void:
    """Take five numbers from -1 to 1: ahead, left, turn, gimbal, and fire if above zero."""
    rules, body = cython.address(layout.rules), cython.address(robots[robot])
    body.command_vx = _unit(actions[0]) * rules.max_speed
    body.command_vy = _unit(actions[1]) * rules.max_side_speed
    body.command_wz = _unit(actions[2]) * rules.max_turn_rate
    fight.aim[robot] = _unit(actions[3]) * rules.gimbal_limit
    fight.trigger[robot] = SHOT_SPEED * (actions[4] > 0)


def reward(score: ScorePointer, lead: float) -> float:
    """Give red's reward for a step before which it led by `lead` damage. Blue's is the negative."""
    outcome = 1 if score.winner == RED_WINS else -1 if score.winner == BLUE_WINS else 0
    return (score.damage[0] - score.damage[1] - lead) / 1000 + outcome


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _unit(value: float) -> float:
    return max(-1.0, min(1.0, value))
