"""Still images."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngImageFile

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_PIXELS

IMAGE_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".avif"})
# Not every format that Pillow knows: some, such as EPS, run an interpreter.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "AVIF")


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise VideoError("too_large", f"{width}x{height} is over the limit of {MAX_PIXELS:,} pixels")


@contextmanager
def open_image(source: Path | BinaryIO) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):  # our limit is lower
            image = Image.open(source, formats=_FORMATS)
        with image:
            check_size(*image.size)
            yield image
    except Image.DecompressionBombError:
        raise VideoError("too_large", f"the image is over the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # the disk's fault, not the picture's
        raise VideoError("undecodable", "not a readable image: damaged, cut off or of an unknown format") from None


def is_animated_png(path: Path) -> bool:
    """Reads the header only. A file that cannot be read is not known to be animated."""
    try:
        with PngImageFile(path) as image:
            return image.n_frames > 1
    except (OSError, SyntaxError, ValueError):
        return False


def to_rgb(image: Image.Image) -> np.ndarray:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow clips 16-bit grey where it should scale it
        levels = np.rint(np.asarray(image) / (65535 / 255))
        image = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    elif image.mode == "F" and np.asarray(image).max() <= 1:  # Pillow takes floats to run from 0 to 255
        image = Image.fromarray(np.rint(np.asarray(image).clip(0) * 255).astype(np.uint8))
    if image.has_transparency_data:
        return over_black(np.asarray(image.convert("RGBA")))
    return np.asarray(image.convert("RGB"))


def over_black(rgba: np.ndarray) -> np.ndarray:
    colour, alpha = rgba[..., :3].astype(np.uint16), rgba[..., 3:]
    rounded = (colour * alpha + 127) // 255
    return rounded.astype(np.uint8)


def read_image(path: Path) -> np.ndarray:
    with open_image(path) as image:
        return to_rgb(image)


def resize(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    if picture.shape[:2] == (height, width):
        return picture
    shrinking = width * height < picture.shape[0] * picture.shape[1]
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


def scale(picture: np.ndarray, factor: float) -> np.ndarray:
    height, width = picture.shape[:2]
    return resize(picture, max(1, round(width * factor)), max(1, round(height * factor)))


def with_long_side(picture: np.ndarray, pixels: int) -> np.ndarray:
    return scale(picture, pixels / max(picture.shape[:2]))
