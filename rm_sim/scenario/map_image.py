"""A map's image as 8-bit grey, whatever its format, bit depth and colour type."""

import os
import struct
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from rm_sim import files
from rm_sim.engine.occupancy import MAX_CELLS
from rm_sim.errors import ScenarioError
from rm_sim.scenario.limits import MAX_IMAGE_BYTES
from rm_sim.scenario.text import why_unreadable

# Naming the formats keeps Pillow from handing a file to an outside program, as it does for EPS.
_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "GIF", "TIFF")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, OverflowError, TypeError, struct.error)
_PNG_BIT_DEPTH_OFFSET = 24

Pixels = tuple[NDArray[np.uint8], NDArray[np.bool_] | None]


def read_image(path: Path) -> Pixels:
    """Return the grey levels, top row first, and which pixels are not opaque, if any can be."""
    files.inputs.add(path.absolute())
    try:
        file = path.open("rb")
    except (OSError, ValueError) as error:
        raise ScenarioError(f"{path}: {why_unreadable(path, error)}") from None
    with file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's own size limit is looser than the one below
        try:
            return _decode(file)
        except (_TooLargeError, Image.DecompressionBombError):
            problem = (
                f"the image is larger than the limit of {MAX_CELLS:,} cells or "
                f"{MAX_IMAGE_BYTES >> 20} MiB. Crop it, or save it at a coarser resolution"
            )
        except UnidentifiedImageError:
            problem = "this is not an image that can be read. Save it as PGM, PNG or BMP"
        except _DAMAGE as error:
            problem = f"the image is damaged ({error}). Save or copy it again"
    raise ScenarioError(f"{path}: {problem}")


class _TooLargeError(Exception):
    pass


def _decode(file: BinaryIO) -> Pixels:
    if os.fstat(file.fileno()).st_size > MAX_IMAGE_BYTES:
        raise _TooLargeError
    header = file.read(_PNG_BIT_DEPTH_OFFSET + 1)
    image = Image.open(file, formats=_FORMATS)
    if image.width * image.height > MAX_CELLS:
        raise _TooLargeError
    image.load()
    transparent = None
    if image.format == "PNG" and image.mode != "P" and "transparency" in image.info:
        transparent = _keyed_out(image, image.info.pop("transparency"), bit_depth=header[-1])
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey at 255, which would make nearly all of it free.
        return (np.asarray(image).clip(0, 65535) // 257).astype(np.uint8), transparent
    if image.mode.endswith("A") or image.mode == "P" or "transparency" in image.info:
        coloured = image.convert("RGBA")
        return np.asarray(coloured.convert("L")), np.asarray(coloured.getchannel("A")) < 255
    return np.asarray(image.convert("L")), transparent


def _keyed_out(image: Image.Image, key: int | tuple[int, ...], bit_depth: int) -> NDArray[np.bool_]:
    """Find a PNG's one transparent colour, which Pillow leaves at the file's own bit depth."""
    pixels = np.asarray(image)
    if image.mode == "RGB":
        return np.asarray((pixels == np.array(key) >> (bit_depth - 8)).all(axis=2))
    if bit_depth == 1:
        return np.asarray(pixels == bool(key))
    return np.asarray(pixels == key * (255 // (2**bit_depth - 1) if bit_depth < 8 else 1))
