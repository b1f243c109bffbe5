"""A run's summary in words."""

from rm_sim.scenario.model import Json

MOST_ROBOTS = 8


def describe_run(summary: Json) -> str:
    time, wall = summary["sim_time"], summary["wall_time"]
    pace = f" ({time / wall:,.1f} x real time)" if wall > 0 and time > 0 else ""
    rows = [
        ("run", f"{time:g} s in {summary['steps']:,} steps, seed {summary['seed']}{pace}"),
        ("hash", summary["state_hash"]),
    ]
    if arena := summary.get("arena"):
        outcome = {None: "undecided", "draw": "a draw"}.get(
            arena["winner"], f"{arena['winner']} wins"
        )
        red, blue = arena["damage"]
        health = ", ".join(map(str, arena["health"]))
        rows.append(
            (
                "arena",
                f"{outcome} at {arena['game_time']:g} s; damage {red} to {blue}; health {health}",
            )
        )
    if orchard := summary.get("orchard"):
        text = (
            "{picked} picked, {on_board} on board, {delivered} delivered "
            "({throughput:.1f} a minute); full pickers waited {waiting_time:.0f} s"
        )
        rows.append(("orchard", text.format(**orchard)))
    robots = list(summary["safety"].items())
    rows += [(name, _safety(figures)) for name, figures in robots[:MOST_ROBOTS]]
    if len(robots) > MOST_ROBOTS:
        rows.append(("...", f"{len(robots) - MOST_ROBOTS:,} more robots; --json lists all"))
    rows += [("disturbed", text) for text in summary["disturbances"]]
    rows += [("FAILED", failure["message"]) for failure in summary["failures"]]
    width = max(len(title) for title, _ in rows)
    return "\n".join(f"{title:<{width}}  {text}" for title, text in rows)


def _safety(figures: Json) -> str:
    parts = [f"drove {figures['path_length']:.1f} m"]
    if "completed" in figures:
        time = figures["time_to_reach_goal"]
        parts.append(
            "did not reach its goal" if time is None else f"reached its goal at {time:.2f} s"
        )
    if figures["minimum_distance_to_people"] is not None:
        parts.append(f"came within {figures['minimum_distance_to_people']:.2f} m of people")
    for key, text in (
        ("robot_on_person_collision", "hit a person"),
        ("person_on_robot_collision", "was walked into"),
    ):
        if figures[key]:
            parts.append(f"{text} {figures[key]} x")
    return "; ".join(parts)
