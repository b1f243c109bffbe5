import numpy as np
import pytest

from rm_sim.core.world import KEPT_EVENTS
from support import sims


def test_the_log_is_bounded_and_says_so_but_keeps_rare_events_and_exact_counts():
    sim = sims.load({"robots": [{"name": "r", "pose": [1, 2, 0]}]})
    sim.world.add_event("rare", ["r"], size=np.float32(0.5))
    for number in range(KEPT_EVENTS + 500):
        sim.world.add_event("common", number=number)
        if number % 1000 == 0:
            sim.step()
    sim.step(2)
    with pytest.warns(RuntimeWarning, match="dropped all but the newest 100,000 common events"):
        first, *rest = sim.events
    assert first == (0, "rare", ("r",), 1, 2, {"size": 0.5})
    assert type(first.details["size"]) is float
    numbers = [event.details["number"] for event in rest]
    assert numbers == list(range(500, KEPT_EVENTS + 500))
    assert sim.world.events.counts == {"rare": 1, "common": KEPT_EVENTS + 500}
    assert sim.world.events.latest == sim.world.events.pending == []
    sim.reset()
    assert sim.events == []


def test_reaching_a_goal_is_one_event():
    sim = sims.load({"robots": [{"name": "r", "pose": [0, 0, 0], "goal": [1.02, 0]}]})
    sim.command("r", vx=1)
    sim.step(40)
    assert [event[:3] for event in sim.events] == [(0.8, "goal", ("r",))]


def test_more_than_ten_thousand_contacts_are_all_kept():
    robots = [{"pose": [1.78, row - 75, 0]} for row in range(150)]
    sim = sims.load({"world": {"size": [4, 160]}, "robots": robots})
    for speed in (1.5, -1) * 70:
        for name in sim.names:
            sim.command(name, vx=speed)
        sim.step()
    assert [event.kind for event in sim.events] == ["contact"] * 10_500
