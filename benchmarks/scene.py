"""The scene that both simulators run: discs that drive small circles among boxes."""

import math
from typing import Any, NamedTuple

import numpy as np

import rm_sim

STEP, RADIUS, BEAMS, RANGE = 0.1, 0.2, 360, 10.0
SPEED, TURN_RATE = 0.2, 1.0
CIRCLE = SPEED / TURN_RATE


class Scene(NamedTuple):
    side: float
    boxes: list[list[float]]  # x, y, yaw, length, width
    robots: list[list[float]]  # x, y, yaw
    has_lidar: bool


def make_scene(robots: int, has_lidar: bool, scale: float = 1.0) -> Scene:
    """Lay out 50 x 50 m and 40 boxes, times `scale` in area. No robot's circle meets anything."""
    random, side = np.random.default_rng(0), 50 * math.sqrt(scale)
    low, high = (2 - side / 2, 2 - side / 2, -3, 1, 1), (side / 2 - 2, side / 2 - 2, 3, 3, 3)
    boxes = random.uniform(low, high, (round(40 * scale), 5))
    axis = np.arange(1 - side / 2, side / 2 - 0.9, 1.0)
    spots = np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2)
    for x, y, _, length, width in boxes:
        spots = spots[np.hypot(*(spots - (x, y)).T) > math.hypot(length, width) / 2 + 0.5]
    centres = random.permutation(spots)[:robots]
    yaws = random.uniform(-math.pi, math.pi, robots)
    starts = centres + CIRCLE * np.column_stack([np.sin(yaws), -np.cos(yaws)])
    return Scene(side, boxes.tolist(), np.column_stack([starts, yaws]).tolist(), has_lidar)


def load_scene(scene: Scene) -> rm_sim.Simulation:
    lidar: dict[str, Any] = {"lidar": {"beams": BEAMS, "range": RANGE}} if scene.has_lidar else {}
    simulation = rm_sim.load({
        "step": STEP,
        "world": {"size": [scene.side, scene.side]},
        "obstacles": [{"at": box[:2], "yaw": box[2], "box": box[3:]} for box in scene.boxes],
        "robots": [{"pose": pose, "radius": RADIUS, **lidar} for pose in scene.robots],
    })  # fmt: skip
    for name in simulation.names:
        simulation.command(name, vx=SPEED, wz=TURN_RATE)
    return simulation


def step_and_scan(simulation: rm_sim.Simulation, has_lidar: bool) -> None:
    simulation.step()
    if has_lidar:
        simulation.scans()
