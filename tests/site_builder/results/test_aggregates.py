"""A metric that keeps an array for each video, and says how its videos add up to a cell."""

import json
import shutil

import numpy as np
import pytest
from scipy import stats

from tests.command import run
from tests.folders import (
    BACKGROUND,
    MODELS,
    board_of,
    configure,
    evidence,
    plant,
    published_rows,
    rows_of,
    with_videos,
    without_videos,
)
from tests.site_builder.test_manual import blocks, section
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.registry import builtin
from worldatlas.site_builder.results.analysis import head_to_head

(PLUGIN,) = blocks(section("extend", "Custom aggregation"), "python")
VARIETY = "colour_variety"


def spread(root, model, cases):
    rows = evidence(root)
    return np.std([rows[VARIETY, model, case]["terms"]["colour"] for case in cases], axis=0, ddof=1).mean()


@pytest.fixture(scope="session")
def varied_colours(once):
    def build(root):
        with_videos(root, [{"scene": scene} for scene in ("town", "town", "town", "sea")], dict([*MODELS.items()][:2]))
        # Longer than any curve may be.
        (root / "variety.py").write_text(PLUGIN.replace("axis=0).tolist()", "axis=0).tolist() * 50"))
        configure(root, plugins=["variety.py"])
        run("build", root, mkdocs=False)

    return once("varied_colours", build)


def test_the_cell_and_each_slice_are_the_metrics_own_figure(varied_colours):
    cell = published_rows(varied_colours / "site")["steady"]["cells"][VARIETY]
    expected = spread(varied_colours, "steady", ["001", "002", "003", "004"])
    assert (cell["status"], cell["raw"]) == ("verified", pytest.approx(expected, abs=1e-6))
    assert cell["interval"][0] < cell["value"] == pytest.approx(200 * expected, abs=1e-5)
    board = board_of(varied_colours)
    town, sea = (
        next(row.cells[VARIETY] for row in board.slices["scene", scene].rows if row.model == "steady")
        for scene in ("town", "sea")
    )
    assert town.raw == pytest.approx(spread(varied_colours, "steady", ["001", "002", "003"]), abs=1e-6)
    assert (sea.value, sea.status, sea.why) == (None, "missing", "no_aggregate")
    assert VARIETY not in head_to_head(board)["steady"]["drifting"]


def test_an_audit_repeats_it_with_the_plugin_and_takes_it_as_stored_without(varied_colours):
    site = varied_colours / "site"
    assert "UNVERIFIABLE" not in run("audit", site, "--plugin", varied_colours / "variety.py").out
    assert f"UNVERIFIABLE {VARIETY}" in run("audit", site).out
    exported = json.loads(run("export", site, "--filter", "scene=town", "--format", "json").out)
    cell = next(row for row in exported["suites"]["default"]["rows"] if row["model"] == "steady")["cells"][VARIETY]
    assert cell["raw"] == pytest.approx(spread(varied_colours, "steady", ["001", "002", "003"]), abs=1e-6)


def test_an_audit_finds_an_edited_array_that_leaves_the_videos_score_alone(varied_colours, tmp_path):
    site = shutil.copytree(varied_colours / "site", tmp_path / "site")
    (path,) = site.glob(f"data/evidence/default/{VARIETY}/*/steady.jsonl")
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    rows[0]["terms"]["colour"][-1] = 0.0
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    said = run("audit", site, "--plugin", varied_colours / "variety.py", code=1).out
    assert f"steady / cells / {VARIETY} / raw" in said and "per-frame terms give" not in said


def test_the_default_aggregate_is_the_tables_mean_and_its_jackknife_is_students_t(tmp_path, monkeypatch):
    first, second = [0.5, 0.6, 0.4, 0.55, 0.45], [0.7, None, None, 0.35, None]
    without_videos(tmp_path, 5)
    plant(tmp_path, "m", first, seed=1)
    plant(tmp_path, "m", second, seed=2)
    mean = rows_of(tmp_path)["m"].cells[BACKGROUND].value
    monkeypatch.setattr(builtin()[BACKGROUND], "aggregate", lambda self, videos: Metric.aggregate(self, videos))
    cell = rows_of(tmp_path)["m"].cells[BACKGROUND]
    interval = stats.ttest_1samp([60, 60, 40, 45, 45], 0).confidence_interval()
    assert (cell.value, *cell.interval) == pytest.approx([mean, *interval], abs=1e-4)


@pytest.mark.parametrize(("gives", "message"), [("1 / 0", "raised ZeroDivisionError"), ("2", "a score in [0, 1]")])
def test_a_faulty_aggregate_is_named(scored, gives, message):
    (scored / "variety.py").write_text(PLUGIN.replace("min(1, 2 * spread)", gives))
    configure(scored, plugins=["variety.py"])
    said = run("build", scored, mkdocs=False, code=2).err
    assert f"{VARIETY}: its aggregate()" in said and message in said


@pytest.mark.filterwarnings("error:Field name")
def test_a_plugins_parameter_may_be_named_switches(scored):
    (scored / "variety.py").write_text(PLUGIN.replace("    arrays =", "    switches: int = 3\n    arrays ="))
    configure(scored, plugins=["variety.py"])
    run("build", scored, mkdocs=False)
    column = board_of(scored).spec.column(VARIETY)
    assert (column.parameters["switches"], column.reads) == (3, [])
