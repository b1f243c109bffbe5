"""Namespaces, remapping, parameters and use_sim_time, for grouped and separate nodes alike."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from geometry_msgs.msg import TwistStamped
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger

import rm_sim
from rm_sim import msg
from support.processes import UP, scenario_file, summary_of

LIGHT = {"light": {"vehicles": [{"name": "a", "pose": [-5, 3, 0]}, {"name": "b"}]}}
BRIEFLY = "--duration", 2, "--speed", "max"
GLOBAL_TOPICS = {"/rosout", "/parameter_events"}

both_groupings = pytest.mark.parametrize("processes", ["grouped", "separate"])


def hash_of(scenario, *options):
    return summary_of("run", scenario, "--duration", 2, *options)["state_hash"]


@both_groupings
def test_use_sim_time_changes_nothing(start, processes):
    scenario = scenario_file(LIGHT | {"robots": [{"lidar": {}}], "visitors": 1})
    arguments = "--processes", processes, "--ros-args", "-p", "use_sim_time:=true"
    assert start(*UP, scenario, *BRIEFLY, *arguments).finish()["state_hash"] == hash_of(scenario)


def test_a_paused_run_on_sim_time_still_ends_on_a_signal(start, probe):
    run = start(*UP, "light", "--ros-args", "-p", "use_sim_time:=true").wait_for("running")
    assert probe.call(Trigger, "/sim/pause").success
    run.process.terminate()
    assert "state_hash" in run.finish()


def test_two_simulations_run_side_by_side_in_two_namespaces(start, probe):
    groupings = {"site_a": ("full", "grouped"), "site_b": (scenario_file(LIGHT), "separate")}
    runs = {
        site: start(*UP, scenario, "--processes", grouping, "--ros-args", "-r", f"__ns:=/{site}")
        for site, (scenario, grouping) in groupings.items()
    }
    clocks = [probe.listen(Clock, f"/{site}/clock") for site in runs]
    probe.until(lambda: all(len(clock) > 20 for clock in clocks))
    assert probe.call(Trigger, "/site_b/sim/pause").success
    assert probe.call(Trigger, "/site_a/light_world/toggle").success
    node = probe.node
    expected = {("referee", "/site_a"), ("visualizer", "/site_a"), ("a", "/site_b")}
    probe.until(lambda: expected <= set(node.get_node_names_and_namespaces()))
    assert [n for n, space in node.get_node_names_and_namespaces() if space == "/"] == ["probe"]
    names = {name for name, _ in node.get_topic_names_and_types()} - GLOBAL_TOPICS
    names |= {name for name, _ in node.get_service_names_and_types()}
    assert {name.split("/")[1] for name in names} == {*runs, "probe"}
    summary, sim = runs["site_b"].interrupt(), rm_sim.load(LIGHT)
    sim.step(summary["steps"])
    assert summary["state_hash"] == sim.state_hash
    assert runs["site_a"].interrupt()["disturbances"] == []


@both_groupings
def test_a_remapping_applies_to_every_node(start, probe, processes):
    scenario, eyes = scenario_file(LIGHT), probe.listen(msg.LightSensors, "/eyes")
    arguments = "--processes", processes, "--ros-args", "-r", "/a/light_sensors:=/eyes"
    run = start(*UP, scenario, "--duration", 2, *arguments)
    probe.until(lambda: eyes)
    assert run.finish()["state_hash"] == hash_of(scenario)


@both_groupings
def test_a_parameter_file_takes_effect_from_the_first_tick(start, processes):
    scenario = scenario_file(LIGHT)
    Path("wiring.yaml").write_text("/a:\n  ros__parameters:\n    wiring: love\n")
    arguments = "--processes", processes, "--ros-args", "--params-file", "wiring.yaml"
    summary = start(*UP, scenario, *BRIEFLY, *arguments).finish()
    assert summary["state_hash"] == hash_of(scenario, "--set", "light.vehicles.a.wiring=love")
    assert summary["state_hash"] != hash_of(scenario)


def test_the_worlds_parameters_take_effect(start):
    scenario = scenario_file(LIGHT)
    arguments = "--ros-args", "-p", "world:seed:=9", "-p", "duration:=2", "-p", "speed:=max"
    summary = start(*UP, scenario, *arguments).finish()
    assert summary["state_hash"] == hash_of(scenario, "--seed", 9)


def test_an_unknown_parameter_gets_a_warning(start):
    arguments = "--ros-args", "-p", "a:wirng:=love", "-p", "sped:=2"
    run = start(*UP, scenario_file(LIGHT), *BRIEFLY, *arguments)
    run.finish()
    assert "the parameter wirng is not known, and has no effect. Did you mean wiring" in run.errors
    assert "neither the world nor an actor has the parameter sped" in run.errors


@pytest.mark.parametrize(
    ("argument", "status", "message"),
    [
        ("a:wiring:=luve", 1, "Did you mean love"),
        ("world:scenario:=arena", 2, "cannot change a graph that is already planned"),
        ("no_value", 2, "Check the arguments after --ros-args"),
    ],
)
def test_a_wrong_parameter_ends_the_run_with_the_reason(start, argument, status, message):
    start(*UP, scenario_file(LIGHT), "--ros-args", "-p", argument).wait_for(message).finish(status)


def test_the_wrong_type_on_a_remapped_cmd_vel_gets_the_usual_warning(start, probe):
    probe.node.create_publisher(TwistStamped, "/drive", 1)
    scenario = scenario_file({"robots": [{"name": "a"}]})
    run = start(*UP, scenario, "--ros-args", "-r", "/a/cmd_vel:=/drive")
    run.wait_for("/drive takes geometry_msgs/msg/Twist").wait_for("enable_stamped_cmd_vel: true")


def test_a_users_fast_dds_profile_is_used_instead_of_ours(start, monkeypatch):
    Path("mine.xml").write_text("<profiles><nonsense/></profiles>")
    command = (*UP[:-1], "wirings", "--duration", 0.1)
    ours = start(*command)
    ours.finish()
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", "mine.xml")
    theirs = start(*command)
    theirs.finish()
    assert "XMLPARSER" not in ours.output + ours.errors
    assert "XMLPARSER" in theirs.output + theirs.errors


def test_without_a_users_fast_dds_profile_the_nodes_match_types_by_name(start):
    Path("mine.py").write_text(
        "import os, shutil, rm_sim\n"
        "class Mine(rm_sim.Controller):\n"
        "    def act(self, observation):\n"
        "        if observation.time > 0:\n"  # `up` also tries the first step without ROS
        "            shutil.copy(os.environ['FASTDDS_DEFAULT_PROFILES_FILE'], 'used.xml')\n"
        "        return 0.0, 0.0, 0.0\n"
    )
    scenario = scenario_file({"robots": [{"controller": "mine:Mine"}]})
    start(*UP, scenario, "--duration", 0.1).finish()
    setting = ElementTree.parse("used.xml").find(".//{*}property")
    assert [each.text for each in setting] == ["fastdds.type_propagation", "disabled"]
