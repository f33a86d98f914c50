import shutil

import numpy as np
import pytest

from tests.browser.leaderboards import PLUGINS, rich
from tests.folders import board_of
from worldatlas.site_builder.publish.charts import Charts
from worldatlas.site_builder.publish.display_table import DisplayTable
from worldatlas.site_builder.publish.render import board_section
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.tooltips import Tooltips


def test_a_table_of_23_models_and_30_metrics_stays_small(tmp_path):
    more = "".join(f"\nclass More{number}(Given):\n    id = 'another_metric_{number}'\n" for number in range(21))
    models = {f"a-video-model-{number}": {"level": 0.5 + number / 50, "pace": 0.5} for number in range(23)}
    board = board_of(rich(tmp_path, models, PLUGINS + more))
    assert len(board.whole.columns) >= 30
    for language in ("en", "zh"):
        html = board_section(Templates(board.spec, language), board, 0)
        assert len(html.encode()) < 750_000


@pytest.mark.parametrize(("seconds_away", "drawn"), [([2.5, 9], True), ([2.5, 2.5], False)])
def test_a_score_is_drawn_against_time_only_where_it_has_several_moments(tmp_path, seconds_away, drawn):
    board = board_of(rich(tmp_path, {"one": {"level": 0.9, "seconds_away": seconds_away}}))
    html = board_section(Templates(board.spec, "en"), board, 0)
    assert ("Seconds away before returning" in html) is drawn and "Seconds into the video" in html


def test_a_curve_has_no_band_where_it_rests_on_one_case(tmp_path):
    board = board_of(rich(tmp_path, {"one": {"level": 0.9}}))
    shown = DisplayTable(Templates(board.spec, "en"), board)
    for count in (1, 2):
        (curve,) = Charts(board).data(shown, np.arange(6) < count)["curves"]["rollout_drift"]
        assert {point["interval"] is None for point in curve["points"]} == {count == 1}


def test_a_lone_model_is_not_told_that_it_leads_the_others(tmp_path):
    board = board_of(rich(tmp_path, {"one": {"level": 0.9}}))
    html = board_section(Templates(board.spec, "en"), board, 0)
    assert "the only ranked row" in html and "every other ranked row" not in html


def test_a_metric_that_applies_to_none_of_a_filters_cases_is_not_called_unmeasured(tmp_path):
    only_a = "\nclass OnlyA(Given):\n    id = 'only_a'\n    def applies(self, case): return case.sample_id == 'c0'\n"
    board = board_of(rich(tmp_path, {"one": {"level": 0.9}}, PLUGINS + only_a))
    tables = [DisplayTable(Templates(board.spec, "en"), board, choice) for choice in board.slices]
    cells = [shown.rows[0].cells["only_a"] for shown in tables]
    _, without = tables
    tooltip = Tooltips(without).of_cell(without.table.rows[0], cells[1])
    assert cells[0].text and tooltip == ["This metric applies to none of these videos."]


def test_old_evidence_keeps_its_cells_and_says_what_to_rescore(tmp_path):
    root = rich(tmp_path, {"old": {"level": 0.9}})
    shutil.rmtree(root / "evidence/default/motion_credit")
    (root / "extra.py").write_text(PLUGINS.replace('id, unit = "', 'revision = 2\n    id, unit = "'), encoding="utf-8")
    board = board_of(root)
    html = board_section(Templates(board.spec, "en"), board, 0)
    assert 'data-metric="decibels" data-status="earlier_revision"' in html and "decibels|rev:1|" in html
    assert "Its videos must be scored again on: Motion Credit." in html and "needs rescoring" in html
    assert 'data-sort="overall"' not in html and 'data-show="summary"' not in html
