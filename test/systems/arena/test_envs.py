import copy
import pickle
import sys

import numpy as np
import pytest

import rm_sim
from rm_sim.envs import BatchedArena, arena_env, arena_gym
from support import players
from support.arenas import arena, crowded_blocks


@pytest.mark.filterwarnings("error")
def test_pettingzoo_accepts_the_parallel_environment():
    conformance = pytest.importorskip("pettingzoo.test.parallel_test")
    conformance.parallel_api_test(arena_env(match_time=10), num_cycles=300)


def test_gymnasium_accepts_the_team_environment():
    checker = pytest.importorskip("gymnasium.utils.env_checker")
    gymnasium = pytest.importorskip("gymnasium")
    checker.check_env(gymnasium.make("rm_sim/Arena-v0").unwrapped, skip_render_check=True)


def test_standing_still_against_the_hunter_is_punished():
    pytest.importorskip("gymnasium")
    env, total, is_over = arena_gym("hunter"), 0, False
    env.reset(seed=1)
    while not is_over:
        observation, reward, is_over, _, info = env.step(np.zeros(10))
        assert observation in env.observation_space
        total += reward
    assert info == {"winner": "blue"}
    assert total == pytest.approx(-4000 / 1000 - 1)


@pytest.mark.parametrize(
    "section",
    [
        {"blue": "hunter"},
        {"blue": "hunter", "rules": "rmua2021", "origin": [3, -7], "sight_noise": 0.05},
        {"blue": "rookie", "sight_fov": 2, "sight_delay": 0.15},
        {"blue": "champion"},
        {"blue": "braitenberg", "blocks": crowded_blocks(np.random.default_rng(1))},
        {"blue": "random"},
        {"blue": "support.players:Echo"},
    ],
    ids=lambda section: section["blue"],
)
def test_a_batch_agrees_step_for_step_with_a_single_match(section):
    section = {"match_time": 25, "redraw_period": 10, "bullets": [300] * 4, **section}
    batch, random = BatchedArena(3, **section), np.random.default_rng(0)
    observations = batch.reset([10, 11, 12])
    script = players.Scripted
    script.actions = random.uniform(-1, 1, (51, 4, 5)).repeat(10, axis=0)
    script.observations = {}
    sim = arena(11, spread=0.02, red="support.players:Scripted", **section)
    for step, actions in enumerate(script.actions):
        for robot in (0, 1):
            np.testing.assert_array_equal(observations[1, robot], script.observations[step, robot])
        lead = np.subtract(*sim.referee.team_damage)
        observations, rewards, winners = batch.step([actions] * 3)
        sim.step()
        outcome = {"red": 1, "blue": -1}.get(sim.referee.winner, 0)
        reward = (np.subtract(*sim.referee.team_damage) - lead) / 1000 + outcome
        assert rewards[1].tolist() == [reward, reward, -reward, -reward]
        assert winners[1] == sim.referee.winner
        if winners[1]:
            break
    assert winners[1]
    assert step > 100


def test_a_finished_arena_starts_on_a_new_seed_which_it_reports():
    batch = BatchedArena(2, match_time=0.05)
    batch.reset(5)
    observations, _, winners = batch.step(np.zeros((2, 4, 5)))
    assert winners.tolist() == ["draw", "draw"]
    np.testing.assert_array_equal(observations, BatchedArena(2).reset(batch.seeds))
    assert 5 not in batch.seeds


@pytest.mark.parametrize("team", ["red", "blue"])
def test_a_strategy_plays_its_team_and_the_actions_for_it_are_ignored(team):
    first, second = BatchedArena(4, **{team: "hunter"}), BatchedArena(4, **{team: "hunter"})
    first.reset(0), second.reset(0)
    still, wild, results = np.zeros((4, 4, 5)), np.zeros((4, 4, 5)), []
    wild[:, slice(0, 2) if team == "red" else slice(2, 4)] = 1
    while len(results) < 4:
        observations, _, winners = first.step(still)
        assert (observations == second.step(wild)[0]).all()
        results += [each for each in winners if each]
    assert set(results) == {team}


