"""Arena strategies that tests can name as support.players:Class."""

from typing import ClassVar

from rm_sim import Action, Bot
from rm_sim.envs import decode_action, encode_observation


class Scripted(Bot):
    """Takes `actions[step, robot]` as a policy's output, and keeps what the policy would see."""

    actions = None
    observations: ClassVar = {}

    def act(self, sight, referee):
        step = round(referee.game_time / self.field.step)
        self.observations[step, self.robot] = encode_observation(self, sight, referee)
        return decode_action(self, self.actions[step, self.robot])


class Echo(Bot):
    """Drives at the velocity that its teammate chose for it, so any lost message shows."""

    def act(self, sight, referee):
        self.send_to_teammate(self.random.uniform(-1, 2, 3))
        return Action(*(self.teammate_message or ()))


class Diarist(Bot):
    """Sends its index and the time on even steps, and notes what it receives."""

    received: ClassVar = {}

    def act(self, sight, referee):
        step = round(referee.game_time / self.field.step)
        self.received[step, self.robot] = self.teammate_message
        if step % 2 == 0:
            self.send_to_teammate([-1])
            self.send_to_teammate([self.robot, step])
        return Action()


class Vandal(Bot):
    """Overwrites all that its field holds."""

    def act(self, sight, referee):
        field = self.field
        field.route((1, 1), (2, 2))
        field.rules["health"] = 1
        field.rules["size"][0] = field.rules["cells"][0][0] = 3
        field.starts.clear()
        field.shapes.clear()
        field.step = field.reach = 9
        return Action()


class Witness(Bot):
    """Notes what its field holds."""

    seen: ClassVar = []

    def act(self, sight, referee):
        field, rules = self.field, self.field.rules
        route = field.route((3, 2.55), (5, 2.55))
        facts = rules["health"], rules["size"][0], rules["cells"][0][0], len(field.starts)
        self.seen.append((*facts, field.step, len(route) > 1, referee.cell_x[0]))
        return Action()
