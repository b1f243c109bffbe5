import numpy as np
from scipy import ndimage

from rm_sim.engine.floor import Regions


def test_regions_stored_as_runs_agree_with_a_labelled_grid():
    random = np.random.default_rng(0)
    for _ in range(30):
        is_free = np.pad(random.random((9, 12)) < 0.45, 1)
        labels, regions = ndimage.label(is_free, np.ones((3, 3)))[0], Regions(is_free)
        assert [regions.label_at(cell) for cell in range(labels.size)] == labels.ravel().tolist()
        (bottom, top), (left, right) = np.sort(random.integers(1, (10, 13), (2, 2)), axis=0).T
        chosen = np.zeros_like(is_free)
        chosen[bottom : top + 1, left : right + 1] = True
        expected = np.flatnonzero(chosen & np.isin(labels, [1, 2])).tolist()
        cells = regions.cells([1, 2], bottom * 14 + left, top * 14 + right)
        first = int(random.integers(labels.size))
        assert list(cells.starting_at(first)) == sorted(expected, key=lambda cell: cell < first)
        assert {cells.draw(random) for _ in range(20 * len(cells))} == set(expected)
