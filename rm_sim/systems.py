"""The systems that a scenario can combine. A new one is registered here."""

from collections.abc import Mapping
from typing import Any

from rm_sim.arena.system import ArenaSystem
from rm_sim.core.ground import Ground
from rm_sim.core.system import System
from rm_sim.crowd.system import CrowdSystem
from rm_sim.light.system import LightSystem
from rm_sim.orchard.system import OrchardSystem
from rm_sim.robots.system import RobotSystem
from rm_sim.safety.system import SafetySystem
from rm_sim.scenario.model import Scenario, ScenarioSource

SYSTEMS: tuple[type[System], ...] = (
    ArenaSystem,
    RobotSystem,
    LightSystem,
    OrchardSystem,
    CrowdSystem,
    SafetySystem,
)
SECTIONS = {system.section: system.schema for system in SYSTEMS}


def read_ground(source: ScenarioSource, overrides: Mapping[str, Any] | None = None) -> Ground:
    """Read, check and lay out whatever a user named."""
    from rm_sim.scenario.reader import read_scenario  # actors' processes never need the readers

    return lay_out(read_scenario(source, overrides or {}, SECTIONS))


def lay_out(scenario: Scenario) -> Ground:
    return Ground(scenario, SYSTEMS)
