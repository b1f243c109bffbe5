"""A round robin, and its standings."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from rm_sim.experiments.pool import Pool
from rm_sim.experiments.worker import JobError
from rm_sim.report.statistics import wilson_interval
from rm_sim.scenario.source import Json
from rm_sim.systems.arena.fixture import Fixture, play
from rm_sim.systems.arena.rules import TEAMS

VERSION = 1
OUTCOMES = ("wins", "draws", "losses")


def run_tournament(
    scenario: Json, strategies: Sequence[str], seeds: range, timeout: float, pool: Pool
) -> Json:
    """Play every pair on every seed, once from each side."""
    # Entrants go by their place in the list, so that a strategy may meet itself.
    schedule = [(pair, seed) for pair in permutations(range(len(strategies)), 2) for seed in seeds]
    fixtures = [
        Fixture(scenario, seed, strategies[red], strategies[blue]) for (red, blue), seed in schedule
    ]
    matches: list[Json] = [{} for _ in fixtures]
    with pool.start(timeout) as workers:
        for index, fixture, result in workers.map(play, fixtures, "playing", len(fixtures)):
            matches[index] = fixture.forfeited(result) if isinstance(result, JobError) else result
    against = [[Counter[str]() for _ in strategies] for _ in strategies]
    played: list[list[tuple[str, Json]]] = [[] for _ in strategies]
    for (pair, _), match in zip(schedule, matches, strict=True):
        for side, entrant in zip(TEAMS, pair, strict=True):
            played[entrant].append((side, match))
            against[entrant][sum(pair) - entrant][_outcome(side, match)] += 1
    rows = [_standing(*each) for each in zip(strategies, played, strict=True)]
    ranking = sorted(
        range(len(rows)), key=lambda index: (-rows[index]["wins"], -rows[index]["draws"])
    )
    standings = [rows[entrant] for entrant in ranking]
    head_to_head = [
        [
            None if other == one else {key: against[one][other][key] for key in OUTCOMES}
            for other in ranking
        ]
        for one in ranking
    ]
    return {
        "version": VERSION,
        "rules": scenario["arena"]["rules"],
        "standings": standings,
        "head_to_head": head_to_head,
        "matches": matches,
    }


def _outcome(side: str, match: Json) -> str:
    return {side: "wins", "draw": "draws"}.get(match["winner"], "losses")


def _standing(strategy: str, own: Sequence[tuple[str, Json]]) -> Json:
    """Sum up an entrant's matches, each given with the side that it played."""
    counts = Counter(_outcome(*each) for each in own)
    return {
        "strategy": strategy,
        "played": len(own),
        **{key: counts[key] for key in OUTCOMES},
        "forfeits": sum(
            match["forfeit"] is not None and match["winner"] != side for side, match in own
        ),
        "win_rate": counts["wins"] / len(own),
        "interval": list(wilson_interval(counts["wins"], len(own))),
    }
