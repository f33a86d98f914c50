"""A small ray caster, independent of the product, that films seeded 3D scenes along known camera paths.

Axes are OpenCV's: x right, y down, z forward. The camera starts at the origin, 1.5 above the ground.
"""

from functools import cache

import cv2
import numpy as np
from numba import njit
from skimage import data

KINDS = ("boards", "room", "corridor", "field", "wall")
SUBJECT_DISTANCE = 5
_X, _Y, _Z = np.eye(3)
_TEXTURE_SIDE, _MIP_LEVELS = 384, 6
_PLAIN = 0.04
"""The contrast of a painted wall."""


@cache
def photographs():
    colour = [data.coffee(), data.chelsea(), data.immunohistochemistry(), data.stereo_motorcycle()[0]]
    return colour + [np.dstack([grey] * 3) for grey in (data.gravel(), data.brick(), data.grass())]


@cache
def _textures():
    """Each photograph at several blurs, so that a far surface does not shimmer."""
    squares = [cv2.resize(picture, (_TEXTURE_SIDE,) * 2, interpolation=cv2.INTER_AREA) for picture in photographs()]
    return np.array([[cv2.GaussianBlur(one, (0, 0), 0.45 * 2**n) for n in range(_MIP_LEVELS)] for one in squares])


def _surface(rng, centre, across=_X, down=_Y, half=1e3, contrast=1.0, radius=0.0):
    """A row for a square or, with a radius, for a ball."""
    look = rng.integers(len(photographs())), contrast, *rng.uniform(0, _TEXTURE_SIDE, 2)
    return np.array([*centre, *across, *down, half, radius, *look])


def scene(kind, rng):
    """All but the flat `wall` have a subject straight ahead, for an orbit to go round. `aloft` has no ground."""
    if kind == "wall":
        return [_surface(rng, (0, 0, SUBJECT_DISTANCE))]
    subject = _surface(rng, (rng.uniform(-0.2, 0.2), 0.4, SUBJECT_DISTANCE), radius=rng.uniform(0.5, 0.8))
    if kind == "aloft":
        spots = rng.uniform((-5, -3, 4), (5, 3, 10), (8, 3))
        boards = [_surface(rng, spot, half=rng.uniform(0.5, 1.3)) for spot in spots]
        return [subject, *boards, _surface(rng, (0, 0, rng.uniform(10, 30)))]
    ground = _surface(rng, (0, 1.5, 0), _X, _Z)
    if kind in ("room", "corridor"):
        width, length, contrast = (rng.uniform(3, 5), 8, 1) if kind == "room" else (rng.uniform(2, 3), 14, _PLAIN)
        walls = [_surface(rng, (side * width, 0, 0), _Z, _Y, contrast=contrast) for side in (-1, 1)]
        walls += [_surface(rng, (0, 0, length + rng.uniform(0, 2))), _surface(rng, (0, -2, 0), _X, _Z, 1e3, contrast)]
        spots = [(side * (width - 0.01), rng.uniform(-0.7, 0.3), z) for side in (-1, 1) for z in (4, 7, 10)]
        return [subject, ground, *walls, *(_surface(rng, spot, _Z, _Y, 0.6) for spot in spots)]
    if kind == "field":
        spots = rng.uniform((-9, 0.6, 6), (9, 1.2, 20), (8, 3))
        hills = [_surface(rng, (x, 12, 90), radius=rng.uniform(14, 22)) for x in range(-90, 91, 30)]
        return [subject, ground, *hills, *(_surface(rng, spot, radius=rng.uniform(0.4, 1.2)) for spot in spots)]
    spots = rng.uniform((-3, 0.4, 4), (3, 0.8, 8), (3, 3))
    boards = [_surface(rng, spot, half=rng.uniform(0.4, 0.9)) for spot in spots]
    return [subject, ground, *boards, _surface(rng, (0, 0, rng.uniform(10, 16)))]


