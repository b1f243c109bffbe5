import mmap
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock

import rm_sim
from rm_sim import msg
from rm_sim.ros.plan import WorldPlan, plan
from rm_sim.ros.shared_memory import files_of, remove_unowned
from support import sims
from support.probe import seconds
from support.processes import RM_SIM, ROOT, UP, executable, scenario_file, summary_of, wait_until
from support.processes import rm_sim as cli

SMALL = {"orchard": {"pickers": 1, "carriers": 0, "visitors": 0, "tractors": 0, "dogs": 0}}


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_hung_actor_is_named_and_stopped_and_may_join_again(start, probe, fault):
    pytest.importorskip("mcap")
    run = start(*UP, scenario_file(SMALL), "--processes", "separate", "--record", "bag").wait_for(
        "running"
    )
    poses, picker = probe.listen(Odometry, "/picker_0/ground_truth"), run.child("__node:=picker_0")

    def is_moving():
        return poses and poses[-1].twist.twist.linear.x > 0

    probe.until(is_moving)
    picker.send_signal(fault)
    run.wait_for("picker_0 does not answer")
    probe.until(lambda: not is_moving())
    if fault == signal.SIGSTOP:
        picker.resume()
    else:
        start(executable("actor"), "--ros-args", "-r", "__node:=picker_0")
    probe.until(is_moving)
    summary = run.interrupt(status=1)
    assert [text.partition(" at ")[0] for text in summary["disturbances"]] == [
        "picker_0 stopped answering",
        "picker_0 joined again",
    ]
    assert summary["state_hash"] in cli("replay", "bag", "--verify").stdout


def test_a_restarted_referee_carries_on_the_match(start, probe):
    run = start(*UP, "arena", "--processes", "separate").wait_for("running")
    infos = probe.listen(msg.ReferSystemInfo, "/referSystemInfo", True)
    probe.until(lambda: infos and infos[-1].game_time > 1)
    run.child("simulate_refer_system").kill()
    run.wait_for("referee does not answer")
    start(executable("simulate_refer_system"), "--ros-args", "-p", "lockstep:=true")
    probe.until(lambda: infos[-1].game_time > 2)
    times = [info.game_time for info in infos]
    assert times == sorted(times)
    assert (
        len(run.interrupt(status=1)["disturbances"]) == 2
    )  # the robots, which waited for it, are not blamed


def test_a_users_lockstep_node_is_named_and_waited_for(start, probe):
    scenario = scenario_file({"robots": [{"name": "a", "pose": [0, 0, 0], "lockstep": True}]})
    run = start(*UP, scenario, "--duration", 1, "--speed", "max").wait_for(
        "waiting for a, which is in lockstep"
    )
    publisher = probe.publisher(TwistStamped, "/a/cmd_vel_stamped")

    def answer(clock):
        command = TwistStamped()
        command.header.stamp, command.twist.linear.x = clock.clock, seconds(clock.clock)
        publisher.publish(command)
        publisher.publish(command)

    probe.node.create_subscription(Clock, "/clock", answer, 10)
    probe.until(lambda: run.process.poll() is not None)
    summary = run.finish()
    assert summary["safety"]["a"]["path_length"] == pytest.approx(
        sum(0.05 * n * 0.05 for n in range(20))
    )
    assert summary["disturbances"] == []


def test_nodes_may_start_in_any_order(start):
    def actor(name):
        return start(executable("actor"), "--ros-args", "-r", f"__node:={name}")

    actor("worker_0")
    world = start(
        executable("world"),
        "--ros-args",
        "-p",
        f"scenario:={scenario_file(SMALL)}",
        "-p",
        "duration:=1",
    )
    world.wait_for("waiting for dispatcher, picker_0")
    actor("picker_0")
    actor("dispatcher")
    world.finish()
    assert summary_of("run", "scenario.yaml", "--duration", 1)["state_hash"] in world.errors


def test_if_the_world_dies_the_run_ends_and_says_so(start):
    run = start(*UP, "light").wait_for("running")
    family = run.process.children()
    run.child("__node:=world").kill()
    run.finish(status=1)
    assert "the world was killed by SIGKILL" in run.errors
    assert not any(each.is_running() for each in family)


