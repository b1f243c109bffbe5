"""The Gymnasium environments, in which one policy plays both red robots against a strategy."""

import math
from collections.abc import Mapping, Sequence

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from rm_sim.errors import ScenarioError
from rm_sim.scenario.model import checked_seed
from rm_sim.systems.arena.encoding import ACTION_SIZE, OBSERVATION_SIZE
from rm_sim.systems.arena.envs.display import METADATA, Display, Image
from rm_sim.systems.arena.envs.matches import (
    NOT_RUNNING,
    SEED_LIMIT,
    Matches,
    Observations,
    checked_actions,
    winners,
)

Flags = NDArray[np.bool_]


class _Team:
    """Red's side of some matches, with both robots' numbers joined into one row."""

    def __init__(
        self, count: int, opponent: str, render_mode: str | None, arena: Mapping[str, object]
    ) -> None:
        self.matches = Matches(count, {"blue": opponent, **arena, "red": "external"})
        self.display = Display(self.matches, render_mode)
        self.observation_space = Box(-1, 1, (2 * OBSERVATION_SIZE,), np.float32)
        self.action_space = Box(-1, 1, (2 * ACTION_SIZE,), np.float32)
        self._actions = np.zeros((count, 4 * ACTION_SIZE))

    def step(self, actions: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.intc]]:
        self._actions[:, : 2 * ACTION_SIZE] = actions
        return self.matches.step(self._actions)

    def observe(self) -> Observations:
        self.display.update()
        return self.matches.observations[:, :2].reshape(self.matches.count, -1).copy()


class TeamEnv(gymnasium.Env[Observations, Observations]):
    """Observations and actions are those of robot_0, then those of robot_1, in one flat array."""

    metadata = METADATA

    def __init__(
        self, opponent: str = "hunter", render_mode: str | None = None, **arena: object
    ) -> None:
        self._team, self.render_mode = _Team(1, opponent, render_mode, arena), render_mode
        self.observation_space = self._team.observation_space
        self.action_space = self._team.action_space
        self._is_running = False

    def reset(
        self, *, seed: int | None = None, options: object = None
    ) -> tuple[Observations, dict[str, str]]:
        """Start the match of a seed. Without one, draw it from `np_random`."""
        match = int(self.np_random.integers(SEED_LIMIT)) if seed is None else seed
        self._team.matches.begin({0: match})
        super().reset(seed=None if seed is None else int(seed))
        self._is_running = True
        return self._team.observe()[0], {}

    def step(self, action: ArrayLike) -> tuple[Observations, float, bool, bool, dict[str, str]]:
        if not self._is_running:
            raise ScenarioError(NOT_RUNNING)
        rewards, outcomes = self._team.step(checked_actions(action, (2 * ACTION_SIZE,)))
        self._is_running = not outcomes[0]
        info = {} if self._is_running else {"winner": str(winners(outcomes)[0])}
        return self._team.observe()[0], float(rewards[0]), not self._is_running, False, info

    def render(self) -> Image | None:
        return self._team.display.render()

    def close(self) -> None:
        self._team.display.close()


class TeamVectorEnv(VectorEnv):
    """Gives the results of `num_envs` copies of `TeamEnv` in a `SyncVectorEnv`, in one call.

    `max_episode_steps` truncates a match, as a `TimeLimit` around each copy would.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        opponent: str = "hunter",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **arena: object,
    ) -> None:
        self._most_steps = _checked_step_limit(max_episode_steps)
        self._team = team = _Team(num_envs, opponent, render_mode, arena)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = team.observation_space
        self.single_action_space = team.action_space
        self.observation_space = batch_space(team.observation_space, num_envs)
        self.action_space = batch_space(team.action_space, num_envs)
        self._randoms: dict[int, np.random.Generator] = {}
        self._ended: Flags | None = None
        self._steps = np.zeros(num_envs, np.int64)  # of each copy's match

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: Mapping[str, object] | None = None,
    ) -> tuple[Observations, dict[str, object]]:
        """Start copy i on the match of `seed + i`, or of `seed[i]` if that is a list.

        With `options={"reset_mask": flags}`, only the copies whose flag is true start again.
        """
        count = self.num_envs
        if isinstance(seed, int | np.integer):
            seed = range(seed, seed + count)
        seeds = [None] * count if seed is None else seed
        if len(seeds) != count:
            raise ScenarioError(f"seed: expected one number or a list of {count}, got {len(seeds)}")
        mask = self._reset_mask(options or {})
        chosen = np.flatnonzero(mask).tolist()
        given = {i: checked_seed(each) for i in chosen if (each := seeds[i]) is not None}
        self._team.matches.begin({i: given[i] if i in given else self._draw(i) for i in chosen})
        self._randoms |= {index: np_random(each)[0] for index, each in given.items()}
        self._ended = ~mask if self._ended is None else self._ended & ~mask
        self._steps[mask] = 0
        return self._team.observe(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, object]]:
        """Step every copy. One whose match ended on the previous step is reset instead."""
        if self._ended is None:
            raise ScenarioError(NOT_RUNNING)
        given = checked_actions(actions, (self.num_envs, 2 * ACTION_SIZE))
        rewards, outcomes = self._team.step(given)
        restarting = np.flatnonzero(self._ended)
        self._team.matches.begin({index: self._draw(index) for index in restarting.tolist()})
        self._steps += 1
        rewards[restarting] = outcomes[restarting] = self._steps[restarting] = 0
        ended, truncated = outcomes != 0, self._steps >= self._most_steps
        self._ended = ended | truncated
        infos: dict[str, object] = {}
        if ended.any():
            infos = {"winner": np.where(ended, winners(outcomes), None), "_winner": ended.copy()}  # type: ignore[call-overload]
        return self._team.observe(), rewards, ended, truncated, infos

    def render(self) -> tuple[Image | None, ...] | None:  # type: ignore[override]
        """Return a picture of each copy in the mode `rgb_array`. A window shows the first."""
        if self.render_mode != "rgb_array":
            return None
        return tuple(self._team.display.render(index) for index in range(self.num_envs))

    def close_extras(self, **kwargs: object) -> None:
        self._team.display.close()

    def _reset_mask(self, options: Mapping[str, object]) -> Flags:
        if "reset_mask" not in options:
            return np.ones(self.num_envs, np.bool_)
        mask = options["reset_mask"]
        is_flags = isinstance(mask, np.ndarray) and mask.dtype == np.bool_
        flags = np.asarray(mask if is_flags else (), np.bool_)
        if flags.shape != (self.num_envs,) or not flags.any():
            raise ScenarioError(
                f"reset_mask: expected a numpy array of {self.num_envs} booleans, of which at "
                f"least one is true, got {mask!r:.80}"
            )
        if self._ended is None and not flags.all():
            raise ScenarioError("reset_mask: no match is running. Call reset() without it first")
        return flags

    def _draw(self, index: int) -> int:
        if index not in self._randoms:
            self._randoms[index] = np.random.default_rng()
        return int(self._randoms[index].integers(SEED_LIMIT))


def _checked_step_limit(steps: int | None) -> float:
    if steps is None or steps == -1:  # Gymnasium's own way to ask for no limit
        return math.inf
    if not isinstance(steps, int | np.integer) or steps < 1:
        raise ScenarioError(f"max_episode_steps: expected a whole number above 0, got {steps!r}")
    return steps
