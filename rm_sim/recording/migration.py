"""Brings what earlier releases recorded up to today's form. No other code knows the old forms."""

from rm_sim.scenario.source import Json

_SWAPPED = {"attract": "avoid", "avoid": "attract"}
_WIRINGS = (*_SWAPPED, "alive", "fear", "aggression", "love", "explorer", "orbit")


def migrate_snapshot(snapshot: Json, scenario: Json) -> Json:
    """Update a parsed snapshot in place, and return it. `scenario` is that of its recording."""
    fields, systems = snapshot["body_fields"], snapshot["systems"]
    if "lasers" in fields:
        return snapshot
    bodies = [dict(zip(fields, row, strict=True)) for row in snapshot["bodies"]]
    for body in bodies:
        _join_lasers(body)
    if systems.get("robots") == {}:
        systems["robots"] = {"goals": _goals_in(scenario)}
    if "light" in systems and "styles" not in systems["light"]:
        _complete_light(systems["light"], bodies)
    snapshot["body_fields"] = list(bodies[0]) if bodies else []
    snapshot["bodies"] = [list(body.values()) for body in bodies]
    return snapshot


def migrate_summary(summary: Json) -> Json:
    """Return a summary with the verdict that it lacked before 0.3.0."""
    passed = not (summary["failures"] or summary["disturbances"])
    verdict = {"passed": passed, "undecided": [], "margins": {}}
    return summary | {"verdict": summary.get("verdict", verdict)}


def _join_lasers(body: Json) -> None:
    """0.1.0 stored one lidar, and 0.2.0 stored any others apart from it."""
    first, others = body.pop("laser"), body.pop("other_lasers", [])
    body["lasers"] = [first, *others] if first else []


def _goals_in(scenario: Json) -> Json:
    """0.1.0 stored no goals, and drew those of the scenario's named robots."""
    robots = (each for each in scenario["robots"] if each.get("name") and each.get("goal"))
    return {each["name"]: [*each["goal"], each["goal_tolerance"]] for each in robots}


def _complete_light(light: Json, bodies: list[Json]) -> None:
    """In 0.1.0 all lights were alike, and a vehicle's status was the wiring that was in force."""
    light["styles"] = [[1.0, "white"] for _ in light["lights"]]
    swapped = _SWAPPED if light["toggled"] else {}
    light["vehicles"] = {
        body["name"]: {"wiring": swapped.get(body["status"], body["status"])}
        for body in bodies
        if body["system"] == "light" and body["status"] in _WIRINGS
    }
