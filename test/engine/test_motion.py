import math
from itertools import combinations

import numpy as np
import pytest

import rm_sim
from rm_sim.engine.movement import advance
from rm_sim.engine.records import Area, Chassis, Shape, pack
from rm_sim.engine.space import Space
from support import shapes


def robot(step=0.05, obstacles=(), **entry):
    robots = [{"name": "r", "pose": [0, 0, 0], **entry}]
    return rm_sim.load({"step": step, "obstacles": list(obstacles), "robots": robots})


@pytest.mark.parametrize("step", [0.01, 0.05, 0.5])
def test_a_constant_twist_follows_its_exact_arc(step):
    sim = robot(step)
    sim.command("r", vx=1.0, wz=0.5)
    sim.step(round(2 / step))
    assert sim.pose("r") == pytest.approx((2 * math.sin(1), 2 * (1 - math.cos(1)), 1))


def test_any_stride_agrees_with_plain_trigonometry():
    random = np.random.default_rng(4)
    for _ in range(1000):
        yaw, vx, vy = random.uniform(-math.pi, math.pi, 3)
        wz = random.uniform(0.01, 1) * random.choice([-20, -1.6, 1.6, 20])
        space = Space(pack([]), Area(-9, -9, 9, 9))
        space.add(Chassis(0.4, 0.3, max_speed=9, max_side_speed=9, max_turn_rate=20), (0, 0, yaw))
        space.command(0, vx, vy, wz)
        for _ in range(2):  # the second starts from the heading that the first worked out
            advance(space, 1.0)
        place = complex(vx, vy) * (np.exp(1j * (yaw + 2 * wz)) - np.exp(1j * yaw)) / (1j * wz)
        expected = place.real, place.imag, math.remainder(yaw + 2 * wz, math.tau)
        assert space.state(0)[:3] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("drive", "y"), [("diff", 0), ("omni", 1)])
def test_only_an_omnidirectional_drive_moves_sideways(drive, y):
    sim = robot(drive=drive)
    sim.command("r", vy=1.0)
    sim.step(20)
    assert sim.pose("r") == pytest.approx((0, y, 0))


def test_speed_and_acceleration_are_limited():
    sim = robot(max_speed=2, max_acceleration=1)
    sim.command("r", vx=1e300)
    sim.step(60)  # 40 steps gaining 0.05 m/s each, then 20 at full speed
    assert sim.pose("r")[0] == pytest.approx(0.05 * 0.05 * 40 * 41 / 2 + 2)


@pytest.mark.parametrize("shape", [{"radius": 0.2}, {"size": [0.4, 0.3]}])
def test_no_speed_or_step_passes_through_a_thin_wall(shape):
    sim = robot(1.0, [{"box": [0.001, 10], "at": [5, 0]}], max_speed=1000, **shape)
    sim.command("r", vx=1000)
    sim.step(3)
    assert sim.pose("r")[0] == pytest.approx(4.8, abs=1e-3)


def test_a_body_slides_along_a_wall_of_many_pieces():
    wall = [{"box": [0.5, 1], "at": [n / 2, 0.75]} for n in range(20)]
    sim = robot(obstacles=wall, drive="omni")
    sim.command("r", vx=1.0, vy=1.0)
    sim.step(100)
    assert sim.pose("r") == pytest.approx((5, 0.05, 0), abs=0.02)


@pytest.mark.parametrize(("seed", "step"), [(0, 0.05), (1, 0.05), (2, 0.3), (3, 1.0)])
def test_bodies_never_overlap_or_escape(seed, step):
    random, area = np.random.default_rng(seed), Area(-4, -4, 4, 4)
    fixed = [*area.walls(0.01), *(Shape(*shapes.random_outline(random, 3)) for _ in range(4))]
    space, chassis = Space(pack(fixed), area), []
    while len(chassis) < 8:
        shape = Shape(*shapes.random_outline(random, 3, 1.2))
        if space.obstruction(shape) is None:
            chassis.append(Chassis(*shape[3:6], max_speed=20, max_side_speed=20))
            space.add(chassis[-1], shape[:3])
    for _ in range(60):
        for row in range(8):
            space.command(row, *random.uniform(-8, 8, 3))
        advance(space, step)
        bodies = [each.at(*pose) for each, pose in zip(chassis, space.poses(), strict=True)]
        pairs = [*combinations(bodies, 2), *((body, each) for body in bodies for each in fixed)]
        close = [(a, b) for a, b in pairs if math.dist(a[:2], b[:2]) < a.reach + b.reach]
        assert all(shapes.distance(a, b) >= 0 for a, b in close)
        assert all(area.contains(body.x, body.y) for body in bodies)


def test_a_solid_body_does_not_wrap_into_another():
    area = Area(0, 0, 10, 10)
    space = Space(pack([]), area)
    for x in (9.5, 0.3):
        space.add(Chassis(radius=0.4, wrap=area), (x, 5, 0))
    space.command(0, 1, 0, 0)
    for _ in range(20):
        advance(space, 0.1)
    assert space.state(0)[0] > 9.8


def test_a_move_is_cut_short_exactly_when_small_steps_would_touch():
    random, touched = np.random.default_rng(7), 0
    for _ in range(60):
        mover, other = (Shape(*shapes.random_outline(random, 2)) for _ in range(2))
        if shapes.distance(mover, other) < 0.01:
            continue
        way = np.subtract(other[:2], mover[:2]) + random.uniform(-1.5, 1.5, 2)
        is_blocked = any(
            shapes.distance(mover.moved(*way * n / 100), other) < 0 for n in range(101)
        )
        space = Space(pack([other]), Area(-4, -4, 4, 4))
        space.add(Chassis(*mover[3:6], max_speed=99, max_side_speed=99), mover[:3])
        cos, sin = math.cos(mover.yaw), math.sin(mover.yaw)
        space.command(0, way[0] * cos + way[1] * sin, way[1] * cos - way[0] * sin, 0)
        advance(space, 1.0)
        assert (math.dist(space.state(0)[:2], mover[:2] + way) > 1e-9) == is_blocked
        touched += is_blocked
    assert touched > 15
