import math
import time

import pytest
from geometry_msgs.msg import PointStamped, PoseStamped, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rosgraph_msgs.msg import Clock
from std_srvs.srv import SetBool, Trigger
from visualization_msgs.msg import Marker, MarkerArray

import rm_sim
from rm_sim import msg, srv
from support.probe import seconds
from support.processes import UP, scenario_file

ONE_VEHICLE = {"light": {"lights": [[0, 0]], "vehicles": [{"name": "v", "pose": [-5, -3, 0]}]}}


def paused_at_the_start(start, probe, *arguments):
    run = start(*UP, *arguments).wait_for("running")
    assert probe.call(Trigger, "/sim/pause").success
    assert probe.call(Trigger, "/sim/reset").success
    return run


def step_until(probe, condition):
    return probe.until(lambda: probe.call(srv.Step, "/sim/step", steps=1) and condition())


def test_a_reset_repeats_the_run_and_the_clock_never_goes_back(start, probe):
    clock = probe.listen(Clock, "/clock")
    run = paused_at_the_start(start, probe, "full")
    step_until(probe, lambda: clock)
    probe.call(srv.Step, "/sim/step", steps=15)
    assert probe.call(srv.Delete, "/sim/delete", name="picker_1").success
    probe.until(lambda: "picker_1" not in probe.nodes())
    probe.call(srv.Step, "/sim/step", steps=5)
    before_the_reset = time.monotonic()
    probe.call(Trigger, "/sim/reset")
    assert probe.call(srv.Step, "/sim/step", steps=30).success
    since_the_reset = time.monotonic() - before_the_reset
    probe.until(lambda: seconds(clock[-1].clock) > (20 + 30) * 0.05)
    summary, sim = run.interrupt(), rm_sim.load("full")
    sim.step(30)
    assert (summary["steps"], summary["state_hash"]) == (30, sim.state_hash)
    assert summary["wall_time"] <= since_the_reset
    times = [seconds(each.clock) for each in clock]
    assert times == sorted(times)


def test_the_speed_changes_while_it_runs(start, probe):
    run = paused_at_the_start(start, probe, "light", "--speed", 0.001, "--duration", 3)
    assert not probe.set_parameter("world", "speed", -1.0).successful
    assert probe.set_parameter("world", "speed", "max").successful
    probe.call(Trigger, "/sim/resume")
    assert run.finish()["steps"] == 60


def test_teleport_spawn_and_delete_act_or_give_the_reason(start, probe):
    run = paused_at_the_start(
        start,
        probe,
        scenario_file({"world": {"size": [8, 8]}, "robots": [{"name": "a", "pose": [0, 0, 0]}]}),
    )
    refusals = {
        "inside a wall": probe.call(srv.Teleport, "/sim/teleport", name="a", x=3.9),
        "inside a.": probe.call(srv.Spawn, "/sim/spawn", x=0.3),
        "Did you mean lidar": probe.call(srv.Spawn, "/sim/spawn", x=2.0, settings="lidr: {}"),
        "no body named": probe.call(srv.Delete, "/sim/delete", name="b"),
    }
    assert all(reason in reply.message and not reply.success for reason, reply in refusals.items())
    assert probe.call(srv.Spawn, "/sim/spawn", name="b", x=2.0, settings="{radius: 0.5}").success
    assert probe.call(srv.Spawn, "/sim/spawn", kind="visitor", y=3.0).message == "visitor_0"
    assert probe.call(srv.Teleport, "/sim/teleport", name="b", x=-3.0, y=-3.0).success
    poses = probe.listen(Odometry, "/b/ground_truth")
    assert step_until(probe, lambda: poses)[-1].pose.pose.position.x == -3
    probe.until(lambda: "visitor_0" in probe.nodes())
    for name in ("visitor_0", "b"):
        assert probe.call(srv.Delete, "/sim/delete", name=name).success
    probe.call(srv.Step, "/sim/step", steps=3)
    assert run.interrupt()["disturbances"] == []


