"""Runs a simulation in one process, without ROS."""

import time
from collections.abc import Callable

from rm_sim.core.commands import CommandDispatcher
from rm_sim.core.duration import is_over
from rm_sim.core.interrupts import HeldInterrupt
from rm_sim.core.liveness import note_progress
from rm_sim.core.loader import LoadedScenario
from rm_sim.core.local_actors import LocalActors
from rm_sim.core.protocol import Command
from rm_sim.core.running_world import RunningWorld
from rm_sim.core.snapshot import Snapshot
from rm_sim.core.summary import summarise
from rm_sim.scenario.source import Json


class LocalRunner:
    """A world and its actors. Between calls, the actors have acted on the current tick."""

    def __init__(self, loaded: LoadedScenario) -> None:
        self.loaded = loaded
        self.world = RunningWorld(loaded)
        self.commands = CommandDispatcher(self.world)
        self.actors = LocalActors(self.world)
        self.observers: list[Callable[[RunningWorld], None]] = []  # called after each tick
        self._wall_time = 0.0
        self.actors.act()

    def step(self, steps: int = 1, holds_interrupt: bool = False) -> None:
        """Take some steps. With `holds_interrupt`, Ctrl-C stops it only between two of them."""
        started = time.perf_counter()
        try:
            if (compiled := self.actors.compiled) is not None:
                steps = compiled.run(steps, self.observers)
            if steps and holds_interrupt:
                with HeldInterrupt() as interrupt:
                    self._step(steps, interrupt)
            elif steps:
                self._step(steps, None)
        finally:
            self._wall_time += time.perf_counter() - started

    def finish(self, should_stop: Callable[[], bool] = lambda: False) -> None:
        """Take steps until the run is over, or is told to stop."""
        while not is_over(self.world):
            if should_stop():
                self.world.verdict.interrupt(f"interrupted at {self.world.tick.time:g} s")
                return
            self.step()
            note_progress()

    def apply(self, command: Command) -> str:
        result = self.commands.apply(command)
        if not self.world.has_outputs:  # a reset begins a new tick
            self._wall_time = 0.0
            self._complete_tick()
        return result

    def summary(self) -> Json:
        return summarise(self.world, self._wall_time)

    def snapshot(self) -> Snapshot:
        return Snapshot.of(self.world)

    def discard(self) -> None:
        """Free the run's memory now. Its parts refer to each other, and so would linger."""
        for part in (self.world, self.commands, self.actors, self):
            vars(part).clear()

    def _step(self, steps: int, interrupt: HeldInterrupt | None) -> None:
        while steps:
            self.world.advance()
            self._complete_tick()
            steps -= 1
            if interrupt and interrupt.is_pending:
                interrupt.deliver()
            if (compiled := self.actors.compiled) is not None and steps:
                # Short stretches, because a held interrupt does not stop the kernel.
                stretch = min(steps, 1000)
                steps -= stretch - compiled.run(stretch, self.observers)

    def _complete_tick(self) -> None:
        self.actors.act()
        for observe in self.observers:
            observe(self.world)
