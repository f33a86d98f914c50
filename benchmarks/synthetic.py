"""Made-up evidence at full size, to time the site. Its terms are random: it says nothing about anything."""

import hashlib
import json
from pathlib import Path

import numpy as np

from worldatlas.metrics.definition import Metric, Terms
from worldatlas.metrics.evidence.rows import StoredFacts
from worldatlas.metrics.evidence.store import Key
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.maths import significant
from worldatlas.metrics.measurement import Measurement
from worldatlas.metrics.sampling import Timeline
from worldatlas.site_builder.benchmark.folder import open_benchmark

CASES = 3372
_POOL = 4000
_FRAMES = 81


def _terms(metric: Metric, random: np.random.Generator) -> Terms:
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
    }[metric.id]
    return {name: [significant(value, 7) for value in values] for name, values in terms.items()}


def write_benchmark(root: Path, models: int, with_videos: bool) -> Path:
    """Each video is a few bytes with the hash that its evidence names."""
    random = np.random.default_rng(0)
    rows = ["sample_id,input_image,prompt,style,environment,scene"]
    for number in range(CASES):
        style, scene = ("photorealistic", "stylized")[number % 2], number // 2 % 10
        name = f"image_static_{style}_landscape_scene_{scene}_{number:04}"
        prompt = f"Camera move right. A lake with trees, hills and clouds, number {number}."
        rows.append(f'{name},inputs/{name}.jpg,"{prompt}",{style},{("indoor", "outdoor")[scene % 2]},scene_{scene}')
    write_atomically(root / "cases.csv", "\n".join(rows).encode())
    write_atomically(root / "benchmark.yml", b"metrics: {style_consistency: {weights: absent.safetensors}}\n")
    evidence = open_benchmark(root).evidence
    for metric in evidence.metrics:
        for weights in metric.networks():
            evidence.weight_files.digests.setdefault(weights, "0" * 64)
    evidence.store.remember_weights(evidence.weight_files.digests)
    cases = evidence.suites["default"]

    pools = {}
    for metric in evidence.metrics:
        pool = []
        for terms in (_terms(metric, random) for _ in range(_POOL)):
            raw, score, verdict = metric.reduce(terms)
            result = {"raw": significant(raw, 9), "score": significant(score, 9), "verdict": verdict}
            pool.append(
                Measurement(status="ok", frames=metric.indices(Timeline(_FRAMES), cases[0]), terms=terms, **result)
            )
        pools[metric.id] = [
            row.model_dump_json(exclude_none=True)[1:-1] for row in sorted(pool, key=lambda row: row.score)
        ]

    for model in (f"synthetic-{number:03}" for number in range(models)):
        contents = [f"{model}/{case.sample_id}".encode() for case in cases]
        if with_videos:
            (root / "outputs" / model).mkdir(parents=True)
            for case, content in zip(cases, contents, strict=True):
                (root / "outputs" / model / f"{case.sample_id}.mp4").write_bytes(content)
        heads = [
            f'{{"format":1,"sample_id":"{case.sample_id}","video_sha256":"{hashlib.sha256(content).hexdigest()}"'
            for case, content in zip(cases, contents, strict=True)
        ]
        skill = random.uniform(0.5, 1.5)
        for metric in evidence.metrics:
            key = Key("default", evidence.weight_files.signature(metric), model)
            evidence.store.write(key, [])
            picks = (random.random(CASES) ** skill * _POOL).astype(int)
            lines = (
                f"{head},{pools[metric.id][pick]}{_extras(metric, case.sample_id)}}}\n"
                for head, pick, case in zip(heads, picks, cases, strict=True)
            )
            (evidence.store.root / key.path).write_text("".join(lines))
    return root


def _extras(metric: Metric, sample_id: str) -> str:
    if metric.id == "still":
        facts = StoredFacts(frames=_FRAMES, width=1280, height=704, fps=24, file=f"{sample_id}.mp4")
        return f',"video":{facts.model_dump_json()}'
    digest = hashlib.sha256(sample_id.encode()).hexdigest()[:16] if metric.id == "first_frame" else None
    return f',"files_digest":{json.dumps(digest)}' if digest else ""
