"""What every system is built on: the world, the lockstep protocol and the scene description."""