def test_copying_a_strategys_actions_drives_as_it_does():
    teacher, pupil = BatchedArena(2, red="hunter"), BatchedArena(2)
    teacher.reset(3), pupil.reset(3)
    for _ in range(20):
        actions = teacher.strategy_actions()
        assert not actions[:, 2:].any()
        expected, got = teacher.step(actions)[0], pupil.step(actions)[0]
        np.testing.assert_allclose(got[..., :8], expected[..., :8], atol=1e-6)
    assert np.abs(expected[:, :2, 4:6]).max() > 0.1


def layouts(env, seed, matches=12):
    """List the cells of some matches, of which only the first is given a seed."""
    seeds = [seed, *[None] * (matches - 1)]
    return [env.reset(seed=each)[0]["robot_0"][43:85].tobytes() for each in seeds]


def test_copies_of_an_environment_play_independent_matches():
    pytest.importorskip("pettingzoo")
    ten, eleven = layouts(arena_env(), 10), layouts(arena_env(), 11)
    assert ten == layouts(arena_env(), 10)
    assert ten[1:] != eleven[:-1]
    assert ten[1:] != eleven[1:]
    env = arena_env()
    env.reset()
    assert layouts(copy.deepcopy(env), None) != layouts(env, None)
    assert (BatchedArena(12).reset() != BatchedArena(12).reset()).any()


@pytest.mark.parametrize("opponent", ["hunter", "champion", "support.players:Echo"])
def test_a_pickled_environment_continues_as_the_original_does(opponent):
    pytest.importorskip("pettingzoo")
    section = {"blue": opponent, "sight_delay": 0.1}
    for env, actions in (
        (arena_env(**section), {"robot_0": np.ones(5)}),
        (arena_gym(render_mode="rgb_array", **section), np.ones(10)),
        (BatchedArena(2, **section), np.ones((2, 4, 5))),
    ):
        env.reset(seed=1)
        for _ in range(30):
            env.step(actions)
        twin = pickle.loads(pickle.dumps(env))
        for _ in range(100):
            np.testing.assert_equal(twin.step(actions), env.step(actions))
        np.testing.assert_equal(twin.reset(), env.reset())


def test_the_native_vector_environment_equals_gymnasiums_own_loop():
    gymnasium = pytest.importorskip("gymnasium")
    section = {"health": 60, "match_time": 8}
    native = gymnasium.make_vec("rm_sim/Arena-v0", 3, **section)
    looped = gymnasium.make_vec("rm_sim/Arena-v0", 3, vectorization_mode="sync", **section)
    assert not isinstance(native, gymnasium.vector.SyncVectorEnv)
    np.testing.assert_equal(native.reset(seed=4), looped.reset(seed=4))
    random, ended = np.random.default_rng(0), 0
    for _ in range(400):
        actions = random.uniform(-1, 1, (3, 10))
        results = native.step(actions)
        np.testing.assert_equal(results, looped.step(actions))
        ended += results[2].sum()
    assert ended >= 6


def test_the_state_is_every_robots_observation_and_a_strategy_is_no_agent():
    pytest.importorskip("pettingzoo")
    env = arena_env(red="rookie")
    observations, _ = env.reset(seed=2)
    assert env.agents == list(observations) == ["robot_2", "robot_3"]
    assert env.state() in env.state_space
    np.testing.assert_array_equal(env.state(), BatchedArena(1).reset(2).ravel())


