"""Rollout Drift stores little more than its score, so its page is followed here all the way from the frames."""

import math

import cv2
import numpy as np

from tests import clips
from tests.from_the_pages import printed
from worldatlas import score_frames

UNITS = [0.24, 0.14, 0.3, 0.44, 0.23, 0.33, 0.39, 0.24]


def resized(picture, width, height):
    shrinks = width * height < picture.shape[0] * picture.shape[1]
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def cells_and_thumbnail(frame, page):
    factor = page.long_side / max(frame.shape)
    frame = resized(frame, round(frame.shape[1] * factor), round(frame.shape[0] * factor))
    light, a, b = (cv2.cvtColor(frame, cv2.COLOR_RGB2Lab) - np.float32([0, 128, 128])).transpose(2, 0, 1)
    soft = cv2.GaussianBlur(light, (0, 0), 1)
    fine, coarse = abs(light - soft), abs(soft - cv2.blur(soft, (9, 9)))
    rows, columns = (max(side // page.CELL, page.LEAST_CELLS) for side in light.shape)
    planes = light, light**2, light**8, np.hypot(a, b), a, b, coarse, fine
    cells = np.dstack([resized(plane, columns, rows) for plane in planes])
    small = resized(light, page.THUMBNAIL_CELL * columns, page.THUMBNAIL_CELL * rows)
    small -= cv2.blur(small, (25, 25))
    return cells, np.uint8(np.clip(np.rint(128 + 40 * small / max(small.std(), 1)), 0, 255))


def statistics(cells, weights):
    light, square, eighth, chroma, a, b, coarse, fine = np.average(np.float64(cells), (0, 1), weights)
    logs = np.log([light + 20, eighth ** (1 / 8) + 20, math.sqrt(square - light**2) + 5, chroma + 8])
    details = np.log([coarse + 0.5, (fine + 0.1) / (coarse + 0.5)])
    return np.array([*logs, a / (chroma + 8), b / (chroma + 8), *details]) / UNITS


def warped(picture, flow, border=cv2.BORDER_REFLECT):
    y, x = np.indices(picture.shape[:2], np.float32)
    return cv2.remap(picture, x + flow[..., 0], y + flow[..., 1], cv2.INTER_LINEAR, borderMode=border)


def step_between(earlier, later, page):
    """What it adds to the series m and a, or None if it is not followed."""
    (before, first), (after, second) = earlier, later
    dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    dis.setFinestScale(1)
    flow = dis.calc(first, second, None)
    if np.corrcoef(first.ravel(), warped(second, flow).ravel())[0, 1] < page.LEAST_CORRELATION:
        return None
    flow = resized(flow, *before.shape[1::-1]) / page.THUMBNAIL_CELL

    def in_view(share):
        return warped(np.ones(before.shape[:2], np.float32), share * flow, cv2.BORDER_CONSTANT)

    both = in_view(0.5) * in_view(-0.5)
    m = statistics(after, in_view(-1)) - statistics(before, in_view(1))
    return np.array([m, statistics(warped(after, flow / 2), both) - statistics(warped(before, -flow / 2), both)])


def minmod(x, y):
    return np.where(x * y > 0, np.where(abs(x) < abs(y), x, y), 0)


def kept(frames, fps, page):
    stride = max(fps / page.SAMPLES_A_SECOND, 1)
    indices = [index for k in range(len(frames)) if (index := math.floor(k * stride)) < len(frames)]
    samples = [cells_and_thumbnail(frames[index], page) for index in indices]
    g = np.array([statistics(cells, None) for cells, _ in samples])
    steps = [step_between(*samples[t : t + 2], page) for t in range(len(samples) - 1)]
    lost = "".join("x" if step is None else " " for step in steps)
    sums = [np.zeros((2, 8))]
    for t, step in enumerate(steps):
        if step is not None:
            sums.append(sums[-1] + step)
        elif len(lost[:t].rpartition(" ")[2] + lost[t:].partition(" ")[0]) > page.LONGEST_CUT:
            sums.append(sums[-1] + g[t + 1] - g[t])
        else:
            carried = minmod(sums[-1], g[t] - g[0])
            sums.append(np.sign(carried) * np.maximum(abs(carried) - page.SHOT_VARIES, 0))
    assert " x " in lost and "xxx" in lost
    seconds = np.array(indices) / fps
    windows = np.minimum(seconds // page.window + 1, round(seconds[-1] / page.window))
    series = np.concatenate([g[:, None], sums], axis=1)
    series -= series[windows == 1].mean(axis=0)
    opening = series[windows <= 2].clip(-page.SHOT_VARIES, page.SHOT_VARIES)
    series -= series.clip(opening.min(axis=0), opening.max(axis=0))
    for window in np.unique(windows):
        g, m, a = series[windows == window].mean(axis=0)
        d = np.max([abs(minmod(g, m)), abs(minmod(g, a)), abs(g) - page.SCENES_VARY], axis=0)
        drift = math.sqrt(np.average(d**2, weights=[1, 1, 1, page.SATURATION_WEIGHT, 1, 1, 1, 1]))
        yield 1 / (1 + (drift / page.half_kept) ** 3)


def test_the_page_gives_each_windows_score_through_a_fade_a_cut_and_noise(small):
    frames = np.float32([clips.photograph(t // 40)[: clips.HEIGHT, t : t + clips.WIDTH] for t in range(70)])
    frames *= np.linspace([1, 1, 1], [0.8, 0.3, 0.5], 70)[:, None, None]
    frames[54:60] = np.random.default_rng(0).uniform(0, 200, frames[54:60].shape)
    found = score_frames(np.uint8(frames), ["rollout_drift"], fps=6).metrics["rollout_drift"].terms["kept"]
    assert sum(0.05 < share < 0.98 for share in found) >= 3
    np.testing.assert_allclose([*kept(np.uint8(frames), 6, printed(small / "site", "rollout_drift"))], found, atol=2e-3)
