"""Reading scenarios from built-in names, users' files and dicts."""

from rm_sim.scenario.reader import ScenarioSource, builtin_names, read_scenario

__all__ = ["ScenarioSource", "builtin_names", "read_scenario"]