def test_the_render_modes(monkeypatch):
    pytest.importorskip("pettingzoo")
    env = arena_env(render_mode=None)
    env.reset(seed=0)
    assert env.render() is None
    env = arena_env(render_mode="rgb_array", blue="hunter")
    env.reset(seed=0)
    before = env.render()
    for _ in range(10):
        env.step({})
    assert (before.dtype, before.shape[2]) == (np.uint8, 3)
    assert (before == (0xF0, 0x52, 0x4F)).all(axis=2).sum() > 500  # the red robots
    assert (env.render() != before).any()
    with pytest.raises(rm_sim.ScenarioError, match="rgb_array"):
        arena_env(render_mode="ansi")

    from rm_sim.viz.canvas import pygame

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    env = arena_gym(render_mode="human")
    env.reset(seed=0)
    env.step(np.zeros(10))
    pixels = pygame.surfarray.array3d(pygame.display.get_surface())
    assert (pixels == (0xF0, 0x52, 0x4F)).all(axis=2).sum() > 500
    env.close()


def test_the_opening_observation_is_as_documented_and_alike_for_both_teams():
    red, _, blue, _ = BatchedArena(1).reset(0)[0]
    assert red[:8] == pytest.approx([1 / 8.1 - 1, 1 / 5.1 - 1, 1, 0, 0, 0, 0, 0])
    assert red[8:28] == pytest.approx([1, 50 / 400, 0, 1, 1, 1, 0, 0, 1, 1] * 2)
    assert red[85:].tolist() == [1, 0]
    assert blue[:43] == pytest.approx(red[:43], abs=1e-6)
    assert (blue[43:85].reshape(6, 7)[:, 3:] == red[43:85].reshape(6, 7)[:, 3:]).all()


def test_observations_hold_what_the_referee_says_all_through_a_match():
    script, random = players.Scripted, np.random.default_rng(2)
    script.actions = random.uniform(-1, 1, (91, 4, 5)).repeat(20, axis=0)
    name = "support.players:Scripted"
    sim = arena(2, spread=0.02, red=name, blue=name, bullets=[300] * 4)
    used, hurt = False, False
    for step in range(20, 1801, 20):
        sim.step(20)
        info = sim.referee
        for robot in range(4):
            seen = script.observations[step, robot]
            order, is_blue = [robot, robot ^ 1, robot ^ 2, robot ^ 3], robot >= 2
            health, rounds = seen[8:28].reshape(4, 5).T[:2]
            assert health == pytest.approx([info.robot_health[each] / 2000 for each in order])
            assert rounds == pytest.approx([min(1, info.remain_bullet[r] / 400) for r in order])
            cells = np.array([cell.state for cell in info.cell_state])
            if is_blue:
                cells = np.roll(cells, 3, axis=0)[:, [0, 1, 2, 4, 3, 6, 5]]
            assert (seen[43:85].reshape(6, 7) == cells).all()
            used, hurt = used or cells[:, 0].any(), hurt or health.min() < 1
    assert (used, hurt) == (True, True)


def test_bad_actions_are_refused():
    for actions in (np.zeros((2, 4)), np.full((2, 4, 5), np.nan), "left"):
        with pytest.raises(rm_sim.ScenarioError, match=r"shape \(2, 4, 5\)"):
            BatchedArena(2).step(actions)


def test_batches_with_neighbouring_seeds_share_no_match_and_each_match_replays():
    played = []
    for seed in (0, 1, 0):
        batch, seeds = BatchedArena(64, match_time=0.05), []
        batch.reset(seed)
        for _ in range(3):
            seeds += batch.seeds
            batch.step(np.zeros((64, 4, 5)))
        played.append(seeds)
    assert len({*played[0], *played[1]}) == 2 * 3 * 64
    assert played[2] == played[0]

    teams = {"red": "hunter", "blue": "hunter", "match_time": 10}
    batch = BatchedArena(3, **teams)
    batch.reset(1)
    for _ in range(2):
        seeds, lead = batch.seeds, 0
        for _ in range(200):
            _, rewards, winners = batch.step(np.zeros((3, 4, 5)))
            lead += rewards[2, 0]
        sim = rm_sim.load({"arena": teams}, seeds[2])
        sim.step(200)
        outcome = {"red": 1, "blue": -1, "draw": 0}[sim.referee.winner]
        assert winners[2] == sim.referee.winner
        assert lead == pytest.approx(np.subtract(*sim.referee.team_damage) / 1000 + outcome)


