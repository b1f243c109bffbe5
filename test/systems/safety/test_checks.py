"""Each key of `expect`, and the margin that it gives the search."""

import math
import pickle
from pathlib import Path

import pytest

import rm_sim
from rm_sim import ScenarioError
from rm_sim.errors import UserCodeError
from support.sims import broken, outcome_of

ROBOT = {"name": "r", "pose": [-3, 0, 0], "radius": 0.2, "max_speed": 1}


def passing(expect, side=1.0):
    """The robot drives at 1 m/s past a person who stands to one side, and arrives after 4 s."""
    robot = ROBOT | {"goal": [1.5, 0], "goal_tolerance": 0.5}
    person = {"name": "p", "pose": [0, side, 0], "loop": False}
    sim = rm_sim.load({"robots": [robot], "visitors": [person], "expect": [expect]})
    sim.command("p")
    sim.command("r", vx=1)
    sim.step(90)
    return sim.summary()


def margins(expect, side=1.0):
    return passing(expect, side)["verdict"]["margins"]["r"]


@pytest.mark.parametrize("naming", [{}, {"robot": "r"}, {"vehicle": "r"}])
def test_the_margin_of_a_limit_is_what_was_left_of_it(naming):
    assert margins({"min_distance": 0.3, "goal_within": 5} | naming) == pytest.approx(
        {"min_distance": 0.25, "goal_within": 0.2}, abs=0.011
    )


def test_the_margin_of_a_count_is_the_gap_and_then_minus_the_impact():
    assert margins({"max_collisions": 0})["max_collisions"] == pytest.approx(0.55)
    assert margins({"max_collisions": 0}, 0)["max_collisions"] == pytest.approx(-1)
    assert min(margins({"max_collisions": 5}, 0).values()) >= 0


@pytest.mark.parametrize(
    ("expect", "time"),
    [
        ({"max_speed": 1}, None),
        ({"max_speed": 0.99}, 0.05),
        ({"max_speed": 0.3, "within": 0.54}, None),
        ({"max_speed": 0.3, "within": 0.79}, 2.3),  # the centres are 1.24 m apart at x = -0.73
    ],
)
def test_a_speed_limit_holds_everywhere_or_near_people(expect, time):
    assert [each["time"] for each in passing(expect)["failures"]] == ([time] if time else [])


def test_a_speed_limit_sees_a_person_who_is_passed_within_one_step():
    robot = ROBOT | {"pose": [-1, 0, 0], "max_speed": 2}
    scenario = {"step": 1, "robots": [robot], "visitors": [{"name": "p", "pose": [0, 0.5, 0]}]}
    sim = rm_sim.load(scenario | {"expect": [{"max_speed": 1, "within": 0.1}]})
    sim.command("p")
    sim.command("r", vx=2)
    sim.step()
    assert sim.summary()["failures"][0]["message"].endswith("moved at 2.00 m/s, 0.05 m from p")


def test_the_speed_is_that_of_the_fastest_corner():
    robot = {"name": "r", "pose": [0, 0, 0], "size": [0.8, 0.6]}
    sim = rm_sim.load({"robots": [robot], "expect": [{"max_speed": 0.9}]})
    sim.command("r", wz=2)
    sim.step()
    assert sim.summary()["verdict"]["margins"]["r"]["max_speed"] == pytest.approx(-0.1)


@pytest.mark.parametrize(
    ("expect", "time"),
    [
        ({"metric": "path_length", "at_most": 4.5}, None),
        ({"metric": "path_length", "at_most": 2}, 2.05),
        ({"metric": "path_length", "at_least": 4, "at_most": 5}, None),
        ({"metric": "path_length", "at_least": 5}, 4.5),
        ({"metric": "time_to_reach_goal", "at_most": 5}, None),
        ({"metric": "minimum_distance_to_obstacles", "at_least": 1}, None),
        ({"metric": "group_social_space_intrusions", "at_most": 100}, 4.5),  # it has no value
    ],
)
def test_a_metric_is_judged_at_the_end_and_fails_where_it_crossed(expect, time):
    assert [each["time"] for each in passing(expect)["failures"]] == ([time] if time else [])


def test_a_vehicles_metric_can_be_limited():
    scenario = {"light": {"vehicles": [{"name": "v"}]}, "duration": 1}
    expect = [{"metric": "avg_light", "at_least": 1e9}, {"metric": "contacts", "at_most": 9}]
    assert broken(outcome_of(scenario | {"expect": expect}, under_test=[])) == ["avg_light"]


