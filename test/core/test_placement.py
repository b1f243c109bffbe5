"""Bodies with no pose start where they matter, and a refused pose comes with a free one."""

import json
import math
import re
from itertools import combinations

import numpy as np
import pytest

import rm_sim
from support.maps import write_map

ROBOT = {"name": "robot", "pose": [-5, 0, 0]}


def walls(half, x=0):
    """Return the four walls of a shut room, which are 0.1 m thick."""
    long, tall = [2 * half, 0.1], [0.1, 2 * half]
    sides = (long, x, half), (long, x, -half), (tall, x + half, 0), (tall, x - half, 0)
    return [{"box": box, "at": at} for box, *at in sides]


def drawn_plan():
    """Write a map of a shut 12 m room in the middle of a white 20 m sheet."""
    grey = np.full((200, 200), 255)
    grey[39:161, 39:161] = 0
    grey[40:160, 40:160] = 255
    return write_map(grey, origin=[-10, -10, 0])


def people(sim):
    return np.array([sim.pose(name) for name in sim.names if name.startswith("visitor")])


@pytest.mark.parametrize("entry", [{}, {"waypoints": [[0, -4], [0, 4]]}, {"group": "party"}])
@pytest.mark.parametrize("is_map", [False, True])
def test_people_start_in_the_robots_room_and_a_metre_from_it(is_map, entry):
    site = {"world": {"map": drawn_plan()}} if is_map else {"obstacles": walls(6)}
    sim = rm_sim.load(site | {"robots": [ROBOT], "visitors": [{"count": 30, **entry}]})
    for seed in range(8):
        sim.reset(seed)
        sim.spawn("visitor", **({} if "group" in entry else entry))
        places = people(sim)[:, :2]
        assert np.abs(places).max() < 6
        assert np.hypot(*(places - (-5, 0)).T).min() >= 0.2 + 1 + 0.25


def test_waypoints_count_for_more_than_the_robots_room():
    visitors = [{"count": 6, "waypoints": [[0, 0], [9.2, 0], [10, 1.8]]}, {"count": 6}]
    site = {"obstacles": walls(6) + walls(2, x=10), "robots": [ROBOT], "visitors": visitors}
    places = people(rm_sim.load(site))[:, :2]
    assert np.abs(places[:6] - (10, 0)).max() < 2
    assert np.abs(places[6:]).max() < 6


def test_a_robot_that_hugs_a_wall_still_draws_wide_people_to_its_side():
    robot = {"pose": [-5.84, 0, 0], "radius": 0.1}
    site = {"obstacles": walls(6), "robots": [robot], "visitors": [{"count": 5, "radius": 0.8}]}
    assert np.abs(people(rm_sim.load(site))[:, :2]).max() < 6


def test_a_robot_with_no_pose_starts_in_its_goals_room_and_a_metre_from_people():
    site = {"obstacles": walls(2), "robots": [{"name": "r", "goal": [1, 1]}]}
    sim = rm_sim.load(site | {"visitors": [{"pose": [0, 0, 0]}]})
    for seed in range(10):
        sim.reset(seed)
        x, y, _ = sim.pose("r")
        assert max(abs(x), abs(y)) < 2
        assert math.hypot(x, y) >= 0.2 + 1 + 0.25


def test_the_margin_of_a_drawn_plan_is_not_taken_for_the_building():
    for sim in (
        rm_sim.load(drawn_plan(), overrides={"visitors": 5}),
        rm_sim.load({"world": {"map": drawn_plan()}, "robots": [{}], "visitors": 5}),
    ):
        assert max(abs(value) for name in sim.names for value in sim.pose(name)[:2]) < 6


def test_the_crowd_encounter_starts_nobody_beside_the_robot():
    sim = rm_sim.load("encounters/crowd")
    for seed in range(40):
        sim.reset(seed)
        assert np.hypot(*(people(sim) - sim.pose("robot"))[:, :2].T).min() >= 0.3 + 1 + 0.25


def test_a_room_too_small_for_that_gap_still_loads_with_one_warning(caplog):
    sim = rm_sim.load({"world": {"size": [2, 2]}, "robots": [{"pose": [0, 0, 0]}], "visitors": 3})
    assert np.abs(people(sim)[:, :2]).max() <= 0.75
    assert caplog.text.count("too little room to keep 1 m between robots and people") == 1


def test_a_count_with_a_pose_is_a_crowd_around_it_on_its_side_of_a_wall():
    site = {"world": {"size": [20, 20]}, "obstacles": [{"box": [0.1, 10], "at": [-5.5, 0]}]}
    poses = people(rm_sim.load(site | {"visitors": [{"count": 8, "pose": [-6, 0, 1]}]}))
    assert (len(poses), *poses[0]) == (8, -6, 0, 1)
    assert np.hypot(poses[:, 0] + 6, poses[:, 1]).max() < 1.6
    assert poses[:, 0].max() < -5.5
    assert set(poses[:, 2]) == {1}
    assert min(math.dist(a, b) for a, b in combinations(poses, 2)) >= 0.5


@pytest.mark.parametrize(
    ("robot", "nearest"),
    [
        ({"pose": [4.85, 1, 0.5]}, (4.8, 1)),
        ({"pose": [4.9, -4.9, 0], "size": [1, 0.4]}, (4.5, -4.8)),
        ({"pose": [0.6, 0.8, 0]}, (0.72, 0.96)),
        ({"pose": [5.5, 0, 0]}, (4.8, 0)),
    ],
)
def test_a_refused_pose_comes_with_the_nearest_free_one(robot, nearest):
    site = {"world": {"size": [10, 10]}, "obstacles": [{"disc": 1, "at": [0, 0]}]}
    with pytest.raises(rm_sim.ScenarioError, match="nearest free pose") as raised:
        rm_sim.load(site | {"robots": [robot]})
    pose = json.loads(re.search(r"free pose is (\[.*\])", str(raised.value))[1])
    assert pose == pytest.approx((*nearest, robot["pose"][2]), abs=0.01)
    rm_sim.load(site | {"robots": [robot | {"pose": pose}]})
