"""An arena strategy by learning: evolves a linear policy against idle robots on a bare field."""

import numpy as np

from rm_sim.envs import BatchedArena

POLICIES, GENERATIONS, STEPS = 512, 25, 200

random = np.random.default_rng(0)
arenas = BatchedArena(POLICIES, blocks=[])
best = np.zeros((87, 5))  # from an observation to an action

for generation in range(GENERATIONS):
    policies = best + 0.1 * random.standard_normal((POLICIES, *best.shape))
    observations, returns = arenas.reset(), np.zeros(POLICIES)
    for _ in range(STEPS):
        actions = np.tanh(observations @ policies)
        actions[:, 2:] = 0  # blue stands still
        observations, rewards, _ = arenas.step(actions)
        returns += rewards[:, 0]
    best = policies[np.argsort(returns)[-POLICIES // 16 :]].mean(axis=0)
    print(f"generation {generation}: mean return {returns.mean():.3f}")
