"""Benchmarks of planted evidence that between them hold everything a leaderboard can show."""

import hashlib
from collections import defaultdict

import numpy as np

from tests.command import run
from tests.folders import BACKGROUND, COLOUR, STYLE, configure, plant, signature, without_videos, write_table
from worldatlas.metrics.evidence.rows import Row, VideoRecord
from worldatlas.metrics.evidence.store import Key
from worldatlas.metrics.measurement import VideoFacts
from worldatlas.site_builder.benchmark.folder import open_benchmark

LONG_NAME = "A Model With A Very Long Name Indeed, Second Edition (14B, distilled)"
SIBLING_NAME = LONG_NAME.replace("Edition", "Printing")
TITLES = {
    "tags": {"style": {"zh": "画风"}},
    "values": {"style": {"a": {"zh": "写实"}}},
    "questions": {"look": {"en": "Good looks", "zh": "观感"}},
}
MODELS = {
    "steady": {"level": 0.9},
    "decaying": {"level": 0.92, "decay": 0.12},
    "lazy": {"level": 0.99, "pace": 0.15},
    "seeded": {"level": 0.89, "seeds": (0, 1, 2)},
    "frozen": {"level": 1.0, "pace": 0.0},
}
PLUGINS = """
from worldatlas import Metric, Score

class Given(Metric):
    def reduce(self, terms):
        return Score(terms["given"][0], terms["given"][0])

class Decibels(Metric):
    id, unit = "decibels", "dB"
    def reduce(self, terms):
        return Score(20 * terms["given"][0], 0.4 * terms["given"][0])

class Angle(Metric):
    id, unit, direction, dimension = "angle", "°", "lower", "control"
    prose = {"en": "---\\nunit_label: degrees\\n---"}
    def reduce(self, terms):
        return Score(100 * (1 - terms["given"][0]), terms["given"][0])

class Memory(Given):
    id, dimension, curve = "memory", "geometry", "given"
    axes = {"given": "seconds_away", "seconds_away": None}
"""


def mixed(root):
    """A listed Overall with most statuses and with ratings, and a suite of published figures that has no Overall."""
    cases = [{"style": "a", "天气": "rain"}, {"style": "a", "天气": "it's dry"}, {"style": "b", "天气": "rain"}]
    cards = {"idle": {"name": LONG_NAME}, "partial": {"name": SIBLING_NAME}}
    cards["whole"] = {"name": {"zh": "完整"}, "organisation": "Acme Labs"}
    without_videos(root, cases, filters=["style", "天气"], models=cards, titles=TITLES)
    plant(root, "whole", [0.9, 0.9, 0.9])
    plant(root, "differs", [0.95, 0.95, 0.2])
    plant(root, "partial", [0.99, 0.99, "failed"])
    plant(root, "author", [0.50125] * 3, reported=True)
    plant(root, "idle", [0.6, 0.6, 0.6], still=[0], fps=48)
    common = {"suite": "default", "metric": BACKGROUND, "date": "2026-01-02", "source": "Table 3"}
    rows = [
        {"model": "old", "score": 8},
        {"model": "old", "score": 12, "metric": STYLE, "source": "https://example.org/paper"},
        {"model": "differs", "score": 75, "signature": signature(root, BACKGROUND)},
        {"model": "differs", "score": 33, "metric": COLOUR},
        {"model": "printed", "score": 40, "suite": "paper"},
        {"model": "printed", "metric": STYLE, "error_ref": 0.5, "suite": "paper"},
    ]
    write_table(root / "historical/a.csv", [common | row for row in rows])
    ratings = [("c0", "whole", 5), ("c0", "differs", 4), ("c2", "whole", 2), ("c2", "differs", 1)]
    write_table(
        root / "ratings.csv",
        [{"sample_id": case, "model": model, "rater": "r", "look": mark} for case, model, mark in ratings],
    )
    return root


