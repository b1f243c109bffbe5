"""How often `rm-sim test --search` finds a crash that fills 2% of its range.

python3 -m benchmarks.search
"""

import json
import shlex
import subprocess
import sys
from bisect import bisect

import rm_sim

SEEDS = range(100, 110)
SCENARIO, KEY = "encounters/crossing", "visitors.person.start_at"
# The robot starts far off, so that the crash lies inside the range and not at its edge.
CHANGES = {
    "world.size": [60, 12],
    "robots.robot.pose": [-25, 0, 0],
    "visitors.person.start_when": None,
    "expect": [{"max_collisions": 0}],
}
SPACING = 0.05


def rm_sim_json(*words: str) -> dict:
    command = [sys.executable, "-m", "rm_sim.cli", *words, "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def crashes(seed: int, start: float) -> bool:
    changes = CHANGES | {KEY: start, "robots.robot.controller": "straight"}
    sim = rm_sim.load(SCENARIO, seed, changes)
    sim.step(540)
    return bool(sim.summary()["failures"])


def crash_width(seed: int) -> float:
    """Measure for how many seconds of start times the robot crashes, by bisecting both edges."""
    inside = next(start for start in (21.2, 20.4, 22.0) if crashes(seed, start))

    def reach(step: float) -> float:
        count = bisect(range(40), False, key=lambda n: not crashes(seed, inside + n * step))
        return (count - 0.5) * abs(step)

    return reach(-SPACING) + reach(SPACING)


def main() -> None:
    options = [word for k, v in CHANGES.items() for word in ("--set", f"{k}={json.dumps(v)}")]
    for seed in SEEDS:
        width = crash_width(seed)
        search = "--search", f"{KEY}=0:{width / 0.02:.1f}", "--budget", "40", "--seed", str(seed)
        runs = rm_sim_json("test", SCENARIO, "--controller", "straight", *options, *search)["runs"]
        result = "found nothing"
        if failed := next((run for run in runs if not run["passed"]), None):
            again = rm_sim_json(*shlex.split(failed["repeat"])[1:])
            is_same = again["failures"] and again["state_hash"] == failed["summary"]["state_hash"]
            result = f"found it, and its command {'repeats' if is_same else 'DOES NOT repeat'} it"
        print(
            f"seed {seed}: the crash is {width:.2f} s wide; {len(runs)} runs {result}", flush=True
        )


if __name__ == "__main__":
    main()
