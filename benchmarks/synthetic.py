"""Made-up evidence at full size, to time the site. Its terms are random: it says nothing about anything."""

import hashlib
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.inputs import Clip, labelled, rendered_clip
from worldatlas import score_video
from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric, Terms
from worldatlas.metrics.evidence.rows import VideoRecord
from worldatlas.metrics.evidence.store import SIGNATURE_FILE, Key, short_digest
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.maths import significant
from worldatlas.metrics.measurement import Measurement, VideoFacts
from worldatlas.metrics.registry import DEFAULT_METRICS, GUARDS
from worldatlas.site_builder.benchmark.folder import open_benchmark

MODELS, CASES = 23, 3372
_POOL = 1000
_FACTS = VideoFacts(frames=81, width=1280, height=704, fps=24)
_PROMPT = "Camera move right. A lake with trees, hills and clouds"
# Previews are left out, as their time goes by `budget_mb` and not by the number of videos.
_SETTINGS = b"metrics: {style_consistency: {weights: absent.safetensors}}\nmedia: {budget_mb: 0}\n"


def _measured_terms(folder: Path, metrics: list[Metric]) -> dict[str, Terms]:
    """Of one rendered clip, so that each metric's rows have their true size."""
    clip = rendered_clip(folder, 0, _FACTS.frames, 320, 176)
    names = [metric.id for metric in metrics if metric.id not in (*GUARDS, *DEFAULT_METRICS)]
    results = score_video(clip.video, names, prompt=_PROMPT).metrics
    return {name: result.terms for name, result in results.items() if result.terms}


def _terms(metric: Metric, measured: dict[str, Terms], random: np.random.Generator) -> Terms:
    def near_one(count: int) -> np.ndarray:
        return 1 - np.minimum(random.exponential(0.02) * random.exponential(1, count), 1)

    brisque = random.uniform(15, 50) + random.normal(0, 4, 12)
    alignment = {"inliers": 800, "distinct": random.integers(200, 700), "overlap": 1}
    alignment |= {name: random.uniform(0.95, 1) for name in ("ssim", "resemblance")}
    alignment |= {name: random.uniform(30, 60) for name in ("contrast", "original_contrast")}
    terms = {
        "style_consistency": {"distance": (1 - near_one(3)) / 20},
        "style_consistency_resnet18": {"distance": (1 - near_one(3)) * 200},
        "background_consistency": {"to_previous": near_one(11)},
        "brightness_distribution_consistency": {"to_first": near_one(11)},
        "color_temperature_constraint": {"to_first": near_one(11), "to_previous": near_one(11)},
        "sharpness_retention": {"gradient_cosine": near_one(11), "brisque": brisque},
        "sharpness_energy_retention": {"energy": near_one(12) / 20, "brisque": brisque},
        "still": {"changed": random.random(10) * (random.random() > 0.01)},
        "first_frame": {name: [value] for name, value in alignment.items()},
    }.get(metric.id)
    if terms is None:
        terms = {
            name: values if name in metric.axes else values * near_one(len(values))
            for name, values in measured[metric.id].items()
        }
    return {name: [significant(value, 7) for value in values] for name, values in terms.items()}


def write_benchmark(
    root: Path, models: int, with_videos: bool, seeds: int = 1, case_count: int = CASES, clip: Clip | None = None
) -> Path:
    """Each video has the hash that its evidence names. Only with `clip` can it be decoded, and is there an input."""
    video, image = (clip.video.read_bytes(), clip.image.read_bytes()) if clip else (b"", b"")
    random = np.random.default_rng(0)
    rows = ["sample_id,input_image,prompt,style,environment,scene"]
    for number in range(case_count):
        style, scene = ("photorealistic", "stylized")[number % 2], number // 2 % 10
        name = f"image_static_{style}_landscape_scene_{scene}_{number:04}"
        prompt = f"{_PROMPT}, number {number}."
        rows.append(f'{name},inputs/{name}.jpg,"{prompt}",{style},{("indoor", "outdoor")[scene % 2]},scene_{scene}')
        if clip:
            write_atomically(root / f"inputs/{name}.jpg", image + name.encode())
    write_atomically(root / "cases.csv", "\n".join(rows).encode())
    write_atomically(root / "benchmark.yml", _SETTINGS)
    evidence = open_benchmark(root).evidence
    for metric in evidence.metrics:
        for weights in metric.networks():
            evidence.weight_files.digests.setdefault(weights, "0" * 64)
    evidence.store.remember_weights(evidence.weight_files.digests)
    cases = evidence.suites["default"]
    on_disk = evidence.case_files["default"].on_disk
    inputs = {case.input_image: on_disk.get(case.input_image) or short_digest(case.sample_id) for case in cases}
    evidence.store.write_case_files("default", {short_digest(name): digest for name, digest in inputs.items()})
    metrics = [metric for metric in evidence.metrics if metric.applies(cases[0]) and not metric.least_duration()]
    with TemporaryDirectory() as folder:
        measured = _measured_terms(Path(folder), metrics)
    pools = {metric.id: _pool(metric, cases[0], measured, random) for metric in metrics}
    tails = {metric.id: {case.sample_id: _tail(metric, case, inputs) for case in cases} for metric in metrics}

    for model in (f"synthetic-{number:03}" for number in range(models)):
        records = []
        for case, seed in product(cases, range(seeds) if seeds > 1 else [None]):
            file = f"{case.sample_id}.mp4" if seed is None else f"{case.sample_id}-{seed}.mp4"
            content = labelled(video, f"{model}/{file}")
            if with_videos:
                (root / "outputs" / model).mkdir(parents=True, exist_ok=True)
                (root / "outputs" / model / file).write_bytes(content)
            subject = {"sample_id": case.sample_id, "seed": seed, "video_sha256": hashlib.sha256(content).hexdigest()}
            records.append(VideoRecord(**subject, file=file, facts=_FACTS, prompt_digest=case.prompt_digest))
        evidence.store.write_videos("default", model, records)
        heads = [record.as_line().decode().partition(',"file"')[0] for record in records]
        skill = random.uniform(0.5, 1.5)
        for metric in metrics:
            key = Key("default", evidence.weight_files.signature(metric), model)
            picks = (random.random(len(records)) ** skill * _POOL).astype(int)
            lines = (
                f"{head},{pools[metric.id][pick]}{tails[metric.id][record.sample_id]}}}\n"
                for head, pick, record in zip(heads, picks, records, strict=True)
            )
            path = evidence.store.root / key.path
            write_atomically(path.with_name(SIGNATURE_FILE), key.signature.encode())
            path.write_text("".join(lines))
    return root


def _pool(metric: Metric, case: Case, measured: dict[str, Terms], random: np.random.Generator) -> list[str]:
    """Measurements as the middle of a line, worst first."""
    pool = []
    for terms in (_terms(metric, measured, random) for _ in range(_POOL)):
        raw, score, verdict = metric.reduce(terms)
        result = {"raw": significant(raw, 9), "score": significant(score, 9), "verdict": verdict}
        pool.append(Measurement(status="ok", frames=metric.indices(_FACTS.timeline, case), terms=terms, **result))
    return [row.as_line().decode()[1:-2] for row in sorted(pool, key=lambda row: row.score)]


def _tail(metric: Metric, case: Case, inputs: dict[str, str]) -> str:
    """What a row says of its case."""
    files_digest = metric.case_files(case) and inputs[case.input_image]
    digests = {"case_digest": metric.case_digest(case), "files_digest": files_digest}
    return "".join(f',"{name}":"{digest}"' for name, digest in digests.items() if digest)