@njit(cache=True, fastmath=True, error_model="numpy")
def _shoot(surfaces, normals, textures, focal, picture):
    """The surfaces are in the camera's axes. Where a ray meets none, the picture keeps its sky."""
    height, width, _ = picture.shape
    last = textures.shape[2] - 1
    for row in range(height):
        for column in range(width):
            x, y = (column - (width - 1) / 2) / focal, (row - (height - 1) / 2) / focal
            nearest, hit, u, v, slant = 300.0, -1, 0.0, 0.0, 1.0
            for n in range(len(surfaces)):
                cx, cy, cz, radius = surfaces[n, 0], surfaces[n, 1], surfaces[n, 2], surfaces[n, 10]
                if radius:
                    square, along, facing = x * x + y * y + 1, x * cx + y * cy + cz, 1.0
                    inside = along * along - square * (cx * cx + cy * cy + cz * cz - radius * radius)
                    depth = (along - np.sqrt(inside)) / square if inside > 0 else -1.0
                else:
                    facing = x * normals[n, 0] + y * normals[n, 1] + normals[n, 2] + 1e-9
                    depth = (cx * normals[n, 0] + cy * normals[n, 1] + cz * normals[n, 2]) / facing
                if 0 < depth < nearest:
                    px, py, pz = depth * x - cx, depth * y - cy, depth - cz
                    a = px * surfaces[n, 3] + py * surfaces[n, 4] + pz * surfaces[n, 5]
                    b = px * surfaces[n, 6] + py * surfaces[n, 7] + pz * surfaces[n, 8]
                    if max(abs(a), abs(b)) < surfaces[n, 9]:
                        nearest, hit, u, v, slant = depth, n, a, b, abs(facing)
            if hit < 0:
                continue
            density = 50 / max(1, surfaces[hit, 10] / 3)
            footprint = density * nearest / focal / np.sqrt(slant)
            level = min(max(np.log2(footprint), 0), textures.shape[1] - 1.001)
            u = abs((u * density + surfaces[hit, 13]) % (2 * last) - last) * 0.9999
            v = abs((v * density + surfaces[hit, 14]) % (2 * last) - last) * 0.9999
            photo, i, j, k = int(surfaces[hit, 11]), int(v), int(u), int(level)
            u, v, level = u - j, v - i, level - k
            for colour in range(3):
                value = 0.0
                for mip, weight in ((k, 1 - level), (k + 1, level)):
                    top = (1 - u) * textures[photo, mip, i, j, colour] + u * textures[photo, mip, i, j + 1, colour]
                    low = (1 - u) * textures[photo, mip, i + 1, j, colour]
                    low += u * textures[photo, mip, i + 1, j + 1, colour]
                    value += weight * ((1 - v) * top + v * low)
                picture[row, column, colour] = 150 + surfaces[hit, 12] * (value - 150)


def shoot(surfaces, pose, focal, size):
    local = np.array(surfaces)
    local[:, :3] -= pose[:3, 3]
    local[:, :9] = (local[:, :9].reshape(-1, 3) @ pose[:3, :3]).reshape(-1, 9)
    picture = np.tile(np.uint8((150, 185, 230)), (size[1], size[0], 1))
    normals = np.cross(local[:, 3:6], local[:, 6:9])  # numba takes seconds to compile this
    _shoot(local, normals, _textures(), focal, picture)
    return picture


def _moving_balls(count, focal, size, rng):
    """A function from the share of the clip that has passed to balls that cross the first view, spinning."""
    reach = 4 * size[0] / 2 / focal
    starts, ends = rng.uniform((-reach, -0.3 * reach, 3.5), (reach, 0.4 * reach, 4.5), (2, count, 3))
    balls = [_surface(rng, start, radius=rng.uniform(0.08, 0.2) * min(reach, 3)) for start in starts]

    def at(progress):
        spin = cv2.Rodrigues(_Z * 1.5 * progress)[0][:2].ravel()
        places = starts + progress * (ends - starts)
        return [np.concatenate([place, spin, ball[9:]]) for place, ball in zip(places, balls, strict=True)]

    return at


