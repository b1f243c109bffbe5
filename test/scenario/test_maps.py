import math
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rm_sim
from rm_sim.scenario.nav2_map import read_map
from support.maps import rooms, write_map

WHITE = np.array([[1, 0, 1], [0, 1, 1]])  # top row first
CELLS = [[100, 0, 0], [0, 100, 0]]  # bottom row first


def cells(*grey, **keys):
    return read_map(Path(write_map(*grey, **keys))).grid.cells.tolist()


def write_png(samples, depth, colour_type, **chunks):
    """Write a PNG byte by byte, since Pillow cannot write every kind."""

    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    rows = b""
    for row in samples:
        bits = "".join(f"{value:0{depth}b}" for value in np.ravel(row))
        bits += "0" * (-len(bits) % 8)
        rows += b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big")
    header = struct.pack(">IIBBBBB", len(samples[0]), len(samples), depth, colour_type, 0, 0, 0)
    extra = b"".join(chunk(name.encode(), data) for name, data in chunks.items())
    body = (
        chunk(b"IHDR", header) + extra + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    )
    Path("map.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)


@pytest.mark.parametrize(
    ("colour_type", "depth"),
    [(0, d) for d in (1, 2, 4, 8, 16)]
    + [(3, d) for d in (1, 2, 4, 8)]
    + [(t, d) for t in (2, 4, 6) for d in (8, 16)],
)
def test_a_png_of_every_bit_depth_and_colour_type(colour_type, depth):
    top = 2**depth - 1
    grey = np.where(WHITE, top, top // 5)  # a dark grey, which clipping would turn white
    channels = {
        0: [grey],
        2: [grey] * 3,
        3: [1 - WHITE],
        4: [grey, 0 * grey + top],
        6: [*[grey] * 3, 0 * grey + top],
    }
    palette = {"PLTE": b"\xff\xff\xff\x10\x10\x10"} if colour_type == 3 else {}
    write_png(np.stack(channels[colour_type], -1), depth, colour_type, **palette)
    assert cells(image="map.png") == CELLS


@pytest.mark.parametrize(
    "content",
    [
        b"P2\n# a comment\n3 2\n255\n254 0 254\n0 254 254\n",
        b"P2 3 2 15 15 0 15 0 15 15",
        b"P5\n3 2\n255\n\xfe\x00\xfe\x00\xfe\xfe",
        b"P5\n3 2\n65535\n" + np.where(WHITE, 65000, 9000).astype(">u2").tobytes(),
    ],
)
def test_a_pgm_in_text_or_binary(content):
    Path("map.pgm").write_bytes(content)
    assert cells() == CELLS


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA"])
def test_a_bmp(mode):
    Image.fromarray((255 * WHITE).astype(np.uint8)).convert(mode).save("map.bmp")
    assert cells(image="map.bmp") == CELLS


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [100, 100, -1, -1, 0]),
        ({"negate": True}, [0, -1, -1, 100, 100]),
        ({"free_thresh": 0.25}, [100, 100, -1, 0, 0]),
        ({"mode": "scale", "free_thresh": 0, "occupied_thresh": 1}, [100, 69, 50, 20, 0]),
        ({"mode": "raw"}, [0, 80, -1, -1, -1]),
    ],
)
def test_thresholds_and_modes_are_nav2s(keys, expected):
    assert cells([[0, 80, 128, 205, 255]], **keys) == [expected]


def test_a_pixel_that_is_not_opaque_is_unknown():
    write_png([[[0, 0, 0, 255], [0, 0, 0, 254], [255, 255, 255, 0]]], 8, 6)
    assert cells(image="map.png") == [[100, -1, -1]]


def test_a_yaw_of_nan_is_zero_with_a_warning_and_5e_2_is_a_number(caplog):
    grid = read_map(Path(write_map([[0]], origin=[1, 2, "-nan"], resolution="5e-2"))).grid
    assert (grid.origin, grid.resolution) == ((1, 2, 0), 0.05)
    assert "yaw is nan" in caplog.text


def test_a_missing_image_is_named():
    with pytest.raises(
        rm_sim.ScenarioError, match=r"map\.yaml:\d+: image: .*gone\.pgm: no such file"
    ):
        rm_sim.load(write_map(image="gone.pgm"))


def test_a_map_alone_gets_one_lidar_robot_on_a_free_spot():
    sim = rm_sim.load(write_map(rooms()))
    assert sim.names == ["robot"]
    assert sim.scan("robot").min() > 0.2


@pytest.mark.parametrize("yaw", [0, 0.7])
def test_ranges_agree_with_marching_through_the_cells(yaw):
    random = np.random.default_rng(1)
    grey = np.where(np.kron(random.random((20, 25)) < 0.08, np.ones((4, 4))), 0, rooms())
    sim = rm_sim.load(write_map(grey, origin=[-3, 2, yaw]))
    x, y, heading = sim.pose("robot")
    distances, is_solid = np.arange(0, 10, 0.0005), np.pad(grey[::-1] == 0, 1, constant_values=True)
    for beam, found in enumerate(sim.scan("robot")):
        angle = heading - math.pi + beam * math.tau / 360
        points = (complex(x + 3, y - 2) + distances * np.exp(1j * angle)) * np.exp(-1j * yaw) / 0.1
        rows, columns = (
            np.floor(part).astype(int).clip(-1, most) + 1
            for part, most in ((points.imag, 80), (points.real, 100))
        )
        touched = distances[is_solid[rows, columns]]
        # A beam that only grazes a corner may be told either way.
        is_grazing = beam % 45 == 0 and yaw == 0
        assert is_grazing or found == pytest.approx(
            touched[0] if len(touched) else math.inf, abs=0.1
        )


def test_occupied_cells_and_the_border_are_solid():
    robots = [{"pose": [2, 1, 0]}, {"pose": [2, 6, math.pi]}]
    sim = rm_sim.load({"world": {"map": write_map(rooms())}, "robots": robots})
    for name in sim.names:
        sim.command(name, vx=2)
    sim.step(60)
    assert [sim.pose(name)[0] for name in sim.names] == pytest.approx([4.8, 0.2], abs=1e-3)