def rich(root, models, plugins=PLUGINS):
    """The default Overall on six long videos in two versions, with units and curves. See `_terms` for `models`."""
    cases = [{"style": "ab"[number % 2], "since": "v2" if number > 3 else ""} for number in range(6)]
    without_videos(root, cases)
    (root / "extra.py").write_text(plugins, encoding="utf-8")
    suite = {"versions": ["v1", "v2"], "current": "v2", "controls": True}
    configure(root, overall=None, plugins=["extra.py"], suites={"default": suite}, metrics={"scene_persistence": False})
    evidence = open_benchmark(root).evidence
    for model, traits in models.items():
        _plant(evidence, model, **traits)
    write_table(
        root / "historical/a.csv", [{"suite": "default", "model": "printed", "metric": "decibels", "score": 99}]
    )
    return root


def _plant(evidence, model, seeds=(None,), **traits):
    facts = VideoFacts(frames=144, width=64, height=48, fps=12)
    records, rows = [], defaultdict(list)
    for number, case in enumerate(evidence.suites["default"]):
        for seed in seeds:
            digest = hashlib.sha256(f"{model}/{number}/{seed}".encode()).hexdigest()
            subject = {"sample_id": case.sample_id, "seed": seed, "video_sha256": digest}
            records.append(VideoRecord(**subject, file="absent.mp4", facts=facts, prompt_digest=case.prompt_digest))
            for metric in evidence.metrics:
                if metric.applies(case):
                    terms = _terms(metric.id, 0.01 * number + 0.02 * (seed or 0), **traits)
                    measured = {"frames": metric.indices(facts.timeline, case), "terms": terms}
                    scored = metric.reduce(terms)._asdict() | {"case_digest": metric.case_digest(case)}
                    key = Key("default", evidence.weight_files.signature(metric), model)
                    rows[key].append(Row(**subject, status="ok", **measured, **scored))
    evidence.store.write_videos("default", model, records)
    for key, planted in rows.items():
        evidence.store.write_rows(key, planted)


def _terms(metric_id, worse_by, level, pace=1.0, decay=0.0, seconds_away=(2.5, 9)):
    """Most scores are about `level`; `pace` sets the motion, and `decay` what each window of time loses."""
    score = level - worse_by
    aligned = {"inliers": 300, "distinct": 200, "overlap": 1, "ssim": 0.99, "resemblance": 0.99}
    terms = {
        BACKGROUND: {"to_previous": [score] * 11},
        STYLE: {"distance": [0.007 * (1 - score)] * 3},
        "still": {"changed": [0.5 * pace * level] * 10},
        "first_frame": {name: [value] for name, value in (aligned | {"contrast": 50, "original_contrast": 50}).items()},
        "scene_rigidity": {"rigid_error": [0.0], "kept": [score], "tracked": [1.0], "plain": [0.0]},
        "length_credit": {"frame_count": [144.0]},
        "motion_credit": {"pace": [pace], "repeat": [0.0], "tracked": [1.0], "moving_asked": [1.0]},
        "rollout_drift": {"kept": [score - decay * window for window in range(6)], "second": [1, 3, 5, 7, 9, 11]},
        "memory": {"given": [score, score / 2], "seconds_away": list(seconds_away)},
    }
    return terms.get(metric_id, {"given": [score]})


def planted_scores(level):
    """The mean quality, and the mean Overall before credits, of a `rich` model at this level, worked out by hand."""
    scores = level - 0.01 * np.arange(6)
    background, drift_and_rigidity = 0.3 + 0.7 * (scores - 0.88) / 0.12, 0.3 + 0.7 * scores
    quality = background ** (4 / 12) * drift_and_rigidity ** (8 / 12)
    return 100 * quality.mean(), 100 * np.sqrt(quality * drift_and_rigidity).mean()


def mixed_site(once):
    return once("mixed", lambda root: run("build", mixed(root)))


def rich_site(once):
    return once("rich", lambda root: run("build", rich(root, MODELS)))


def expect_rows(page, models):
    """Those of the first table that are not hidden, in order."""
    rows = "[...document.querySelectorAll('[data-view=b0] tr[data-model]:not([hidden])')]"
    page.wait_for_function(
        f"(models) => {rows}.map((row) => row.dataset.model).join(' ') === models", arg=models, timeout=20_000
    )


def cell(page, model, metric=BACKGROUND):
    """Its button, in the first table."""
    return page.locator(f"[data-view=b0] tr[data-model={model}] td[data-metric={metric}] > button")