@pytest.mark.parametrize(
    ("twist", "is_stuck"),
    [
        (lambda time: {}, True),
        (lambda time: {"wz": 2}, True),
        (lambda time: {"vx": 0.3 if time % 1 < 0.5 else -0.3}, True),
        (lambda time: {"vx": -0.2}, False),  # a detour
        (lambda time: {"vx": 0.02}, False),
        (lambda time: {"vx": 1 if time < 3 else 0}, False),  # it has arrived
    ],
)
def test_a_robot_is_stuck_if_it_gets_neither_closer_nor_anywhere_new(twist, is_stuck):
    sim = rm_sim.load({"robots": [ROBOT | {"goal": [0, 0]}], "expect": [{"max_stuck": 4}]})
    for step in range(200):
        sim.command("r", **twist(step / 20))
        sim.step()
    assert bool(sim.summary()["failures"]) == is_stuck


RULES = """
import rm_sim

class KeepsAway(rm_sim.Check):
    def margin(self, robot):
        assert robot.people[0] == ("p", robot.gap("p")) and robot.name == "r"
        assert abs(robot.speed - robot.velocity[0]) < 1e-9
        assert abs(robot.pose[0] + 3 - robot.time) < 1e-9
        return robot.gap("p") - 0.79

    def message(self, robot):
        return "came too near"

class Silent(rm_sim.Check):
    def margin(self, robot):
        pass

class Yes(rm_sim.Check):
    def margin(self, robot):
        return False

class Typo(rm_sim.Check):
    def margin(self, robot):
        return robot.gap("q")
"""


def test_a_users_check_sees_the_truth_after_every_step():
    Path("rules.py").write_text(RULES)
    summary = passing({"check": "rules.py:KeepsAway"})
    (failure,) = summary["failures"]
    assert failure["message"] == "KeepsAway broke at 2.30 s, at (-0.70, 0.00): r came too near"
    assert summary["verdict"]["margins"]["r"]["KeepsAway"] == pytest.approx(-0.24)


@pytest.mark.parametrize(
    ("name", "message"),
    [("Silent", "returned None"), ("Yes", "returned False"), ("Typo", r"no body.*rules.py:24")],
)
def test_a_check_that_gives_no_number_is_an_error_and_not_a_pass(name, message):
    Path("rules.py").write_text(RULES)
    with pytest.raises(UserCodeError, match=message):
        passing({"check": f"rules.py:{name}"})


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ({"within": 1}, "belongs to max_speed"),
        ({"metric": "path_length"}, "Add at_most or at_least"),
        ({"metric": "path_lenght", "at_most": 1}, "Did you mean path_length"),
        ({"check": "nowhere:Rule"}, "no module nowhere"),
        ({"max_unexplored": 0}, "needs a map"),
    ],
)
def test_an_entry_that_could_check_nothing_is_refused(expect, message):
    with pytest.raises(ScenarioError, match=message):
        passing(expect)


def test_a_spawned_robot_is_checked_from_when_it_appears_and_so_is_a_copy():
    expect = [{"max_contacts": 0, "goal_within": 2}]
    robot = ROBOT | {"goal": [-3, 0]}
    sim = rm_sim.load({"world": {"size": [8, 8]}, "robots": [robot], "expect": expect})
    sim.step(60)
    sim.spawn("robot", name="late", pose=[3, 0, 0], goal=[0, 3], radius=0.25)
    sim = pickle.loads(pickle.dumps(sim))
    sim.command("late", vx=1)
    sim.step(60)
    failures = [(f["robot"], f["expectation"], f["time"]) for f in sim.summary()["failures"]]
    hit = pytest.approx(3.75, abs=0.051)
    assert failures == [("late", "max_contacts", hit), ("late", "goal_within", 5)]


def test_a_robot_that_takes_a_deleted_ones_name_starts_afresh():
    sim = rm_sim.load({"robots": [ROBOT | {"goal": [-3, 0]}]})
    sim.delete("r")
    sim.spawn("robot", name="r", pose=[0, 0, 0], goal=[4, 0])
    safety = sim.summary()["safety"]
    assert (safety["r#1"]["completed"], safety["r"]["completed"]) == (True, False)
    assert math.isclose(safety["r"]["final_distance_to_target"], 4)
