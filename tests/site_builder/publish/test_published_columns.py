"""A published column has its own unit and direction, wherever it is shown, sorted or exported."""

import csv
import io
import re

import pytest

from tests.folders import STYLE, board_of, without_videos, write_table
from worldatlas import InputError
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.publish.exports import exports
from worldatlas.site_builder.publish.render import board_section
from worldatlas.site_builder.publish.templating import Templates

FID = {"a-worst": "48.7", "b-best": "12.3", "c-middle": "20.0"}


def published(root, figures, metric="FID", **columns):
    rows = [{"suite": "paper", "model": model, "metric": metric, "score": score} for model, score in figures.items()]
    write_table(without_videos(root, 1) / "historical/a.csv", [rows[0] | columns, *rows[1:]])
    return root


def shown(root):
    board = board_of(root, "paper")
    html = board_section(Templates(board.spec, "en"), board, 0)
    return [row.model for row in board.whole.rows], html, exports(board.spec, {"paper": board.whole})


def heat(html, model):
    found = re.search(rf'data-audit="paper / {model} / [^>]*--heat:([\d.]+)', html)
    return float(found[1]) if found else 0


@pytest.mark.parametrize("given", [{"direction": "lower"}, {"direction": "Lower is better"}, {"metric": "FID ↓"}])
def test_a_column_that_is_better_lower_is_ordered_shaded_and_headed_so(tmp_path, given):
    order, html, files = shown(published(tmp_path, FID, **given))
    assert order == ["b-best", "c-middle", "a-worst"] and [heat(html, model) for model in order] == [1, 0.5, 0]
    assert 'data-best="lower"' in html and "FID\u00a0↓" in html and "(0–100)" not in html
    assert "| FID ↓ |" in files["md"] and "| 12.3 † |" in files["md"] and "higher is better" not in files["md"]
    assert r"FID$\downarrow$" in files["tex"] and r"\textbf{48.7" not in files["tex"]
    assert {row["fid_direction"] for row in csv.DictReader(io.StringIO(files["csv"]))} == {"lower"}


def test_an_unknown_direction_is_never_guessed(tmp_path):
    order, html, files = shown(published(tmp_path, FID))
    assert order == list(FID) and "--heat" not in html and "wa-best" not in html and r"\textbf" not in files["tex"]
    for text in (html, files["md"], files["tex"]):
        assert "not stated whether higher or lower is better for FID" in text and not re.search("[↑↓]|arrow\\$", text)


@pytest.mark.parametrize("figures", [["212", "1480"], ["0.21", "0.35"], ["-3.5", "2.0"]])
def test_any_figure_is_shown_as_it_was_published(tmp_path, figures):
    _, html, files = shown(published(tmp_path, dict(zip("ab", figures, strict=True)), "FVD", unit="I3D"))
    assert all(f">{figure}<" in html and f"| {figure} † |" in files["md"] for figure in figures)
    assert "| FVD (I3D) |" in files["md"]


def test_one_of_our_metrics_in_its_own_unit_is_not_taken_for_a_score(tmp_path):
    root = published(tmp_path, {"a": "18.25", "b": "24.50"}, "PSNR (dB) ↑")
    order, _, files = shown(root)
    cell = board_of(root, "paper").whole.rows[0].cells["psnr"]
    assert (order, cell.raw, cell.value, cell.status) == (["b", "a"], 24.5, None, "historical")
    assert "| PSNR (dB) ↑ |" in files["md"] and "| 24.50 † |" in files["md"]


@pytest.mark.parametrize(
    ("score", "given", "message"),
    [
        ("12", {"direction": "down"}, "direction: 'down' should be higher or lower"),
        ("12", {"metric": "FID ↓", "direction": "higher"}, "should be higher or lower"),
        ("1,480", {"metric": "FVD"}, "ambiguous; write 1480 or 1.480"),
        ("212", {"metric": STYLE}, "should be from 0 to 100"),
        ("12", {"metric": "psnr", "unit": "nats"}, "blank for a score from 0 to 100, or 'dB'"),
        ("0.2", {"metric": "LPIPS ↓"}, "give the unit 'LPIPS', or if it is another measure, call it published_lpips"),
    ],
)
def test_a_figure_that_could_be_misread_is_refused_with_its_line(tmp_path, score, given, message):
    with pytest.raises(InputError, match=f"a.csv, line 2: .*{re.escape(message)}"):
        open_benchmark(published(tmp_path, {"a": score}, **given))


def test_rows_may_not_disagree_on_a_columns_direction(tmp_path):
    published(tmp_path, FID, direction="lower")
    write_table(tmp_path / "historical/b.csv", [{"suite": "paper", "model": "d", "metric": "fid ↑", "score": 9}])
    with pytest.raises(InputError, match="direction: 'higher', but another row of fid has 'lower'"):
        open_benchmark(tmp_path)
