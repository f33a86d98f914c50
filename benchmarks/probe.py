"""The probes that ship with the package: python -m benchmarks.probe FOLDER

FOLDER holds filmed/ and posed/. Each metric is probed on filmed clips if it applies to them, and otherwise on a clip
with poses, or on controls: one that is long and has a prompt with a camera instruction, and one with actions.
"""

import argparse
import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

from PIL import Image
from skimage import data

from benchmarks.known_answers import LEFT_OUT, WORK, configure, copy_file, score_overall, take_filmed, write_cases
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.registry import GUARDS, LARGE_NETWORKS, builtin
from worldatlas.metrics.runner.settings import Settings
from worldatlas.site_builder.resources import PACKAGE
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.validity.controls import FPS, film, path_of_moves
from worldatlas.site_builder.validity.probe import measure, source_videos
from worldatlas.site_builder.validity.responses import Probe, shipped_probes

PARAMETERS: dict[str, dict[str, Any]] = {
    "lpips": {"most_side": 96, "frames": 6},
    "subject_consistency": {"frames": 6},
    "epipolar_error": {"frames": 6},
    "epipolar_inlier_rate": {"frames": 6},
    "feature_match_coverage": {"frames": 6},
}
"""The dearest metrics do less than by default."""
_FILMED_CASES = ("dl3dv_x1_00", "dl3dv_x1_02", "re10k_x1_17")
_POSED_CASE = "0bf152ef84195293"
_ON_POSED = ("rotation_error", "translation_error")
_ON_CONTROL = ("camera_following", "revisit_consistency", "prompt_alignment", "prompt_credit", "rollout_drift")
_ON_CONTROL += ("action_accuracy", "action_latency")
_CONTROL_FPS = 3  # which makes it long enough for rollout_drift


def on_filmed(folder: Path, work: Path) -> tuple[Path, Collection[str]]:
    elsewhere = {LEFT_OUT, *GUARDS, *LARGE_NETWORKS, *_ON_POSED, *_ON_CONTROL}
    root = take_filmed(folder / "filmed", work / "probed", _FILMED_CASES, as_reference=True)
    return root, [name for name in builtin() if name not in elsewhere]


def on_posed(folder: Path, work: Path) -> tuple[Path, Collection[str]]:
    root, files = (
        work / "posed",
        {"input_image": f"inputs/{_POSED_CASE}.png", "camera_poses": f"poses/{_POSED_CASE}.txt"},
    )
    for file in (*files.values(), f"outputs/filmed/{_POSED_CASE}.mp4"):
        copy_file(folder / "posed" / file, root / file)
    write_cases(root, [{"sample_id": _POSED_CASE, **files}])
    return root, _ON_POSED


def on_control(folder: Path, work: Path) -> tuple[Path, Collection[str]]:
    root, frames = work / "control", film(data.stereo_motorcycle()[0], path_of_moves(["pan_left", "pan_right"], 33))
    prompt = "Camera pan left, then pan right. A red motorcycle parked in a workshop."
    steered = {"sample_id": "motorcycle", "input_image": "", "prompt": prompt, "actions": ""}
    keys = "camera_l 667 ms, forward 667 ms, camera_r 667 ms, right 667 ms"
    write_cases(root, [steered, {"sample_id": "played", "input_image": "motorcycle.png", "actions": keys}])
    played = film(data.stereo_motorcycle()[0], path_of_moves(["pan_left", "push_in", "pan_right", "move_right"], 33))
    write_atomically(root / "outputs/steady/played.mp4", encode_h264(played, FPS, 18))
    Image.fromarray(frames[0]).save(root / "motorcycle.png")
    write_atomically(root / "outputs/steady/motorcycle.mp4", encode_h264(frames, _CONTROL_FPS, 18))
    return root, _ON_CONTROL


def probe(root: Path, metric_ids: Collection[str], earlier: Probe | None, settings: Settings) -> Probe:
    """Curves of the earlier probe are kept where the signature and the clips are the same."""
    configure(root, {name: PARAMETERS.get(name, {}) for name in metric_ids})
    benchmark = score_overall(root, settings)
    for metric in benchmark.metrics:
        benchmark.evidence.weight_files.fetch(metric)
    spec = spec_of(benchmark)
    chosen = source_videos(benchmark, spec, len(benchmark.cases))
    if len(chosen) < len(benchmark.cases):
        raise SystemExit(f"{root}: a clip no longer counts as sound; choose another")
    signatures = {name: str(spec.column(name).signature) for name in metric_ids}
    known = {video.video_sha256: video.scores for video in earlier.videos} if earlier else {}
    same_clips = earlier and known.keys() == set(benchmark.evidence.store.hashes_on_record("default"))
    kept = [name for name in metric_ids if earlier and same_clips and earlier.signatures.get(name) == signatures[name]]
    due = [name for name in metric_ids if name not in kept]
    without_overall = [source._replace(overall=math.nan) for source in chosen]  # so no idle submission is scored
    videos, errors = measure(benchmark, spec, without_overall, due, settings)
    if errors:
        raise SystemExit(f"{root}: scoring broke down: {errors}")
    videos.sort(key=lambda video: video.sample_id)
    for video in videos:
        before = known.get(video.video_sha256, {})
        video.scores.update({name: curves for name, curves in before.items() if name in kept})
    return Probe(signatures=signatures, videos=videos)


PROBES = {"real": on_filmed, "posed": on_posed, "controls": on_control}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.probe", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=PROBES, action="append", help="by default all")
    parser.add_argument("--afresh", action="store_true", help="also measure the metrics that have not changed")
    parser.add_argument("--work", type=Path, default=WORK, help="where copies and scores are kept")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    for name in arguments.only or PROBES:
        root, metric_ids = PROBES[name](arguments.folder, arguments.work)
        earlier = None if arguments.afresh else shipped_probes().get(name)
        result = probe(root, metric_ids, earlier, Settings(arguments.workers))
        write_atomically(PACKAGE / "validity" / f"{name}.json", result.model_dump_json().encode() + b"\n")
