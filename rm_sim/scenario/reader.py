"""From whatever a user names to a validated, self-contained scenario."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rm_sim.errors import ScenarioError
from rm_sim.scenario.document import parse_yaml
from rm_sim.scenario.model import Json, KeyPath, Scenario, ScenarioSource
from rm_sim.scenario.nav2_map import (
    build_map,
    looks_like_map,
    read_map,
    refuse_image,
    speckle_problem,
)
from rm_sim.scenario.overrides import apply_override
from rm_sim.scenario.plain import plain_copy
from rm_sim.scenario.properties import looks_like_properties, parse_properties
from rm_sim.scenario.schema import VERSION, scenario_schema
from rm_sim.scenario.text import locate, read_text
from rm_sim.scenario.validation import complete
from rm_sim.scenario.wording import closest, show

_BUILTIN = Path(__file__).parent / "builtin"


def builtin_names() -> list[str]:
    return sorted(path.stem for path in _BUILTIN.glob("*.yaml"))


def read_scenario(
    source: ScenarioSource, overrides: Mapping[str, Any], sections: Mapping[str, Json]
) -> Scenario:
    """Read a built-in name, a scenario file, a config.properties, a Nav2 map's YAML or a dict.

    `overrides` maps dotted keys, such as "orchard.rows", to values; None removes a key. A file's
    relative paths start at its folder, and those of a dict or an override at the current one.
    `sections` holds the schema of each system's section.
    """
    draft, folder = _open(source)
    data: Json = plain_copy(draft.data, draft.error)
    lines = dict(draft.lines)
    scenario = Scenario(data, draft.source, lines)
    _refuse_newer_version(scenario)
    _anchor_paths(data, folder)
    for key, value in overrides.items():
        changed = apply_override(data, key, value, scenario.error)
        # The file's lines no longer say where this value came from.
        for path in [p for p in lines if p[: len(changed)] == changed[: len(p)]]:
            del lines[path]
    _inline_orchard_config(scenario)
    data = complete(data, scenario_schema(sections), scenario.error)
    scenario = Scenario(data, draft.source, lines)
    _check_obstacles(scenario)
    _inline_map(scenario)
    return scenario


def _open(source: ScenarioSource) -> tuple[Scenario, Path]:
    """Give the data as written, and the folder that its paths start from."""
    if isinstance(source, Mapping):
        return Scenario(dict(source)), Path()
    if not isinstance(source, str | os.PathLike) or source == "":
        raise ScenarioError(f"{show(source)} is no scenario. Give a name, a path or a dict")
    if isinstance(source, str) and source in builtin_names():
        return _read_file(_BUILTIN / f"{source}.yaml", source), _BUILTIN
    path = locate(os.fsdecode(source), Path())
    if not path.suffix and len(path.parts) == 1 and not os.path.exists(path):
        match = closest(path.name, builtin_names())
        raise ScenarioError(
            f"{path}: no such file or built-in scenario. "
            + (f"Did you mean {match}? " if match else "")
            + f"Built in: {', '.join(builtin_names())}"
        )
    refuse_image(path)
    return _read_file(path, str(path)), path.parent


def _read_file(path: Path, name: str) -> Scenario:
    text = read_text(path)
    suffix = path.suffix.lower()
    is_yaml = suffix in (".yaml", ".yml", ".json")
    if suffix == ".properties" or (not is_yaml and looks_like_properties(text)):
        values, lines = parse_properties(text, name)
        places: dict[KeyPath, int] = {("orchard", key): line for key, line in lines.items()}
        return Scenario({"orchard": values}, name, places)
    document, places = parse_yaml(text, name)
    if not isinstance(document, dict):
        found = "is empty" if document is None else f"holds {show(document)}, not keys and values"
        raise ScenarioError(f"{name}: {found}. Write lines such as world: {{size: [20, 20]}}")
    draft = Scenario(document, name, places)
    return _robot_on_map(draft, path.parent) if looks_like_map(document) else draft


def _robot_on_map(header: Scenario, folder: Path) -> Scenario:
    map_file = build_map(header, folder)
    spot = map_file.free_spot()
    if spot is None:
        raise header.error(
            (), "has no free spot with room for a robot. Check negate, free_thresh and resolution"
        )
    robot = {"name": "robot", "pose": [*spot, 0.0], "lidar": {}}
    return Scenario({"world": {"map": map_file.grid.to_json()}, "robots": [robot]}, header.source)


def _refuse_newer_version(scenario: Scenario) -> None:
    version = scenario.data.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise scenario.error(
            ("version",),
            f"is {version}, but this rm_sim reads scenarios up to version {VERSION}. "
            "Upgrade rm_sim",
        )


def _anchor_paths(data: Json, folder: Path) -> None:
    for section, key in (("world", "map"), ("orchard", "config")):
        values = data.get(section)
        if isinstance(values, dict) and isinstance(values.get(key), str):
            values[key] = str(locate(values[key], folder))


def _inline_orchard_config(scenario: Scenario) -> None:
    """Replace `orchard.config` with what the file sets. Keys beside it take precedence."""
    orchard = scenario.data.get("orchard")
    if not isinstance(orchard, dict) or not isinstance(orchard.get("config"), str):
        return
    path = locate(orchard.pop("config"), Path())
    try:
        values, _ = parse_properties(read_text(path), str(path))
    except ScenarioError as error:
        raise scenario.error(("orchard", "config"), str(error)) from None
    scenario.data["orchard"] = values | orchard


def _check_obstacles(scenario: Scenario) -> None:
    for index, obstacle in enumerate(scenario.data["obstacles"]):
        if ("box" in obstacle) == ("disc" in obstacle):
            raise scenario.error(
                ("obstacles", index), "needs one shape. Give box: [length, width] or disc: radius"
            )


def _inline_map(scenario: Scenario) -> None:
    world = scenario.data.get("world", {})
    if "map" not in world:
        return
    if "size" in world:
        raise scenario.error(("world",), "has both a size and a map. Keep one of the two")
    try:
        if isinstance(world["map"], str):
            world["map"] = read_map(locate(world["map"], Path())).grid.to_json()
        grid = scenario.map
    except ValueError as error:
        raise scenario.error(("world", "map"), str(error)) from None
    if grid is not None and (problem := speckle_problem(grid)):
        raise scenario.error(("world", "map"), problem)