def test_a_second_simulation_on_the_domain_is_named_and_disturbs_nothing(start, domain):
    first = start(*UP, "light").wait_for("running")
    second = start(*UP, "light", "--seed", 1)
    second.finish(status=1)
    assert (
        f"the process {first.child('__node:=world').pid}, is on ROS domain {domain}"
        in second.errors
    )
    summary, sim = first.interrupt(), rm_sim.load("light")
    sim.step(summary["steps"])
    assert summary["state_hash"] == sim.state_hash


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_or_shared_memory_outlives_a_signal(start, number):
    run = start(*RM_SIM, "up", "light", "--trace", "t.csv").wait_for("running")
    family = run.process.children()
    mapped = {
        m.path for each in family for m in each.memory_maps() if m.path.startswith("/dev/shm/")
    }
    os.killpg(run.process.pid, number)
    run.finish(-number if number == signal.SIGKILL else 0)
    wait_until(
        lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in family)
    )
    # Tracing and DDS's discovery each share a few files with every ROS program on the machine.
    own = [path for path in mapped if not re.search(r"lttng|port70\d\d$", path)]
    assert own
    if number != signal.SIGKILL:  # then the nodes end too, but nobody is left to sweep up
        assert [path for path in own if Path(path).exists()] == []
    assert "no display" in run.errors
    assert Path("t.csv").read_text().endswith("\n")


def test_sweeping_up_leaves_another_programs_shared_memory_alone(start, probe):
    clock, run = probe.listen(Clock, "/clock"), start(*UP, "light")
    probe.until(lambda: clock)
    held = files_of(os.getpid()) & files_of(run.child("__node:=world").pid)
    held = {path for path in held if Path(f"{path}_el") in _open_files()}
    run.interrupt()
    assert held
    assert all(path.exists() for path in held)


def test_sweeping_up_leaves_a_port_that_a_node_from_outside_still_writes_to():
    port, segment = Path("fastdds_port7411"), Path("fastdds_9ebec613fb3ba937")
    for path in (port, segment):
        path.write_bytes(bytes(8))
    with port.open("r+b") as file, mmap.mmap(file.fileno(), 0):
        remove_unowned([port, segment])
        assert list(Path().iterdir()) == [port]
    remove_unowned([port])
    assert not port.exists()


def _open_files():
    return {Path(each.path) for each in psutil.Process().open_files()}


def test_ctrl_c_during_start_up_is_quiet(start):
    run = start(*UP, "full", "--processes", "separate")
    wait_until(lambda: len(run.process.children()) > 5)
    run.interrupt()
    assert not [
        each
        for each in psutil.process_iter(["cmdline"])
        if f'-{run.process.pid}"' in " ".join(each.info["cmdline"] or ())
    ]


def test_too_many_processes_for_loopback_discovery_get_a_warning(caplog):
    world = sims.load({"light": {"vehicles": 27}}).world
    assert len(plan(world, WorldPlan("light"))) == 3
    assert not caplog.text
    plan(world, WorldPlan("light"), "separate")
    assert "starts 30 processes" in caplog.text


@pytest.fixture
def two_hosts():
    """Two network namespaces joined by a cable, with no way out."""
    names = [f"rm_sim_{os.getpid()}_{n}" for n in (1, 2)]
    if (
        not shutil.which("ip")
        or subprocess.run(["ip", "netns", "add", names[0]], capture_output=True).returncode
    ):
        pytest.skip("needs iproute2, and the right to make network namespaces")
    commands = [
        f"netns add {names[1]}",
        f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}",
    ]
    for number, name in enumerate(names, start=1):
        commands += [
            f"-n {name} address add 192.0.2.{number}/24 dev cable",
            f"-n {name} link set cable up",
            f"-n {name} link set lo up",
        ]
    try:
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)
        # Each gets a /dev/shm of its own, or DDS could take a short cut.
        private = (
            "unshare",
            "--mount",
            "sh",
            "-c",
            'mount -t tmpfs none /dev/shm && exec "$@"',
            "sh",
        )
        yield [
            ("ip", "netns", "exec", name, *private, "env", f"ROS_STATIC_PEERS=192.0.2.{2 - n}")
            for n, name in enumerate(names)
        ]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def test_a_controller_on_another_host_gives_the_same_hash(two_hosts, start):
    world = *UP, ROOT / "examples" / "crossing.yaml", "--duration", 20, "--speed", "max"
    hashes = []
    for here, there in (((), ()), two_hosts):
        start(*there, sys.executable, ROOT / "examples" / "controller.py")
        hashes.append(start(*here, *world).finish()["state_hash"])
    assert hashes[0] == hashes[1]
