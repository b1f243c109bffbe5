"""Finds the installed systems."""

import importlib
import logging
import pkgutil
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata

from rm_sim.core.system import AnySystem, System
from rm_sim.errors import ScenarioError, UserCodeError
from rm_sim.scenario.common import NAME_PATTERN
from rm_sim.scenario.model import COMMON_KEYS
from rm_sim.scenario.settings import check_storable, schema_of

ENTRY_POINT_GROUP = "rm_sim.systems"
SUMMARY_KEYS = (
    "steps",
    "sim_time",
    "wall_time",
    "state_hash",
    "failures",
    "disturbances",
    "verdict",
)
WORLD_COMMANDS = ("command", "release", "teleport", "spawn", "delete", "reset", "drop", "join")
PACE_COMMANDS = ("pause", "resume", "step", "speed")

SystemType = type[AnySystem]

_log = logging.getLogger(__name__)


@cache
def installed_systems() -> list[SystemType]:
    """List the built-in systems and those of other packages, in the order in which they run."""
    return in_order([*_built_in(), *_from_entry_points()])


def in_order(systems: Iterable[SystemType]) -> list[SystemType]:
    """Sort systems so that their registration order has no effect, and refuse equal sections."""
    ordered = sorted(set(systems), key=lambda each: (each.order, each.section, name_of(each)))
    _refuse_duplicates("section", [(each.section, each) for each in ordered])
    return ordered


def refuse_conflicts(systems: Iterable[SystemType]) -> None:
    """Refuse systems that cannot run in one scenario, because two claim the same name."""
    systems = list(systems)
    _refuse_duplicates("command", [(name, s) for s in systems for name in s.commands])
    _refuse_duplicates("spawnable kind", [(name, s) for s in systems for name in s.spawns])
    _refuse_duplicates("node", [(node.name, s) for s in systems for node in s.nodes])
    _refuse_duplicates("summary key", [(s.summary_key or s.section, s) for s in systems])


def check_declaration(system: object) -> SystemType:
    """Return a system's class, or raise UserCodeError if it is not declared correctly."""
    if not (isinstance(system, type) and issubclass(system, System)):
        raise UserCodeError(f"{system!r} is not a subclass of rm_sim.plugin.System")
    name, section = name_of(system), getattr(system, "section", "")
    if not hasattr(system, "settings_type"):
        raise UserCodeError(f"{name} names no types. Derive it from System[Settings, State]")
    if not re.search(NAME_PATTERN, section) or section in (*COMMON_KEYS, *SUMMARY_KEYS):
        raise UserCodeError(f"{name} cannot have the section {section!r}. Set a name of your own")
    for each in set(system.commands) & {*WORLD_COMMANDS, *PACE_COMMANDS}:
        raise UserCodeError(f"{name} has the command {each}, which is built in. Rename it")
    for kind in (system.settings_type, *system.spawns.values()):
        schema_of(kind)
    check_storable(system.state_type)
    return system


def is_plugin(system: SystemType) -> bool:
    """Return whether a system comes from another package."""
    return not system.__module__.startswith(f"{ENTRY_POINT_GROUP}.")


def name_of(system: type) -> str:
    return f"{system.__module__}:{system.__qualname__}"


def _built_in() -> Iterator[SystemType]:
    # A colcon build installs no entry points, so these are found by their place in the package.
    for folder in pkgutil.iter_modules(importlib.import_module(ENTRY_POINT_GROUP).__path__):
        module = importlib.import_module(f"{ENTRY_POINT_GROUP}.{folder.name}.system")
        for each in vars(module).values():
            if isinstance(each, type) and issubclass(each, System) and each is not System:
                yield each


def _from_entry_points() -> Iterator[SystemType]:
    for entry in metadata.entry_points(group=ENTRY_POINT_GROUP):
        try:
            yield check_declaration(entry.load())
        except Exception as error:  # one broken package must not stop every scenario
            problem = f"{type(error).__name__}: {error}"
            _log.warning("the system %s was not loaded. %s", entry.value, problem)


def _refuse_duplicates(what: str, claims: Iterable[tuple[str, SystemType]]) -> None:
    owners: dict[str, SystemType] = {}
    for name, system in claims:
        if owners.setdefault(name, system) is not system:
            raise ScenarioError(
                f"the systems {name_of(owners[name])} and {name_of(system)} both have the {what} "
                f"{name}. Rename one of the two"
            )
