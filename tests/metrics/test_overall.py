import math
import re

import numpy as np
import pytest
import yaml
from scipy.stats import gmean

from tests.folders import PROJECT
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.overall import DEFAULT_OVERALL, OverallRule, chosen_rule, overall_rule
from worldatlas.metrics.registry import Registry, builtin
from worldatlas.metrics.standalone.scorer import Scorer
from worldatlas.site_builder.benchmark.config import Config

PARTS = {"quality": ["a", "b"], "geometry": ["c"]}


def applied(rule, **scores):
    """None stands for a metric that does not apply."""
    applies = {name: np.array([score is not None]) for name, score in scores.items()}
    return rule.apply({name: np.array([score], float) for name, score in scores.items()}, applies)


def test_a_range_rescales_and_clips():
    rule = OverallRule(parts={"quality": ["a"]}, credits=["k"], ranges={"a": (0.8, 0.9), "k": (-1, 1)})
    assert [applied(rule, a=score, k=1).value[0] for score in (0.5, 0.825, 0.95)] == pytest.approx([0, 0.25, 1])
    assert applied(rule, a=1, k=0).value == pytest.approx(0.5)


def test_the_floor_holds_within_parts_and_not_for_credits():
    rule = OverallRule(parts={"quality": ["a", "b"]}, credits=["k"], mean="geometric", floor=0.25)
    assert applied(rule, a=0, b=1, k=1).value == pytest.approx(0.5)
    assert applied(rule, a=1, b=1, k=0).value == 0
    assert rule.without(["b"]).floor == 0.25


@pytest.mark.parametrize(("mean", "independent"), [("arithmetic", np.average), ("geometric", gmean)])
def test_many_videos_at_once_agree_with_one_by_one(mean, independent):
    rule, random = OverallRule(parts=PARTS, credits=["k"], weights={"a": 3}, mean=mean), np.random.default_rng(0)
    scores = {name: random.uniform(0.01, 1, 200) for name in rule.metrics}
    applies = {name: random.random(200) < 0.7 for name in rule.metrics}

    def by_hand(video, perfect=None):
        own = {name: 1 if name == perfect else scores[name][video] for name in scores if applies[name][video]}
        members = ([name for name in names if name in own] for names in PARTS.values())
        parts = [
            independent([own[name] for name in names], weights=[3 if name == "a" else 1 for name in names])
            for names in members
            if names
        ]
        return own.get("k", 1) * independent(parts) if parts else math.nan

    overall = rule.apply(scores, applies)
    assert overall.value == pytest.approx([by_hand(video) for video in range(200)], nan_ok=True)
    assert overall.applies.tolist() == np.isfinite(overall.value).tolist()
    assert overall.value + overall.penalties["k"] == pytest.approx(overall.value / overall.credit, nan_ok=True)
    for video in np.flatnonzero(overall.applies):
        assert overall.costliest[video] == max(rule.metrics, key=lambda name: by_hand(video, name))


def test_a_geometric_mean_cannot_hide_a_zero_or_a_missing_score():
    rule = OverallRule(parts=PARTS, mean="geometric")
    twice_zero = applied(rule, a=0.9, b=0, c=0)
    assert (twice_zero.value[0], twice_zero.costliest[0]) == (0, "b")
    missing = applied(rule, a=0.1, b=1, c=math.nan)
    assert math.isnan(missing.value[0])
    assert missing.costliest[0] == "c"


def test_the_settings_that_keep_the_rule_of_release_0_3_0():
    changelog = (PROJECT / "CHANGELOG.md").read_text(encoding="utf-8")
    block = re.search(r"(?s)## 0\.4\.0.*?```yaml\n(.*?)```", changelog)[1]
    setting = Config.model_validate(yaml.safe_load(block)).overall
    rule = overall_rule([metric() for metric in builtin().values()], chosen_rule(setting, Registry(), "overall"))
    scores = dict.fromkeys(rule.metrics, 1) | {"sharpness_retention": 0, "rollout_drift": 0.5, "scene_rigidity": 0.4}
    scores |= {"camera_following": 0.1, "rotation_error": None, "translation_error": None, "motion_credit": 0.5}
    assert rule.credits == ["first_frame", "length_credit", "motion_credit"]
    assert applied(rule, **scores).value == pytest.approx(0.5 * (7 / 9.25 + 0.4 + 0.1) / 3)


def test_one_grave_fault_costs_the_default_much():
    sound = dict.fromkeys(DEFAULT_OVERALL.metrics, 1) | {"rollout_drift": None}
    for name in ("scene_persistence", "prompt_credit", "scene_rigidity", "background_consistency"):
        overall = applied(DEFAULT_OVERALL, **sound | {name: 0})
        assert overall.value[0] < 0.85 and overall.costliest[0] == name
    assert "style_consistency" not in sound


def test_the_pinned_block_reads_back_as_the_default():
    pinned = OverallRule(**yaml.safe_load(DEFAULT_OVERALL.as_yaml())["overall"])
    assert pinned == DEFAULT_OVERALL
    assert pinned.is_default
    assert not pinned.model_copy(update={"ranges": {"scene_rigidity": (0, 0.5)}}).is_default


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"parts": {"quality": ["psnrr"]}}, "unknown metric 'psnrr'.*psnr"),
        ({"parts": {"qualty": ["psnr"]}}, "unknown part 'qualty'.*quality"),
        ({"parts": {"quality": []}}, "names no metric"),
        ({"parts": {"quality": ["psnr"], "control": ["psnr"]}}, "psnr is named twice"),
        ({"parts": {"quality": ["still"]}}, "still is a guard"),
        ({"parts": {"quality": ["psnr"]}, "credits": ["ssim"]}, "ssim is no credit"),
        ({"parts": {"quality": ["psnr"]}, "weights": {"ssim": 2}}, "'ssim' is in no part"),
        ({"parts": {"quality": ["psnr"]}, "weights": {"psnr": 0}}, "greater than 0"),
        ({"parts": {"quality": ["psnr"]}, "ranges": {"psnr": [1, 0]}}, "low, high"),
        ({"parts": {"quality": ["psnr"]}, "range": {}}, "unknown key 'range'.*ranges"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_cause(rule, message):
    with pytest.raises(InputError, match=message):
        Scorer(overall=rule)
