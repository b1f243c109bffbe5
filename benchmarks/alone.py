"""A match's speed, the start-up time, and how costs grow with size."""

import gc
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import rm_sim
from benchmarks import scene as s
from benchmarks.timing import one_core, rates
from rm_sim.engine.occupancy import OccupancyMap


def match() -> Iterator[tuple[str, str]]:
    played = 0.0
    with one_core():
        rm_sim.load("arena")
        started = time.process_time()
        for seed in range(20):
            simulation = rm_sim.load("arena", seed)
            while simulation.referee.running:
                simulation.step()
            played += simulation.time
        elapsed = time.process_time() - started
    yield "Hunter against hunter, 20 matches", f"{played / elapsed:,.0f} x real time"


def start() -> Iterator[tuple[str, str]]:
    times = []
    for _ in range(5):
        started = time.monotonic()
        command = [sys.executable, "-m", "rm_sim.cli", "run", "full", "--duration", "0.05"]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.monotonic() - started)
    yield "`rm-sim run`, start to the end of a first step", f"{statistics.median(times):.2f} s"


def scaling() -> Iterator[tuple[str, str]]:
    def crowd(scale: int, has_lidar: bool) -> rm_sim.Simulation:
        return s.load_scene(s.make_scene(1000 * scale, has_lidar, scale))

    yield "10 x the bodies", _growth(partial(crowd, has_lidar=False), has_lidar=False)
    yield "10 x the bodies, with lidar", _growth(partial(crowd, has_lidar=True), has_lidar=True)
    yield "10 x a map's cells, 20 lidars", _growth(_on_a_map, has_lidar=True)
    times, sizes = [], []
    for steps in (2000, 20_000):
        with one_core():
            simulation, started = rm_sim.load("orchard"), time.process_time()
            simulation.step(steps)
            times.append(time.process_time() - started)
        sizes.append(_memory(partial(_after, "orchard", steps)))
    yield (
        "10 x the length of an `orchard` run",
        f"{times[1] / times[0]:.1f} x the time; {sizes[1] / sizes[0]:.2f} x the memory",
    )


def _after(scenario: str, steps: int) -> rm_sim.Simulation:
    simulation = rm_sim.load(scenario)
    simulation.step(steps)
    return simulation


def _on_a_map(scale: int) -> rm_sim.Simulation:
    """One floor with round pillars, drawn with `scale` million cells."""
    side = round(1000 * scale**0.5)
    x, y = np.meshgrid(*[np.arange(side) * 50 / side % 5 - 2.5] * 2)
    grid = OccupancyMap((100 * (np.hypot(x, y) < 0.5)).astype(np.int8), 50 / side, (0, 0, 0))
    robots = [{"pose": [5 + 2 * n, 25, 0], "lidar": {}} for n in range(20)]
    simulation = rm_sim.load({"world": {"map": grid.to_json()}, "robots": robots})
    for name in simulation.names:
        simulation.command(name, vx=s.SPEED, wz=s.TURN_RATE)
    return simulation


def _growth(make: Callable[[int], rm_sim.Simulation], has_lidar: bool) -> str:
    small, large = rates(*(partial(s.step_and_scan, make(n), has_lidar) for n in (1, 10)))
    memory = _memory(partial(make, 10)) / _memory(partial(make, 1))
    return f"{small / large:.1f} x the time; {memory:.1f} x the memory"


def _memory(make: Callable[[], object]) -> int:
    """Give the bytes that what `make` returns holds on to."""
    tracemalloc.start()
    kept = make()
    gc.collect()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del kept
    return size
