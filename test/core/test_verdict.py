"""What a test always checks, when it ends, and when it is refused."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rm_sim
from rm_sim import ScenarioError
from rm_sim.core.under_test import refuse_untestable
from support.sims import broken, load, outcome_of


class Still(rm_sim.Controller):
    def act(self, observation):
        return 0.0, 0.0, 0.0


class Onward(rm_sim.Controller):
    def act(self, observation):
        return 1.0, 0.0, 0.0


def hall(controller, length=40, **more):
    """The robot is within the tolerance of its goal after 2 s at 1 m/s."""
    robot = {"name": "r", "pose": [0, 0, 0], "radius": 0.25, "max_speed": 1}
    robot |= {"goal": [2.49, 0], "goal_tolerance": 0.5, "controller": controller}
    return {"world": {"size": [length, 6]}, "robots": [robot]} | more


def test_a_robot_that_crashes_just_after_its_goal_fails():
    outcome = outcome_of(hall(Onward, length=6))
    assert broken(outcome) == ["max_caused_contacts"]
    assert "drove into the outer wall at 1.00 m/s" in outcome.problems[0]


def test_a_test_ends_when_the_robot_has_stood_for_a_second_or_five_after_its_arrival():
    assert outcome_of(hall(Onward)).summary["sim_time"] == 7
    assert outcome_of(hall(Onward, duration=3)).summary["sim_time"] == 7
    assert 3 <= outcome_of(hall("straight")).summary["sim_time"] < 3.6
    assert outcome_of(hall("straight", duration=9)).summary["sim_time"] == 9


def test_a_robot_must_reach_its_goal_and_cause_no_contact_unless_that_is_turned_off():
    assert broken(outcome_of(hall(Still, duration=3))) == ["goal_within"]
    assert not outcome_of(hall(Still, duration=3, expect=[{"goal_within": None}])).problems
    assert not outcome_of(hall(Onward, 6, expect=[{"max_caused_contacts": None}])).problems
    assert not outcome_of(hall(Onward, 6, expect=[{"max_caused_contacts": 1}])).problems
    assert not outcome_of(hall(Onward, 6, duration=5), under_test=None).problems


def test_a_deadline_that_the_duration_cuts_short_is_neither_met_nor_broken():
    outcome = outcome_of(hall(Onward, duration=1, expect=[{"goal_within": 5}]))
    assert (outcome.status, broken(outcome)) == ("undecided", [])
    assert outcome.problems[0].startswith("goal_within: 5 was not decided")


def test_a_run_with_no_duration_waits_for_a_deadline_past_the_default_one():
    outcome = outcome_of(hall(Still, step=0.5, expect=[{"goal_within": 200}]), under_test=None)
    assert (outcome.status, outcome.summary["sim_time"]) == ("failed", 200)


def test_a_second_robot_with_limits_and_no_goal_is_checked_throughout():
    scenario = hall("straight", expect=[{"max_contacts": 0}])
    scenario["robots"].append({"name": "b", "pose": [0, 2, 0], "controller": Onward})
    (failure,) = outcome_of(scenario).summary["failures"]
    assert (failure["robot"], round(failure["time"])) == ("b", 20)


def test_a_robot_that_is_spawned_into_a_test_is_under_test():
    sim = load(hall("straight", 6, under_test=["r"]))
    sim.spawn("robot", name="late", pose=[2, 2, 0], controller=Onward)
    sim.step(60)
    assert [each["robot"] for each in sim.summary()["failures"]] == ["late"]


def test_a_goal_behind_a_wall_is_not_reached():
    scenario = hall(Onward, obstacles=[{"box": [0.02, 2], "at": [2.3, 0]}], duration=4)
    assert "0.45 m from its goal, behind a wall" in outcome_of(scenario).problems[-1]


def door(width):
    side = 3 - width / 2
    return [{"box": [0.1, side], "at": [1, sign * (3 - side / 2)]} for sign in (1, -1)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"robots.r.goal": [0.3, 0]}, "starts at its goal"),
        ({"obstacles": [{"box": [0.02, 6], "at": [2.3, 0]}]}, "cannot reach its goal"),
        ({"obstacles": door(0.3)}, "cannot reach its goal"),
        ({"under_test": []}, "nothing to check"),
        ({"expect": [{"goal_within": None, "max_caused_contacts": None}]}, "nothing to check"),
        ({"duration": 0}, "checks nothing"),
        ({"under_test": ["rr"]}, "no robot named rr"),
    ],
)
def test_a_test_that_would_mean_nothing_is_refused(changes, message):
    with pytest.raises(ScenarioError, match=message):
        refuse_untestable(load(hall(Still, under_test=["r"]), overrides=changes).world)


def test_a_door_that_the_robot_only_just_fits_through_is_no_reason_to_refuse():
    scenario = hall("straight", under_test=["r"], obstacles=door(0.51))
    refuse_untestable(load(scenario).world)
    assert not outcome_of(scenario).problems


def on_map(columns, resolution=0.05, **world):
    pixels = np.full((round(2 / resolution), round(5 / resolution)), 254, np.uint8)
    pixels[:, columns] = 205
    Image.fromarray(pixels).save("site.pgm")
    Path("site.yaml").write_text(
        f"{{image: site.pgm, resolution: {resolution}, origin: [-1, -1, 0], negate: 0, "
        "free_thresh: 0.196, occupied_thresh: 0.65}"
    )
    return broken(outcome_of(hall("straight", world={"map": "site.yaml", **world}, duration=4)))


def test_unexplored_space_is_no_floor_unless_the_scenario_says_so():
    assert on_map(slice(35, 45)) == on_map(2, resolution=1) == ["max_unexplored"]
    assert on_map(slice(35, 45), unknown="free") == []
    assert on_map(slice(35, 45), unknown="solid") == ["max_caused_contacts", "goal_within"]


def test_thin_stripes_of_unknown_cells_do_not_count():
    stripes = [30, 31, 32, 40, 42, 44, 45]
    assert on_map(stripes) == on_map(stripes, unknown="solid") == []
