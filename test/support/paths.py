"""Random scenes, and shapely's account of what a robot did in them.

Up to its first contact a robot follows an exact arc, which is computed here. From there on, its
poses at the ends of steps bound what it can have done.

Run many scenes by hand with `PYTHONPATH=test python3 -m support.paths 2000`.
"""

import logging
import math
import sys
from collections import Counter

import numpy as np
import shapely

import rm_sim
from support.contacts import DURATION, SHAPES, STEPS, TOLERANCE, Mover, random_mover

SAMPLES = 2000
SLACK = 0.005  # metres; the meter's 2 mm, and the way between two samples


def outlines(mover, times):
    corners = mover.outline(np.asarray(times, float))
    return shapely.points(corners[:, 0]) if mover.radius else shapely.polygons(corners)


def gaps(a, b, times):
    return shapely.distance(outlines(a, times), outlines(b, times)) - a.radius - b.radius


def depth(a, b, times):
    """Return how deep two things overlap at worst, as far as TOLERANCE."""
    shapes = [shapely.buffer(outlines(m, times), m.radius - TOLERANCE / 2) for m in (a, b)]
    return TOLERANCE * shapely.intersects(*shapes).any()


def at(mover, pose):
    return mover._replace(pose=pose, twist=(0, 0, 0))


def random_scene(random):
    """Return a robot, some obstacles and a person, who all start apart."""
    while True:
        robot = random_mover(random, random.choice(SHAPES), False)
        fixed = [
            random_mover(random, s, True) for s in random.choice(SHAPES, random.integers(1, 4))
        ]
        fixed = [moved(each, random.uniform(-1.2, 1.2, 2)) for each in fixed]
        pose = *random.uniform(-2.5, 2.5, 2), random.uniform(-3, 3)
        radius, speed = random.uniform(0.1, 0.4), random.uniform(0, 1.3)
        person = Mover(
            {"pose": pose, "radius": radius}, np.zeros((1, 2)), radius, pose, (speed, 0, 0)
        )
        is_apart = all(gaps(robot, each, [0])[0] > 0.05 for each in (*fixed, person))
        walk = np.linspace(0, DURATION, 50)
        if is_apart and all(gaps(person, each, walk).min() > 0.05 for each in fixed):
            return robot, fixed, person


def moved(mover, offset):
    x, y = (mover.pose[:2] + offset).tolist()
    return mover._replace(settings=mover.settings | {"at": [x, y]}, pose=(x, y, mover.pose[2]))


def check_scene(seed):
    """Assert that the metrics are true. Return the number of contacts."""
    random = np.random.default_rng(seed)
    step, (robot, fixed, person) = float(random.choice(STEPS)), random_scene(random)
    goal = random.uniform(-2, 2, 2).tolist()
    sim = rm_sim.load({
        "step": step,
        "robots": [robot.settings | {"name": "r", "goal": goal}],
        "obstacles": [each.settings for each in fixed],
        "visitors": [person.settings | {"name": "p"}],
        "external": {"p": {}},
    })  # fmt: skip
    sim.command("r", *robot.twist)
    sim.command("p", *person.twist)
    metrics = sim.summary()["safety"]["r"]
    for _ in range(round(DURATION / step)):
        start, before, earlier = sim.time, sim.pose("r"), metrics
        sim.step()
        metrics, pose = sim.summary()["safety"]["r"], sim.pose("r")
        check_step(at(robot, pose), fixed, at(person, sim.pose("p")), metrics)
        length = metrics["path_length"] - earlier["path_length"]
        assert length >= math.dist(before[:2], pose[:2]) - 1e-6, "the path is too short"
        contacts = [event.time for event in sim.events if event.kind == "contact"]
        if not earlier["contacts"]:
            free = earlier if contacts else metrics, start if contacts else sim.time
    check_arc(robot, fixed, person, goal, *free)
    times = np.linspace(0, contacts[0] if contacts else DURATION, SAMPLES)
    for other in (*fixed, person):
        close = times[gaps(robot, other, times) < 0.001][::10]
        assert not len(close) or depth(robot, other, close) < TOLERANCE, "a contact was missed"
    if contacts:
        nearest = min(gaps(robot, each, times[-1:])[0] for each in (*fixed, person))
        assert nearest < TOLERANCE, "a contact was invented"
    assert len(contacts) == metrics["contacts"]
    return len(contacts)


def check_step(robot, fixed, person, metrics):
    """Whatever has happened, nothing overlaps, and whatever is touching has had a contact."""
    to_people = metrics["robot_on_person_collision"] + metrics["person_on_robot_collision"]
    for others, key, count in (
        (fixed, "minimum_distance_to_obstacles", metrics["obstacle_collisions"]),
        ([person], "minimum_distance_to_people", to_people),
    ):
        gap = min(gaps(robot, each, [0])[0] for each in others)
        assert (10 if metrics[key] is None else metrics[key]) <= max(0, gap) + 1e-6, key
        assert count or gap > 1e-5, "a touch has no event"
        assert gap > 0.001 or all(depth(robot, each, [0]) < TOLERANCE for each in others)


def check_arc(robot, fixed, person, goal, metrics, time):
    times = np.linspace(0, time, SAMPLES)
    centres = robot._replace(corners=np.zeros((1, 2))).outline(times)[:, 0]
    expected = {
        "path_length": shapely.linestrings(centres).length,
        "minimum_distance_to_target": shapely.distance(
            shapely.points(centres), shapely.points(goal)
        ).min(),
        "minimum_distance_to_people": gaps(robot, person, times).min(),
        "minimum_distance_to_obstacles": min(gaps(robot, each, times).min() for each in fixed),
    }
    for key, value in expected.items():
        assert abs(metrics[key] - max(0, value)) < SLACK, (key, metrics[key], value)


def main(count, first=0):
    logging.disable(logging.WARNING)  # of goals that lie inside obstacles
    results = Counter()
    for seed in range(first, first + count):
        try:
            results["with contacts" if check_scene(seed) else "without"] += 1
        except AssertionError as error:
            results["mismatches"] += 1
            print(seed, error)
    print(dict(results))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
