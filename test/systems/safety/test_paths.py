"""What is reported of a body is what it did along its path, whatever the step."""

import math

import pytest

import rm_sim

STEPS = 0.02, 0.05, 0.1, 0.25, 0.5


def drive(scenario, seconds, *twist):
    sim = rm_sim.load(scenario)
    sim.command("r", *twist)
    sim.step(round(seconds / scenario["step"]))
    return sim, sim.summary()["safety"]["r"]


def test_lengths_distances_and_contacts_agree_with_shapely():
    pytest.importorskip("shapely")
    from support.paths import check_scene

    met = [bool(check_scene(seed)) for seed in (*range(30), 11538)]
    assert 5 < sum(met) < 26


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("shape", [{"radius": 0.2}, {"size": [0.4, 0.4], "drive": "omni"}])
def test_a_robot_that_slides_along_a_wall_reports_its_true_speed_and_way(step, shape):
    angle = math.radians(70)
    is_disc = "radius" in shape
    robot = {"name": "r", "pose": [0, -0.201, angle * is_disc]} | shape
    scenario = {"step": step, "robots": [robot], "obstacles": [{"box": [40, 1], "at": [0, 0.5]}]}
    twist = (1, 0) if is_disc else (math.cos(angle), math.sin(angle))
    sim, metrics = drive(scenario, 10, *twist)
    assert math.hypot(*sim.velocity("r")[:2]) == pytest.approx(math.cos(angle))
    assert metrics["path_length"] == pytest.approx(10 * math.cos(angle), abs=0.002)
    assert metrics["avg_robot_linear_speed"] == pytest.approx(math.cos(angle), abs=0.001)
    assert metrics["obstacle_collisions"] == 1


def test_sliding_towards_a_person_is_approaching():
    scenario = {
        "step": 0.05,
        "robots": [{"name": "r", "pose": [0, -0.201, math.radians(75)]}],
        "obstacles": [{"box": [40, 1], "at": [0, 0.5]}],
        "visitors": [{"pose": [2, -0.3, 0]}],
        "external": {"visitor_0": {}},
    }
    _, metrics = drive(scenario, 5.8, 1)
    assert metrics["minimum_approach_distance"] == pytest.approx(0.059, abs=0.003)


@pytest.mark.parametrize("step", STEPS)
def test_three_posts_are_three_collisions(step):
    posts = [{"disc": 0.03, "at": [1 + 0.5 * n, 0.22 - 0.01 * n]} for n in range(3)]
    scenario = {"step": step, "obstacles": posts, "robots": [{"name": "r", "pose": [0, 0, 0]}]}
    assert drive(scenario, 2, 2)[1]["obstacle_collisions"] == 3


@pytest.mark.parametrize("step", STEPS)
def test_a_goal_and_a_person_that_are_passed_between_two_steps_are_seen(step):
    robot = {"name": "r", "pose": [0, 0, 0], "goal": [2.5, 0]}
    person = {"pose": [2.5, 0.6, 0], "loop": False}
    _, metrics = drive({"step": step, "robots": [robot], "visitors": [person]}, 3, 2)
    assert metrics["completed"]
    assert metrics["minimum_distance_to_people"] == pytest.approx(0.15, abs=0.002)


def test_a_limit_on_speed_keeps_the_direction():
    robot = {"name": "r", "pose": [0, 0, 0], "drive": "omni", "max_speed": 1}
    sim, _ = drive({"step": 0.05, "robots": [robot]}, 1, 3, 1)
    assert sim.pose("r")[:2] == pytest.approx((3 / math.sqrt(10), 1 / math.sqrt(10)))


def test_acceleration_is_limited_over_the_ground_while_the_body_spins():
    robot = {"name": "r", "pose": [0, 0, 0], "drive": "omni", "max_acceleration": 4}
    sim = rm_sim.load({"robots": [robot]})
    for _ in range(100):
        yaw = sim.pose("r")[2] + 6 * 0.025
        sim.command("r", 2 * math.cos(yaw), -2 * math.sin(yaw), 6)
        sim.step()
    assert sim.pose("r")[:2] == pytest.approx((10 - 2**2 / (2 * 4), 0), abs=0.1)
