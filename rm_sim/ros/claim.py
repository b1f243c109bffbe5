"""Keeps two worlds out of one namespace, before either has published anything."""

import hashlib
import socket
import struct
import sys
from contextlib import closing

from rclpy.node import Node

from rm_sim.core.protocol import Topic
from rm_sim.ros import ports
from rm_sim.ros.runtime import Runtime
from rm_sim.serialization.topics import STRING, String

DISCOVERY_TIME = 0.6  # seconds to find a simulation on another host
RUNS = Topic("sim/runs", String, STRING, latched=1)


class Claim:
    """Ends the process if an earlier world has the node's namespace."""

    def __init__(self, process: Runtime, node: Node, run: str) -> None:
        self._process, self._node, self._run = process, node, run
        self._others: set[str] = set()
        if (holder := self._claim_on_this_host()) is not None:
            self._give_way(holder)
            return
        ports.Publisher(node, RUNS).publish(String(run))
        ports.subscribe(node, RUNS, self._on_run, ports.qos(100, latched=True))

    def holds(self) -> bool:
        """Wait for other hosts to be discovered, and return whether the world may start."""
        outcome = self._process.outcome
        if not outcome.done():
            self._process.executor.spin_until_future_complete(outcome, timeout_sec=DISCOVERY_TIME)
        return not outcome.done()

    def _claim_on_this_host(self) -> int | None:
        """Return the process that has it. Unlike discovery, this holds however busy the host is."""
        if sys.platform != "linux":
            return None
        place = f"{self._node.context.get_domain_id()}{self._node.get_namespace()}"
        # An abstract socket belongs to one network namespace, and ends with its process.
        address = f"\0rm_sim-{hashlib.sha256(place.encode()).hexdigest()}"
        own = self._process.cleanup.enter_context(closing(socket.socket(socket.AF_UNIX)))
        try:
            own.bind(address)
            own.listen()
        except OSError:
            own.setblocking(False)
            own.connect_ex(address)
            return struct.unpack("i", own.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 4))[0]
        return None

    def _on_run(self, message: String, stamp: int) -> None:
        run, process = message.data, message.data.rpartition("-")[2]
        if run == self._run or run in self._others or not run.startswith("run-"):
            return
        self._others.add(run)
        if run < self._run:
            self._give_way(process)
        else:
            self._node.get_logger().warning(
                f"{self._name(process)}. It started later, so it will stop"
            )

    def _give_way(self, process: object) -> None:
        advice = "Stop it, or use another namespace or ROS_DOMAIN_ID"
        self._node.get_logger().error(f"{self._name(process)}. {advice}")
        self._process.finish(1)

    def _name(self, process: object) -> str:
        domain = self._node.context.get_domain_id()
        return f"another simulation, with the process {process}, is on ROS domain {domain}"
