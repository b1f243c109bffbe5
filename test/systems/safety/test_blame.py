"""A robot of radius 0.25 at the origin, and a person of the same size, both driven by hand."""

import math

import pytest

import rm_sim


def meeting(person, step=0.05, **robot):
    own = {"name": "r", "pose": [0, 0, 0], "radius": 0.25, "drive": "omni"} | robot
    scenario = {"step": step, "robots": [own], "visitors": [{"name": "p", "pose": person}]}
    sim = rm_sim.load(scenario | {"expect": [{"max_caused_contacts": 0}]})
    sim.command("p", vx=1)
    return sim


def drive(sim, seconds, **twist):
    sim.command("r", **twist)
    end = sim.time + seconds
    while sim.time < end - 1e-9:
        sim.step()


def counts(sim):
    metrics = sim.summary()["safety"]["r"]
    return metrics["contacts"], metrics["caused_contacts"]


@pytest.mark.parametrize("step", [0.01, 0.05, 0.1])
@pytest.mark.parametrize(("standing", "caused"), [(0.25, 1), (0.45, 1), (0.65, 0)])
def test_a_robot_must_have_stood_for_half_a_second(step, standing, caused):
    sim = meeting([0.5 + 2 + standing, 0, math.pi], step)
    drive(sim, 1, vx=1)
    drive(sim, 1)
    assert counts(sim) == (1, caused)
    assert not caused or "had stopped less than 0.5 s" in sim.summary()["failures"][0]["message"]


def test_a_robot_that_has_stood_since_the_start_is_blameless():
    sim = meeting([0.6, 0, math.pi])
    drive(sim, 1)
    assert counts(sim) == (1, 0)


@pytest.mark.parametrize(("degrees", "caused"), [(0, 0), (55, 0), (65, 1), (90, 1), (180, 1)])
def test_a_robot_that_is_struck_must_be_driving_away(degrees, caused):
    vx, vy = 0.1 * math.cos(math.radians(degrees)), 0.1 * math.sin(math.radians(degrees))
    sim = meeting([vx - 1.5, vy, 0])  # after 1 s, the person is straight behind it
    drive(sim, 1.1, vx=vx, vy=vy)
    assert counts(sim) == (1, caused)


@pytest.mark.parametrize(("wz", "caused"), [(0.07, 0), (0.09, 1)])
def test_rest_is_judged_by_the_fastest_point_of_the_outline(wz, caused):
    sim = meeting([1.5, 0, math.pi])
    drive(sim, 1.1, wz=wz)
    assert counts(sim) == (1, caused)


def test_backing_off_at_the_last_moment_is_not_being_struck_from_behind():
    sim = meeting([2.7, 0, math.pi])
    drive(sim, 1, vx=1)
    drive(sim, 0.5, vx=-0.1)
    assert counts(sim) == (1, 1)


def test_creeping_into_somebody_is_a_fault_however_slowly():
    sim = meeting([0.51, 0, math.pi])
    sim.command("p")
    drive(sim, 1, vx=0.015)
    assert counts(sim) == (1, 1)


def test_pressing_on_after_being_touched_is_a_fault():
    sim = meeting([0.6, 0, math.pi])
    drive(sim, 1)
    sim.command("p")
    drive(sim, 1, vx=0.2)
    assert counts(sim) == (1, 1)
    assert "pressed on" in sim.summary()["failures"][0]["message"]


def test_a_failure_says_what_was_hit_by_whose_fault_and_how_fast():
    sim = meeting([3, 0, math.pi])
    drive(sim, 1, vx=2)
    assert sim.summary()["failures"][0]["message"].endswith(
        "r drove into p at 2.00 m/s, closing at 3.00 m/s, by its own fault: "
        "it was moving towards the contact"
    )
