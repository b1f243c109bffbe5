"""The ROS graph's logic, free of rclpy: its plan, and each side of the lockstep."""
