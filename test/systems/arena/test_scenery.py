"""The arena on a map, and the map of an arena."""

import pickle

import numpy as np
import pytest

from rm_sim.core.loader import load_scenario
from rm_sim.ros.world_map import map_to_publish
from support import sims
from support.maps import rooms, write_map
from support.processes import UP, scenario_file, summary_of

ROOMS = {"origin": [0.5, 0.5], "size": [9, 5], "blocks": []}


def test_a_line_is_clear_unless_it_crosses_one_of_a_maps_many_cells():
    random = np.random.default_rng(0)
    is_solid = random.random((80, 100)) < 0.03
    is_solid[:, :16] = is_solid[:, 84:] = False  # the robots start there
    world = {"map": write_map(np.where(is_solid, 0, 254)[::-1])}
    field = sims.load({"world": world, "arena": ROOMS}).systems["arena"].field
    lows = np.argwhere(is_solid)[:, ::-1] * 0.1 - 0.5
    answers = []
    for start, end in random.uniform(0, (9, 5), (500, 2, 2)):
        sides = (np.stack([lows, lows + 0.1]) - start) / (end - start)
        enter, leave = sides.min(axis=0).max(axis=1), sides.max(axis=0).min(axis=1)
        answers.append(not (np.maximum(enter, 0) <= np.minimum(leave, 1)).any())
        assert field.is_clear(tuple(start), tuple(end)) == answers[-1]
    assert 100 < sum(answers) < 400


@pytest.mark.parametrize("seed", range(3))
def test_the_hunter_goes_through_a_maps_door_to_its_enemies(seed):
    teams = {"red": "hunter", "blue": "idle", "bullets": [300, 300, 0, 0]}
    sim = sims.load({"world": {"map": write_map(rooms())}, "arena": ROOMS | teams}, seed)
    sim.step(20)
    twin = pickle.loads(pickle.dumps(sim))
    sim.step(3580), twin.step(3580)
    assert sim.referee.robot_health[2:] == (0, 0)
    assert twin.state_hash == sim.state_hash


def test_there_may_be_more_obstacles_than_blocks():
    posts = [{"disc": 0.02, "at": [3, 1.5 + 0.02 * index]} for index in range(100)]
    field = sims.load({"arena": {"blocks": []}, "obstacles": posts}).systems["arena"].field
    assert not field.is_clear((2, 3.45), (4, 3.45))
    assert field.is_clear((2, 3.55), (4, 3.55))


def test_the_published_map_is_a_grid_of_the_field_wherever_that_is():
    grid = map_to_publish(load_scenario({"arena": {"origin": [62, -12]}, "orchard": {}}))
    assert (grid.resolution, grid.size) == (0.05, pytest.approx((8.5, 5.5)))
    walls_and_blocks = (-0.05, 2), (8.15, 2), (3, 5.15), (4.05, 2.55), (1.9, 2.55)
    assert [grid.cell_at(62 + x, y - 12) for x, y in walls_and_blocks] == [100] * 5
    assert [grid.cell_at(62 + x, y - 12) for x, y in ((0.03, 2), (3, 2), (8.07, 5.07))] == [0] * 3
    assert map_to_publish(load_scenario({"arena": {}, "world": {"publish_map": False}})) is None
    assert map_to_publish(load_scenario("light")) is None
    on_map = load_scenario({"arena": ROOMS, "world": {"map": write_map(rooms())}})
    assert map_to_publish(on_map).cells.shape == (80, 100)


def test_a_graph_publishes_the_field_on_the_map_topic(start, request):
    messages = pytest.importorskip("nav_msgs.msg")
    probe = request.getfixturevalue("probe")
    start(*UP, "arena").wait_for("running")
    grids = probe.listen(messages.OccupancyGrid, "/map", True)
    (grid,) = probe.until(lambda: grids)
    assert (grid.header.frame_id, grid.info.width, grid.info.height) == ("map", 170, 110)


def test_a_match_on_a_map_is_the_same_in_a_graph(start):
    pytest.importorskip("rclpy")
    scenario = scenario_file({"world": {"map": write_map(rooms())}, "arena": ROOMS})
    graph = start(*UP, scenario, "--duration", 8, "--speed", "max").finish()
    assert graph["state_hash"] == summary_of("run", scenario, "--duration", 8)["state_hash"]
