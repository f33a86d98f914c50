"""`load_results` and `compare`."""

import numpy as np
import pandas as pd
import pytest

from tests import clips
from tests.folders import BACKGROUND, COLOUR, MODELS, evidence, plant, published_rows, without_videos
from tests.independent import hall_interval
from worldatlas import InputError, compare, load_results, score_frames
from worldatlas.site_builder.results.intervals import paired_interval


def test_a_folder_and_its_site_give_the_same_scores_as_the_evidence(small):
    table = load_results(small)
    pd.testing.assert_frame_equal(table, load_results(str(small / "site")))
    assert list(table.columns[:5]) == ["suite", "model", "sample_id", "seed", "overall"] and len(table) == 9
    rows = evidence(small)
    for video in table.to_dict("records"):
        row = rows[COLOUR, video["model"], video["sample_id"]]
        assert (video[COLOUR], video[f"{COLOUR}_raw"]) == (row["score"], row["raw"])
    for model, row in published_rows(small / "site").items():
        assert 100 * table[table.model == model].overall.mean() == pytest.approx(row["overall"], abs=1e-5)


def test_compare_pairs_by_case_and_has_the_interval_of_the_differences(tmp_path):
    without_videos(tmp_path, 5)
    plant(tmp_path, "a", [0.9, 0.5, 0.7, 0.8, 0.6], seed=0)
    plant(tmp_path, "a", [0.7, 0.5, 0.7, 0.8, "failed"], seed=1)
    plant(tmp_path, "b", [0.7, 0.45, 0.72, 0.6, 0.6])
    found = compare(tmp_path, "a", "b", metric=BACKGROUND)
    expected = hall_interval(np.subtract([0.8, 0.5, 0.7, 0.8], [0.7, 0.45, 0.72, 0.6]))
    assert (found.difference, *found.interval) == pytest.approx((0.0825, *expected))
    assert (found.cases, found.wins, found.losses, found.left_out) == (4, 3, 1, 1)
    table = load_results(tmp_path)
    assert compare(table[table.model == "a"], table[table.model == "b"], metric=BACKGROUND) == found
    with pytest.raises(InputError, match="no model 'c'"):
        compare(table, "a", "c")
    with pytest.raises(InputError, match="suite 'defualt'; did you mean 'default'"):
        compare(table, "a", "b", suite="defualt")


def test_two_checkpoints_are_compared_from_their_frames():
    def scored(model):
        return score_frames(
            np.array([MODELS[model](clips.pan(number)) for number in range(4)]), overall=[COLOUR], metrics=[]
        )

    found = compare(scored("steady"), scored("drifting"))
    assert found.interval[0] > 0 and found.wins == 4


@pytest.mark.parametrize("cases", [8, 100])
def test_the_interval_of_a_difference_covers(cases):
    random = np.random.default_rng(cases)
    differences = random.beta(8, 2, (2000, cases)) - random.beta(7, 3, (2000, cases))
    low, high = np.array([paired_interval(trial) for trial in differences]).T
    assert np.mean((low <= 0.1) & (high >= 0.1)) >= 0.93


def test_compare_leaves_out_a_case_with_too_few_seeds_as_the_leaderboard_does(tmp_path):
    without_videos(tmp_path, 3, suites={"default": {"seeds": 2}})
    for seed, of_a in enumerate([[0.5, 0.6, 1.0], [0.7, 0.8, None]]):
        plant(tmp_path, "a", of_a, seed=seed)
        plant(tmp_path, "b", [0.5, 0.5, 0.5], seed=seed)
    found = compare(tmp_path, "a", "b", metric=BACKGROUND)
    assert (found.difference, found.cases, found.left_out) == (pytest.approx(0.15), 2, 1)
    table = load_results(tmp_path)
    assert table[table.too_few_seeds][["model", "sample_id"]].values.tolist() == [["a", "c2"]]
    assert compare(table[table.seed == 0], "a", "b", metric=BACKGROUND).difference == pytest.approx(0.05)
    joined = pd.concat([table[table.model == "a"], table[table.model == "b"].drop(columns="too_few_seeds")])
    assert compare(joined, "a", "b", metric=BACKGROUND) == found
