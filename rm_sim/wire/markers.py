"""Figures as rviz2's markers."""

from collections.abc import Sequence
from typing import Any

from rm_sim.core.scene import Dots, Figure, Label, Patch, Stroke
from rm_sim.engine.records import Point
from rm_sim.wire.fields import New, resized, set_place

MARKER = "visualization_msgs/msg/Marker"
CUBE, CYLINDER, LINE_STRIP, SPHERE_LIST, TEXT = 1, 3, 4, 7, 9
ADD, DELETE = 0, 2
_NAMESPACES = {
    CUBE: "boxes",
    CYLINDER: "discs",
    LINE_STRIP: "lines",
    SPHERE_LIST: "dots",
    TEXT: "labels",
}


class MarkerPool:
    """Numbers the markers within each type, and deletes the numbers that have fallen out of use."""

    def __init__(self, new: New) -> None:
        self.new = new
        self._pools: dict[int, list[Any]] = {kind: [] for kind in _NAMESPACES}

    def markers(self, figures: Sequence[Figure]) -> list[Any]:
        used = dict.fromkeys(_NAMESPACES, 0)
        for figure in figures:
            # rviz2 shows an empty marker as an error.
            if not isinstance(figure, Dots | Label) or (
                figure.text if isinstance(figure, Label) else figure.points
            ):
                kind = _kind(figure)
                self._fill(self._marker(kind, used[kind]), figure)
                used[kind] += 1
        # A delete is sent every time, since a subscriber may miss any one message.
        for kind, pool in self._pools.items():
            for marker in pool[used[kind] :]:
                marker.action, marker.points, marker.text = DELETE, [], ""
        return [marker for pool in self._pools.values() for marker in pool]

    def _marker(self, kind: int, index: int) -> Any:
        pool = self._pools[kind]
        if index == len(pool):
            marker = self.new(MARKER)
            marker.header.frame_id, marker.ns, marker.id = "map", _NAMESPACES[kind], index
            marker.type, marker.pose.orientation.w = kind, 1.0
            pool.append(marker)
        pool[index].action = ADD
        return pool[index]

    def _fill(self, marker: Any, figure: Figure) -> None:
        tint, scale, pose = marker.color, marker.scale, marker.pose
        tint.r, tint.g, tint.b, tint.a = (channel / 255 for channel in figure.color)
        pose.position.z = float(figure.height)
        match figure:
            case Patch(outline, _, height):
                set_place(pose.position, pose.orientation, outline.x, outline.y, outline.yaw)
                scale.x, scale.y = (
                    outline.length + 2.0 * outline.radius,
                    outline.width + 2.0 * outline.radius,
                )
                pose.position.z, scale.z = height / 2, float(height)
            case Stroke(points, _, width):
                scale.x = float(width)
                self._set_points(marker, points)
            case Dots(points, _, radius):
                scale.x = scale.y = scale.z = 2.0 * radius
                self._set_points(marker, points)
            case Label(x, y, text, _, size):
                set_place(pose.position, pose.orientation, x, y, 0.0)
                marker.text, scale.z, scale.x = text, 1.2 * size, 0.4 * size  # x is a space's width

    def _set_points(self, marker: Any, points: Sequence[Point]) -> None:
        marker.points = resized(marker.points, len(points), "geometry_msgs/msg/Point", self.new)
        for point, (x, y) in zip(marker.points, points, strict=True):
            point.x, point.y = float(x), float(y)


def _kind(figure: Figure) -> int:
    if isinstance(figure, Patch):
        return CYLINDER if figure.outline.radius else CUBE
    return {Stroke: LINE_STRIP, Dots: SPHERE_LIST, Label: TEXT}[type(figure)]
