"""Bodies, motion, collision and lidar. Knows nothing of the systems that run on it."""
