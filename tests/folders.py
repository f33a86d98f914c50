"""Benchmark folders for tests: with real clips, or with planted evidence where only the rules matter."""

import csv
import hashlib
import json
import shutil
import sys
from pathlib import Path

import yaml
from PIL import Image

from tests import clips
from worldatlas.metrics.evidence.per_model import for_each_model
from worldatlas.metrics.evidence.rows import Row, VideoRecord
from worldatlas.metrics.evidence.store import Key
from worldatlas.metrics.evidence.table import score_table
from worldatlas.metrics.measurement import VideoFacts
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.publish.data import presentation_files, result_files
from worldatlas.site_builder.publish.model_files import model_files_job
from worldatlas.site_builder.publish.render import board_views
from worldatlas.site_builder.publish.views import json_file
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.results.analysis import analyse
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.loading import folder_results
from worldatlas.site_builder.results.scores import suite_scores
from worldatlas.site_builder.results.spec import SPEC_FILE
from worldatlas.site_builder.validity import faults

PROJECT = Path(__file__).parent.parent
SHARED = PROJECT.parent / "shared"
COMMAND = [sys.executable, "-m", "worldatlas"]
STYLE, BACKGROUND = "style_consistency", "background_consistency"
BRIGHTNESS, COLOUR = "brightness_distribution_consistency", "color_temperature_constraint"
SHARPNESS, ENERGY = "sharpness_retention", "sharpness_energy_retention"
RESNET = "style_consistency_resnet18"
NO_NETWORKS = dict.fromkeys((STYLE, BACKGROUND, RESNET, "scene_persistence", "prompt_credit"), False)
HISTOGRAMS_ONLY = NO_NETWORKS | {SHARPNESS: False, ENERGY: False}
SEED_OVERALL = [STYLE, BACKGROUND, BRIGHTNESS, COLOUR, SHARPNESS]
"""Listed, so that the default Overall's dearer metrics run only in the tests that are about them."""
MODELS = {
    "steady": lambda frames: frames,
    "drifting": lambda frames: clips.with_fault(frames, faults.hue_drift),
    "fading": lambda frames: clips.with_fault(frames, faults.fade),
}


def write_table(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)


def configure(root, **settings):
    """Updates benchmark.yml; a map is merged one level deep."""
    path = root / "benchmark.yml"
    config = yaml.safe_load(path.read_text(encoding="utf-8")) if path.exists() else {}
    for name, value in settings.items():
        config[name] = config.get(name, {}) | value if isinstance(value, dict) else value
    path.write_text(yaml.safe_dump(config, allow_unicode=True), encoding="utf-8")


def edit_cases(root, old, new):
    """The first place only."""
    (root / "cases.csv").write_text((root / "cases.csv").read_text().replace(old, new, 1))


def far_copy(root):
    """What the manual says to commit: the folder without its videos, inputs and references."""
    far = root.with_name(f"{root.name}-far")
    shutil.rmtree(far, ignore_errors=True)
    left = shutil.ignore_patterns("outputs", "inputs", "references", "site", ".cache", ".work")
    return shutil.copytree(root, far, ignore=left)


def write_manifest(root, document):
    path = root / "docs" / MANIFEST
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def with_videos(root, cases=({}, {}, {}), models=MODELS, metrics=HISTOGRAMS_ONLY, overall=SEED_OVERALL):
    """Each case is its columns; by default they are called 001, 002 and so on."""
    (root / "inputs").mkdir(parents=True)
    rows = []
    for number, fields in enumerate(cases):
        row = {"sample_id": f"{number + 1:03}", "input_image": f"inputs/{number}.png", "prompt": "Pan right."} | fields
        rows.append(row)
        Image.fromarray(clips.pan(number)[0]).save(root / row["input_image"])
        for model, change in models.items():
            clips.save(root / "outputs" / model / f"{row['sample_id']}.mp4", change(clips.pan(number)))
    write_table(root / "cases.csv", rows)
    configure(root, metrics=metrics, overall=overall)
    return root


def without_videos(root, cases=4, **settings):
    """For `plant`. Its metrics are style and background, whose weights are known by their digest alone."""
    columns = [{}] * cases if isinstance(cases, int) else cases
    rows = [{"sample_id": f"c{number}", "input_image": "absent.png"} | row for number, row in enumerate(columns)]
    write_table(root / "cases.csv", rows)
    metrics = dict.fromkeys((BRIGHTNESS, COLOUR, SHARPNESS, ENERGY, RESNET), False)
    configure(root, metrics=metrics | {name: {"weights": "absent.safetensors"} for name in (STYLE, BACKGROUND)})
    configure(root, **{"overall": SEED_OVERALL} | settings)
    evidence = open_benchmark(root).evidence
    evidence.store.remember_weights({weights: "0" * 64 for metric in evidence.metrics for weights in metric.networks()})
    return root


