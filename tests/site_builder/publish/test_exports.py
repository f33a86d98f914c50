"""`export`, the files that a site offers, and the table that a build prints."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import unicodedata
from contextlib import nullcontext

import markdown
import pandas as pd
import pytest

from tests import varied
from tests.command import run, spawn
from tests.folders import (
    BACKGROUND,
    COLOUR,
    STYLE,
    board_of,
    configure,
    data_files,
    plant,
    published_rows,
    without_videos,
    write_files,
    write_table,
)
from tests.independent import hall_interval
from worldatlas import load_results
from worldatlas.metrics.overall import OverallRule
from worldatlas.site_builder.benchmark.config import Text
from worldatlas.site_builder.publish.exports import export_text, exports
from worldatlas.site_builder.publish.exports.latex import tex
from worldatlas.site_builder.publish.exports.terminal import as_terminal_text
from worldatlas.site_builder.publish.render import board_section
from worldatlas.site_builder.publish.sheet import ExportOptions
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

HOSTILE = '=1+1 <b> "$m$" {x} *y* | #%_ ~^&'
AWKWARD_NAMES = [
    "万相",
    "万象",
    "[x] Müller π0 -- !` 🙂",
    "*" + HOSTILE + r"\end{tabular}\input{absent}",
    "W" * 70,
    "通义万相视频生成大模型" * 4,
    "a-long/name_with.separators-" * 4,
    "\u202e\u0301",
]
STYLE_RAWS = {"good": [0.001, 0.002, 0.003, 0.006], "author": [0.004] * 4}


def derived(root):
    """Style stands in for a metric with a customary unit."""

    def with_unit(spec):
        columns = [
            column.model_copy(update={"unit": "dB"}) if column.id == STYLE else column for column in spec.columns
        ]
        return BenchmarkSpec(**dict(spec) | {"columns": columns})

    files, spec, boards = data_files(root, with_unit)
    write_files(root / "site", files)
    return spec, boards


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    cases = [
        {"style": "real"},
        {"style": "real", "scene": "indoor"},
        {"style": "drawn"},
        {"style": "drawn", "since": "v2"},
    ]
    suites = {"default": {"title": "Street scenes", "versions": ["v1", "v2"], "current": "v2"}}
    root = without_videos(tmp_path_factory.mktemp("exports"), cases, suites=suites, title="My bench")
    plant(root, "good", [0.9, 0.8, 0.7, 0.6], STYLE_RAWS["good"])
    plant(root, "author", [0.6] * 4, STYLE_RAWS["author"], reported=True)
    plant(root, "unfinished", [1, 1, 1, None], reported=True)
    plant(root, "frozen", [1] * 4, still=(0, 1, 2))
    plant(root, HOSTILE, [0.5] * 4, [0.005] * 4)
    plant(root, "outdated", [0.5] * 4, [0.005] * 4)
    next(root.glob(f"evidence/*/{STYLE}/*/outdated.jsonl")).unlink()
    configure(root, models={"good": {"name": "万相 2.1"}})
    write_table(root / "historical/paper.csv", [{"suite": "default", "model": "old", "metric": STYLE, "score": 29.77}])
    return root / "site", *derived(root)


@pytest.fixture
def export(planted):
    return lambda *options, code=0: run("export", planted[0], *options, code=code)


def by_model(text):
    return {row["model"]: row for row in csv.DictReader(io.StringIO(text))}


def printed_width(text):
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in text if not unicodedata.combining(sign))


def markdown_rows(text):
    header, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if line[:1] == "|"
    )
    return {row[1]: dict(zip(header, row, strict=True)) for row in rows}


def test_an_export_is_utf8_whatever_the_console(planted):
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "✓" in spawn("export", planted[0], "--format", "markdown", env=legacy).out


@pytest.mark.parametrize(("form", "suffix"), [("csv", "csv"), ("json", "json"), ("markdown", "md"), ("latex", "tex")])
def test_without_options_or_with_every_table_it_prints_the_sites_file(planted, export, form, suffix):
    published = (planted[0] / f"data/leaderboard.{suffix}").read_text(encoding="utf-8-sig")
    assert export("--format", form).out == published
    assert export("--format", form, "--suite", "default@v2", "--suite", "default@v1").out == published


def test_the_csv_keeps_its_columns_and_explains_each_row(export):
    text = export("--suite", "default").out
    assert text.startswith("suite,model,rank,best_rank,worst_rank,self_reported,overall,overall_status,overall_low,")
    rows = by_model(text)
    good, frozen = rows["good"], rows["frozen"]
    assert (good["rank"], good[BACKGROUND], good[f"{BACKGROUND}_status"]) == ("1", "75.0", "verified")
    assert float(good[f"{STYLE}_raw"]) == pytest.approx(0.003) and float(good[STYLE]) > 1
    assert float(good[f"{STYLE}_raw_high"]) == pytest.approx(hall_interval(STYLE_RAWS["good"])[1], abs=1e-6)
    assert [float(frozen[name]) for name in ("overall", "overall_before_losses", "overall_lost")] == [25, 100, 75]
    assert frozen["why_unranked"] == "zeroed" and "Lost 75.00 points" in frozen["notes"]
    assert rows["outdated"]["to_rescore"] == STYLE
    assert f"'{HOSTILE}" in rows and not [cell for row in rows.values() for cell in row.values() if cell[:1] == "="]


def test_no_export_calls_a_self_reported_cell_verified(export):
    rows = by_model(export("--suite", "default").out)
    assert "verified" not in [*rows["author"].values(), *rows["unfinished"].values()]
    table = json.loads(export("--suite", "default", "--format", "json").out)["suites"]["default"]
    assert "verified" not in json.dumps([row for row in table["rows"] if row["self_reported"]])
    rows = markdown_rows(export("--suite", "default", "--format", "markdown").out)
    assert (rows["author"]["Background"], rows["unfinished"]["Background"]) == ("60.00 ◇", "100.00 ◐◇")
    assert "✓" not in "".join(rows["author"].values())
    line = next(line for line in export("--format", "latex").out.splitlines() if "& author &" in line)
    assert line.count(r"\diamond") == line.count("&") - 1


def test_a_metric_with_a_unit_is_shown_in_it_and_a_bare_score_is_not_taken_for_it(export):
    text = export("--suite", "default", "--format", "markdown").out
    rows = markdown_rows(text)
    assert (rows["万相 2.1"]["Style (dB) ↓"], rows["old"]["Style (dB) ↓"]) == ("0.003 ✓", "(29.77) †")
    assert "only as a score" in text


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_a_table_says_what_overall_holds_and_what_each_row_lost_or_lacks(export, form):
    text = export("--format", form).out
    assert "My bench: Street scenes, version v2, 4 cases" in text and "version v1, 3 cases" in text
    assert "Overall is the mean of Style and Background, times the credit" in text
    assert re.search(r"frozen: Not ranked, .* Lost 75\.00 points: .* \(3 of 4 videos\)", text)
    assert re.search(r"outdated: Not ranked, .* scored again on: Style", text)


def test_markdown_shows_names_as_typed(export):
    html = markdown.markdown(export("--format", "markdown").out, extensions=["tables"])
    assert set(re.findall(r"<(\w+)", html)) == {"h2", "table", "thead", "tbody", "tr", "th", "td", "p", "ul", "li"}
    assert HOSTILE in re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), html)


def test_latex_bolds_the_best_and_marks_only_exceptions(export):
    text = export("--suite", "default", "--format", "latex", "--columns", f"{STYLE},{BACKGROUND}").out
    (good,) = (line for line in text.splitlines() if "& WanXiang 2.1 &" in line)
    # The frozen and the unfinished row have 100 for Background, and the least Style.
    assert re.findall(r"\\textbf\{(.*?)\}", text) == re.findall(r"\\textbf\{(.*?)\}", good)
    assert re.findall(r"\\textbf\{(.*?)\}", good)[1:] == ["0.003", "75.00"] and "$" not in good
    assert r"\label{tab:results-default}" in text and r"(dB)$\downarrow$" in text and text.isascii()


def test_options_choose_the_cases_columns_decimals_and_intervals(planted, export):
    options = ["--suite", "default", "--filter", "style=real", "--columns", BACKGROUND, "--decimals", "1"]
    text = export(*options, "--intervals", "--format", "markdown").out
    on_site = next(row for row in planted[2]["default"].slices["style", "real"].rows if row.model == "good")
    low, high = on_site.cells[BACKGROUND].interval
    good = markdown_rows(text)["万相 2.1"]
    assert list(good) == ["Rank", "Model", "Overall", "Background"] and "2 cases with style = real" in text
    assert good["Background"] == f"85.0 ✓ [{low:.1f}, {high:.1f}]"
    good = by_model(export(*options).out)["good"]
    assert (good["overall"], good["filter"]) == (f"{on_site.overall:.1f}", "style = real") and STYLE not in good
    document = json.loads(export(*options, "--filter", "scene=indoor", "--format", "json").out)
    cells = next(row["cells"] for row in document["suites"]["default"]["rows"] if row["model"] == "good")
    assert document["filter"] == {"style": "real", "scene": "indoor"}
    assert {name: cell["value"] for name, cell in cells.items()} == {BACKGROUND: 80}
    assert by_model(export("--suite", "default@v1", "--filter", "style=drawn").out)["good"][BACKGROUND] == "70.0"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--suite", "defualt"], "did you mean 'default'"),
        (["--suite", "-x"], "has no table '-x'"),
        (["--filter", "real"], "tag=value"),
        (["--filter", "styel=real"], "did you mean 'style'"),
        (["--filter", "style=rael"], "did you mean 'real'"),
        (["--filter", "style=drawn", "--filter", "scene=indoor"], "no case of"),
        (["--columns", "background"], f"did you mean '{BACKGROUND}'"),
        (["--no-rank"], "need --format markdown or latex"),
        (["--per-video", "--format", "latex"], "prints CSV"),
    ],
)
def test_a_wrong_option_is_named(export, options, message):
    assert message in export(*options, code=2).err


def test_per_video_is_what_load_results_gives(planted, export):
    text = export("--per-video").out
    assert text.startswith(f"suite,model,sample_id,seed,overall,{STYLE},{STYLE}_raw,{BACKGROUND},{BACKGROUND}_raw")
    frame, loaded = pd.read_csv(io.StringIO(text)), load_results(planted[0])
    assert list(frame["model"]) == [f"'{name}" if name == HOSTILE else name for name in loaded["model"]]
    pd.testing.assert_frame_equal(frame.iloc[:, 4:9], loaded.iloc[:, 4:9])
    chosen = export("--per-video", "--suite", "default@v1", "--filter", "style=drawn", "--columns", BACKGROUND).out
    good = by_model(chosen)["good"]
    assert (good["sample_id"], good[BACKGROUND]) == ("c2", "0.7") and STYLE not in good and "c3" not in chosen


def test_per_video_has_the_verdicts_of_the_chosen_metrics_only(once):
    site = once("varied", varied.build_varied) / "site"
    header = run("export", site, "--per-video", "--columns", "length_credit").out.splitlines()[0]
    assert ",overall,length_credit,length_credit_raw,length_credit_verdict,self_reported," in header


def crowded(planted, models, names=AWKWARD_NAMES):
    """A table of 25 columns with three parts to its Overall."""
    _, spec, boards = planted
    whole = boards["default"].whole
    shorts = ["Spatiotemporal IoU", "清晰度", HOSTILE, "M" * 30, *["Brightness", "Camera", "Drift"] * 6, "PSNR"]
    more = [
        Column(id=f"m{number}", title=Text(en=name), short=Text(en=name), dimension="quality")
        for number, name in enumerate(shorts)
    ]
    rule = OverallRule(parts={"quality": [STYLE], "geometry": ["m1"], "control": ["m2", "m3"]}, credits=["still"])
    rows = []
    for number in range(models):
        row = whole.rows[number % len(whole.rows)].model_copy(deep=True)
        row.model = row.name = names[number] if number < len(names) else f"model {number}"
        row.cells |= {column.id: row.cells[BACKGROUND] for column in more}
        row.overall_cell.parts = dict.fromkeys(rule.parts, 61.5) if row.overall_cell.parts else {}
        rows.append(row)
    table = whole.model_copy(update={"rows": rows, "columns": list(rows[0].cells), "overall_rule": rule})
    changes = {"columns": [*spec.columns, *more], "title": Text(en=f"世界模型 {HOSTILE}")}
    return BenchmarkSpec(**{name: getattr(spec, name) for name in BenchmarkSpec.model_fields} | changes), table


def test_every_export_shows_the_parts_of_overall(planted):
    spec, table = crowded(planted, 3, ["a", "b", "c"])
    files = exports(spec, {"default": table})
    assert by_model(files["csv"].lstrip("\ufeff"))["a"]["overall_part_geometry"] == "61.5"
    assert markdown_rows(files["md"])["a"]["Geometry (part)"] == "61.50 ✓"
    assert r"Geometry$\uparrow$" in files["tex"] and "Parts of Overall" in files["tex"]
    assert "quality (Style)" in files["tex"]


def compiled_widths(source, folder, document_class="{article}"):
    """Of each block, its natural width as a share of the line's."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    packages = re.fullmatch(r"% Needs (.*)", source.splitlines()[0])[1]
    (folder / "table.tex").write_text(source, encoding="ascii")
    # Each block's natural width is logged as it is about to be fitted.
    spy = r"\let\fit\resizebox\renewcommand\resizebox[3]{\sbox0{#3}"
    spy += r"\typeout{WIDTH \the\wd0 OF \the\linewidth}\fit{#1}{#2}{#3}}"
    paper = rf"\documentclass{document_class}{packages}{spy}\begin{{document}}Text.\input{{table}}\end{{document}}"
    (folder / "paper.tex").write_text(paper)
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    log = (folder / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(r"Overfull.*|Float too large.*|Missing character.*", log)
    return [float(block) / float(line) for block, line in re.findall(r"WIDTH ([\d.]+)pt ?OF ([\d.]+)pt", log)]


def test_the_default_latex_is_one_block_with_an_arrow_on_every_column_and_names_as_typed(planted, tmp_path):
    spec, table = crowded(planted, 8, ["HunyuanVideo-1.5-I2V-720p", "Cosmos-Predict2.5-14B-Video2World"])
    source = exports(spec, {"default": table})["tex"]
    (share,) = compiled_widths(source, tmp_path)
    rank, _, *headings = source.partition("\n\\midrule")[0].splitlines()[-1].split(" & ")
    assert 8 / share > 6.8 and len(headings) >= 5 and all("arrow$" in heading for heading in [rank, *headings])
    assert "& HunyuanVideo-1.5-I2V-720p &" in source and r"Cosmos-\allowbreak{}Predict2.5-" in source
    assert "penalty" not in source and re.search("% Left out for want of room: .*m22", source)


def test_chosen_columns_stay_one_table_while_they_fit_a_conference_paper(planted, tmp_path):
    spec, table = crowded(planted, 6, list("abcdef"))
    options = ExportOptions(metrics=tuple(f"m{number}" for number in range(4, 10)))
    source = export_text("tex", spec, {"default": table}, options)
    (share,) = compiled_widths(source, tmp_path, r"{article}\setlength{\textwidth}{6.875in}")
    assert 0.8 < share < 8 / 6.8 and source.count("Brightness$") == 2


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_rank_overall_and_notes_can_each_be_left_out_but_marks_stay_explained(export, form):
    said_by = {"--no-rank": "Rank", "--no-overall": "A video's Overall is", "--no-notes": "Not ranked, because"}
    for option, words in said_by.items():
        assert words in export("--format", form).out and words not in export("--format", form, option).out
    bare = export("--format", form, *said_by).out
    assert "Overall" not in bare and "Points" not in bare and "Background" in bare and "historical: a publ" in bare
    assert "Points" in export("--format", form, "--columns", "all").out
    assert "Points" not in export("--format", form, "--columns", "all", *said_by).out


def test_latex_bolds_what_the_screen_does(tmp_path):
    root = without_videos(tmp_path, 2)
    plant(root, "one", [0.9] * 2, [0.001] * 2)
    plant(root, "other", [0.8] * 2, [0.001] * 2)
    rows = [{"suite": "default", "model": model, "metric": COLOUR, "score": len(model)} for model in ("old", "older")]
    write_table(root / "historical/a.csv", rows)
    board = board_of(root)
    html = board_section(Templates(board.spec, "en"), board, 0)
    on_screen = re.findall(r'class="wa-best"[^>]*> *<button[^>]*>([\d.]+)', html)
    in_latex = re.findall(r"\\textbf\{(.*?)\}", exports(board.spec, {"default": board.whole})["tex"])
    assert in_latex == on_screen == ["87.86", "90.00"]


@pytest.mark.parametrize(
    ("document_class", "models", "intervals"),
    [("{article}", 8, False), ("[12pt]{article}", 50, False), ("[twocolumn]{article}", 23, True)],
)
def test_latex_compiles_and_fits_at_a_readable_size(planted, tmp_path, document_class, models, intervals):
    spec, table = crowded(planted, models)
    options = ExportOptions(metrics=tuple(table.columns), intervals=intervals)
    source = export_text("tex", spec, {"default": table, "默认": table}, options)
    shares = compiled_widths(source, tmp_path, document_class)
    assert len(shares) > 5 and 8 / max(shares) > 6.8
    labels = re.findall(r"\\label\{(.*?)\}", source)
    assert len(set(labels)) == len(labels) == source.count(r"\caption") == len(shares)
    assert "WanXiang (1)" in source and "WanXiang (2)" in source


def test_tex_keeps_what_its_fonts_can_set():
    assert tex("Müller  π0 50%\n--") == r"M\"{u}ller $\pi$0 50\% -{}-"


def test_the_terminal_table_fits_80_columns_with_wide_characters_aligned(planted):
    spec, table = crowded(planted, 8)
    board = type("Board", (), {"whole": table, "is_current": True})
    lines = as_terminal_text(spec, {"default": board}).splitlines()
    assert max(map(printed_width, lines)) <= 80 and "…" not in "".join(lines)
    first_block = [next(line for line in lines if name in line) for name in ("万相", "万象", "Müller")]
    assert len({printed_width(line[: re.search(r"\d\d\.\d\d", line).end()]) for line in first_block}) == 1
    assert sum(line.count("75.00") for line in lines if "万相 " in line) == 24


def test_the_terminal_leads_with_each_suites_ranking_in_one_block(planted):
    spec, table = crowded(planted, 23)
    for row in table.rows[::2]:
        row.rank, row.rank_range = 12, (10, 23)
    board = type("Board", (), {"whole": table, "is_current": True})
    text = as_terminal_text(spec, {"default": board, "another": board})
    assert max(map(printed_width, text.splitlines())) <= 80 and "…" not in text
    _, first, _, second, *rest = text.strip().split("\n\n")
    assert first == second and "Rank" not in "".join(rest) and "by metric" in rest[0]
    heading, rows = re.split("─+", first)
    assert set(heading.split()) == {
        "Rank",
        "Model",
        "Overall",
        "Quality",
        "Geometry",
        "Control",
        "(part)",
        "Points",
        "lost",
    }
    assert rows.count("12 (10–23)") == 12 and rows.count("61.50") == 3 * sum(
        bool(row.overall_cell.parts) for row in table.rows
    )
    assert rows.count("W") == 70 and rows.count("模") == 4  # long names are folded, and lose nothing
    ends = {printed_width(line[: line.index("61.50")]) for line in rows.splitlines() if "61.50" in line}
    assert len(ends) == 1


def test_the_terminal_says_what_to_rescore_and_that_it_needs_the_videos(planted):
    text = " ".join(as_terminal_text(*planted[1:]).split())
    assert "Lost 75.00 points" in text and "also has tables for default@v1" in text
    assert re.search(rf"1 row\(s\) are unranked for want of scores. Rescore {STYLE}. That needs the videos", text)


def test_a_build_ends_with_the_table(scored, monkeypatch):
    monkeypatch.setattr("worldatlas.site_builder.publish.site.generating_pages", lambda *_: nullcontext())
    ranking, metrics = run("build", scored, mkdocs=False).out.partition("Data digest")[2].split("by metric")
    for model, row in published_rows(scored / "site").items():
        assert re.search(rf"{model} +{row['overall']:.2f}\b", ranking)
        assert re.search(rf"(?m)^{model} .* {row['cells'][COLOUR]['value']:.2f}", metrics)


def test_markdown_ticks_no_points_lost(export):
    frozen = markdown_rows(export("--suite", "default", "--format", "markdown").out)["frozen"]
    assert [text for heading, text in frozen.items() if "Points" in heading] == ["75.00"]
    assert [text[-1] for heading, text in frozen.items() if "Background" in heading] == ["✓"]
