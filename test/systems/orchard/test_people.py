import logging
import math
from collections import Counter

import pytest

from rm_sim.systems.orchard.actions import FindWay, GotoYX, MoveForward
from support import sims
from support.orchards import NOBODY, actor, orchard, run_until


def announce(sim, name, x, y, robot=77, topic="picker_position"):
    """Make a step's worth of a robot that exists only on a topic."""
    return lambda: sim.actor_runner(name).queue_message(topic, (robot, x, y, 0.0, 0))


def visitor_going(start, *goals, **section):
    sim = orchard(visitors=1, **section)
    sim.command("visitor_0")
    sim.teleport("visitor_0", *start)
    sim.step()
    sim.release("visitor_0")
    actor(sim, "visitor_0").actions = []
    actor(sim, "visitor_0").push(*(GotoYX(*goal) for goal in goals))
    return sim


def is_at(sim, name, x, y, within=0.5):
    return lambda: math.dist(sim.pose(name)[:2], (x, y)) < within


def patrolling(kind="worker", **section):
    sim, name = orchard(**{f"{kind}s": 1}, **section), f"{kind}_0"
    run_until(sim, lambda: sim.status(name) == "patrol_orchard" and sim.pose(name)[1] > 15, 120)
    return sim, name


def test_the_action_stack_is_last_in_first_out():
    sim = visitor_going((0, -30, 0), (10, -30))
    actor(sim, "visitor_0").push(GotoYX(0, -25))
    run_until(sim, is_at(sim, "visitor_0", 0, -25), 5)
    run_until(sim, is_at(sim, "visitor_0", 10, -30), 12)


def test_goto_yx_goes_north_or_south_first():
    sim = visitor_going((0, -30, 0), (10, -20))
    run_until(sim, is_at(sim, "visitor_0", 0, -20), 7)
    run_until(sim, is_at(sim, "visitor_0", 10, -20), 7)


def test_a_visitor_picks_random_nav_6_times_in_11():
    sim, picks = orchard(visitors=1), Counter()
    visitor, now = actor(sim, "visitor_0"), actor(sim, "visitor_0").now
    for _ in range(5500):
        visitor.decide(now)
        picks[visitor.state] += 1
    assert picks == pytest.approx({"random_nav": 3000, "go_to_rand_location": 2500}, abs=120)


def test_random_nav_goes_15_to_30_m_in_a_compass_direction():
    sim, directions = orchard(visitors=1), set()
    visitor, now = actor(sim, "visitor_0"), actor(sim, "visitor_0").now
    for _ in range(100):
        visitor.random_nav(now)
        dx, dy = (a - b for a, b in zip(visitor.actions[-2].goal, now.pose, strict=False))
        assert 15 <= math.hypot(dx, dy) <= 30
        directions.add((round(dx / math.hypot(dx, dy), 6), round(dy / math.hypot(dx, dy), 6)))
    assert directions == {(1, 0), (0, 1), (-1, 0), (0, -1)}


def test_go_to_rand_location_takes_three_legs_by_way_of_minus_15():
    sim = orchard(visitors=1)
    visitor, now = actor(sim, "visitor_0"), actor(sim, "visitor_0").now
    for _ in range(100):
        visitor.go_to_rand_location(now)
        first, second, (x, y) = (action.goal for action in visitor.actions[:-4:-1])
        assert (first, second) == ((now.pose[0], -15), (x, -15))
        assert max(abs(x), abs(y)) <= 40


def test_collision_avoidance_stops_turns_right_goes_3_m_and_resumes():
    sim = visitor_going((0, -30, 0), (20, -30), obstacles=[{"disc": 0.5, "at": [10, -30]}])
    run_until(sim, lambda: sim.status("visitor_0") == "avoid_collision", 5)
    assert sim.pose("visitor_0")[0] == pytest.approx(5.5, abs=0.15)
    run_until(sim, lambda: sim.status("visitor_0") != "avoid_collision", 5)
    assert sim.pose("visitor_0")[:2] == pytest.approx((5.5, -33), abs=0.15)
    run_until(sim, is_at(sim, "visitor_0", 20, -30), 15)


def test_a_visitor_reaches_a_goal_beside_a_wall():
    sim = visitor_going((35, -25, 0), (48.5, -25))
    run_until(sim, is_at(sim, "visitor_0", 48.5, -25), 20)


def test_a_visitor_gets_out_of_a_dead_end_and_drops_the_goal_beyond_it():
    trap = [{"box": [12, 0.2], "at": [44, y]} for y in (-24, -26)]
    sim = visitor_going((40, -25, 0), (70, -25), obstacles=trap)
    run_until(sim, lambda: math.dist(sim.pose("visitor_0")[:2], (45, -25)) > 15, 80)


