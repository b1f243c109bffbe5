"""An arena strategy as a ROS node: both blue robots stand, face an enemy and fire.

rm-sim up examples/sentry.yaml & python3 examples/sentry_node.py
"""

import math
from contextlib import suppress
from functools import partial

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node

from rm_sim.msg import ArenaCommand, ArenaSight


def answer(publisher, sight):
    command = ArenaCommand()
    command.header.stamp = sight.header.stamp  # the tick that this answers
    for other in sight.others:
        if other.robot < 2:  # red
            angle = math.atan2(other.y - sight.y, other.x - sight.x)
            bearing = math.remainder(angle - sight.yaw, math.tau)
            command.wz, command.gimbal_yaw = 3 * bearing, bearing
            command.fire_speed = 20.0 if abs(bearing - sight.gimbal_yaw) < 0.1 else 0.0
    publisher.publish(command)


if __name__ == "__main__":
    rclpy.init()
    node = Node("sentry")
    for robot in ("robot_2", "robot_3"):
        commands = node.create_publisher(ArenaCommand, f"/{robot}/arena_cmd", 10)
        node.create_subscription(ArenaSight, f"/{robot}/sight", partial(answer, commands), 10)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