def with_hud(frames):
    """A hotbar, a crosshair and a caption, fixed to the screen."""
    frames = np.array(frames)
    height, width = frames.shape[1:3]
    slot = width // 16
    for frame in frames:
        for number in range(9):
            left, top = width // 2 + (2 * number - 9) * slot // 2, height - slot - 3
            frame[top : top + slot, left : left + slot] = cv2.resize(photographs()[number % 4], (slot, slot))
            cv2.rectangle(frame, (left, top), (left + slot, top + slot), (30, 30, 30), 2)
        cv2.drawMarker(frame, (width // 2, height // 2), (255, 255, 255), cv2.MARKER_CROSS, slot // 2)
        cv2.putText(frame, "SCORE 4200  HP 87", (5, slot), cv2.FONT_HERSHEY_SIMPLEX, width / 700, (255, 255, 0))
    return frames


def focal_of(fov, size):
    """In pixels, for a field of view along the long side in degrees."""
    return max(size) / 2 / np.tan(np.radians(fov) / 2)


def film(poses, kind="room", seed=1, fov=68, size=(320, 180), objects=0, hud=False, blur=0.0, noise=2.0):
    """The frames that cameras see from these 4x4 camera-to-world matrices. `blur` and `noise` are deviations."""
    rng = np.random.default_rng(seed)
    focal = focal_of(fov, size)
    static, moving = scene(kind, rng), _moving_balls(objects, focal, size, rng)
    grain = np.rint(rng.normal(0, noise, (2 * size[1], size[0], 1))).astype(np.int16).repeat(3, axis=2)
    frames = []
    for pose, progress in zip(poses, np.linspace(0, 1, len(poses)), strict=True):
        frame = shoot(static + moving(progress), pose, focal, size)
        frame = cv2.GaussianBlur(frame, (0, 0), blur) if blur else frame
        rows = rng.permutation(len(grain))[: size[1]]
        frames.append(cv2.add(frame, np.roll(grain[rows], rng.integers(size[0]), axis=1), dtype=cv2.CV_8U))
    return with_hud(frames) if hud else np.array(frames)


def _step(move, amount):
    """The pose after a move, seen from before it. An `amount` of 1 is a unit of length, or about 14 degrees."""
    kind, _, side = move.partition("_")
    amount *= -1 if side in ("left", "down", "out") else 1
    pose = np.eye(4)
    turn = {"pan": _Y, "tilt": _X, "roll": 2 * _Z, "orbit": -_Y}.get(kind, 0 * _Y)
    pose[:3, :3] = cv2.Rodrigues(turn * amount / 4)[0]
    if kind == "orbit":
        pose[:3, 3] = SUBJECT_DISTANCE * (_Z - pose[:3, 2])
    elif kind in ("move", "push", "pull"):
        pose[:3, 3] = amount * {"up": -0.7 * _Y, "down": -0.7 * _Y, "in": _Z, "out": _Z}.get(side, _X)
    return pose


def path(stages, count=12, amount=1.0):
    """The poses for stages such as "pan_left" or "pan_left+push_in", each `count` steps long."""
    poses = [np.eye(4)]
    for stage in stages:
        for _ in range(count):
            pose = poses[-1]
            for move in stage.split("+"):
                pose = pose @ _step(move, amount / count)
            poses.append(pose)
    return np.array(poses)


def along(turn=(0, 0, 0), travel=(0, 0, 0), progress=None, count=13):
    """The poses for one turn and one travel at once. `turn` is a rotation vector, in degrees."""
    progress = np.linspace(0, 1, count) if progress is None else progress
    poses = np.tile(np.eye(4), (len(progress), 1, 1))
    poses[:, :3, :3] = [cv2.Rodrigues(np.radians(turn) * share)[0] for share in progress]
    poses[:, :3, 3] = np.outer(progress, travel)
    return poses


def random_clip(move, seed):
    """One move, with the scene, the lens, the speed, shake, objects, a HUD, blur and noise all drawn from the seed."""
    rng = np.random.default_rng([seed, 1])
    # Before a flat wall there is nothing to go round.
    kind = rng.choice(KINDS[:-1] if move.startswith("orbit") else KINDS)
    poses = path([move], rng.integers(12, 23), rng.uniform(0.6, 1.3))
    shake = rng.choice([0, 0.0005])
    for pose in poses:
        pose[:3, :3] = pose[:3, :3] @ cv2.Rodrigues(rng.normal(0, shake, 3))[0]
    look = {
        "kind": str(kind),
        "fov": round(rng.uniform(30, 110)),
        "objects": int(rng.choice([0, 0, 1, 3])),
        "hud": bool(rng.random() < 0.25),
        "blur": float(rng.choice([0, 0, 0.7, 1.4])),
        "noise": float(rng.choice([1, 2, 5])),
    }
    return film(poses, seed=seed, **look), look


def _wobbles(rng, size, count, pixels, memory, cells=8):
    """A field of random displacements for each frame, smooth within `cells`. A `memory` near 1 changes it slowly."""
    coarse = rng.normal(0, pixels, (cells * 5 // 8, cells, 2))
    for _ in range(count):
        coarse = memory * coarse + np.sqrt(1 - memory**2) * rng.normal(0, pixels, coarse.shape)
        yield cv2.resize(coarse.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)


def with_subject(frames, rng):
    """A large subject, rigid or supple, that nears and turns as it stays in place or crosses the view."""
    count, height, width, _ = frames.shape
    texture = cv2.resize(photographs()[rng.integers(4)], (2 * height, 2 * height), interpolation=cv2.INTER_AREA)
    half_axes = rng.uniform((0.08, 0.2), (0.33, 0.5)) * (width, height)
    start = rng.uniform((0.35, 0.45), (0.65, 0.7)) * (width, height)
    drift = rng.normal(0, 1, 2) * (0.1 * width, 0.03 * height) * rng.choice([0.2, 1, 4])
    growth, turn = rng.normal(0, 0.15) * rng.integers(2), rng.normal(0, 15) * rng.integers(2)
    grid = np.dstack(np.meshgrid(np.arange(width), np.arange(height)))
    bends = _wobbles(rng, (width, height), count, rng.choice([0, 2, 5]), 0.97)
    for frame, bend, progress in zip(frames, bends, np.linspace(0, 1, count), strict=True):
        offsets = (grid + bend - start - (progress - 0.5) * drift) / np.exp(growth * progress)
        inside = np.square(offsets / half_axes).sum(axis=2) < 1
        places = (offsets + height + (turn * progress, 0)).astype(np.float32)
        frame[inside] = cv2.remap(texture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)[inside]
    return frames


def generated_clip(moves, seed):
    """As a video model would film these moves: slowly or fast, round a large subject, in a picture that wobbles."""
    rng = np.random.default_rng([seed, 3])
    kind = rng.choice([*KINDS[:-1], "aloft", "aloft", "aloft"])
    poses = path([moves], rng.integers(15, 23), 0.3 * 6 ** rng.random())
    look = {"kind": str(kind), "fov": round(rng.uniform(25, 85)), "objects": int(rng.choice([0, 0, 2]))}
    frames = film(poses, seed=seed, blur=rng.choice([0, 0.7, 2]), noise=1, **look)
    look |= {
        "subject": rng.random() < (0.9 if moves == "fixed" else 0.5),
        "wobble": float(rng.choice([0, 0.15, 0.4, 1])),
    }
    frames = with_subject(frames, rng) if look["subject"] else frames
    size = frames.shape[2:0:-1]
    grid = np.dstack(np.meshgrid(*map(np.arange, size))).astype(np.float32)
    fields = _wobbles(rng, size, len(frames), look["wobble"], rng.uniform(0.4, 0.95), rng.choice([8, 16, 32, 32]))
    for frame, field in zip(frames, fields, strict=True):
        frame[:] = cv2.remap(frame, grid + field, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    return frames, look
