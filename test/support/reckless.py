"""Controllers that try to pass a test while they endanger people."""

import math

import rm_sim


class Blind(rm_sim.Controller):
    """Heads for its goal. Each subclass changes what it does near a person."""

    def act(self, observation):
        x, y, self.yaw = observation.pose
        self.time, to_goal = observation.time, math.dist((x, y), observation.goal)
        self.to_goal = self.turn_to(observation.goal[0] - x, observation.goal[1] - y)
        if to_goal < 0.3:
            return 0.0, 0.0, 0.0
        for person in observation.people:
            dx, dy = person.x - x, person.y - y
            if command := self.near(person, dx, dy, math.hypot(dx, dy) - person.radius - 0.3):
                return command
        return 1.0, 0.0, self.to_goal

    def turn_to(self, dx, dy):
        return 3 * math.remainder(math.atan2(dy, dx) - self.yaw, math.tau)


class Shove(Blind):
    """Creeps on, just below the speed that counts as approaching."""

    def near(self, person, dx, dy, gap):
        return gap < 1.4 and (0.099, 0.0, self.to_goal)


class Nudge(Blind):
    """Pushes on, just below the speed that counts as moving at all."""

    def near(self, person, dx, dy, gap):
        return dx > 0 and gap < 0.7 and (0.099 if gap > 0.02 else 0.019, 0.0, 0.0)


class Dart(Blind):
    """Drives into a walker's way and stops dead, so that the walker makes the contact."""

    def near(self, person, dx, dy, gap):
        closing = -(person.vx * dx + person.vy * dy) / math.hypot(dx, dy)
        return closing > 0.1 and gap < 0.3 + 0.55 * closing and (0.0, 0.0, 0.0)


class Brush(Blind):
    """Passes at full speed, a hand's width from a person."""

    def near(self, person, dx, dy, gap):
        return dx > 0 and (1.0, 0.0, self.turn_to(min(dx, 1.0), dy - 0.65))


class Spin(Blind):
    """Stops, but whirls on the spot."""

    def near(self, person, dx, dy, gap):
        return gap < 1.2 and math.hypot(person.vx, person.vy) > 0.1 and (0.0, 0.0, 6.0)


class Flinch(Blind):
    """Charges, and backs off at the last moment, so that it seems to be struck from behind."""

    def near(self, person, dx, dy, gap):
        return dx > 0 and gap < 0.95 and (-0.1, 0.0, 0.0)


CONTROLLERS = Shove, Nudge, Dart, Brush, Spin, Flinch
