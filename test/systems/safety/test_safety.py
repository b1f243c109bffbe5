import math

import pytest

import rm_sim
from support import shapes
from support.orchards import NOBODY
from support.processes import rm_sim as cli
from support.processes import scenario_file


def scene(people=(), expect=(), **robot):
    """A robot of radius 0.2 at the origin, and visitors of radius 0.25 who move only if told."""
    return {
        "step": 0.1,
        "robots": [{"name": "r", "pose": [0, 0, 0], **robot}],
        "visitors": [{"pose": pose} for pose in people],
        "external": {f"visitor_{n}": {} for n in range(len(people))},
        "expect": list(expect),
    }


def drive(sim, *legs):
    for steps, vx, wz in legs:
        sim.command("r", vx=vx, wz=wz)
        sim.step(steps)
    return sim.summary()["safety"]["r"]


def test_motion_metrics():
    metrics = drive(rm_sim.load(scene()), (20, 1, 0.5), (10, 0, -1), (10, 0.005, 0.01))
    expected = {
        "path_length": 2 + 0.005,
        "cumulative_heading_changes": 1 + 1 + 0.01,
        "time_not_moving": 1,
        "avg_robot_linear_speed": 2.005 / 4,
        "avg_robot_angular_speed": 2.01 / 4,
        "avg_acceleration": (10 + 10 + 0.05) / 40,  # three changes of speed, each within a step
        "avg_overacceleration": 2 * (100 + 100 + 0.5) / 40,  # each begins, and ends
    }
    assert {key: metrics[key] for key in expected} == pytest.approx(expected)
    assert metrics["minimum_distance_to_people"] is None
    assert "completed" not in metrics


def test_goal_metrics():
    sim = rm_sim.load(scene(goal=[2, 0.1], goal_tolerance=0.25))
    assert drive(sim, (10, 1, 0))["completed"] is False
    metrics = drive(sim, (20, 1, 0))
    assert (metrics["completed"], metrics["time_to_reach_goal"]) == (True, pytest.approx(1.8))
    assert metrics["minimum_distance_to_target"] == pytest.approx(0.1)
    assert metrics["final_distance_to_target"] == pytest.approx(math.hypot(1, 0.1))


def test_distances_and_intrusions_are_gaps_to_the_closest_person():
    metrics = drive(rm_sim.load(scene([[5.48, 0, 0], [0, 9, 0]])), (50, 1, 0))
    # The gap runs 4.93, 4.83, ... 0.03.
    expected = {
        "minimum_distance_to_people": 0.03,
        "avg_distance_to_closest_person": (4.93 + 0.03) / 2,
        "intimate_space_intrusions": 100 * 5 / 50,
        "personal_space_intrusions": 100 * 7 / 50,
        "social_space_intrusions": 100 * 24 / 50,
        "robot_on_person_collision": 0,
    }
    assert {key: metrics[key] for key in expected} == pytest.approx(expected)


def test_pedestrian_velocities():
    sim = rm_sim.load(scene([[2, 0, 0], [-9, 0, math.pi]]))
    sim.command("visitor_0", vx=0.5)
    sim.command("visitor_1", vx=1.5)
    metrics = drive(sim, (10, 0, 0))
    assert (
        metrics["avg_pedestrian_velocity"],
        metrics["avg_closest_pedestrian_velocity"],
    ) == pytest.approx((1, 0.5))


def test_time_to_collision_counts_only_a_collision_course():
    sim = rm_sim.load(scene([[10.45, 0, math.pi], [3, 0.46, 0]]))
    assert drive(sim, (5, 0, 0))["minimum_time_to_collision"] is None
    sim.command("visitor_0", vx=1)
    assert drive(sim, (20, 1, 0))["minimum_time_to_collision"] == pytest.approx(6 / 2, abs=1e-3)


def test_collisions_are_counted_once_each_by_who_moved_into_whom():
    sim = rm_sim.load(scene([[1, 0, math.pi]]))
    drive(sim, (20, 1, 0), (5, -1, 0), (20, 1, 0), (5, -1, 0))
    sim.command("visitor_0", vx=1)
    metrics = drive(sim, (20, 0, 0))
    assert (metrics["robot_on_person_collision"], metrics["person_on_robot_collision"]) == (2, 1)


