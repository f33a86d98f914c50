"""Workbooks, TSV and JSON wherever a table is taken, and the files that are not read."""

import json
from datetime import date, datetime, time
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from tests.folders import STYLE
from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.benchmark.cases import case_table, read_cases
from worldatlas.site_builder.benchmark.near_misses import near_misses
from worldatlas.site_builder.benchmark.ratings import read_ratings
from worldatlas.site_builder.benchmark.summaries import read_summaries

HEADER = ["suite", "model", "metric", "score"]


def workbook(**sheets):
    """A cell is a value, or a value and its number format."""
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, given in enumerate(row, 1):
                value, number_format = given if isinstance(given, tuple) else (given, None)
                cell = sheet.cell(number, column, value)
                cell.number_format = number_format or cell.number_format
    return book


def save(path, rows):
    path.parent.mkdir(exist_ok=True)
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if path.suffix.lower() == ".xlsx":
        workbook(only=rows).save(path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(records))
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, records)))
    else:
        path.write_text("\n".join("\t".join(map(str, row)) for row in rows))


def summaries(folder):
    problems = []
    return read_summaries(folder, problems), "\n".join(problems)


@pytest.mark.parametrize("suffix", [".tsv", ".xlsx", ".XLSX", ".json", ".jsonl"])
def test_every_format_reads_alike_for_every_table(suffix, tmp_path):
    save(tmp_path / f"cases{suffix}", [["Sample ID", "prompt", "level"], ["007", "猫, asleep", 2], [8, "Dog", 2.5]])
    save(tmp_path / f"historical/a{suffix}", [HEADER, ["s", "m", STYLE, 86.77], ["s", "zero", STYLE, 0]])
    save(tmp_path / f"ratings{suffix}", [["sample_id", "model", "rater", "quality"], ["007", "m", 1, 4]])
    problems = []
    cases = read_cases(case_table(tmp_path), problems)
    assert [(case.sample_id, case.prompt, case.level) for case in cases] == [
        ("007", "猫, asleep", "2"),
        ("8", "Dog", "2.5"),
    ]
    assert [(row.score, row.decimals) for row in read_summaries(tmp_path / "historical", problems)] == [
        (86.77, 2),
        (0, 0),
    ]
    assert [(rating.rater, rating.answers) for rating in read_ratings(tmp_path, problems)] == [("1", {"quality": 4})]
    assert problems == near_misses(tmp_path) == []


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ((12, "00000"), "00012"),
        ((12, '"case_"000'), "case_012"),
        (12.0, "12"),
        ((1.1, "0.00"), "1.10"),
        ((1.125, "0.00"), "1.125"),
        (0.1 + 0.2, "0.3"),
        (123456789012345, "123456789012345"),
        ((0.8677, "0.0%"), "86.77%"),
        ((86.5, '0.0"%"'), "86.5%"),
        ((1234, "#,##0"), "1234"),
        (date(2026, 1, 2), "2026-01-02"),
        ((time(0, 5), "h:mm"), "00:05"),
        (True, "TRUE"),
    ],
)
def test_a_cell_reads_as_it_is_displayed_but_unrounded(cell, text, tmp_path):
    workbook(only=[["sample_id"], [cell]]).save(tmp_path / "cases.xlsx")
    assert read_cases(tmp_path / "cases.xlsx", [])[0].sample_id == text


def test_a_workbook_as_people_lay_it_out(tmp_path):
    day = datetime(2026, 1, 2, 9, 30)
    book = workbook(
        notes=[["Made in July"], ["model", "size"]],
        first=[["Results"], [], [None, *HEADER, "date"], [None, "s", "a", STYLE, (0.8677, "0.00%"), day]],
        second=[HEADER[::-1], [50, STYLE, "b", "t"], [60, STYLE, "c"]],
        draft=[HEADER, ["t", "b", STYLE, 99]],
    )
    book["second"].merge_cells("D2:D3")
    book["second"]["XFD1048576"].number_format = "0.0"
    book["draft"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    rows, problems = summaries(tmp_path)
    assert not problems
    assert [(row.suite, row.model, row.score, row.date) for row in rows] == [
        ("s", "a", 86.77, "2026-01-02"),
        ("t", "b", 50, ""),
        ("t", "c", 60, ""),
    ]


def test_a_sheet_that_lacks_one_column_is_named(tmp_path):
    workbook(good=[HEADER, ["s", "a", STYLE, 5]], bad=[HEADER[1:], ["b", STYLE, 6]]).save(tmp_path / "a.xlsx")
    assert "sheet 'bad', row 1: the header lacks suite" in summaries(tmp_path)[1]


@pytest.mark.parametrize(("stored", "score"), [("86.5", 86.5), ("", None), ("0", None)])
def test_a_formula_gives_its_stored_result_or_a_message(stored, score, tmp_path):
    workbook(only=[HEADER, ["s", "a", STYLE, "=80+6.5"]]).save(tmp_path / "typed.zip")
    with ZipFile(tmp_path / "typed.zip") as typed, ZipFile(tmp_path / "a.xlsx", "w") as calculated:
        for name in typed.namelist():
            calculated.writestr(name, typed.read(name).replace(b"</f>", f"</f><v>{stored}</v>".encode()))
    rows, problems = summaries(tmp_path)
    assert [row.score for row in rows] == ([score] if score else [])
    assert ("row 2: score: the formula has no stored result" in problems) == (score is None)


def test_an_error_cell_and_a_damaged_workbook_are_named(tmp_path):
    workbook(only=[HEADER, ["s", "#REF!", STYLE, 5]]).save(tmp_path / "a.xlsx")
    (tmp_path / "b.xlsx").write_text("suite,model,metric,score")
    problems = summaries(tmp_path)[1]
    assert "model: the cell holds the error #REF!" in problems and "b.xlsx: not an .xlsx workbook" in problems


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("{}")


@pytest.mark.parametrize(
    "name",
    [
        *("case.csv", "cases.xls", "cases.csv.txt", "cases (1).csv", "caess.csv", "rating.csv", "ratings.ods"),
        *("benchmark.yml.txt", "benchmarks.yml", "historical.csv", "Historical/a.csv", "history/a.csv"),
        *("Outputs/m/a.mp4", "output/m/a.mp4", "historical/2025/a.csv", "historical/leaderboard-results.json"),
        *(f"historical/a.{suffix}" for suffix in ("xls", "ods", "numbers", "txt", "csv.txt")),
    ],
)
def test_a_near_miss_is_named(name, tmp_path):
    make(tmp_path, name)
    (warning,) = near_misses(tmp_path)
    assert str(tmp_path / name).startswith(warning.partition(": ignored")[0])
    assert summaries(tmp_path / "historical") == ([], "")


def test_other_files_are_not_mentioned(tmp_path):
    make(
        tmp_path, "Cases.CSV", "Benchmark.yml", "cases.csv.bak", "cases.py", "bases.csv", "~$cases.xlsx", "inputs/a.png"
    )
    make(
        tmp_path,
        "outputs/m/a.mp4",
        "output/log.txt",
        "benchmarks/a.py",
        "historical/x.csv.bak",
        "historical/README.txt",
    )
    assert near_misses(tmp_path) == []


def test_a_workbook_or_json_beside_the_cases_stops_nothing(tmp_path):
    make(tmp_path, "cases.csv", "cases.json", "cases.xlsx")
    assert case_table(tmp_path).name == "cases.csv"
    assert [warning.endswith("read from cases.csv") for warning in near_misses(tmp_path)] == [True, True]
    make(tmp_path, "cases.jsonl")
    with pytest.raises(InputError, match="keep only one"):
        case_table(tmp_path)
