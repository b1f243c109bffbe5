"""Recordings: rosbag2 bags in MCAP that also hold all it takes to repeat the run."""
