"""Every section sees the walls and the bodies of every other.

Each section that has walls fills the corner north-east of (0, 0) with them. Each section that has
bodies can put one anywhere within a few metres of that corner.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

from support import sims
from support.maps import write_map
from support.orchards import NOBODY, actor, run_until


class Member(NamedTuple):
    name: str
    half_length: float
    section: object
    has_lidar: bool = True


IDLE = {"red": "idle", "blue": "idle"}
FIELD = {
    "origin": [-8, -6],
    "size": [16, 13],
    "blocks": [],
    "cells": [[1 + 0.5 * index, 1] for index in range(6)],
    "starts": [[1, 12, 0], [1, 11, 0], [1, 10, 0], [1, 9, 0]],
    "spread": 0,
}
BODIES = {
    "robots": Member(
        "r", 0.3, [{"name": "r", "pose": [-5, -3, 0], "size": [0.6, 0.4], "lidar": {}}]
    ),
    "visitors": Member("v", 0.25, [{"name": "v", "pose": [-5, -1, 0], "loop": False}], False),
    "light": Member(
        "moth",
        0.25,
        {
            "shadows": True,
            "lights": [[2, -1]],
            "vehicles": [{"name": "moth", "pose": [-5, 1, 0], "solid": True}],
        },
        False,
    ),
    "orchard": Member("picker_0", 1.175, NOBODY | {"origin": [0, 30], "pickers": 1}),
    "arena": Member("robot_0", 0.3, FIELD | IDLE),
}
WALLS = {  # each origin allows for the thickness of that section's walls
    "obstacles": [{"box": [8, 6], "at": [4, 3]}],
    "light": {"origin": [10.2, 7.7], "edges": "walls", "lights": 0, "vehicles": 0},
    "orchard": NOBODY | {"origin": [50.5, 50.5]},
    "arena": IDLE | {"origin": [0.1, 0.1]},
}
THINGS = [*product(("map", *WALLS), ["walls"]), *product(BODIES, ["body"])]


def pairs(*sections, kinds=("walls", "body")):
    cases = [
        (own, other, kind)
        for own, (other, kind) in product(sections, THINGS)
        if own != other and kind in kinds
    ]
    return pytest.mark.parametrize(("own", "other", "kind"), cases)


def corner_map(is_large):
    """Draw the corner in cells of 0.5 m. A large map has room for the orchard."""
    half = 170 if is_large else 24
    grey = np.full((2 * half, 2 * half), 254)
    grey[half - 12 : half, half : half + 16] = 0
    return write_map(grey, resolution=0.5, origin=[-half / 2, -half / 2, 0])


def stage(own, other, kind, at, section=None):
    """Load two sections. If the other one offers a body, it stands `at` a place and faces east."""
    scenario = {own: section or BODIES[own].section}
    if other == "map":
        scenario["world"] = {"map": corner_map(own == "orchard")}
    elif other:
        scenario[other] = WALLS[other] if kind == "walls" else BODIES[other].section
    sim = sims.load(scenario)
    if kind == "body":
        stand(sim, BODIES[other].name, *at, 0)
    return sim


def stand(sim, name, *pose):
    sim.teleport(name, *pose)
    sim.command(name)


def face_to_face(own, other, kind):
    """Put the own body at x = -3, facing something whose near side is at x = 0."""
    sim = stage(own, other, kind, (BODIES[other].half_length, 3) if kind == "body" else None)
    stand(sim, BODIES[own].name, -3, 3, 0)
    return sim, BODIES[own]


@pairs(*BODIES)
def test_a_body_stops_at_the_others_and_its_lidar_sees_them(own, other, kind):
    sim, body = face_to_face(own, other, kind)
    sim.step(2)
    if body.has_lidar:
        ranges = sim.scan(body.name)
        assert ranges[len(ranges) // 2] == pytest.approx(3, abs=0.02)
    sim.command(body.name, 1)
    sim.step(70)
    assert sim.pose(body.name)[:2] == pytest.approx((-body.half_length, 3), abs=0.01)


def hits_across_the_corner(sim):
    stand(sim, "robot_0", -2, 3, -math.pi / 4)
    stand(sim, "robot_2", 3, -2, 3 * math.pi / 4)
    for _ in range(3):
        sim.fire("robot_0")
        sim.step(10)
    return sim.summary()["arena"]["robots"][0]["hits"]


def sees_across_the_corner(sim):
    stand(sim, "robot_1", -2, 4, 0)  # what the teammate sees counts too
    sim.step()
    return 2 in [each.robot for each in sim.sense("robot_0/sight").others]


def test_with_nothing_in_the_way_shots_sight_and_light_cross_the_corner():
    sim = stage("arena", None, None, None)
    assert hits_across_the_corner(sim) == 3
    assert sees_across_the_corner(sim)
    assert stage("light", None, None, None).light_at(-1, 3) == pytest.approx(2.5 / 5)


@pairs("arena")
def test_the_others_stop_shots_and_their_walls_stop_sight(own, other, kind):
    sim = stage(own, other, kind, (0.5, 0.5))
    assert hits_across_the_corner(sim) == 0
    assert sees_across_the_corner(sim) == (kind == "body")  # as past the arena's own robots


@pairs("arena")
def test_a_plate_that_meets_the_others_costs_one_collision(own, other, kind):
    at = (BODIES[other].half_length, 3) if kind == "body" else None
    sim = stage(own, other, kind, at, FIELD | IDLE | {"collision_damage": 10})
    sim.teleport("robot_0", -1, 3, 0)
    sim.command("robot_0", 1)
    sim.step(40)
    assert sim.referee.robot_health[0] == 1990


@pairs("light", kinds=["walls"])
def test_the_others_walls_cast_shadows(own, other, kind):
    sim = stage(own, other, kind, None)
    assert sim.light_at(-1, 3) == 0
    assert sim.light_at(-1, -1) == pytest.approx(2.5 / 3)


START, GOAL = (-3, 3.5), (4, -2.5)
MIDWAY = 0.5, 0.5


def arrives_untouched(sim, name, seconds):
    run_until(sim, lambda: math.dist(sim.pose(name)[:2], GOAL) < 0.6, seconds)
    return not [each for each in sim.events if each.kind == "contact"]


@pairs("visitors")
def test_a_visitor_walks_round_the_others(own, other, kind):
    section = [{"name": "v", "pose": [*START, 0], "waypoints": [list(GOAL)], "loop": False}]
    assert arrives_untouched(stage(own, other, kind, MIDWAY, section), "v", 20)


@pairs("robots")
def test_a_careful_robot_drives_round_the_others(own, other, kind):
    robot = {"pose": [*START, -0.7], "goal": list(GOAL), "controller": "careful"}
    section = [BODIES["robots"].section[0] | robot]
    assert arrives_untouched(stage(own, other, kind, MIDWAY, section), "r", 60)


@pairs("orchard")
def test_a_carrier_drives_round_the_others(own, other, kind):
    sim = stage(own, other, kind, MIDWAY, NOBODY | {"origin": [0, 30], "carriers": 1})
    sim.teleport("carrier_0", *START, -0.7)
    sim.step()
    actor(sim, "carrier_0").driver.go([GOAL])
    assert arrives_untouched(sim, "carrier_0", 40)


@pairs("arena")
def test_a_hunter_drives_round_the_others_to_its_ammunition(own, other, kind):
    rules = {"red": "hunter", "blue": "idle", "bullets": [0, 1, 0, 0]}
    cells = [[1 + index, 0.5] for index in range(6)]
    # The types of the cells follow from the seed, wherever the cells are.
    states = stage(own, None, None, None).referee.cell_state_number
    cells[states.index(2)] = [GOAL[0] + 8, GOAL[1] + 6]
    sim = stage(own, other, kind, MIDWAY, FIELD | rules | {"cells": cells})
    sim.command("robot_1")
    sim.teleport("robot_0", *START, -0.7)
    run_until(sim, lambda: sim.referee.remain_bullet[0], 6 if kind == "walls" else 15)


@pairs("arena", kinds=["walls"])
def test_a_bots_route_leads_round_the_others_walls(own, other, kind):
    field = stage(own, other, kind, None).systems["arena"].field
    start, goal = ((x + 8, y + 6) for x, y in (START, GOAL))
    assert not field.is_clear(start, goal)
    corners = np.array([start, *field.route(start, goal)])
    assert tuple(corners[-1]) == goal
    x, y = (np.linspace(corners[:-1], corners[1:], 100).reshape(-1, 2) - (8, 6)).T
    assert np.hypot(np.minimum(x, 0), np.minimum(y, 0)).min() > 0.225  # half a robot's width
