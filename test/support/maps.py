"""Nav2 maps, drawn for the tests."""

from pathlib import Path

import numpy as np
import yaml
from PIL import Image


def rooms():
    """10 x 8 m at 0.1 m: two rooms and a door, and a shut one at the upper right. Top row first."""
    grey = np.full((80, 100), 254, np.uint8)
    grey[:, 50] = 0
    grey[25:42, 50] = 254
    grey[20, 80:] = grey[:21, 80] = 0
    return grey


def write_map(grey=None, image="map.pgm", **keys):
    if grey is not None:
        Image.fromarray(np.asarray(grey, np.uint8)).save(image)
    header = {
        "resolution": 0.1,
        "origin": [0, 0, 0],
        "free_thresh": 0.196,
        "occupied_thresh": 0.65,
        "negate": 0,
    }
    Path("map.yaml").write_text(yaml.safe_dump({"image": image, **header, **keys}))
    return "map.yaml"
