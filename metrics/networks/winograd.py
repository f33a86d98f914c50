"""3x3 convolutions on the CPU by Winograd's F(4x4, 3x3), which takes a quarter of the multiplications.

The matrices are those of Lavin and Gray, Fast Algorithms for Convolutional Neural Networks, arXiv:1509.09308.
A tile of 6x6 pixels is transformed, multiplied by the transformed kernels, and turned into 4x4 pixels of the result.
"""

import math

import numpy as np

from worldatlas.metrics.compiling import compiled

_STEP, _TILE = 4, 6
_INPUT_TRANSFORM = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
_KERNEL_TRANSFORM = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]], np.float32) / 24
_OUTPUT_TRANSFORM = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32
)
_MOST_TILES = 160  # at once: enough for an efficient matrix product, and few enough to stay in the cache
_compile = compiled(fastmath={"contract"})


class Winograd:
    def __init__(self, weight: np.ndarray, bias: np.ndarray, relu: bool) -> None:
        """`weight` is outputs x inputs x 3 x 3, as in torch."""
        by_tap = weight.reshape(*weight.shape[:2], 9).T
        self._kernels = np.tensordot(np.kron(_KERNEL_TRANSFORM, _KERNEL_TRANSFORM), by_tap, axes=1)
        self._bias, self._floor = bias, np.float32(0 if relu else -np.inf)

    def __call__(self, pictures: np.ndarray, padding_rows: int) -> np.ndarray:
        """B x H x W x C in float32, in and out. The sides are padded with one column of zeros."""
        count, rows, width, inputs = pictures.shape
        height, outputs = rows + 2 * padding_rows - 2, len(self._bias)
        results = np.empty((count, height, width, outputs), np.float32)
        corners = np.mgrid[0:height:_STEP, 0:width:_STEP].reshape(2, -1).T.copy()
        for picture, result in zip(np.ascontiguousarray(pictures), results, strict=True):
            for some in np.array_split(corners, math.ceil(len(corners) / _MOST_TILES)):
                tiles = np.empty((len(some), _TILE**2, inputs), np.float32)
                products = np.empty((len(some), _TILE**2, outputs), np.float32)
                _read_tiles(picture, some - (padding_rows, 1), tiles)
                np.matmul(tiles.swapaxes(0, 1), self._kernels, out=products.swapaxes(0, 1))
                _write_tiles(products, some, self._bias, self._floor, result)
        return results


@_compile
def _transform(matrix: np.ndarray, tile: np.ndarray, row: np.ndarray, result: np.ndarray) -> None:
    """result = matrix @ tile @ matrix.T, for each channel. Both are pixels x channels, and `row` is scratch space."""
    side, channels = len(matrix), tile.shape[1]
    for y in range(side):
        for x in range(_TILE):
            for channel in range(channels):
                total = np.float32(0)
                for tap in range(_TILE):
                    total += matrix[y, tap] * tile[tap * _TILE + x, channel]
                row[x, channel] = total
        for x in range(side):
            for channel in range(channels):
                total = np.float32(0)
                for tap in range(_TILE):
                    total += matrix[x, tap] * row[tap, channel]
                result[y * side + x, channel] = total


@_compile
def _read_tiles(picture: np.ndarray, corners: np.ndarray, tiles: np.ndarray) -> None:
    height, width, channels = picture.shape
    tile, row = np.empty((_TILE**2, channels), np.float32), np.empty((_TILE, channels), np.float32)
    for number, (top, left) in enumerate(corners):
        for pixel in range(_TILE**2):
            y, x = top + pixel // _TILE, left + pixel % _TILE
            if 0 <= y < height and 0 <= x < width:
                for channel in range(channels):
                    tile[pixel, channel] = picture[y, x, channel]
            else:
                tile[pixel] = 0
        _transform(_INPUT_TRANSFORM, tile, row, tiles[number])


@_compile
def _write_tiles(
    products: np.ndarray, corners: np.ndarray, bias: np.ndarray, floor: np.float32, result: np.ndarray
) -> None:
    height, width, channels = result.shape
    tile, row = np.empty((_STEP**2, channels), np.float32), np.empty((_TILE, channels), np.float32)
    for number, (top, left) in enumerate(corners):
        _transform(_OUTPUT_TRANSFORM, products[number], row, tile)
        for pixel in range(_STEP**2):
            y, x = top + pixel // _STEP, left + pixel % _STEP
            if y < height and x < width:
                for channel in range(channels):
                    result[y, x, channel] = max(tile[pixel, channel] + bias[channel], floor)
