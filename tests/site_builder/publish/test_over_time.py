from types import SimpleNamespace

import numpy as np
import pytest

from worldatlas.metrics.case import Case
from worldatlas.metrics.evidence.rows import VideoRecord
from worldatlas.metrics.evidence.table import ScoreTable, video_frame
from worldatlas.metrics.overall import OverallRule
from worldatlas.site_builder.publish.charts import has_curves, over_time
from worldatlas.site_builder.results.intervals import intervals
from worldatlas.site_builder.results.scores import ModelScores
from worldatlas.site_builder.results.spec import Column, Suite


def model(*cases):
    """Each case is a list of videos, and each video its seconds and its values."""
    listed = [Case(sample_id=f"c{number}", prompt="A road.") for number in range(len(cases))]
    suite = Suite(name="default", settings={}, overall=OverallRule(parts={}, credits=[]), models=[], cases=listed)
    records = [
        VideoRecord(sample_id=case.sample_id, seed=seed, video_sha256="0" * 64, prompt_digest=case.prompt_digest)
        for case, videos in zip(listed, cases, strict=True)
        for seed in range(len(videos))
    ]
    videos = video_frame("default", "m", {record.video_id: record for record in records}, suite.prompt_digests)
    scores = ModelScores(suite, [], {}, ScoreTable.stacked([videos], []))
    scores.over_time["drift"] = dict(enumerate(np.array(video, float) for videos in cases for video in videos))
    return scores


def curves(axis="second", cases=(True, True), **models):
    column = Column(id="drift", title="Drift", short="Drift", curve="kept", axes={"kept": axis})
    by_model = {name: list(over_time(scores, column, np.array(cases))) for name, scores in models.items()}
    return {name: points for name, points in by_model.items() if points}


def test_a_case_weighs_the_same_however_many_seeds_it_has_and_short_videos_drop_out():
    three_seeds = [([1, 3], [0.9, 0.6]), ([1, 3], [0.8, 0.5]), ([1, 3], [0.7, 0.4])]
    first, later = curves(one=model(three_seeds, [([1], [0.2])]))["one"]
    assert (first["second"], first["value"], first["cases"]) == (1, 50, 2)
    assert first["interval"] == pytest.approx(100 * intervals(np.array([[0.8], [0.2]]))[0], abs=1e-4)
    assert (later["second"], later["value"], later["cases"]) == (3, 50, 1)


def test_returns_are_averaged_within_a_video_in_spans_that_double():
    one = model([([2, 3, 3.5, 8], [1, 1, 0.4, 0.3])], [([2.5, 15], [0.2, 0.1])])
    points = curves("seconds_away", one=one)["one"]
    assert [(point["second"], point["value"]) for point in points] == [(2.75, 50), (11.5, 20)]


def test_a_curve_depends_on_its_own_model_and_the_chosen_cases_only():
    one, other = model([([1], [0.9])], [([1], [0.5])]), model([([1.5], [0.1])], [([1.5], [0.3])])
    assert curves(one=one)["one"] == curves(one=one, other=other)["one"]
    assert curves(cases=(False, True), one=one)["one"][0]["value"] == 50
    assert curves(cases=(False, False), one=one) == {}


@pytest.mark.parametrize(("metric", "value", "drawn"), [("drift", 1, True), ("drift", 30, False), ("other", 1, False)])
def test_only_a_curve_of_scores_is_drawn(metric, value, drawn):
    assert has_curves(SimpleNamespace(models={"one": model([([1, 3], [value, value])])}), metric) is drawn