def plant(root, model, background, style=None, still=(), first_frames=None, reported=False, seed=None, fps=12):
    """Evidence with these background scores and style raws. None is no video, and "failed" a truncated one."""
    evidence = open_benchmark(root).evidence
    ((suite, cases),) = evidence.suites.items()
    records, rows = evidence.store.videos(suite, model), {}
    for number, (case, score) in enumerate(zip(cases, background, strict=True)):
        if score is None:
            continue
        digest = hashlib.sha256(f"{model}/{case.sample_id}/{seed}".encode()).hexdigest()
        subject = {"sample_id": case.sample_id, "seed": seed, "video_sha256": digest}
        facts = None if score == "failed" else VideoFacts(frames=12, width=64, height=48, fps=fps)
        record = VideoRecord(**subject, file=f"{case.sample_id}.mp4", facts=facts, prompt_digest=case.prompt_digest)
        records[record.video_id] = record
        for metric in (metric for metric in evidence.metrics if metric.applies(case)):
            fields = {"status": "failed", "reason": "truncated", "detail": "cut off"}
            if facts:
                terms = {
                    BACKGROUND: {"to_previous": [score] * 11},
                    STYLE: {"distance": [style[number] if style else 0.007 * (1 - score)] * 3},
                    "still": {"changed": [0.0 if number in still else 0.5] * 10},
                    "first_frame": _alignment((first_frames or {}).get(number, "verified")),
                }[metric.id]
                fields = {"status": "ok", "frames": metric.indices(facts.timeline, case), "terms": terms}
                fields |= metric.reduce(terms)._asdict()
            key = Key(suite, evidence.weight_files.signature(metric), model)
            if key not in rows:
                rows[key] = evidence.store.rows(key)
            rows[key][record.video_id] = Row(**subject, self_reported=reported or None, **fields)
    evidence.store.write_videos(suite, model, records.values())
    for key, planted in rows.items():
        evidence.store.write_rows(key, planted.values())


def _alignment(verdict):
    figures = {"inliers": 300, "distinct": 200, "overlap": 1, "ssim": 0.99, "resemblance": 0.99}
    figures |= {"contrast": 50, "original_contrast": 50}
    figures |= {"verified": {}, "inconclusive": {"distinct": 3}, "different": {"distinct": 3, "resemblance": 0.1}}[
        verdict
    ]
    return {name: [float(value)] for name, value in figures.items()}


def board_of(root, suite="default"):
    spec, suites = folder_results(open_benchmark(root))
    return Board(spec, suites[suite])


def data_files(root, change_spec=lambda spec: spec):
    """A site's data/ by path, without the seconds that its pages take; and its spec and boards."""
    benchmark = open_benchmark(root)
    spec = change_spec(spec_of(benchmark))
    analysis = analyse(spec, suite_scores(spec, score_table(benchmark.evidence)))
    derived = [json_file(SPEC_FILE, spec), *result_files(analysis), *presentation_files(analysis)]
    files = {file.path: file.packed() for file in (*derived, *board_views(spec, analysis.boards))}
    for _, (made, _) in for_each_model(benchmark.evidence, model_files_job(benchmark)):
        files |= made
    return files, spec, analysis.boards


def write_files(site, files):
    for path, content in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_bytes(content)
    return site


def rows_of(root, suite="default"):
    return {row.model: row for row in board_of(root, suite).whole.rows}


def signature(root, metric_id):
    return spec_of(open_benchmark(root)).column(metric_id).signature


def evidence(root):
    """Every stored row, by metric, model and case, and its seed if it has one."""
    return {
        (path.parts[-3], path.stem, row["sample_id"], *([row["seed"]] if "seed" in row else [])): row
        for path in root.glob("evidence/*/*/*/*.jsonl")
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    }


def contents(folder, pattern="**/*"):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob(pattern) if path.is_file()}


def evidence_files(root):
    return contents(root / "evidence", "*/*/*/*") | contents(root / "evidence", "*/videos/*")


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def published_rows(site, suite="default"):
    return {row["model"]: row for row in read_json(site / "data/leaderboard.json")["suites"][suite]["rows"]}
