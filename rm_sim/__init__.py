"""A fast, reproducible 2D robot simulator for ROS 2."""