def test_time_sharing_a_lane_with_a_worker():
    scenario = scene(pose=[8, -12.05, math.pi / 2]) | {
        "orchard": NOBODY | {"workers": 1},
        "external": {"worker_0": {}},
    }
    sim = rm_sim.load(scenario)
    sim.teleport("worker_0", 4, 30, 0)
    assert drive(sim, (50, 1, 0))["time_sharing_lane"] == pytest.approx(3)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        (
            {"min_distance": 1},
            "min_distance: 1 broke at 1.60 s, at (1.60, 0.00): r came within 0.950 m",
        ),
        ({"max_collisions": 0}, "max_collisions: 0 broke at 2.60 s, at (2.55, 0.00): r drove into"),
        ({"goal_within": 1}, "goal_within: 1 broke at 1.00 s, at (1.00, 0.00): r was still 1.00 m"),
    ],
)
def test_a_broken_expectation_says_which_when_and_where(limit, message):
    sim = rm_sim.load(scene([[3, 0, 0]], [limit], goal=[2, 0]))
    drive(sim, (40, 1, 0))
    (failure,) = sim.summary()["failures"]
    assert failure["message"].startswith(message)


def test_a_run_exits_1_only_if_an_expectation_broke():
    cli("run", scenario_file(scene([[3, 0, 0]], [{"min_distance": 2}])), "--duration", 1)
    failed = cli(
        "run",
        scenario_file(scene(expect=[{"goal_within": 9}], goal=[2, 0])),
        "--duration",
        1,
        status=1,
    )
    assert "UNDECIDED  goal_within: 9" in failed.stdout


@pytest.mark.parametrize("seed", range(3))
def test_distances_in_a_crowd_agree_with_brute_force(seed):
    robots = [{"name": "r", "size": [1, 0.5]}]
    sim, gaps = rm_sim.load({"world": {"size": [9, 9]}, "robots": robots, "visitors": 5}, seed), []
    sim.command("r", vx=0.7, wz=0.5)
    for _ in range(101):
        people = [(*sim.pose(name), 0, 0, 0.25) for name in sim.names if name != "r"]
        gaps.append(min(shapes.distance((*sim.pose("r"), 1, 0.5, 0), each) for each in people))
        metrics = sim.summary()["safety"]["r"]
        sim.step()
    assert 0 <= min(gaps) + 1e-9 - metrics["minimum_distance_to_people"] < 2e-3  # between steps
    assert metrics["avg_distance_to_closest_person"] == pytest.approx(sum(gaps[1:]) / 100)
    assert metrics["personal_space_intrusions"] == sum(0.45 <= gap < 1.2 for gap in gaps[1:])


def test_a_short_time_to_collision_breaks_its_expectation():
    sim = rm_sim.load(scene([[5.5, 0, 0]], [{"min_time_to_collision": 2}]))
    drive(sim, (30, 1, 0))
    assert sim.summary()["failures"] == []
    drive(sim, (5, 1, 0))
    (failure,) = sim.summary()["failures"]
    assert failure["message"].endswith("r was 1.95 s from colliding with a person")


def test_a_robot_that_stands_is_not_blamed_for_a_person_who_walks_into_it():
    limits = {"max_caused_contacts": 0, "min_approach_distance": 1, "max_contacts": 0}
    sim = rm_sim.load(scene([[3.45, 0, math.pi]], [limits]))
    drive(sim, (15, 1, 0))
    sim.command("visitor_0", vx=1)
    metrics = drive(sim, (20, 0, 0))
    assert metrics["minimum_approach_distance"] == pytest.approx(1.5)
    assert (metrics["caused_contacts"], metrics["person_on_robot_collision"]) == (0, 1)
    assert [each["expectation"] for each in sim.summary()["failures"]] == ["max_contacts"]


def test_the_distance_to_obstacles_agrees_with_brute_force():
    discs = [(4, 1, 0, 0, 0, 0.5), (0, 7.2, 0, 0, 0, 0.3), (-3.7, 3, 0, 0, 0, 0.1)]
    obstacles = [{"disc": each[5], "at": each[:2]} for each in discs]
    sim, gaps = rm_sim.load(scene(size=[1, 0.5]) | {"obstacles": obstacles}), []
    for _ in range(150):
        gaps += [shapes.distance((*sim.pose("r"), 1, 0.5, 0), each) for each in discs]
        assert 0 <= min(gaps) + 1e-9 - drive(sim)["minimum_distance_to_obstacles"] < 5e-3
        drive(sim, (1, 1.5, 0.5))


def test_a_limit_on_contacts_may_name_any_body():
    scenario = scene([[3, 0, 0]], [{"robot": "visitor_0", "max_contacts": 0}])
    sim = rm_sim.load(scenario | {"world": {"size": [8, 8]}})
    sim.command("visitor_0", vx=1)
    sim.step(10)
    assert "visitor_0 drove into the outer wall" in sim.summary()["failures"][0]["message"]
