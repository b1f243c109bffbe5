"""Reading a simulation, editing what was read, or making a call that is refused changes nothing."""

import pickle
from contextlib import suppress

import numpy as np
import pytest

import rm_sim

SITE = {
    "world": {"size": [24, 20]},
    "robots": [
        {"name": "r", "pose": [-11, 8, 3], "goal": [-12, 8], "controller": "straight"}
        | {"lidar": {"beams": 9, "noise": 0.01, "rate": 4}, "imu": {"rate": 3, "noise": 0.1}}
    ],
    "visitors": [{"count": 2, "group": "pair"}],
    "light": {"origin": [-6, -5], "size": [6, 6], "vehicles": [{"lamp": {}, "noise": 0.1}]},
    "arena": {"origin": [0, 0], "red": "hunter", "blue": "random"},
    "expect": [{"robot": "r", "max_contacts": 0}],
}


def wreck(value):
    """Empty everything within a value that can be changed."""
    if isinstance(value, np.ndarray):
        with suppress(ValueError):
            value.fill(0)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            wreck(item)
        if not isinstance(value, tuple):
            value.clear()
    elif hasattr(value, "__dataclass_fields__"):
        wreck([getattr(value, name) for name in value.__dataclass_fields__])


def read_everything(sim):
    found = [sim.summary() | {"wall_time": 0}, sim.events, sim.names, sim.lights, sim.scans()]
    found += [sim.light_at(-6, -5), sim.is_finished, sim.state_hash]
    with suppress(rm_sim.ScenarioError):
        found.append(sim.referee)
    for name in sim.names:
        found += [sim.pose(name), sim.velocity(name), sim.status(name), sim.observe(name)]
    return found


@pytest.mark.parametrize("scenario", [SITE, "full", "arena", "chase"])
def test_a_run_is_the_same_however_it_is_read(scenario):
    read, unread = rm_sim.load(scenario), rm_sim.load(scenario)
    for _ in range(40):
        wreck(read_everything(read))
        read.step()
    read.render(64)
    wreck([read.trace(0), read_everything(read)])
    unread.step(40)
    assert repr(read_everything(read)) == repr(read_everything(unread))


def test_refused_calls_leave_no_trace():
    refused, plain = rm_sim.load(SITE), rm_sim.load(SITE)
    calls = [
        lambda: refused.spawn("vehicle", pose=[50, 0, 0]),
        lambda: refused.spawn("vehicle", name="r"),
        lambda: refused.spawn("vehicle", wiring={"matrix": [[1], [1]]}),
        lambda: refused.spawn("robot", pose=[12, 0, 0], odom_drift=0.1, imu={}),
        lambda: refused.spawn("robot", namespace="r"),
        lambda: refused.spawn("robot", controller="nowhere:Nothing"),
        lambda: refused.spawn("visitor", pose=[12, 0, 0], group="pair"),
        lambda: refused.teleport("r", 12, 0),
        lambda: refused.command("r", vx=float("nan")),
        lambda: refused.add_light(-6, -5, color="plaid"),
        lambda: refused.move_light(0, 50, 0),
        lambda: refused.fire("r"),
        lambda: refused.delete("nobody"),
        lambda: refused.reset(-1),
        lambda: refused.animate(1, width=1),
    ]
    for call in calls:
        with pytest.raises(rm_sim.ScenarioError):
            call()
    for sim in (refused, plain):
        sim.spawn("vehicle", lamp={})  # its light shows the colour that it was given
        sim.spawn("robot")
        sim.spawn("visitor", group="pair")
        sim.step(20)
    assert repr(read_everything(refused)) == repr(read_everything(plain))


def test_a_pickle_of_another_release_is_refused(monkeypatch):
    sim = rm_sim.load({})
    with monkeypatch.context() as patch:
        patch.setattr(rm_sim, "__version__", "9.0.0")
        data = pickle.dumps(sim)
    with pytest.raises(rm_sim.ScenarioError, match=r"pickled by rm_sim 9\.0\.0, and this is"):
        pickle.loads(data)
