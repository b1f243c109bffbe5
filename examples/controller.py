"""A robot controller in lockstep: it drives to its goal, and stops for what is in its way.

rm-sim up examples/crossing.yaml --speed max --duration 30 & python3 examples/controller.py
"""

import math
from contextlib import suppress

import rclpy
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import LaserScan

GOAL = (4.0, 0.0)


class Controller(Node):
    def __init__(self) -> None:
        super().__init__("controller")
        self.caution = self.declare_parameter("caution", 1.8).value  # metres; 0 is reckless
        self.pose: Odometry | None = None
        self.scan: LaserScan | None = None
        self.commands = self.create_publisher(TwistStamped, "/scout/cmd_vel_stamped", 10)
        self.create_subscription(Odometry, "/scout/ground_truth", self.on_pose, 10)
        self.create_subscription(LaserScan, "/scout/scan", self.on_scan, 10)

    def on_pose(self, pose: Odometry) -> None:
        self.pose = pose
        self.answer()

    def on_scan(self, scan: LaserScan) -> None:
        self.scan = scan
        self.answer()

    def answer(self) -> None:
        """Answer once both readings are of one tick. Answering a tick twice does no harm."""
        if not (self.pose and self.scan and self.pose.header.stamp == self.scan.header.stamp):
            return
        position, rotation = self.pose.pose.pose.position, self.pose.pose.pose.orientation
        dx, dy = GOAL[0] - position.x, GOAL[1] - position.y
        error = math.remainder(
            math.atan2(dy, dx) - 2 * math.atan2(rotation.z, rotation.w), math.tau
        )
        command = TwistStamped()
        command.header.stamp = self.scan.header.stamp
        if min(self.scan.ranges) > self.caution and math.hypot(dx, dy) > 0.1:
            command.twist.linear.x, command.twist.angular.z = 1.0, 2 * error
        self.commands.publish(command)


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Controller())
