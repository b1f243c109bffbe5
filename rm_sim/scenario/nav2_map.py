"""Reads Nav2's map files into the grid that its map server would publish."""

import math
import os
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from rm_sim.engine.floor import building_within
from rm_sim.engine.occupancy import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from rm_sim.errors import ScenarioError
from rm_sim.scenario.document import parse_yaml, scalar
from rm_sim.scenario.limits import MAX_MAP_RUNS, MAX_METRES
from rm_sim.scenario.source import Document, KeyPath
from rm_sim.scenario.text import locate, read_text
from rm_sim.scenario.wording import closest, show, suggest

_EXAMPLES = {
    "image": "map.pgm",
    "resolution": "0.05",
    "origin": "[0, 0, 0]",
    "free_thresh": "0.196",
    "occupied_thresh": "0.65",
    "negate": "0",
}
_MODES = ("trinary", "scale", "raw")
_UNEXPLORED_GREY = 205  # what map savers paint unknown cells
_CLEARANCES = (1.0, 0.5, 0.3, 0.21)  # metres; the last just fits a robot of the default radius
MIN_RESOLUTION, MAX_RESOLUTION = 1e-4, 100


@dataclass(frozen=True)
class MapFile:
    """A map that was read from a file."""

    grid: OccupancyMap

    def free_spot(self) -> tuple[float, float] | None:
        """Find a spot with plenty of clearance near the middle of the main explored area."""
        for floor in (_main_region(self.grid.explored), self.grid.free):
            for clearance in _CLEARANCES:
                reach = max(0, math.ceil(clearance / self.grid.resolution - 0.5))
                clear = _erode(_erode(floor, reach).T, reach).T
                if clear.any():
                    row = _middle(clear.sum(axis=1))
                    x, y = self.grid.point(row + reach + 0.5, _middle(clear[row]) + reach + 0.5)
                    return float(x), float(y)
        return None


def _main_region(floor: NDArray[np.bool_]) -> NDArray[np.bool_]:
    from scipy import ndimage  # slow to import

    labels = ndimage.label(floor)[0]
    sizes = np.bincount(labels[floor], minlength=2)
    label = 1 + int(sizes[1:].argmax())
    if all(label in side for side in (labels[0], labels[-1], labels[:, 0], labels[:, -1])):
        label = building_within(label, sizes)
    return np.asarray(labels == label)


