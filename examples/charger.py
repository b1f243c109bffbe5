"""An arena strategy as a class.

From this folder: rm-sim tournament charger:Charger random hunter
"""

import math

from rm_sim import Action, Bot


class Charger(Bot):
    """Fetches its team's ammunition, then goes for the nearest enemy."""

    def act(self, sight, referee):
        here, enemies = (sight.x, sight.y), self.enemies(sight, referee)
        enemy = (enemies[0].x, enemies[0].y) if enemies else None
        goal = next(iter(self.cells(referee, "bullets")), enemy or self.field.area.centre)
        x, y = self.field.route(here, goal, avoid=self.cells(referee, "debuff"))[0]
        course = self.bearing(sight, (x, y))
        vx, vy = 1.5 * math.cos(course), 1.5 * math.sin(course)
        if enemy is None:
            return Action(vx, vy, wz=3 * course)
        aim = self.bearing(sight, enemy)
        can_hit = abs(aim - sight.gimbal_yaw) < 0.1 and self.field.is_clear(here, enemy)
        return Action(vx, vy, wz=3 * aim, gimbal_yaw=aim, fire_speed=20.0 * can_hit)

    def bearing(self, sight, point):
        angle = math.atan2(point[1] - sight.y, point[0] - sight.x)
        return math.remainder(angle - sight.yaw, math.tau)