@pytest.mark.parametrize("processes", ["grouped", "separate"])
def test_lights_vehicles_and_the_toggle_while_it_runs(start, probe, processes):
    run = paused_at_the_start(start, probe, scenario_file(ONE_VEHICLE), "--processes", processes)
    grids = probe.listen(OccupancyGrid, "/light_map", True)
    before = probe.until(lambda: grids)[-1].data[0]
    assert not probe.call(srv.AddLight, "/light_world/add_light", x=99.0).success
    assert probe.call(srv.AddLight, "/light_world/add_light", x=-9.0, y=-7.0).success
    probe.until(lambda: grids[-1].data[0] > before)
    assert (
        probe.call(srv.AddVehicle, "/light_world/add_vehicle", x=3.0, y=-3.0, yaw=0.5).message
        == "vehicle_0"
    )
    probe.until(lambda: "vehicle_0" in probe.nodes())
    probe.call(srv.Step, "/sim/step", steps=10)
    assert probe.call(Trigger, "/light_world/toggle").success
    probe.call(srv.Step, "/sim/step", steps=10)
    sim = rm_sim.load(ONE_VEHICLE)
    sim.add_light(-9, -7)
    sim.spawn("vehicle", pose=[3, -3, 0.5])
    sim.step(10)
    sim.toggle()
    sim.step(10)
    assert run.interrupt()["state_hash"] == sim.state_hash


def test_the_matrix_is_a_live_parameter(start, probe):
    paused_at_the_start(start, probe, scenario_file(ONE_VEHICLE))
    probe.call(srv.Step, "/sim/step", steps=1)
    commands = probe.listen(TwistStamped, "/v/cmd_vel_stamped")
    assert "4" in probe.set_parameter("v", "matrix", [1.0]).reason
    assert "Did you mean love" in probe.set_parameter("v", "wiring", "luve").reason
    assert probe.set_parameter("v", "matrix", [0.0] * 4).successful
    assert probe.set_parameter("v", "bias", [0.3, 0.3]).successful
    twist = step_until(probe, lambda: commands)[-1].twist
    assert (twist.linear.x, twist.angular.z) == (0.3, 0)


def test_start_game_begins_afresh_in_the_graph(start, probe):
    start(*UP, "arena", "--speed", 3)
    infos = probe.listen(msg.ReferSystemInfo, "/referSystemInfo", True)
    probe.until(lambda: infos and infos[-1].team_damage.any())
    infos.clear()
    assert probe.call(SetBool, "/start_game", data=True).success
    probe.until(
        lambda: any(
            i.game_time < 0.3
            and math.dist((i.robot_pose[0].x, i.robot_pose[0].y), (0.5, 0.5)) < 0.3
            for i in infos
        )
    )


def test_rviz2s_tools_add_things_and_the_markers_follow(start, probe):
    paused_at_the_start(start, probe, scenario_file(ONE_VEHICLE))
    scenery, arrays = (
        probe.listen(MarkerArray, "/static_markers", True),
        probe.listen(MarkerArray, "/markers"),
    )

    def shown(kind, action=Marker.ADD):
        return [
            each
            for array in arrays[-1:]
            for each in array.markers
            if (each.type, each.action) == (kind, action)
        ]

    point, goal = PointStamped(), PoseStamped()
    point.point.x = goal.pose.position.y = 4.0
    probe.publisher(PointStamped, "/clicked_point").publish(point)
    probe.publisher(PoseStamped, "/light_world/new_vehicle").publish(goal)
    probe.until(
        lambda: scenery and any(p.x == 4 for each in shown(Marker.SPHERE_LIST) for p in each.points)
    )
    probe.until(lambda: any(each.pose.position.y == 4 for each in shown(Marker.CUBE)))
    probe.call(srv.Delete, "/sim/delete", name="v")
    probe.until(lambda: len(shown(Marker.CUBE, Marker.DELETE)) == 2)
    for array in (*arrays, *scenery):
        assert len({(each.ns, each.id) for each in array.markers}) == len(array.markers)
