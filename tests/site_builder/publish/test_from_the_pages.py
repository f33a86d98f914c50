"""A script that knows only the pages arrives at our scores, on made-up terms of every kind and on the demo's."""

import ast
import random
import sys
from pathlib import Path

import numpy as np
import pytest

from tests import from_the_pages
from tests.folders import configure, write_table
from worldatlas.metrics.overall import DEFAULT_OVERALL
from worldatlas.metrics.registry import GUARDS, builtin
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.publish.pages import method_page
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.resources import prose
from worldatlas.site_builder.results.describing import spec_of


class Terms(random.Random):
    """A method for each metric draws its terms, often at the ends where its formula branches."""

    def curve(self, count, low=0.0, high=1.0):
        ends = sorted(self.choice([low, high, self.uniform(low, high)]) for _ in range(2))
        return [self.choice([*ends, self.uniform(*ends)]) for _ in range(count)]

    def some(self, **terms):
        return terms if self.random() < 0.5 else {}

    def background_consistency(self, n):
        return {"to_previous": self.curve(n, -0.2)}

    def color_temperature_constraint(self, n):
        return {"to_first": self.curve(n), "to_previous": self.curve(n)}

    def sharpness_energy_retention(self, n):
        return {"energy": self.curve(n + 1), "brisque": self.curve(n + 1, 0, 100)}

    def rollout_drift(self, n):
        return {"kept": self.curve(n + 2), **self.some(decay_began=[4])}

    def scene_persistence(self, n):
        light = self.some(fading=self.curve(n, -1, 1.6), flicker=self.curve(n, 0, 0.25))
        cuts = self.some(asked_cut=[round(value) for value in self.curve(n)])
        return {"similarity": self.curve(n, 0.3), "to_previous": self.curve(n, 0.4), **light, **cuts}

    def length_credit(self, n):
        return {"frame_count": [n + 1], **self.some(frames_asked=self.curve(1, 0.5, 16))}

    def prompt_credit(self, _):
        return {"video_z": self.curve(1, 0, 4)}

    def rotation_error(self, n, asked="asked_turn", most=8):
        errors = {"error": self.curve(n + 1, 0, most / 2), asked: self.curve(n + 1, 0, most)}
        return {**errors, "tracked": self.curve(n), "stayed": [float(self.random() < 0.2)]}

    def translation_error(self, n):
        return self.rotation_error(n, "asked_travel", 0.3)

    def action_accuracy(self, n):
        def runs(kind, keys, steps):
            ends = sorted({*self.choices(range(1, steps + 1), k=self.randrange(4)), steps})
            return {f"{kind}_keys": self.choices(keys, k=len(ends)), f"{kind}_until": ends}

        seen = runs("seen", [0, 0, 1, 17, 8, 256], self.choice([n, self.randint(1, n)]))
        return {**runs("asked", [0, 1, 1, 17, 8], n), **seen, "fps": [self.choice([4, 7.5, 12])]}

    def scene_rigidity(self, n):
        curves = {"tracked": self.curve(n, 0.5), "kept": self.curve(n, 0.5), "rigid_error": self.curve(n, 0, 1.5)}
        return curves | {"plain": self.curve(1, 0)}

    def motion_credit(self, n):
        curves = {"pace": self.curve(n), "repeat": [r**3 for r in self.curve(n)], "tracked": self.curve(n, 0.5)}
        curves |= self.some(repeat=[0] * n, tracked=[1] * n)
        against = self.some(travel=self.curve(1), travel_asked=self.curve(1), **self.some(heading=self.curve(1, -0.5)))
        unasked = self.some(small_subject=self.curve(1), **self.some(distance=self.curve(1, 0, 0.6)))
        return {**curves, "moving_asked": self.curve(1), **against, **unasked}

    def camera_following(self, n):
        def axis(most):
            speed, turns_at = self.choice([0, 0, self.uniform(-most, most) / n]), self.choice([n, n // 2])
            return [speed * self.uniform(0.5, 1.5) * (1 if gap < turns_at else -1) for gap in range(n)]

        def shares(*choices):
            return self.choices(self.choice([choices, choices[:1]]), k=n)

        terms = {name: axis(20) for name in ("pan", "tilt", "roll")}
        terms |= {name: axis(0.3) for name in ("right", "up", "forward")}
        terms |= {"tracked": shares(1, 0.5, 0), "unclear": shares(0, 1, 1), "moving": shares(1, 0.5, 0)}
        terms |= {"carried": self.curve(1, 0, 0.5)}
        terms |= {"lens": self.curve(1, 20, 90), "flatness": self.curve(1), "by_lens": [self.randrange(2)]}
        terms |= self.some(**self.some(right=[-self.uniform(0, 0.04) * turn for turn in terms["pan"]]))  # an orbit
        stages = [self.choice([[0], [1, 4], *(self.sample(range(1, 16), k) for k in (1, 1, 2))]) for _ in range(3)]
        stages = stages[: self.choice([1, 1, 2, 3])]
        terms |= {"asked": [move for stage in stages for move in stage], "subject_only": [self.random() < 0.15]}
        return terms | {"stage": [number for number, stage in enumerate(stages, 1) for _ in stage]}

    def still(self, n):
        return {"changed": self.curve(n, 0, 0.001)}

    def first_frame(self, _):
        def one(high):
            return self.curve(1, 0, high)

        continued = self.some(replay=[int(self.random() < 0.2)], clip_distinct=one(20), clip_resemblance=one(1))
        fault = {self.choice(["swapped_channels", "greyscale", "negative", "side_by_side"]): [1]}
        aligned = {"distinct": one(30), "overlap": one(1), "ssim": one(1), "resemblance": one(1)}
        contrasts = {"contrast": one(30), "original_contrast": one(30)}
        return aligned | contrasts | continued | (fault if self.random() < 0.1 else {})


def test_the_script_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(from_the_pages.__file__).read_text(encoding="utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert modules and modules <= sys.stdlib_module_names


@pytest.mark.parametrize("name", [*DEFAULT_OVERALL.metrics, *GUARDS])
def test_a_page_gives_the_score_and_every_verdict(small, name):
    metric, page, draw, verdicts = builtin()[name](), from_the_pages.printed(small / "site", name), Terms(0), set()
    for _ in range(2000 if name == "camera_following" else 500):
        terms = getattr(draw, name)(draw.randint(1, 12))
        raw, score, verdict = metric.reduce(terms)
        assert getattr(from_the_pages, name)(terms, page) == (pytest.approx(raw), pytest.approx(score), verdict), terms
        verdicts.add(verdict)
    assert verdicts >= prose(type(metric), "en").verdicts.keys()


OWN_RULE = {
    "parts": {"quality": ["color_temperature_constraint", "psnr"], "geometry": ["scene_rigidity"]},
    "credits": ["length_credit"],
    "weights": {"psnr": 2.5},
    "ranges": {"psnr": [0.2, 0.7], "length_credit": [-0.5, 1]},
    "floor": 0.125,
}


@pytest.mark.parametrize("settings", [{}, {"overall": OWN_RULE}, {"overall": ["ssim", "psnr", "motion_credit"]}])
def test_the_method_page_gives_overall(tmp_path, settings):
    write_table(tmp_path / "cases.csv", [{"sample_id": "lake", "prompt": "A lake."}])
    configure(tmp_path, **settings)
    benchmark = open_benchmark(tmp_path)
    page = method_page(Templates(spec_of(benchmark), "en"), {metric.id: metric for metric in benchmark.metrics})
    rule, printed, draw = benchmark.overall_rule("default"), from_the_pages.printed_rule(page), Terms(0)
    scores = {name: np.array([draw.curve(1, 0.1)[0] ** 0.3 for _ in range(500)]) for name in rule.metrics}
    applies = {name: np.array([draw.random() < 0.5 for _ in range(500)]) for name in rule.metrics}
    for video, value in enumerate(100 * rule.apply(scores, applies).value):
        own = from_the_pages.overall({name: scores[name][video] for name in scores if applies[name][video]}, printed)
        assert own == (None if np.isnan(value) else pytest.approx(value))


def test_the_script_recomputes_the_demos_scores_and_overalls(demo):
    checked, differences = from_the_pages.check(demo / "site")
    assert checked > 500 and differences == []
