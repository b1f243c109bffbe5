"""The graph at full speed, in a burst, with slow actors and with malformed messages."""

import csv
from pathlib import Path

import pytest
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String
from std_srvs.srv import Trigger

import rm_sim
from rm_sim import msg, srv
from rm_sim.ros import ports
from rm_sim.serialization.lockstep import ACTOR_LIST, OUTPUTS, TICK
from rm_sim.serialization.topics import SNAPSHOT
from support.maps import rooms, write_map
from support.probe import seconds
from support.processes import UP, scenario_file, summary_of, wait_until

# The two red robots keep their process busy for longer than a silent one is waited for.
SLOW_BOT = """
import sys
import time
import rm_sim

class Slow(rm_sim.Bot):
    is_first = sys.argv[0].endswith('group')

    def act(self, *observation):
        end = time.monotonic() + 6 * self.is_first
        while time.monotonic() < end:
            pass
        self.is_first = False
        return rm_sim.Action()
"""


def test_with_no_actor_at_full_speed_it_answers_keeps_its_size_and_stops(start, probe):
    run = start(*UP, write_map(rooms()), "--speed", "max").wait_for("running")
    world, times = run.child("__node:=world"), []
    probe.node.create_subscription(Clock, "/clock", lambda m: times.append(m.clock.sec), 1)
    probe.until(lambda: times and times[-1] > 50)
    before, since = world.memory_info().rss, times[-1]
    probe.until(lambda: times[-1] > since + 500)
    assert world.memory_info().rss < before + 5e6
    assert probe.call(Trigger, "/sim/pause").success
    assert probe.call(Trigger, "/sim/resume").success
    run.process.terminate()
    assert run.finish()["sim_time"] > 550


def test_a_burst_of_requests_gets_every_reply(start, probe):
    start(*UP, scenario_file({"world": {"size": [40, 4]}}), "--speed", "max").wait_for("running")
    client = probe.node.create_client(srv.Spawn, "/sim/spawn", qos_profile=QoSProfile(depth=100))
    assert client.wait_for_service(60)
    futures = [client.call_async(srv.Spawn.Request(x=x - 15.0)) for x in range(30)]
    probe.until(lambda: all(each.done() for each in futures))
    assert sorted(each.result().message for each in futures) == sorted(
        f"robot_{n}" for n in range(30)
    )


def test_fifty_visitors_give_the_hash_of_one_process(start):
    arguments = scenario_file({"world": {"size": [50, 50]}, "visitors": 50}), "--duration", 1
    live = start(*UP, *arguments, "--speed", "max").finish()
    assert live | {"wall_time": 0} == summary_of("run", *arguments) | {"wall_time": 0}


def test_an_actor_that_is_busy_for_long_is_not_dropped(start):
    Path("slow.py").write_text(SLOW_BOT)
    run = start(*UP, "arena", "--set", "arena.red=slow:Slow", "--duration", 1, "--speed", "max")
    assert run.finish()["disturbances"] == []
    assert "waiting for" in run.errors


def test_an_actor_that_dies_before_its_first_answer_is_reported(start):
    scenario = scenario_file({"light": {"vehicles": 2}})
    run = start(*UP[:-1], scenario, "--processes", "separate", "--duration", 1, "--speed", "max")
    wait_until(lambda: any("__node:=vehicle_1" in c.cmdline() for c in run.process.children()))
    run.child("__node:=vehicle_1").kill()
    run.finish(status=1)
    assert "the process of vehicle_1 was killed by SIGKILL" in run.errors
    assert "DISTURBED" in run.output
    assert "vehicle_1 stopped answering at 0.00 s" in run.output


@pytest.mark.parametrize("payload", [b"\x00\x01\x00\x00\xff\xff\xff\x7f", b"\x00\x00\x00\x00\x01"])
def test_malformed_messages_end_no_node_and_change_no_result(start, probe, payload):
    run = start(*UP, "light").wait_for("running")
    family = run.process.children()
    topics = {
        OUTPUTS.name: msg.ActorOutputs,
        TICK.name: msg.Tick,
        ACTOR_LIST.name: msg.ActorList,
        SNAPSHOT.name: String,
        "vehicle_0/light_sensors": msg.LightSensors,
    }
    publishers = [
        probe.node.create_publisher(kind, name, ports.qos(latched=True))
        for name, kind in topics.items()
    ]
    for publisher in publishers:
        probe.until(publisher.get_subscription_count)
        publisher.publish(payload)
    publishers[3].publish(String(data="[not a snapshot"))
    run.wait_for("a malformed message")
    assert probe.call(srv.Step, "/sim/step", steps=10).success
    assert probe.call(srv.AddLight, "/light_world/add_light", x=99.0).message
    assert all(each.status() != "zombie" for each in family)
    summary, sim = run.interrupt(), rm_sim.load("light")
    sim.step(summary["steps"])
    assert summary["state_hash"] == sim.state_hash


def test_at_full_speed_a_sensors_topic_keeps_its_data_beside_the_bundles(start, probe):
    bundles = probe.listen(msg.Readings, "/sim/readings")
    readings = probe.listen(msg.LightSensors, "/vehicle_0/light_sensors")
    start(*UP, "light", "--speed", "max").wait_for("running")
    probe.until(lambda: {seconds(m.header.stamp) for m in bundles[-50:]} & set(times(readings)))
    sim, reading = rm_sim.load("light"), readings[-1]
    sim.step(round(seconds(reading.header.stamp) / 0.05))
    assert (reading.left, reading.right) == tuple(sim.observe("vehicle_0").light)


def times(messages):
    return [seconds(each.header.stamp) for each in messages]


def test_an_actor_whose_own_input_is_remapped_reads_that_topic_at_full_speed(start, probe):
    publisher = probe.node.create_publisher(msg.LightSensors, "/filtered", 10)

    def darken(reading):
        publisher.publish(msg.LightSensors(header=reading.header, readings=[0.0, 0.0]))

    probe.node.create_subscription(msg.LightSensors, "/vehicle_0/light_sensors", darken, 10)
    remap = "--ros-args", "-r", "vehicle_0:vehicle_0/light_sensors:=filtered"
    run = start(*UP, "light", "--speed", "max", "--duration", 5, "--trace", "t.csv", *remap)
    probe.until(lambda: run.process.poll() is not None)
    run.finish()
    sim = rm_sim.load("light")
    sim.step(100)
    last = {row[1]: row[3:] for row in csv.reader(Path("t.csv").read_text().splitlines())}
    assert tuple(map(float, last["vehicle_0"])) != sim.pose("vehicle_0")


def test_the_last_of_many_nodes_takes_a_parameter(start, probe):
    start(*UP, "light", "-r", 40).wait_for("running")
    assert probe.set_parameter("vehicle_39", "wiring", "love").successful
    assert "wiring" in probe.set_parameter("vehicle_39", "wiring", "none").reason
