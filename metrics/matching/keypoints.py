"""SIFT keypoints and their matches."""

from typing import NamedTuple

import cv2
import numpy as np


class Keypoints(NamedTuple):
    points: np.ndarray
    descriptors: np.ndarray


def detect(grey: np.ndarray, most: int) -> Keypoints:
    found, descriptors = cv2.SIFT_create(most).detectAndCompute(grey, None)
    if not found:
        return Keypoints(np.empty((0, 2), np.float32), np.empty((0, 128), np.float32))
    points = cv2.KeyPoint_convert(found)
    # RANSAC's result follows the order of its input, and SIFT's order follows the number of threads.
    order = np.lexsort((descriptors.sum(axis=1), *points.T))
    return Keypoints(points[order], descriptors[order])


def match(one: Keypoints, other: Keypoints, ratio: float) -> tuple[np.ndarray, np.ndarray]:
    """The points of each side that pass Lowe's ratio test."""
    if len(one.points) < 1 or len(other.points) < 2:
        return one.points[:0], other.points[:0]
    # Descriptors hold small whole numbers, so these squared distances are exact in float32.
    distances = one.descriptors @ (-2 * other.descriptors.T)
    distances += np.square(other.descriptors).sum(axis=1)
    distances += np.square(one.descriptors).sum(axis=1)[:, None]
    rows, nearest = np.arange(len(distances)), distances.argmin(axis=1)
    best = distances[rows, nearest]
    distances[rows, nearest] = np.inf
    clear = best < ratio**2 * distances.min(axis=1)
    return one.points[clear], other.points[nearest[clear]]
