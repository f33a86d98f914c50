"""`diff` and `export`."""

import csv
import json
import os

from tests import clips
from tests.command import run, spawn
from tests.folders import BRIGHTNESS, COLOUR, configure, published_rows, write_table


def test_diff_explains_each_moved_number(scored, small):
    assert run("diff", small / "site", small / "site").out == "No number moved.\n"
    clips.save(scored / "outputs/steady/001.mp4", clips.frozen(clips.pan()))
    configure(scored, metrics={COLOUR: {"bins": 9}})
    (scored / "cases.csv").write_text("".join((scored / "cases.csv").read_text().splitlines(keepends=True)[:-1]))
    write_table(scored / "historical/a.csv", [{"suite": "default", "model": "old", "metric": COLOUR, "score": 77}])
    run("build", scored)
    lines = dict(line.split(": ", 1) for line in run("diff", small / "site", scored / "site").out.splitlines())
    assert "new video for 1 (001)" in lines[f"default / steady / {BRIGHTNESS}"]
    assert f"parameter {COLOUR}.bins: 7 -> 9" in lines[f"default / fading / {COLOUR}"]
    assert lines[f"default / fading / {BRIGHTNESS}"].endswith(": case set: removed 1 (003)")
    assert "videos that count 0: 0 -> 1" in lines["default / steady / overall"]
    assert lines["default / old"] == "model added"
    assert not any("nothing in the evidence" in cause for cause in lines.values())


def test_an_export_is_utf8_whatever_the_console(small):
    assert (
        "✓"
        in spawn("export", small / "site", "--format", "markdown", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).out
    )


def test_every_export_keeps_values_and_marks(small):
    site = small / "site"
    value = published_rows(site)["steady"]["cells"][COLOUR]["value"]
    csv_text, json_text, markdown, latex = (
        run("export", site, "--format", form).out for form in ("csv", "json", "markdown", "latex")
    )
    first = next(csv.DictReader(csv_text.splitlines()))
    assert (first["model"], float(first[COLOUR]), first[f"{COLOUR}_status"]) == ("steady", value, "verified")
    assert json.loads(json_text)["suites"]["default"]["rows"][0]["cells"][COLOUR]["value"] == value
    assert f"| {value:.2f} ✓ |" in markdown and "† historical" in markdown
    assert rf"{value:.2f}$^{{\surd}}$" in latex and latex.isascii()
