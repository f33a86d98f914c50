"""The manual's examples run, and it keeps up with the product."""

import re
import shlex

import pytest
import typer

from tests import clips
from tests.command import run, spawn
from tests.folders import PROJECT, configure, published_rows, read_json, rows_of
from worldatlas import InputError, score_frames
from worldatlas.metrics.registry import Registry
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.cli import make_app
from worldatlas.site_builder.publish.pages import MANUAL
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.validity import faults

COMMANDS = typer.main.get_command(make_app()).commands


def page(name, language="en"):
    return (PROJECT / "docs" / language / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, kind=r"\w+"):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```", text)


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "contrast.py").write_text(blocks(page("extend"), "python")[0], encoding="utf-8")
    return tmp_path / "contrast.py"


@pytest.mark.parametrize("name", MANUAL)
def test_both_languages_have_the_same_sections_code_and_figures(name):
    def outline(text):
        code = [re.sub(r"(?m)\s*# .*", "", block) for block in blocks(text)]
        prose = re.sub(r"(?ms)^```.*?^```", "", text)
        return re.findall(r"(?m)^(?:#+|\||-) ", prose), code, sorted(re.findall(r"`[^`]+`|\d+\.\d+", prose))

    assert outline(page(name, "zh")) == outline(page(name))


def test_every_command_and_option_is_documented_and_no_other():
    reference = page("commands")
    for name, command in COMMANDS.items():
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert f"`{name} " in reference and [option for option in options if option not in reference] == []
    everything = "\n".join([(PROJECT / "README.md").read_text(encoding="utf-8"), *map(page, MANUAL)])
    code = "\n".join([*blocks(everything), *re.findall(r"`([^`\n]+)`", everything)])
    for name, rest in re.findall(r"\bworldatlas ([a-z]+)([^#\n]*)", code):
        known = {option for parameter in COMMANDS[name].params for option in parameter.opts}
        assert {word for word in shlex.split(rest) if word.startswith("--")} <= known, rest


def test_the_documented_settings_and_manifest_are_valid(unscored, plugin):
    plugin.rename(unscored / plugin.name)
    (unscored / "benchmark.yml").write_text(blocks(page("benchmark"), "yaml")[0], encoding="utf-8")
    (unscored / "docs" / MANIFEST).parent.mkdir(parents=True)
    (unscored / "docs" / MANIFEST).write_text(blocks(page("publish"), "json")[0])
    benchmark = open_benchmark(unscored)
    assert benchmark.manifest.picks and benchmark.manifest.vetoes and benchmark.config.models


def test_the_python_example_runs(tmp_path, monkeypatch, capsys, weights_of):
    from PIL import Image

    weights_of("clip_image")
    monkeypatch.chdir(tmp_path)
    clips.save(tmp_path / "clip.mp4", clips.pan())
    Image.fromarray(clips.pan()[0]).save("input.png")
    exec(blocks(page("extend"), "python")[1], {})
    assert capsys.readouterr().out.startswith("13 False True\n0.9")


def test_the_custom_metric_example_gets_evidence_a_column_a_page_and_pairs(scored, plugin):
    faded = clips.with_fault(clips.frozen(clips.pan(count=2)), faults.fade)
    found = score_frames(faded, ["contrast_retention"], plugins=[plugin]).metrics["contrast_retention"]
    assert found.score == pytest.approx(0.15, abs=0.002)
    configure(scored, plugins=[str(plugin)])
    spawn("build", scored)
    site = scored / "site"
    assert published_rows(site)["steady"]["cells"]["contrast_retention"]["status"] == "verified"
    assert "contrast_retention" in {example["metric"] for example in read_json(site / MANIFEST)["examples"]}
    chinese = (site / "zh/metrics/contrast_retention.html").read_text(encoding="utf-8")
    assert "对比度保持" in chinese and "<video" in chinese and "wa-equation" in chinese
    assert "UNVERIFIABLE contrast_retention" in run("audit", site).out
    assert "UNVERIFIABLE" not in run("audit", site, "--plugin", plugin, "--videos", scored).out


def test_an_entry_point_adds_a_metric(scored, plugin, monkeypatch):
    (installed := plugin.with_name("contrast-1.dist-info")).mkdir()
    (installed / "METADATA").write_text("Name: contrast\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[worldatlas.metrics]\ncontrast = contrast:ContrastRetention\n")
    monkeypatch.syspath_prepend(plugin.parent)
    configure(scored, metrics={"contrast_retention": {}})
    run("evaluate", scored)
    assert rows_of(scored)["fading"].cells["contrast_retention"].value < 70


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"contrast_retention"', '"psnr"', "is taken"),
        ("import", "imprt", "SyntaxError"),
        ("    id =", "    # ", "no subclass"),
    ],
)
def test_a_faulty_plugin_is_named(plugin, old, new, message):
    plugin.write_text(plugin.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=rf"contrast\.py: .*{message}"):
        Registry([plugin])