def test_a_tractor_that_backs_into_a_rock_finds_a_way_round_it():
    rock = {"box": [1.5, 1.5], "at": [18.85, -3.9]}
    sim = orchard(tractors=1, obstacles=[rock])
    run_until(sim, lambda: sim.status("tractor_0") == "patrol_orchard", 120)
    sim.teleport("tractor_0", 19.4, -6.5, -math.pi / 2)  # too near the row at x = 16 to turn
    actor(sim, "tractor_0").actions.clear()
    run_until(sim, lambda: sim.pose("tractor_0")[1] > 10, 40)


@pytest.mark.parametrize("way", [1, -1], ids=["forwards", "backwards"])
def test_a_tractor_that_slides_along_a_wall_keeps_its_distance_from_a_robot(way):
    sim, travel = orchard(tractors=1), 2.17
    sim.teleport("tractor_0", 28.4, 47.8, travel if way > 0 else travel - math.pi)
    corner_x, corner_y = 26.4, 47.1  # the robot's north-east corner, which faces the tractor's side
    robot = announce(sim, "tractor_0", corner_x - 2.35 / 2, corner_y - 2.5 / 2)
    actor(sim, "tractor_0").actions = [MoveForward(3 * way)]
    run_until(sim, lambda: sim.time > 1.4, 2, robot)
    x, y, _ = sim.pose("tractor_0")
    gap = (corner_y - y) * math.cos(travel) - (corner_x - x) * math.sin(travel) - 2.5 / 2
    assert 0.35 <= gap < 0.45


@pytest.mark.parametrize("bearing", range(6))
def test_a_tractor_drops_a_goal_on_which_somebody_stands(bearing):
    sim, goal = orchard(tractors=1, visitors=1), (30, -30)
    sim.teleport("visitor_0", *goal, 0)
    sim.teleport("tractor_0", 30 + 8 * math.cos(bearing), -30 + 8 * math.sin(bearing), 0)
    action = FindWay(*goal)
    tractor = actor(sim, "tractor_0")
    tractor.actions = [action]
    # The 8 m and a half turn take under 8 s, and it then tries for 10 s.
    run_until(sim, lambda: action not in tractor.actions, 18, lambda: sim.command("visitor_0"))


@pytest.mark.parametrize(("caution", "walked"), [(0, 4), (1, 0)])
def test_caution_makes_a_visitor_wait_for_a_robot(caution, walked, caplog):
    sim = visitor_going((0, -30, 0), (20, -30), caution=caution)
    with caplog.at_level(logging.INFO):
        run_until(
            sim,
            lambda: sim.time > 2.07,
            3,
            announce(sim, "visitor_0", 1, -28, topic="carrier_position"),
        )
    assert sim.pose("visitor_0")[0] == pytest.approx(walked, abs=0.25)
    assert caplog.text.count("near miss with robot 77") == 1
    run_until(sim, is_at(sim, "visitor_0", 20, -30), 15)


def test_define_orchard_row_gaps_pairs_neighbouring_rows():
    gaps = actor(orchard(workers=1), "worker_0").define_orchard_row_gaps()
    assert gaps == [(-32, -16), (-16, 0), (0, 16), (16, 32)]


@pytest.mark.parametrize("kind", ["worker", "tractor"])
def test_patrol_orchard_goes_up_and_down_the_easternmost_lane(kind):
    sim, name = patrolling(kind)
    for y in (40, -10, 40):
        run_until(sim, is_at(sim, name, 24, y), 35)


def test_go_to_empty_orchard_row_skips_a_lane_with_a_robot():
    sim = orchard(workers=1)
    run_until(sim, is_at(sim, "worker_0", 8, 10), 90, announce(sim, "worker_0", 20, 0))


@pytest.mark.parametrize("kind", ["worker", "tractor"])
@pytest.mark.parametrize(("robot_y", "exit_y"), [(38, -20), (-8, 45)])
def test_avoid_robot_leaves_by_the_far_end_then_goes_east_and_looks_again(kind, robot_y, exit_y):
    sim, name = patrolling(kind)
    robot = announce(sim, name, 24, robot_y)
    for x, y in ((24, exit_y), (30, exit_y), (8, 15)):
        run_until(sim, is_at(sim, name, x, y), 45, robot)


@pytest.mark.parametrize(("x", "y"), [(24, 41), (24, -11), (15, 20), (33, 20)])
def test_check_robot_locations_ignores_a_robot_outside_the_lane(x, y):
    sim, name = patrolling()
    announce(sim, name, x, y)()
    sim.step(3)
    assert sim.status(name) == "patrol_orchard"


