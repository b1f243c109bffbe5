"""rm_sim as a CI check: scripts/with-ros pytest examples/test_controller.py"""

import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def drive(domain, *ros_arguments):
    """Run the scenario in lockstep with the controller. Give the exit status and the summary."""
    env = os.environ | {"ROS_DOMAIN_ID": str(domain), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    command = ["rm-sim", "up", HERE / "crossing.yaml", "--headless", "--speed", "max", "--json"]
    node = [sys.executable, HERE / "controller.py", "--ros-args", *ros_arguments]
    with subprocess.Popen(node, env=env) as controller:
        try:
            run = subprocess.run(
                [*command, "--duration", "20"], env=env, stdout=subprocess.PIPE, timeout=120
            )
        finally:
            controller.terminate()
    return run.returncode, json.loads(run.stdout)


def test_the_controller_reaches_its_goal_and_keeps_its_distance():
    status, summary = drive(17)
    assert summary["failures"] == []
    assert summary["safety"]["scout"]["completed"]
    assert status == 0


def test_a_reckless_controller_fails():
    status, summary = drive(18, "-p", "caution:=0.0")
    assert status == 1
    assert summary["failures"][0]["expectation"] == "min_distance"
    assert "scout came within" in summary["failures"][0]["message"]
