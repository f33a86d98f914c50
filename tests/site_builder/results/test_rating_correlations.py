"""Correlations with human ratings, against SciPy."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from tests.folders import BACKGROUND, board_of, plant, without_videos, write_table
from worldatlas.site_builder.results.analysis import correlations
from worldatlas.site_builder.results.intervals import RESAMPLES, SEED
from worldatlas.site_builder.results.rating_correlations import correlation, rating_correlations


def correlations_of(root):
    board = board_of(root)
    return rating_correlations(board.spec, [board.scores])


def rate(answers, **columns):
    """`answers` is by model, then case, then rater."""
    return [
        {"sample_id": f"c{case}", "model": model, "rater": f"r{rater}", "look": mark, **columns}
        for model, cases in answers.items()
        for case, raters in enumerate(cases)
        for rater, mark in enumerate(raters)
    ]


def test_the_correlation_and_its_interval_are_those_of_scipy_on_resampled_cases():
    random = np.random.default_rng(1)
    cases = np.repeat(np.arange(12), random.integers(1, 5, 12))
    answers = random.integers(1, 6, len(cases)).astype(float)
    scores = (answers / 10 + random.random(len(cases)) / 2).round(1)  # both sides have ties
    found = correlation(scores, answers, cases)
    drawing, drawn = np.random.RandomState(SEED), []
    for _ in range(RESAMPLES):
        rows = np.concatenate([np.flatnonzero(cases == case) for case in drawing.randint(12, size=12, dtype=np.int64)])
        drawn.append(spearmanr(scores[rows], answers[rows]).statistic)
    assert found.value == pytest.approx(spearmanr(scores, answers).statistic, abs=1e-4)
    assert found.interval == pytest.approx(np.quantile(drawn, [0.025, 0.975]), abs=1e-4)


def test_more_videos_of_the_same_cases_do_not_narrow_the_interval():
    scores, answers = np.random.default_rng(2).random((2, 15))
    once, cases = correlation(scores, answers, np.arange(15)), np.tile(np.arange(15), 6)
    assert correlation(np.tile(scores, 6), np.tile(answers, 6), cases).interval == pytest.approx(
        once.interval, abs=1e-4
    )


def test_there_is_no_figure_without_variation_or_enough_scored_videos():
    rising = np.arange(6.0)
    assert correlation(np.ones(6), rising, rising) is None
    assert correlation(np.where(rising < 2, np.nan, rising), rising, rising) is None
    on_two_cases = correlation(rising, -rising, rising % 2)
    assert (on_two_cases.value, on_two_cases.interval) == (-1, None)


def test_scores_go_against_the_mean_mark_and_each_rater_against_the_rest(tmp_path):
    random = np.random.default_rng(3)
    scores, answers = random.random((2, 7)).round(3), random.integers(1, 6, (2, 7, 3))
    root = without_videos(tmp_path, 7)
    plant(root, "a", scores[0])
    plant(root, "b", ["failed", *scores[1, 1:]])
    stray = {"sample_id": "c99", "model": "a", "rater": "r0", "look": 1}
    write_table(root / "ratings.csv", [*rate({"a": answers[0], "b": answers[1]}), stray])
    found = correlations_of(root)
    question, answers = found.suites["default"].questions["look"], answers.reshape(14, 3)
    scored = np.arange(14) != 7
    expected = spearmanr(scores.ravel()[scored], answers.mean(axis=1)[scored]).statistic
    assert question.scores[BACKGROUND].value == question.scores["overall"].value == pytest.approx(expected, abs=1e-4)
    each = [spearmanr(answers[:, rater], np.delete(answers, rater, 1).mean(axis=1)).statistic for rater in range(3)]
    assert question.raters.value == pytest.approx(np.mean(each), abs=1e-4)
    assert (question.scores["overall"].videos, question.raters.videos, found.unmatched) == (13, 14, 1)


def test_a_rating_with_a_seed_is_of_that_video_and_one_without_of_the_cases_mean(tmp_path):
    root = without_videos(tmp_path, 5)
    plant(root, "a", [0.1, 0.3, 0.5, 0.7, 0.9], seed=0)
    plant(root, "a", [0.5, 0.4, 0.3, 0.2, 0.1], seed=1)

    def against(**columns):
        write_table(root / "ratings.csv", rate({"a": [[1], [2], [3], [4], [5]]}, **columns))
        return correlations_of(root)

    questions = [against(**columns).suites["default"].questions["look"] for columns in ({"seed": 0}, {"seed": 1}, {})]
    assert [question.scores[BACKGROUND].value for question in questions] == [1, -1, 1]
    assert questions[0].raters is None
    assert against(seed=7).unmatched == against(suite="other").unmatched == 5


def test_correlations_between_metrics_are_spearmans_on_the_videos_that_have_both():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(6, size=(40, 3)) + random.integers(4, size=(40, 1)), columns=[*"abc"]) / 10
    table = table.mask(random.random(table.shape) < 0.2).assign(constant=1.0, rare=[0, 1, 0, *[np.nan] * 37])
    spec = SimpleNamespace(scored_columns=[SimpleNamespace(id=name) for name in table])
    model = SimpleNamespace(scores={name: table[name].to_numpy() for name in table})
    found = correlations(spec, [SimpleNamespace(models={"m": model})])
    assert found == table[[*"abc"]].corr("spearman").round(3).to_dict()
