"""The routes of pickers and carriers, as lists of stops. They keep robots from meeting head on.

A robot picks on its right, so it works north along the west side of a row, and south along the east
side. Where the lanes are wide, they carry both directions. Otherwise all robots go north between
the rows, and come back by the east wall.
"""

import math

from rm_sim.engine.poses import compose
from rm_sim.engine.records import Point, Pose
from rm_sim.systems.orchard.layout import HALF_ROW, Layout
from rm_sim.systems.orchard.steering import Steering

STOP_SPACING = 4
BEHIND = 4.0  # metres from a picker's centre to where a carrier lines up
TWO_WAY_SPACING = 16  # rows this far apart leave room for two robots between opposite rocks
PASSING_DISTANCE = 9.0  # metres between the two directions of a lane


class Routes:
    """Lists the stops for each kind of journey."""

    def __init__(self, layout: Layout, steering: Steering) -> None:
        self.layout, self.steering = layout, steering
        self.is_two_way = layout.spacing >= TWO_WAY_SPACING
        self.southbound = [
            2 * row - track for row, track in zip(layout.rows, layout.tracks, strict=True)
        ]
        self.entrance = layout.visitors_way - 2
        self.eastbound_road = layout.north + 4.25 if self.is_two_way else layout.north_road

    def may_enter_from(self, pose: Pose) -> bool:
        """Return whether a picker can begin a row from where it is."""
        is_north = pose[1] > self.layout.north + 3
        return pose[1] <= self.layout.south - 3 or (is_north and self.is_two_way)

    def along_row(self, pose: Pose, row: int) -> list[Point]:
        """Lead a picker to the nearer end of a row, and along all of it."""
        layout = self.layout
        if pose[1] > layout.north:
            x = self.southbound[row]
            return [
                *self._across_north(pose, x),
                *self._along(x, math.inf, -math.inf),
                (x, self.entrance),
            ]
        x = layout.tracks[row]
        return [(x, self.entrance), *self._along(x, -math.inf, math.inf), (x, self.eastbound_road)]

    def to_yard(self, pose: Pose) -> list[Point]:
        """Lead a robot from wherever it is to the open ground south of the rows."""
        layout, (x, y, _) = self.layout, pose
        if y <= layout.south - 3:
            return []
        if self.is_two_way:
            lane = sum(row < x for row in layout.rows)
            tracks = self.southbound[max(0, lane - 1) : lane]
            tracks += [track - PASSING_DISTANCE for track in layout.tracks[lane : lane + 1]]
            x = min(tracks, key=lambda track: abs(track - x))
            across = self._across_north(pose, x) if y > layout.north + 3 else []
            return [*across, *self._along(x, y - 2, -math.inf), (x, self.entrance)]
        row, stops = layout.track_at(x, y), []
        if row is not None:
            x = layout.tracks[row]
            stops = [*self._along(x, y + 2, math.inf), (x, layout.north_road)]
        if row is not None or y > layout.north:
            stops.append((layout.east_road, layout.north_road))
        return [*stops, (layout.east_road, layout.south_road)]

    def to_picker(self, pose: Pose, picker: Pose) -> list[Point]:
        """Lead a carrier to just behind a picker. The driver stops short of the picker itself."""
        layout, (x, y, yaw) = self.layout, picker
        last = [compose(picker, (-BEHIND, 0.0, 0.0))[:2], (x, y)]
        if not layout.south - 3 <= y <= layout.north + 3:
            return [*self.to_yard(pose), *last]
        if self.is_two_way and math.sin(yaw) < 0:
            # Go north on the other side of the lane, and cross over behind the picker.
            x = min(self.southbound, key=lambda track: abs(track - x))
            if abs(pose[0] - x) < PASSING_DISTANCE + 2 and pose[1] > y + 2:
                return [*self._along(x, max(pose[1] - 2, y), y + BEHIND + 2), *last]
            return [*self._northwards(pose, x + PASSING_DISTANCE, y + BEHIND + 4), *last]
        row = layout.track_at(x, y)
        if row is None:
            return [*self.to_yard(pose), *last]
        if layout.track_at(*pose[:2]) == row and pose[1] < y:
            return [
                *self._along(layout.tracks[row], min(pose[1] + 2, y - BEHIND - 2), y - BEHIND - 2),
                *last,
            ]
        return [*self._northwards(pose, layout.tracks[row], y - BEHIND - 2), *last]

    def _northwards(self, pose: Pose, x: float, end: float) -> list[Point]:
        if abs(pose[0] - x) < 3 and self.entrance < pose[1] < end:
            return self._along(x, min(pose[1] + 2, end), end)
        return [*self.to_yard(pose), (x, self.entrance), *self._along(x, -math.inf, end)]

    def _across_north(self, pose: Pose, x: float) -> list[Point]:
        """Keep to the right on the road north of the rows, unless the way is only across a lane."""
        if x > pose[0] or pose[0] - x < PASSING_DISTANCE + 1:
            return [(x, self.eastbound_road)]
        return [(pose[0] - 3, self.layout.north_road), (x, self.layout.north_road)]

    def _along(self, x: float, start: float, end: float) -> list[Point]:
        """List the stops on a track from one y to another, except those at rocks."""
        south, room = self.layout.south - STOP_SPACING, self.steering.planner.room_at
        ys = [south + STOP_SPACING * n for n in range(15)]
        ys = [y for y in ys if min(start, end) < y < max(start, end)][:: 1 if start < end else -1]
        # A robot turns at a stop. Only in the narrowest lanes does it drive straight through.
        lane = self.layout.spacing / 2 - HALF_ROW
        needed = max(self.steering.least + 0.25, min(self.steering.reach + 0.3, lane - 0.15))
        return [(x, y) for y in ys if room(x, y) > needed]
