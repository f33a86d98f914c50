"""Scoring one video in this process, without a job."""

from worldatlas.metrics.scoring import Unscored, score_together


def score(opener, case, metrics, root, infer):
    (outcome,) = score_together([Unscored(opener, case, metrics, root)], infer)
    return outcome