def _erode(floor: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    """Keep the cells with floor for `reach` rows either way, dropping that many at each end."""
    covered, span = 1, 2 * reach + 1
    while covered < span:
        shift = min(covered, span - covered)
        floor = floor[shift:] & floor[:-shift]
        covered += shift
    return floor


def _middle(weights: NDArray[np.int_]) -> int:
    running = np.cumsum(weights)
    return int(np.searchsorted(running, running[-1] / 2))


def looks_like_map(document: Document) -> bool:
    return "image" in document.data or len(document.data.keys() & _EXAMPLES.keys()) >= 3


def refuse_image(path: Path) -> None:
    if path.suffix.lower() in (".pgm", ".png", ".bmp"):
        raise ScenarioError(
            f"{path}: this is an image. Name the map's YAML file, which gives its scale"
        )


def read_map(path: Path) -> MapFile:
    refuse_image(path)
    document, lines = parse_yaml(read_text(path), str(path))
    if not isinstance(document, dict):
        raise ScenarioError(
            f"{path}: this is not a Nav2 map. It needs the keys {', '.join(_EXAMPLES)}"
        )
    return build_map(Document(document, str(path), lines), path.parent)


def build_map(header: Document, folder: Path) -> MapFile:
    """Make the map that a parsed YAML file in `folder` describes."""
    _require_keys(header)
    resolution = _number(header, ("resolution",), MIN_RESOLUTION, MAX_RESOLUTION)
    origin = _origin(header)
    mode = _mode(header)
    levels = _occupancy_by_grey(header, mode)
    grey, transparent = _image(header, folder)
    grey = grey[::-1]
    cells = levels[grey]
    if transparent is not None and mode != "raw":
        cells[transparent[::-1]] = UNKNOWN
    unexplored = (cells == FREE) & (grey == _UNEXPLORED_GREY)
    has_unexplored = mode == "trinary" and unexplored.any()
    if has_unexplored:
        header.warn(
            ("free_thresh",),
            f"grey {_UNEXPLORED_GREY}, which map savers use for unknown cells, reads as free, "
            "as it does in Nav2. Set 0.196 to keep those cells unknown",
        )
    mask = unexplored if has_unexplored else None
    return MapFile(OccupancyMap(np.ascontiguousarray(cells), resolution, origin, mask))


def speckle_problem(grid: OccupancyMap) -> str | None:
    """Say what is wrong with a map that would need too many rectangles, such as a photograph."""
    solid = grid.cells == OCCUPIED
    runs = np.count_nonzero(solid[:, 1:] > solid[:, :-1]) + np.count_nonzero(solid[:, 0])
    if runs <= MAX_MAP_RUNS:
        return None
    return (
        f"the map has {runs:,} separate stretches of occupied cells, past the limit of "
        f"{MAX_MAP_RUNS:,}. Remove the speckle, or raise occupied_thresh"
    )


def _require_keys(header: Document) -> None:
    others = [key for key in header.data if key not in _EXAMPLES]
    for key, example in _EXAMPLES.items():
        if key not in header.data and (misspelt := closest(key, others)):
            raise header.error((misspelt,), f"a map has no such key. Did you mean {key}?")
        if header.data.get(key) in (None, ""):
            raise header.error((key,), f"this key is missing. Add a line such as {key}: {example}")
    if "mode" not in header.data and (misspelt := closest("mode", others)):
        header.warn((misspelt,), "this key is ignored, as it is in Nav2. Did you mean mode?")


def _value(header: Document, path: KeyPath) -> object:
    value = header.data[str(path[0])]
    for index in path[1:]:
        value = value[index]
    return scalar(value.strip()) if isinstance(value, str) else value  # Nav2 ignores quotes


def _number(header: Document, path: KeyPath, least: float, most: float) -> float:
    value = _value(header, path)
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise header.error(
            path, f"expected a number from {least:g} to {most:g}, such as 0.5, got {show(value)}"
        )
    return float(value)


def _origin(header: Document) -> tuple[float, float, float]:
    origin = header.data["origin"]
    if not isinstance(origin, list) or len(origin) != 3:
        raise header.error(("origin",), f"expected three numbers, [x, y, yaw], got {show(origin)}")
    far = 100 * MAX_METRES  # room for UTM coordinates
    x, y = (_number(header, ("origin", axis), -far, far) for axis in (0, 1))
    if str(origin[2]).lower().lstrip("+-.") in ("nan", "nan(ind)"):
        header.warn(("origin", 2), "the yaw is nan, and is taken as 0. Write 0 there")
        return x, y, 0.0
    return x, y, _number(header, ("origin", 2), -1000, 1000)


def _mode(header: Document) -> str:
    mode = header.data.get("mode", _MODES[0])
    if str(mode).lower() not in _MODES:
        raise header.error(("mode",), f"{show(mode)} is not a choice. {suggest(str(mode), _MODES)}")
    return str(mode).lower()


def _occupancy_by_grey(header: Document, mode: str) -> NDArray[np.int8]:
    """Work out each grey level's cell, in single precision as Nav2 does."""
    free = np.float32(_number(header, ("free_thresh",), 0, 1))
    occupied = np.float32(_number(header, ("occupied_thresh",), 0, 1))
    negate = _value(header, ("negate",))
    if not isinstance(negate, int):
        raise header.error(("negate",), f"expected 0, 1, false or true, got {show(negate)}")
    grey = np.arange(256, dtype=np.float32)
    if mode == "raw":
        return np.where(grey <= OCCUPIED, grey, UNKNOWN).astype(np.int8)
    if free > occupied:
        header.warn(("free_thresh",), "this is above occupied_thresh. The two may be swapped")
    probability = grey / np.float32(255) if negate else np.float32(1) - grey / np.float32(255)
    levels = np.full(256, UNKNOWN, dtype=np.int8)
    if mode == "scale":
        between = (probability > free) & (probability < occupied)
        percent = (probability[between] - free) / (occupied - free) * np.float32(100)
        levels[between] = np.floor(percent.astype(np.float64) + 0.5)
    levels[probability >= occupied] = OCCUPIED
    levels[probability <= free] = FREE
    return levels


def _image(header: Document, folder: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_] | None]:
    from rm_sim.scenario.map_image import read_image  # Pillow is slow to import

    name = header.data["image"]
    if not isinstance(name, str):
        raise header.error(("image",), f"expected a file name, such as map.pgm, got {show(name)}")
    path, beside = locate(name, folder), locate(PureWindowsPath(name).name, folder)
    if not os.path.exists(path) and os.path.isfile(beside):  # the map was saved elsewhere
        header.warn(("image",), f"there is no {show(name)}, so {beside} is used. Write its name")
        path = beside
    try:
        return read_image(path)
    except ScenarioError as error:
        raise header.error(("image",), str(error)) from None
