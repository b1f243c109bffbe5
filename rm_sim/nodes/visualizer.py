"""/visualizer: the scene as markers for rviz2."""

from rclpy.node import Node

from rm_sim.nodes import ports, runtime
from rm_sim.nodes.follower import Follower
from rm_sim.view.stage import Stage
from rm_sim.wire.values import MARKERS, STATIC_MARKERS, MarkerArray

PERIOD = 0.1


class Visualizer:
    def __init__(self, node: Node, run: str) -> None:
        self.world = Follower(node, run)
        self.stage: Stage | None = None
        self._moving, self._static = ports.Outlet(node, MARKERS), ports.Outlet(node, STATIC_MARKERS)
        node.create_timer(PERIOD, self._show)

    def _show(self) -> None:
        ground = self.world.ground
        if ground is None:
            return
        if self.stage is None or self.stage.ground is not ground:
            self.stage = Stage(ground)
            self._static.publish(MarkerArray(self.stage.scenery()))
        if self._moving.listeners() and (snapshot := self.world.snapshot()):
            self._moving.publish(MarkerArray(self.stage.figures(snapshot)))


def _start(process: runtime.Runtime) -> None:
    node = process.add(Node("visualizer"))
    Visualizer(node, runtime.run_parameter(node))


def main() -> int:
    return runtime.run(_start)
