"""Metrics that installed packages and users' files bring."""

import shutil

import pytest

from tests.command import run, spawn
from tests.folders import board_of, configure
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.registry import Registry

PLUGIN = """
import os
from worldatlas import Metric, Score

class Drift(Metric):
    id = "drift"
    {}

    def features(self, case):
        return {{}}

    def terms(self, found, case):
        return {{"level": [float(os.environ["LEVEL"])]}}

    def reduce(self, terms):
        return Score(terms["level"][0], terms["level"][0])
"""


@pytest.mark.parametrize(
    ("target", "cause"),
    [("gone_module:Contrast", "ModuleNotFoundError"), ("json:loads", "is no subclass of worldatlas.Metric")],
)
def test_a_faulty_entry_point_is_named(tmp_path, monkeypatch, target, cause):
    (installed := tmp_path / "contrast-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: contrast\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[worldatlas.metrics]\ncontrast = {target}\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=rf"entry point contrast \({target}\): {cause}"):
        Registry()


@pytest.mark.filterwarnings("ignore:Field name")
def test_a_parameter_does_not_change_the_setting_of_its_name(scored, tmp_path, monkeypatch):
    parameters = 'tolerance: float = 0.5; curve: str = "linear"; min_gap: int = 3'
    (scored / "drift.py").write_text(PLUGIN.format(parameters))
    configure(scored, plugins=["drift.py"])
    assert "shadows" not in spawn("check", scored).err
    other = shutil.copytree(scored, tmp_path / "other")
    monkeypatch.setenv("LEVEL", "0.5")
    run("build", scored, mkdocs=False)
    column = board_of(scored).spec.column("drift")
    assert (column.curve, column.min_gap, column.parameters["curve"]) == ("", 0.05, "linear")

    monkeypatch.setenv("LEVEL", "0.6")
    said = run("audit", scored / "site", "--videos", scored, "--plugin", scored / "drift.py", code=1)
    assert "0.5 is published, but the video gives 0.6" in said.out + said.err
    run("evaluate", other)
    assert "9 row(s) disagreed" in run("merge", scored, other).out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('reads = ("input_image")', "drift.reads: Input should be a valid tuple"),
        ('better = {"level": "up"}', "drift.better: level: Input should be 'higher' or 'lower'"),
        ("credit: float = 0.5", "drift.credit is a setting of every metric, so rename this parameter"),
        ("dimension: int = 512", "drift.dimension is a setting of every metric, so rename this parameter"),
        ('direction: str = "across"', "drift.direction is a setting of every metric, so rename this parameter"),
        ("compares_sets: bool = False", "drift.compares_sets is a setting of every metric, so rename this parameter"),
        ("is_biased: bool = True", "drift.is_biased is a setting of every metric, so rename this parameter"),
        ("shares_passes: bool = True", "drift.shares_passes is a setting of every metric, so rename this parameter"),
        ("files: int = 3", "drift.files is a setting of every metric, so rename this parameter"),
    ],
)
@pytest.mark.filterwarnings("ignore:Field name")
def test_a_setting_of_the_wrong_type_is_refused(tmp_path, line, message):
    (plugin := tmp_path / "drift.py").write_text(PLUGIN.format(line))
    with pytest.raises(InputError, match=f"drift.py: {message}"):
        Registry([plugin])


@pytest.mark.filterwarnings("ignore:Field name")
def test_a_setting_may_be_written_with_its_type(tmp_path):
    (plugin := tmp_path / "drift.py").write_text(PLUGIN.format('reads: list[str] = ["input_image"]'))
    assert Registry([plugin]).classes["drift"]().case_fields() == ("input_image",)


def test_a_revision_that_is_written_with_its_type_keeps_its_signature(tmp_path):
    (plugin := tmp_path / "drift.py").write_text(PLUGIN.format('revision: int = 2; preprocessing: str = "crop"'))
    parts = Registry([plugin]).classes["drift"]().signature({}).split("|")
    assert {"rev:2", "prep:crop", "revision:2", "preprocessing:crop"} <= set(parts)
