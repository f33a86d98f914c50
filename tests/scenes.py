"""A small ray caster, independent of the product, that films seeded 3D scenes with known camera moves."""

from functools import cache

import cv2
import numpy as np
from skimage import data

KINDS = ("boards", "room", "wall")


@cache
def photographs():
    colour = [data.coffee(), data.chelsea(), data.immunohistochemistry(), data.stereo_motorcycle()[0]]
    return colour + [np.dstack([grey] * 3) for grey in (data.gravel(), data.brick(), data.grass())]


def planes(kind, rng):
    """Each as its centre, two axes, half its sides, and a texture. The camera starts at the origin, facing +z."""
    x, y, z = np.eye(3)

    def plane(centre, u, v, half=np.inf):
        return np.array(centre, float), u, v, half, photographs()[rng.integers(len(photographs()))]

    if kind == "wall":
        return [plane((0, 0, 5), x, y)]
    if kind == "room":
        walls = [plane((side * rng.uniform(3, 5), 0, 0), z, y) for side in (-1, 1)]
        return [*walls, plane((0, 0, rng.uniform(7, 10)), x, y), plane((0, 1.5, 0), x, z), plane((0, -2, 0), x, z)]
    spots = [(rng.uniform(-0.3, 0.3), 0.4, 5), *((rng.uniform(-3, 3), 0.6, rng.uniform(3.5, 8)) for _ in range(3))]
    boards = [plane(spot, x, y, rng.uniform(0.5, 1)) for spot in spots]
    return [*boards, plane((0, 0, rng.uniform(10, 16)), x, y), plane((0, 1.5, 0), x, z)]


def shoot(scene, rotation, position, focal, size):
    width, height = size
    columns, rows = np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(height) - (height - 1) / 2)
    rays = (np.dstack([columns, rows, np.full_like(rows, focal)]) @ rotation.T).astype(np.float32)
    picture, nearest = np.zeros((height, width, 3), np.uint8), np.full((height, width), np.inf)
    for centre, u, v, half, texture in scene:
        normal = np.cross(u, v)
        reach = float((centre - position) @ normal) / (rays @ normal.astype(np.float32) + 1e-6)
        along = [float((position - centre) @ axis) + reach * (rays @ axis.astype(np.float32)) for axis in (u, v)]
        hit = (reach > 0) & (reach < nearest) & (np.abs(along[0]) < half) & (np.abs(along[1]) < half)
        maps = [np.clip(offset * 40 + 200, -1500, 1500).astype(np.float32) for offset in along]
        cv2.copyTo(
            cv2.remap(texture, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT), hit.view(np.uint8), picture
        )
        nearest[hit] = reach[hit]
    return picture


def advance(move, amount, rotation, position):
    kind, _, side = move.partition("_")
    sign = -1 if side in ("left", "down", "out") else 1
    angle = sign * amount * 0.25

    def turned(axis, by):
        return rotation @ cv2.Rodrigues(np.eye(3)[axis] * by)[0]

    if kind in ("pan", "tilt"):
        return turned(1 if kind == "pan" else 0, angle), position
    if kind == "orbit":
        after = turned(1, -angle)
        return after, position + 5 * (rotation[:, 2] - after[:, 2])
    if kind == "fixed":
        return rotation, position
    return rotation, position + sign * amount * rotation[:, 0 if kind == "move" else 2]


def film(moves, kind, seed, count=12, size=(320, 180)):
    rng = np.random.default_rng(seed)
    scene, amount = planes(kind, rng), rng.uniform(0.6, 1.3)
    focal = size[0] / 2 / np.tan(np.radians(rng.uniform(45, 80)) / 2)
    pose = np.eye(3), np.zeros(3)
    frames = [shoot(scene, *pose, focal, size)]
    for move in moves:
        for _ in range(count):
            for together in move.split():
                pose = advance(together, amount / count, *pose)
            frames.append(shoot(scene, *pose, focal, size))
    return np.clip(np.array(frames) + rng.normal(0, 2, (len(frames), size[1], size[0], 1)), 0, 255).astype(np.uint8)