def test_a_worker_waits_with_no_free_lane_and_forgets_a_robot_after_2_s():
    sim = orchard(workers=1, rows=2)
    run_until(sim, lambda: sim.time > 1, 2, announce(sim, "worker_0", 0, 20))
    sim.step(38)
    assert sim.status("worker_0") == "wait"
    sim.step(3)
    assert sim.status("worker_0") == "go_to_empty_orchard_row"


def test_with_one_row_there_is_no_lane_and_workers_wait():
    sim = orchard(workers=1, rows=1)
    start = sim.pose("worker_0")
    sim.step(100)
    assert (sim.pose("worker_0"), sim.status("worker_0")) == (start, "wait")


def test_workers_take_a_lane_each():
    sim = orchard(workers=2, tractors=1)
    sim.step(1600)
    assert sorted(sim.pose(name)[0] // 16 for name in sim.names) == [-1, 0, 1]


def test_a_worker_avoids_a_picker_that_the_user_drives():
    sim, name = patrolling(pickers=1, external=["picker_0"])
    sim.teleport("picker_0", 24, -5, 0)
    sim.step(3)
    assert sim.status(name) == "avoid_robot"


def test_a_dog_follows_a_visitor_or_roams():
    sim, states = orchard(visitors=1, dogs=1), Counter()
    for _ in range(400):
        sim.step(20)
        states[
            sim.status("dog_0"), math.dist(sim.pose("dog_0")[:2], sim.pose("visitor_0")[:2]) < 6
        ] += 1
    assert states["follow", True] > 2 * states["follow", False]
    assert states["roam", False] > 10


def with_robot(pose, announce=True, robot=(), **section):
    van = {"name": "van", "pose": pose, "announce": announce, **dict(robot)}
    return sims.load({"orchard": NOBODY | section, "robots": [van]})


@pytest.mark.parametrize("announce", [True, False])
def test_a_worker_leaves_the_lane_only_for_a_robot_that_is_announced(announce):
    sim = with_robot([0, -45, 0], announce, {"namespace": ""}, workers=1)
    run_until(sim, is_at(sim, "worker_0", 24, 10), 90)
    sim.teleport("van", 21, 30, 0)
    sim.step(1200)
    shared = sim.summary()["safety"]["van"]["time_sharing_lane"]
    assert shared < 15 if announce else shared > 50


def test_a_spawned_robot_is_announced_until_it_is_deleted():
    sim = orchard(workers=1, rows=2, carriers=1)
    name = sim.spawn("robot", pose=[0, 20, 0], announce=True)
    sim.step(5)
    assert sim.status("worker_0") == "wait"
    assert sim.runner.actors.published["picker_position"][:3] == (2, 0, 20)
    sim.delete(name)
    sim.step(45)
    assert sim.status("worker_0") == "go_to_empty_orchard_row"


def test_a_cautious_visitor_waits_for_an_announced_robot():
    sim = with_robot([0, -45, 0], visitors=1, caution=1)
    x, y, _ = sim.pose("visitor_0")
    sim.teleport("van", x, y - 5, 0)
    sim.step(3)
    assert sim.status("visitor_0") == "wait_for_robot"


@pytest.mark.parametrize("kind", ["worker", "tractor"])
@pytest.mark.parametrize("side", range(8))
def test_a_worker_turns_and_leaves_without_touching_a_robot_beside_it(kind, side):
    sim, name = orchard(pickers=1, external=["picker_0"], **{f"{kind}s": 1}), f"{kind}_0"
    sim.teleport(name, 0, -28, -math.pi / 2)
    angle, distance = side * math.pi / 4, 1.8 if kind == "worker" else 3.2
    distance *= 1.3 if side % 2 else 1
    sim.teleport("picker_0", distance * math.cos(angle), distance * math.sin(angle) - 28, 0)
    run_until(sim, lambda: sim.status(name) == "patrol_orchard", 90)
    assert [event for event in sim.events if event.kind == "contact"] == []


def test_a_following_dog_makes_room_for_a_visitor_who_backs_into_it():
    sim = orchard(visitors=1, dogs=1, external=["visitor_0"])
    sim.teleport("visitor_0", -49.2, 7, math.pi / 2)
    sim.teleport("dog_0", -49.2, 5.9, math.pi / 2)
    dog = actor(sim, "dog_0")
    dog.actions, dog._is_following, dog._next_choice_at = [], True, math.inf
    sim.step(40)
    assert 2 < math.dist(sim.pose("dog_0")[:2], sim.pose("visitor_0")[:2]) < 3.5
