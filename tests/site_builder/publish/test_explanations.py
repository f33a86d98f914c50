"""A metric's explanations and unit come from the metric, whether it is ours or a user's."""

import json
import os
import re
import shutil
import sys

import pytest

from tests.command import run, spawn
from tests.folders import HISTOGRAMS_ONLY, MODELS, PROJECT, configure, with_videos
from tests.site_builder.test_manual import blocks, section
from worldatlas.metrics.evidence.store import short_digest
from worldatlas.site_builder.publish.views import label, unpack_view

RECIPE = section("architecture", "A new metric")
CODE, TEST = blocks(RECIPE, "python")
PROSE = dict(zip(("en", "zh"), blocks(RECIPE, "markdown"), strict=True))


def view(site, name):
    return json.loads(unpack_view((site / f"data/views/{name}.js").read_bytes()))


def said(site, model, metric, language, slot=0):
    """The findings on one video, filled in as the page's script does it."""
    sentences = view(site, "index")["metrics"][metric]["explanations"]
    _, findings, _ = view(site, f"s0-{short_digest(model)}-{metric}-why")["rows"][slot]
    return [
        sentences[key][language].format(**{n: v if isinstance(v, str) else v[language] for n, v in values.items()})
        for key, values in findings
    ]


def assert_shows_its_unit_and_explanation(site):
    (english,), (chinese,) = (said(site, "fading", "exposure_shift", language) for language in PROSE)
    second, levels = re.fullmatch(
        r"At (\S+) s the picture is (\S+) levels darker than at the start\.", english
    ).groups()
    assert chinese == f"在 {second} 秒处，画面比开头暗了 {levels} 个灰度级。" and float(second) > 0.5
    assert view(site, "index")["metrics"]["exposure_shift"]["better"] == {"shift": "lower"}
    assert "levels" in (site / "en/leaderboard.html").read_text(encoding="utf-8")
    assert "曝光偏移" in (site / "zh/metrics/exposure_shift.html").read_text(encoding="utf-8")
    assert len(view(site, "examples-exposure_shift")["rows"]) >= 2


@pytest.fixture
def benchmark(tmp_path):
    models = {name: MODELS[name] for name in ("steady", "fading")}
    return with_videos(tmp_path / "benchmark", [{}], models, HISTOGRAMS_ONLY)


def as_plugin(benchmark, code):
    (benchmark / "exposure.py").write_text(f"{code}\n    prose = {PROSE!r}\n", encoding="utf-8")
    configure(benchmark, plugins=["exposure.py"])
    return benchmark / "exposure.py"


def test_the_recipe_adds_a_metric_and_touches_nothing_else(tmp_path, benchmark):
    package = tmp_path / "copy/worldatlas"
    shutil.copytree(PROJECT / "worldatlas", package)
    for part, place in [("metrics", package), ("site_builder", package), ("docs", package / "bundled")]:
        shutil.copytree(PROJECT / part, place / part)
    shutil.copy(PROJECT / "mkdocs.yml", package / "bundled")

    for path, text in zip(re.findall(r"in `(\S+)`:|in `(\S+\.md)`\.", RECIPE), [CODE, *PROSE.values()], strict=True):
        (package / "".join(path)).write_text(text, encoding="utf-8")
    line, names, path = re.search(r"Add `(.+?)` to `(\w+)` in `(\S+)`", RECIPE).groups()
    registry = (package / path).read_text(encoding="utf-8")
    (package / path).write_text(registry.replace(f"{names} = (\n", f"{names} = (\n    {line}\n"), encoding="utf-8")

    in_copy = {"cwd": package.parent, "env": os.environ | {"PYTHONPATH": str(package.parent)}}
    its_test = re.search(r"def (test_\w+)", TEST)[1]
    spawn("-c", f"{TEST}\n{its_test}()", command=[sys.executable], **in_copy)
    configure(benchmark, metrics=HISTOGRAMS_ONLY | {"exposure_shift": {}})
    for arguments in (("build", benchmark), ("audit", benchmark / "site")):
        assert "UNVERIFIABLE" not in spawn(*arguments, command=[sys.executable, "-m", "worldatlas"], **in_copy).out
    assert_shows_its_unit_and_explanation(benchmark / "site")


def test_a_plugin_does_all_that_ours_do_and_an_audit_checks_its_words(benchmark):
    plugin, site = as_plugin(benchmark, CODE), benchmark / "site"
    run("build", benchmark, mkdocs=False)
    assert_shows_its_unit_and_explanation(site)
    assert "UNVERIFIABLE exposure_shift" in run("audit", site).out
    run("audit", site, "--plugin", plugin)
    fading, steady = (
        site / f"data/views/s0-{short_digest(name)}-exposure_shift-why.js" for name in ("fading", "steady")
    )
    shutil.copy(steady, fading)
    assert fading.name in run("audit", site, "--plugin", plugin, code=1).out


def test_a_fault_in_explain_names_its_metric(benchmark):
    as_plugin(benchmark, CODE.replace('video.terms["grey"]', 'video.terms["gray"]'))
    failed = run("build", benchmark, mkdocs=False, code=None)
    assert failed.code and "exposure_shift: its explain() raised KeyError: 'gray'" in failed.err


@pytest.mark.parametrize("verdict", ["null", "~"])
def test_a_verdict_that_yaml_would_take_for_nothing_is_shown(verdict):
    assert label("explanation", verdict)["zh"] == verdict
