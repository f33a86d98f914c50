"""The traits by which a window's camera is chosen, on exact projections, and the fit of their weights."""

import numpy as np
import pytest
from scipy.special import softmax

from benchmarks.camera_selection import fit
from tests.metrics.motion.test_bundle import SIZE, projected
from tests.renderer import along
from worldatlas.metrics.motion.odometry import named, usual_lens
from worldatlas.metrics.motion.selection import Traits, contradicts, traits
from worldatlas.metrics.motion.tracks import Tracks
from worldatlas.metrics.motion.window import Window


def hypotheses_of(tracks):
    window = Window(tracks, usual_lens(tracks), free_focal=True)
    hypotheses = window.hypotheses()
    names = [named(window, found) for found in hypotheses]
    return names, [Traits(*row) for row in traits(window, hypotheses, names)]


def test_a_turn_cannot_explain_a_push():
    names, (staying, turning, gliding, *_) = hypotheses_of(projected(along(travel=(0, 0, 1)), 67))
    assert (names[2], gliding.travels, gliding.pushes, gliding.combined) == ("push_in", 1, 1, 0)
    assert gliding.regret < 0.1 and min(staying.regret, turning.regret) > 0.95
    assert abs(gliding.slant) < 0.25  # the points' depths are random


def test_a_background_that_stays_put_costs_the_fixed_camera_nothing():
    tracks = projected(along(), 67)
    is_subject = tracks.centrality(tracks.keyframes[0].points) > 0.3
    for number, corners in enumerate(tracks.keyframes):
        corners.points[is_subject, 0] += 3 * number
    names, (staying, _, gliding, *_) = hypotheses_of(tracks)
    assert (names[0], names[2]) == ("fixed", "move_left")
    assert staying.regret == pytest.approx(1 - gliding.at_rest, abs=0.01)


def test_a_crowded_cell_weighs_little_more_than_a_sparse_one():
    points = np.array([(10, 10)] * 48 + [(500, 280)])
    weights = Tracks([], SIZE).area_weights(points)
    assert weights.mean() == pytest.approx(1)
    assert weights[:48].sum() / weights[48] == pytest.approx((48 / 48.25) / (1 / 1.25))


@pytest.mark.parametrize(
    ("seen", "rival", "expected"),
    [
        ("pan_left / move_left", "orbit_right", True),
        ("pan_left", "move_left", False),
        ("pan_left", "roll_right", False),
        ("move_up", "tilt_down + move_up", False),
        ("push_in", "fixed", False),
        ("fixed", "push_in", True),
    ],
)
def test_which_rivals_contradict(seen, rival, expected):
    assert contradicts(seen, rival) == expected


def test_the_fit_recovers_the_weights_that_made_the_choices():
    rng, weights = np.random.default_rng(0), np.array([2.0, -1])
    all_traits = rng.normal(0, 1, (3000, 5, 2))
    chosen = rng.multinomial(1, softmax(-all_traits @ weights, axis=1))
    assert fit(all_traits, chosen) == pytest.approx(weights, abs=0.1)