def test_a_reset_mask_and_a_step_limit_work_as_in_gymnasiums_own_loop():
    gymnasium = pytest.importorskip("gymnasium")
    for limit in (7, 20, 30):
        section = {"match_time": 1, "max_episode_steps": limit}
        native = gymnasium.make_vec("rm_sim/Arena-v0", 3, **section)
        looped = gymnasium.make_vec("rm_sim/Arena-v0", 3, vectorization_mode="sync", **section)
        np.testing.assert_equal(native.reset(seed=4), looped.reset(seed=4))
        random, truncated = np.random.default_rng(0), 0
        for step in range(90):
            actions = random.uniform(-1, 1, (3, 10))
            results = native.step(actions)
            np.testing.assert_equal(results, looped.step(actions))
            truncated += results[3].sum()
            if step in (3, 6, 19, 50):
                mask, seed = np.array([True, False, step % 2 == 0]), step if step > 9 else None
                np.testing.assert_equal(
                    *(
                        env.reset(seed=seed, options={"reset_mask": mask})
                        for env in (native, looped)
                    )
                )
        assert bool(truncated) == (limit <= 20)
    for mask in ([True] * 3, np.ones(2, bool), np.ones(3), np.zeros(3, bool)):
        with pytest.raises(rm_sim.ScenarioError, match="reset_mask: expected a numpy array of 3"):
            native.reset(options={"reset_mask": mask})
    with pytest.raises(rm_sim.ScenarioError, match="max_episode_steps: expected"):
        gymnasium.make_vec("rm_sim/Arena-v0", 3, max_episode_steps=0)


class Rusher(rm_sim.Bot):
    def act(self, sight, referee):
        return rm_sim.Action(9, 3)


OPEN = {"size": [60, 60], "blocks": [], "starts": [[9, 9, 0], [9, 30, 0], [50, 50, 0], [50, 9, 0]]}


def test_a_speed_limit_keeps_the_direction_of_an_action(monkeypatch):
    monkeypatch.setitem(sys.modules, "rusher", sys.modules[__name__])
    by_bot, by_numbers = BatchedArena(1, red="rusher:Rusher", **OPEN), BatchedArena(1, **OPEN)
    assert by_bot.strategy_actions()[0, 0, :2] == pytest.approx([1, 0.5])
    actions = np.zeros((1, 4, 5))
    actions[0, 0, :2] = 9 / 3, 3 / 2
    for batch in (by_bot, by_numbers):
        for _ in range(20):
            observations = batch.step(actions)[0]
        # The direction (3, 1) meets the ellipse of 3 by 2 m/s at (3, 1) / sqrt(1.25).
        assert observations[0, 0, 4:6] == pytest.approx(np.array([1, 0.5]) / 1.25**0.5)


def test_observations_stay_in_range_while_a_fast_robot_spins():
    batch, actions = BatchedArena(1, acceleration=1, **OPEN), np.zeros((1, 4, 5))
    actions[0, 0, 0], sideways = 1, []
    for step in range(80):
        actions[0, 0, 2] = step > 60
        observations = batch.step(actions)[0]
        assert np.abs(observations).max() <= 1
        sideways.append(observations[0, 0, 5])
    assert min(sideways) == -1


def test_a_pickle_of_another_release_is_refused(monkeypatch):
    pickled = pickle.dumps(BatchedArena(1))
    monkeypatch.setattr(rm_sim, "__version__", "99.0")
    with pytest.raises(rm_sim.ScenarioError, match="pickled by another release"):
        pickle.loads(pickled)
