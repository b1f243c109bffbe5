import math
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

import rm_sim
from support.processes import rm_sim as command
from support.processes import scenario_file


def straight(lights, pose=(-5, 0.6, 0), **section):
    """A vehicle that drives straight ahead at 2 m/s."""
    vehicles = [{"name": "v", "pose": pose, "gain": 0}]
    return rm_sim.load({"light": {"lights": lights, "vehicles": vehicles, **section}})


def metrics(sim, steps=0):
    sim.step(steps)
    return sim.summary()["light"]["v"]


def test_passing_a_light_gives_the_metrics_of_the_geometry():
    along = -5 + 0.1 * np.arange(1, 101)
    assert metrics(straight([[0.05, 0]]), 100) == pytest.approx(
        {
            "time_to_light": 2.15,  # the first step past x = 0.05 - 0.8
            "minimum_distance_to_light": 0.6,
            "avg_light": np.mean(2.5 / np.hypot(along - 0.05, 0.6)),
            "path_length": 10,
        }
    )


def test_what_has_not_happened_is_none():
    assert list(metrics(straight([[0, 5]])).values()) == [None, None, None, 0]
    assert list(metrics(straight([]), 10).values()) == [None, None, 0, pytest.approx(1)]
    assert metrics(straight([[0, 5]]), 100)["time_to_light"] is None


def test_starting_at_a_light_takes_no_time():
    assert metrics(straight([[-5, 0]]), 1)["time_to_light"] == 0


def test_wrapping_and_teleporting_add_nothing_to_the_path():
    sim = straight([], pose=(9, 0, 0))
    sim.step(20)
    sim.teleport("v", 0, 5)
    assert metrics(sim, 20)["path_length"] == pytest.approx(4)


def test_a_target_chooses_the_lights_that_count():
    lights = [[-4, 0.6], {"at": [-3, 0.6], "color": "red"}, {"at": [3.05, 0.6], "color": "green"}]
    sim = straight(lights, target={"color": "green", "within": 2})
    assert metrics(sim, 70)["time_to_light"] == pytest.approx(3.05)


def test_its_own_lamp_does_not_count_but_anothers_does():
    sim = straight([], lamp={})
    assert metrics(sim, 10)["minimum_distance_to_light"] is None
    sim.spawn("vehicle", pose=[-4, 3.6, 0], speed=0, gain=0)
    assert metrics(sim, 1)["minimum_distance_to_light"] == pytest.approx(3)


def test_a_deleted_vehicle_keeps_its_metrics_until_a_reset():
    sim = straight([[0, 0]])
    before = metrics(sim, 50)
    sim.delete("v")
    assert metrics(sim, 10) == before
    sim.reset()
    assert metrics(sim)["path_length"] == 0


def test_a_report_tabulates_the_metrics():
    light = {"lights": [[0.05, 0]], "vehicles": [{"name": "v", "pose": [-5, 0.6, 0], "gain": 0}]}
    command("run", scenario_file({"light": light}), "--duration", 5, "--report", "report.html")
    page = BeautifulSoup(Path("report.html").read_bytes(), "html.parser")
    cells = [cell.get_text(strip=True) for cell in page.find(string="v").find_parent("tr")("td")]
    assert (cells[-4:-2], cells[-1]) == (["2.15", "0.60"], "10.00")
    assert "Distance to the nearest light" in page.get_text()


def test_a_vehicle_that_takes_a_deleted_ones_name_has_its_own_metrics():
    vehicle = {"name": "v", "pose": [0, 0, 0]}
    sim = rm_sim.load({"light": {"lights": [[1.5, 0]], "vehicles": [vehicle]}})
    sim.step(10)
    sim.delete("v")
    sim.spawn("vehicle", name="v", pose=[-8, 0, 0])
    sim.command("v", vx=2)
    sim.step(5)
    results = sim.summary()["light"]
    assert (results["v#1"]["path_length"], results["v"]["path_length"]) == pytest.approx((1, 0.5))
    assert (results["v#1"]["time_to_light"] > 0, results["v"]["time_to_light"]) == (True, None)


@pytest.mark.parametrize("step", [0.05, 0.25, 1])
def test_the_metrics_follow_the_arc_whatever_the_step(step):
    vehicles = [{"name": "v", "pose": [0, -1, 0], "target": {"within": 0.31}}]
    light = [1.3 * math.sin(1.1), -1.3 * math.cos(1.1)]  # 0.3 m outside its circle
    sim = rm_sim.load({"step": step, "light": {"lights": [light], "vehicles": vehicles}})
    sim.command("v", vx=2, wz=2)
    results = metrics(sim, round(2 / step))
    assert results["path_length"] == pytest.approx(4)
    assert results["minimum_distance_to_light"] == pytest.approx(0.3, abs=0.002)
    assert 0.5 <= results["time_to_light"] <= 0.55 + step


def test_a_lamp_that_passes_between_two_steps_counts():
    vehicles = [{"name": "v", "pose": [-1, 0, 0]}, {"pose": [1, 0.2, math.pi], "lamp": {}}]
    sim = rm_sim.load({"step": 1, "light": {"lights": [], "vehicles": vehicles}})
    for name in sim.names:
        sim.command(name, vx=2)
    assert metrics(sim, 1)["minimum_distance_to_light"] == pytest.approx(0.2)
