import gc
import math
import pickle

import numpy as np
import pytest

import rm_sim
from rm_sim.engine import records
from rm_sim.engine.geometry import gap_between
from rm_sim.engine.records import Area, Chassis, Shape, pack
from rm_sim.engine.space import Space


def test_searches_agree_with_brute_force_while_bodies_come_and_go():
    random, space, bodies = np.random.default_rng(0), Space(pack([]), Area(-4, -4, 4, 4)), []
    for turn in range(300):
        if bodies and random.random() < (0.3 if turn < 150 else 0.7):
            row = random.integers(len(bodies))
            space.remove(row)
            del bodies[row]
        else:
            bodies.append((*random.uniform(-5, 5, 2), random.random() < 0.8))
            space.add(Chassis(radius=0.1, solid=bodies[-1][2]), (*bodies[-1][:2], 0))
        assert space.poses()[:, :2].tolist() == [[x, y] for x, y, _ in bodies]
        for row, (x, y, _) in enumerate(bodies[:8]):
            assert space.neighbours(row, 2) == [
                other
                for other, (u, v, solid) in enumerate(bodies)
                if solid and other != row and math.hypot(x - u, y - v) <= 2.2
            ]


def test_the_least_gap_to_obstacles_agrees_with_brute_force_across_deletes():
    random = np.random.default_rng(1)
    boxes = [Shape(*random.uniform(-8, 8, 3).tolist(), 0.6, 0.3) for _ in range(25)]
    sim = rm_sim.load({
        "step": 0.1,
        "world": {"size": [20, 20]},
        "obstacles": [{"at": box[:2], "yaw": box.yaw, "box": box[3:5]} for box in boxes],
    })  # fmt: skip
    boxes += Area(-10, -10, 10, 10).walls(1)
    least = {}
    for turn in range(90):
        if turn % 3:
            sim.step()
        else:
            if turn % 4 == 1:
                sim.delete(sim.names[1])
            sim.command(sim.spawn("robot"), vx=0.4, wz=random.uniform(-1, 1))
        for name in sim.names:
            disc = Shape(*sim.pose(name), radius=0.2)
            least[name] = min(least.get(name, 10), *(gap_between(disc, box)[0] for box in boxes))
    found = {
        name: each["minimum_distance_to_obstacles"]
        for name, each in sim.summary()["safety"].items()
    }
    for name, gap in least.items():  # between two samples, 4 cm apart, it may come a little nearer
        assert gap - 1e-3 <= found[name] <= gap + 2e-4


def test_a_polygon_is_freed_once_nothing_uses_it_and_not_before(monkeypatch):
    monkeypatch.setattr(records, "RECENT_POLYGONS", 0)

    def triangle(size):
        return [[size, 0], [-size, size], [-size, -size]]

    def scene(size):
        robot = {"name": "r", "pose": [0, 0, 0], "footprint": triangle(size)}
        return rm_sim.load(
            {"robots": [robot], "obstacles": [{"polygon": triangle(2 * size), "at": [3, 0]}]}
        )

    kept = pickle.loads(pickle.dumps(scene(0.3)))
    for number in range(30):
        other = scene(0.31 + number / 100)
        for spawn in range(20):
            other.delete(other.spawn("robot", pose=[0, 5, 0], footprint=triangle(0.1 + spawn / 99)))
    gc.collect()
    assert sum(isinstance(each, records.Sides) for each in gc.get_objects()) < 100
    kept.command("r", vx=1)
    kept.step(60)
    assert kept.pose("r")[0] == pytest.approx(3 - 0.6 - 0.3, abs=0.01)
