import pytest

from rm_sim import ScenarioError
from rm_sim.core.loader import load_scenario

SCENARIO = {
    "robots": [{"name": "r", "pose": [0, 0, 0], "goal": [5, 0], "max_speed": 1}],
    "visitors": [{"name": "p", "pose": [0, 3, 0]}],
    "vary": {"visitors.p.speed": [1, 2]},
    "fit": {
        "to": "robots.r.max_speed",
        "at": [0.5, 1, 2],
        "scale": {"expect.0.goal_within": [2, 1, 1], "visitors.p.speed": [1, 1, 3]},
    },
    "expect": [{"goal_within": 10}],
}


def read(**changes):
    overrides = {key.replace("__", "."): value for key, value in changes.items()}
    return load_scenario(SCENARIO, overrides).scenario.data


@pytest.mark.parametrize(("speed", "time"), [(0.25, 40), (0.5, 20), (0.8, 12.5), (1, 10), (4, 10)])
def test_a_value_follows_a_power_law_between_and_below_the_entries(speed, time):
    assert read(robots__r__max_speed=speed)["expect"][0]["goal_within"] == time


def test_a_range_is_scaled_and_a_default_counts_as_the_value():
    assert read(robots__r__max_speed=None)["vary"] == {"visitors.p.speed": [3, 6]}


def test_a_value_that_the_user_sets_stays_and_a_stored_scenario_is_not_scaled_again():
    assert read(robots__r__max_speed=0.5, expect__0__goal_within=7)["expect"] == [
        {"goal_within": 7}
    ]
    assert read(robots__r__max_speed=0.5, expect=None)["expect"] == []
    slow = read(robots__r__max_speed=0.5)
    assert load_scenario(slow).scenario.data == slow


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fit__at": [1, 0.5, 2]}, "two or more rising values"),
        ({"fit__at": [1, 2]}, "expected 2 factors"),
        ({"fit__to": "robots.r.max_sped"}, "no number at robots.r.max_sped"),
    ],
)
def test_a_bad_table_is_refused(changes, message):
    with pytest.raises(ScenarioError, match=message):
        read(**changes)
