"""A round robin, and its standings."""

import math
from collections.abc import Sequence
from itertools import permutations

from rm_sim.experiments.match import Fixture, play
from rm_sim.experiments.pool import Pool
from rm_sim.scenario.model import Json

VERSION = 1
Z_95 = 1.959963984540054


def hold_tournament(
    scenario: Json, strategies: Sequence[str], seeds: range, timeout: float, pool: Pool
) -> Json:
    """Play every pair on every seed, once from each side."""
    pairs = list(permutations(strategies, 2))
    fixtures = [
        Fixture(scenario, seed, red, blue, timeout) for red, blue in pairs for seed in seeds
    ]
    matches = [match for _, match in sorted(pool.run("playing", play, fixtures))]
    standings = [_standing(strategy, matches) for strategy in strategies]
    standings.sort(key=lambda row: (-row["wins"], -row["draws"]))
    return {
        "version": VERSION,
        "rules": scenario["arena"]["rules"],
        "standings": standings,
        "matches": matches,
    }


def wilson_interval(wins: int, played: int) -> tuple[float, float]:
    """Give the 95% interval of a win rate. Unlike the normal one, it holds near 0 and 1."""
    middle = wins + Z_95**2 / 2
    spread = Z_95 * math.sqrt(wins * (played - wins) / played + Z_95**2 / 4)
    total = played + Z_95**2
    return max(0.0, (middle - spread) / total), min(1.0, (middle + spread) / total)


def _standing(strategy: str, matches: Sequence[Json]) -> Json:
    own = [match for match in matches if strategy in (match["red"], match["blue"])]
    decided = [match for match in own if match["winner"] != "draw"]
    lost = [match for match in decided if match[match["winner"]] != strategy]
    wins = len(decided) - len(lost)
    return {
        "strategy": strategy,
        "played": len(own),
        "wins": wins,
        "draws": len(own) - len(decided),
        "losses": len(lost),
        "forfeits": sum(match["forfeit"] is not None for match in lost),
        "win_rate": wins / len(own),
        "interval": list(wilson_interval(wins, len(own))),
    }
