"""Trains an arena strategy against `hunter`: first by imitating it, and then with PPO.

    python3 examples/train.py runs/mine    # run it again to resume; Ctrl-C is safe

It needs only numpy. The folder gets a checkpoint, the learning curve, and `policy.npz`, which plays
as a subclass of `rm_sim.envs.NetworkBot`. Both red robots share one network.
"""

import argparse
import csv
import itertools
import os
import pickle
import time
from pathlib import Path

import numpy as np

from rm_sim.envs import BatchedArena

FIELDS = {"classic": 192, "rmua2021": 64}  # how many arenas play by each rule set
WIDTHS = (101, 128, 96)  # the inputs and the hidden layers
ROLLOUT, EPOCHS, MINIBATCH = 128, 2, 2048
DISCOUNT, GAE_LAMBDA, CLIP, ENTROPY = 0.995, 0.95, 0.2, 0.002
LEARNING_RATE, REWARD_SCALE = 6e-4, 2.0
CRITIC_ONLY = 6  # the first iterations leave the policy alone, until its critic is of use
SAVE_PERIOD = 20  # iterations
# The gimbal's output corrects the bearing of the enemy, which is the first input, so it is small.
SCALE = np.array([1, 1, 1, 0.04, 1], np.float32)


class Network:
    """A multilayer perceptron with ReLU units, and its Adam optimiser."""

    def __init__(self, outputs, random, extra=()):
        self.parameters = []
        for rows, columns in itertools.pairwise((*WIDTHS, outputs)):
            gain = 0.1 if columns == outputs else 1.0
            matrix = gain * np.sqrt(2 / rows) * random.standard_normal((rows, columns))
            self.parameters += [matrix.astype(np.float32), np.zeros(columns, np.float32)]
        self.layers = list(zip(self.parameters[::2], self.parameters[1::2], strict=True))
        self.parameters += extra
        self.moments = [np.zeros((2, *each.shape), np.float32) for each in self.parameters]
        self.updates = 0

    def forward(self, inputs):
        """Return the values of every layer, from the inputs to the outputs."""
        values = [inputs]
        for matrix, bias in self.layers:
            if len(values) > 1:
                np.maximum(values[-1], 0, out=values[-1])
            values.append(values[-1] @ matrix)
            values[-1] += bias
        return values

    def descend(self, values, gradient, rate, extra=()):
        """Take one step, given the loss's gradient for the outputs and for any extra parameters."""
        gradients = list(extra)
        for index in reversed(range(len(self.layers))):
            gradients[:0] = values[index].T @ gradient, gradient.sum(axis=0)
            if index:
                gradient = gradient @ self.layers[index][0].T
                gradient *= values[index] > 0
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for parameter, (mean, square), each in zip(self.parameters, self.moments, gradients):  # noqa: B905
            mean += 0.1 * (each - mean)
            square += 0.001 * (each * each - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)


class Games:
    """Arenas of both rule sets, seen as one row of network inputs for each red robot."""

    def __init__(self, red, seed):
        self.batches = [
            BatchedArena(count, rules=rules, red=red, blue="hunter")
            for rules, count in FIELDS.items()
        ]
        self.now = [batch.reset(2 * seed + n)[:, :2] for n, batch in enumerate(self.batches)]
        self.before = list(self.now)
        self.wins = {rules: [] for rules in FIELDS}

    def inputs(self):
        each = zip(self.batches, self.now, self.before, strict=True)
        rows = [batch.network_inputs(now, before) for batch, now, before in each]
        return np.concatenate(rows).reshape(-1, WIDTHS[0])

    def step(self, actions):
        """Take a row for each red robot. Return its reward, and whether its match has ended."""
        given = np.zeros((sum(FIELDS.values()), 4, 5))
        given[:, :2] = np.clip(actions, -1, 1).reshape(-1, 2, 5)  # as a NetworkBot does
        parts = np.split(given, np.cumsum(list(FIELDS.values()))[:-1])
        rewards, ends = [], []
        for index, (rules, batch) in enumerate(zip(FIELDS, self.batches, strict=True)):
            observations, paid, winners = batch.step(parts[index])
            has_ended = winners != ""
            self.before[index], self.now[index] = self.now[index], observations[:, :2]
            self.before[index][has_ended] = self.now[index][has_ended]
            self.wins[rules] += (winners[has_ended] == "red").tolist()
            rewards.append(paid[:, :2].ravel())
            ends.append(has_ended.repeat(2))
        return np.concatenate(rewards), np.concatenate(ends)


