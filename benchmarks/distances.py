"""Whether the distances rise with blur and shuffled frames: python -m benchmarks.distances FOLDER CACHE [EMBEDDING]

FOLDER holds `filmed`, and CACHE keeps the embeddings. So that a CPU can do it, a video has 8 frames, every fourth
clip is given the faults, and V-JEPA 2 runs in bfloat16.
"""

import sys
import time
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch

from worldatlas import FrechetDistance, KernelDistance, VideoSet
from worldatlas.metrics.case import Case
from worldatlas.metrics.formulas.set_distance import EMBEDDING, VJEPA2, SetDistance
from worldatlas.metrics.media.video import ArrayVideo, open_video
from worldatlas.metrics.networks.catalogue import Forward, Weights, network_of
from worldatlas.metrics.networks.dinov2 import dinov2
from worldatlas.metrics.networks.vjepa2 import vjepa2
from worldatlas.metrics.networks.weights import fetch, find, read_tensors
from worldatlas.metrics.sampling import spread
from worldatlas.metrics.scoring import Unscored, score_together
from worldatlas.site_builder.results.intervals import jackknife_interval

_FAULTS = [("blur", 1), ("blur", 2), ("blur", 4), ("shuffle", 0.25), ("shuffle", 0.5), ("shuffle", 1)]
_FAULTY_CLIPS = range(0, 48, 4)
_SPLITS, _GROUPS = 200, 20


def with_fault(frames: list[np.ndarray], fault: str, level: float, seed: int) -> list[np.ndarray]:
    """The level is a Gaussian's deviation in pixels, or the share of frames that change places."""
    if fault == "blur":
        return [cv2.GaussianBlur(frame, (0, 0), level) for frame in frames]
    order = np.arange(len(frames))
    moved = np.random.default_rng(seed).permutation(len(frames))[: round(level * len(frames))]
    order[moved] = np.roll(moved, 1)
    return [frames[index] for index in order]


@cache
def _network(weights: Weights) -> Forward:
    tensors = read_tensors(network_of(weights), find(weights, Path()) or fetch(weights))
    build = vjepa2 if weights.network == "vjepa2" else dinov2
    return build({name: torch.from_numpy(values) for name, values in tensors.items()}, "cpu")


def _infer(weights: Weights, batch: np.ndarray) -> np.ndarray:
    with torch.no_grad(), torch.autocast("cpu", enabled=weights.network == "vjepa2"):
        return _network(weights)(batch).float().numpy()


def _distance(metric: SetDistance, videos: np.ndarray, real: np.ndarray, paired: bool) -> float:
    cases = np.arange(len(videos))
    found = metric.aggregate(VideoSet(cases, cases, cases, {EMBEDDING: videos}, real, cases + (not paired) * len(real)))
    assert found
    return found.raw


def show_against_transformers(path: Path) -> None:
    """On 16 frames, in float32. Both get the same pixels, as the library may round its crop the other way."""
    from transformers import AutoModel, AutoVideoProcessor

    frames = [pixels() for pixels in open_video(path).decode()]
    clip = np.stack([frames[index][:256, :256] for index in spread(len(frames), 16)])
    processor = AutoVideoProcessor.from_pretrained(VJEPA2.repository, do_resize=False)
    forward, model = _network(VJEPA2.weights()), AutoModel.from_pretrained(VJEPA2.repository)
    with torch.no_grad():
        started = time.process_time()
        ours, seconds = forward(clip[None]), time.process_time() - started
        theirs = model(**processor(clip, return_tensors="pt"), skip_predictor=True).last_hidden_state.mean(dim=1)
    error = (ours - theirs).norm() / theirs.norm()
    print(f"V-JEPA 2 takes {seconds:.0f} s, and differs from transformers by {error:.1e} of the embedding's length.")


def main(folder: str, cache_folder: str, embedding: str = "vjepa2") -> None:
    paths = sorted(Path(folder, "filmed/outputs/filmed").glob("*.mp4"))
    kernel = KernelDistance.model_validate({"embedding": embedding, "frames": 8})
    Path(cache_folder).mkdir(exist_ok=True)

    def embedded(number: int, fault: str = "clean", level: float = 0) -> np.ndarray:
        cached = Path(cache_folder, f"{embedding}-{number}-{fault}-{level}.npy")
        if not cached.exists():
            frames = with_fault([pixels() for pixels in open_video(paths[number]).decode()], fault, level, number)
            video = Unscored(partial(ArrayVideo, frames), Case(sample_id="clip"), [kernel], Path())
            (outcome,) = score_together([video], _infer)
            np.save(cached, (outcome.measurements[kernel.id].terms or {})[EMBEDDING])
        return np.load(cached)

    clean = np.array([embedded(number) for number in range(len(paths))])
    for fault, level in _FAULTS:
        videos, real = np.array([embedded(number, fault, level) for number in _FAULTY_CLIPS]), clean[_FAULTY_CLIPS]
        figures = [_distance(metric, videos, real, paired=True) for metric in (kernel, FrechetDistance())]
        print(f"{fault} {level}: kernel {figures[0]:z.4f}, Fréchet {figures[1]:.1f}")
    covered = 0
    for seed in range(_SPLITS):
        one, other = np.split(np.random.default_rng(seed).permutation(clean), 2)
        groups = np.arange(len(one)) % _GROUPS
        left_out = [_distance(kernel, one[groups != out], other[groups != out], False) for out in range(_GROUPS)]
        interval = jackknife_interval(_distance(kernel, one, other, False), np.array(left_out))
        covered += bool(interval and interval[0] <= 0 <= interval[1])
    print(f"Two random halves have 0 in the kernel distance's interval in {covered} of {_SPLITS} draws.")
    if embedding == "vjepa2":
        show_against_transformers(paths[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
