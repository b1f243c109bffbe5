"""A simulation can be copied, pickled and interrupted, and then continues with the same hash."""

import copy
import pickle
import signal
import subprocess
import sys

import pytest

import rm_sim

ROBOTS = {
    "world": {"size": [8, 8]},
    "obstacles": [{"polygon": [[1, 1], [2, 1], [1, 2]]}],
    "visitors": 4,
    "robots": [
        {
            "pose": [-3, -3, 0.8],
            "goal": [3, 3],
            "footprint": [[0.4, 0], [-0.2, 0.2], [-0.2, -0.2]],
            "controller": "straight",
            "lidar": {"beams": 30, "noise": 0.01},
            "odom_drift": 0.02,
        }
    ],
    "expect": [{"max_contacts": 0}],
}
# Beside obstacles as small as a fine map's cells, the metrics remember their last search.
SPECKLED = ROBOTS | {"obstacles": [{"at": [x, 0.5], "box": [0.01, 0.01]} for x in range(-3, 4)]}
SCENARIOS = {"robots": ROBOTS, "speckled": SPECKLED}
SCENARIOS |= {name: name for name in ("full", "chase", "wirings")}
CONTINUE = """
import pickle, sys
sims = pickle.load(sys.stdin.buffer)
for sim in sims:
    sim.step(200)
pickle.dump([sim.summary() for sim in sims], sys.stdout.buffer)
"""


def results(summary):
    return summary | {"wall_time": 0}


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("steps", [0, 77])
def test_a_copy_continues_as_the_original_does_and_leaves_it_alone(name, steps):
    sim = rm_sim.load(SCENARIOS[name])
    sim.step(steps)
    twin, before = copy.deepcopy(sim), results(sim.summary())
    twin.step(120)
    assert results(sim.summary()) == before
    sim.step(120)
    assert (results(twin.summary()), twin.events) == (results(sim.summary()), sim.events)
    twin.reset()
    assert twin.state_hash == rm_sim.load(SCENARIOS[name]).state_hash


def test_a_pickle_continues_in_another_process():
    sims = [rm_sim.load(scenario) for scenario in SCENARIOS.values()]
    for sim in sims:
        sim.step(50)
        sim.render(64)
    done = subprocess.run(
        [sys.executable, "-c", CONTINUE],
        input=pickle.dumps(sims),
        stdout=subprocess.PIPE,
        check=True,
    )
    for sim, summary in zip(sims, pickle.loads(done.stdout), strict=True):
        sim.step(200)
        assert results(summary) == results(sim.summary())


def presses_ctrl_c(times):
    class Driver(rm_sim.Controller):
        def act(self, observation):
            for _ in range(times if round(observation.time, 2) == 0.5 else 0):
                signal.raise_signal(signal.SIGINT)
            return 1, 0, observation.time

    return rm_sim.load({"light": {"vehicles": [{"controller": Driver}, {}]}})


def test_ctrl_c_stops_between_steps_and_the_run_continues_with_the_same_hash():
    sim, undisturbed = presses_ctrl_c(1), presses_ctrl_c(0)
    with pytest.raises(KeyboardInterrupt):
        sim.step(600)
    assert (sim.time, signal.getsignal(signal.SIGINT)) == (0.5, signal.default_int_handler)
    sim.step(30)
    undisturbed.step(40)
    assert sim.state_hash == undisturbed.state_hash


def test_a_second_ctrl_c_stops_a_controller_at_once():
    with pytest.raises(KeyboardInterrupt) as raised:
        presses_ctrl_c(2).step(600)
    assert "act" in [entry.name for entry in raised.traceback]