class Trainer:
    """All the state of a training run, so that a pickle of it is a checkpoint."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.log_std = np.log(np.array([0.4, 0.5, 0.3, 0.25, 0.5], np.float32))
        self.actor = Network(5, self.random, [self.log_std])
        self.critic = Network(1, self.random)
        self.seed, self.games = seed, Games("external", seed)
        self.iteration, self.seconds, self.curve = 0, 0.0, []

    def imitate(self, steps):
        """Behaviour cloning: fit the actor to what the hunter does against itself."""
        games, seen, wanted = Games("hunter", self.seed), [], []
        for step in range(steps):
            actions = np.concatenate([each.strategy_actions()[:, :2] for each in games.batches])
            if step % 4 == 0:
                inputs, target = games.inputs(), actions.reshape(-1, 5).astype(np.float32)
                target[:, 3] -= inputs[:, 0]
                seen.append(inputs[is_alive(inputs)])
                wanted.append(np.clip(target / SCALE, -3, 3)[is_alive(inputs)])
            games.step(actions)
        inputs, targets = np.concatenate(seen), np.concatenate(wanted)
        for epoch in range(8):
            for rows in self.minibatches(len(inputs), 512):
                values = self.actor.forward(inputs[rows])
                error = values[-1] - targets[rows]
                self.actor.descend(values, error / len(rows), 2e-3 * (1 - epoch / 8))
        return float(np.mean(error**2))

    def collect(self):
        """Play for a while. Return the inputs, outputs, their means, advantages and returns."""
        steps = []
        for _ in range(ROLLOUT):
            inputs = self.games.inputs()
            mean, value = self.actor.forward(inputs)[-1], self.critic.forward(inputs)[-1][:, 0]
            noise = self.random.standard_normal(mean.shape, np.float32)
            outputs = mean + np.exp(self.log_std) * noise
            actions = outputs * SCALE
            actions[:, 3] += inputs[:, 0]
            steps.append((inputs, outputs, noise, value, *self.games.step(actions)))
        inputs, outputs, noise, values, rewards, ends = map(np.array, zip(*steps, strict=True))
        following, advantage = self.critic.forward(self.games.inputs())[-1][:, 0], 0
        advantages = np.empty_like(values)
        for step in reversed(range(ROLLOUT)):  # generalised advantage estimation
            discount = DISCOUNT * ~ends[step]
            error = REWARD_SCALE * rewards[step] + discount * following - values[step]
            advantages[step] = advantage = error + discount * GAE_LAMBDA * advantage
            following = values[step]
        columns = inputs, outputs, self.log_density(noise), advantages, advantages + values
        return [each.reshape(-1, *each.shape[2:]) for each in columns]

    def improve(self, rate):
        """Run one iteration of proximal policy optimisation."""
        inputs, outputs, old_density, advantages, returns = self.collect()
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        advantages *= is_alive(inputs)
        for _ in range(EPOCHS):
            for rows in self.minibatches(len(inputs), MINIBATCH):
                seen, advantage = inputs[rows], advantages[rows]
                values = self.critic.forward(seen)
                self.critic.descend(values, (values[-1] - returns[rows, None]) / len(rows), rate)
                if self.iteration < CRITIC_ONLY:
                    continue
                values, std = self.actor.forward(seen), np.exp(self.log_std)
                noise = (outputs[rows] - values[-1]) / std
                ratio = np.exp(np.minimum(self.log_density(noise) - old_density[rows], 2))
                is_free = np.where(advantage > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
                weight = (-advantage * ratio * is_free / len(rows))[:, None]
                # An output far beyond its limit would no longer explore, so it is pulled back.
                excess = values[-1] - np.clip(values[-1], -1.5 / SCALE, 1.5 / SCALE)
                for_mean = weight * noise / std + 0.01 * excess / len(rows)
                for_std = (weight * (noise * noise - 1)).sum(axis=0) - ENTROPY
                self.actor.descend(values, for_mean, rate / 2, [for_std])
        self.iteration += 1

    def log_density(self, noise):
        return -0.5 * (noise * noise).sum(axis=-1) - self.log_std.sum()

    def minibatches(self, count, size):
        return np.array_split(self.random.permutation(count), max(1, count // size))

    def note_progress(self):
        """Add a row to the learning curve, from the matches that have ended since the last."""
        row = {"steps": self.iteration * ROLLOUT * sum(FIELDS.values())}
        row["cpu_seconds"] = round(self.seconds)
        text = f"iteration {self.iteration}: {row['steps']:,} steps, {self.seconds:.0f} CPU s"
        for rules, wins in self.games.wins.items():
            row[f"{rules}_matches"], row[f"{rules}_wins"] = len(wins), sum(wins)
            text += f"; {rules}: won {sum(wins) / max(1, len(wins)):.0%} of {len(wins)}"
            wins.clear()
        self.curve.append(row)
        print(text, flush=True)

    def save(self, folder):
        """Write the three files, each under a temporary name first."""
        arrays = {"std": np.exp(self.log_std) * SCALE}
        for index, (matrix, bias) in enumerate(self.actor.layers):
            scale = SCALE if index == len(WIDTHS) - 1 else 1
            arrays |= {f"w{index}": matrix * scale, f"b{index}": bias * scale}
        draft = folder / "draft"
        with draft.open("wb") as file:
            np.savez_compressed(
                file, **{key: each.astype(np.float16) for key, each in arrays.items()}
            )
        os.replace(draft, folder / "policy.npz")
        with draft.open("w", newline="") as file:
            table = csv.DictWriter(file, self.curve[0])
            table.writeheader()
            table.writerows(self.curve)
        os.replace(draft, folder / "curve.csv")
        draft.write_bytes(pickle.dumps(self))
        os.replace(draft, folder / "checkpoint.pickle")


def is_alive(inputs):
    return inputs[:, 11] > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", default=Path("training"))
    parser.add_argument("--iterations", type=int, default=1000, help="of PPO, in all")
    parser.add_argument("--imitation", type=int, default=3000, help="steps of the hunter to copy")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    checkpoint, clock = arguments.folder / "checkpoint.pickle", time.process_time()
    if checkpoint.exists():
        trainer = pickle.loads(checkpoint.read_bytes())
        print(f"resuming after iteration {trainer.iteration}", flush=True)
    else:
        trainer = Trainer(arguments.seed)
        if arguments.imitation > 0:
            error = trainer.imitate(arguments.imitation)
            print(f"imitated the hunter, with a mean squared error of {error:.3f}", flush=True)
    while trainer.iteration < arguments.iterations:
        trainer.improve(LEARNING_RATE * (1 - trainer.iteration / arguments.iterations))
        if trainer.iteration % SAVE_PERIOD == 0 or trainer.iteration == arguments.iterations:
            trainer.seconds += time.process_time() - clock
            clock = time.process_time()
            trainer.note_progress()
            trainer.save(arguments.folder)
    print(f"the policy is in {arguments.folder / 'policy.npz'}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit("stopped. Run the same command to resume from the checkpoint") from None
