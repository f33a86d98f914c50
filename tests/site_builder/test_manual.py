"""The manual's examples run, and it keeps up with the product."""

import re
import shlex
import subprocess
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import typer
import yaml
from markdown.extensions.toc import slugify
from PIL import Image
from safetensors.numpy import save_file

from tests import clips
from tests.command import run, spawn
from tests.folders import MODELS, PROJECT, configure, published_rows, read_json, rows_of, with_videos
from worldatlas import InputError, score_frames
from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.overall import chosen_rule
from worldatlas.metrics.registry import Registry
from worldatlas.site_builder.benchmark.config import Config
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.cli import make_app
from worldatlas.site_builder.publish.manual import MANUAL
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.validity import faults
from worldatlas.site_builder.validity.figures import shipped_figures

COMMANDS = typer.main.get_command(make_app()).commands


def page(name, language="en"):
    return (PROJECT / "docs" / language / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, kind=r"\w+"):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```", text)


def section(name, heading):
    return re.search(rf"(?ms)^## {heading}\n((?:^```.*?^```|.)*?)(?=^## |\Z)", page(name))[1]


def python_under(heading):
    (block,) = blocks(section("extend", heading), "python")
    return block


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clips.save(Path("clip.mp4"), clips.pan())
    Image.fromarray(clips.pan()[0]).save("input.png")


@pytest.fixture
def no_weights(monkeypatch):
    """Networks take most of a run's time, and a table is ranked without them."""

    def refuse(*_, **__):
        raise WeightsError("this test has no weights")

    monkeypatch.setattr("worldatlas.metrics.evidence.weight_files.find", lambda *_: None)
    monkeypatch.setattr("worldatlas.metrics.evidence.weight_files.fetch", refuse)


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


def test_the_readme_gives_the_figures_of_the_validity_page():
    readme, figures = " ".join((PROJECT / "README.md").read_text(encoding="utf-8").split()), shipped_figures()
    least_loss = min(submission.least_loss for submission in figures.idle.values())
    assert f"generated clip in {figures.filmed.wins} of {figures.filmed.cases} cases" in readme
    assert f"{len(figures.idle)} kinds of degenerate submission loses at least {least_loss:.1f} points" in readme
    for question in figures.ratings.values():
        low, high = question.held_out.interval
        assert f"| {question.held_out.value:.2f} ({low:.2f} to {high:.2f}) | {question.raters.value:.2f} |" in readme
    assert f"fall from {figures.wrong_prompts.before:.0f} to {figures.wrong_prompts.after:.0f}" in readme
    assert f"averages {figures.collapse.collapsed:.0f}, against {figures.collapse.sound:.0f}" in readme


def test_the_documented_settings_and_manifest_are_valid(unscored, plugin):
    plugin.rename(unscored / plugin.name)
    (unscored / "benchmark.yml").write_text(blocks(page("benchmark"), "yaml")[0], encoding="utf-8")
    (unscored / "docs" / MANIFEST).parent.mkdir(parents=True)
    (unscored / "docs" / MANIFEST).write_text(blocks(page("publish"), "json")[0])
    benchmark = open_benchmark(unscored)
    assert benchmark.manifest.picks and benchmark.manifest.vetoes and benchmark.config.models


def test_every_other_snippet_of_settings_is_valid():
    snippets = [*blocks(page("benchmark"), "yaml")[1:], *blocks(page("videos"), "yaml")]
    titled, *configs = [Config.model_validate(yaml.safe_load(snippet)) for snippet in snippets]
    assert titled.titles.values["difficulty"]["hard"].zh and titled.models["blur"].name.zh
    assert Registry().resolve(configs[0].overall, "overall") and len(configs[2].video_patterns) == 2
    assert chosen_rule(configs[1].overall, Registry(), "overall").mean == "geometric"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_links_between_pages_lead_to_a_heading(language):
    for name in MANUAL:
        for target, anchor in re.findall(r"\]\((?:(\w+)\.md)?(?:#([\w-]+))?\)", page(name, language)):
            headings = re.findall(r"(?m)^#+ (.*?)(?: \{#(.*)\})?$", page(target or name))
            assert anchor in {"", *(own or slugify(title, "-") for title, own in headings)}, (name, target)


def lay_out(paths):
    """Each case is a pan across its own photograph, which `ours` follows and `baseline` lets fade."""
    continues = any(path.startswith("given/") for path in paths)
    for path in paths:
        case = int(bool(re.search(r"street|room|0001\.|roll", path)))
        given, following = np.split(clips.pan(case, count=16), [4]) if continues else (None, clips.pan(case))
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        if path.endswith(".png"):
            Image.fromarray(following[0]).save(path)
        elif path.startswith("given/"):
            clips.save(Path(path), given)
        elif path.endswith(".mp4"):
            frames = MODELS["fading"](following) if "baseline" in path else following
            clips.save(Path(path), frames, quality=10 if path.startswith("truth/") else 14)


@pytest.mark.parametrize(
    ("heading", "column"),
    [("Image-to-video", "motion_credit"), ("Text-to-video", "camera_following"), ("Continuation", "ssim")],
)
def test_a_worked_example_gives_a_ranked_table(heading, column, tmp_path, monkeypatch, no_weights):
    monkeypatch.chdir(tmp_path)
    # Other tests cover the HTML, which would take most of this one's time.
    monkeypatch.setattr("worldatlas.site_builder.publish.site.generating_pages", lambda *_: nullcontext())
    example = section("examples", heading)
    *prompts, listing = blocks(example, "text")
    lay_out(listing.splitlines())
    if prompts:
        Path("prompts.txt").write_text(prompts[0])

    for line in blocks(example, "sh")[0].splitlines():
        _, *arguments = shlex.split(line)
        printed = run(*arguments).out

    rows = published_rows(Path(arguments[-1]) / "site")
    assert {model: row["rank"] for model, row in rows.items()} == {"ours": 1, "baseline": 2} and "baseline" in printed
    assert rows["ours"]["overall"] > 70 and rows["ours"]["cells"][column]["status"] == "verified"
    if heading == "Continuation":
        _, *arguments = shlex.split(blocks(section("examples", "Into a paper"), "sh")[0])
        assert "dB" in run(*arguments).out


def test_the_pages_workflow_has_current_actions_and_the_cpu_build_of_torch():
    steps = yaml.safe_load(blocks(page("publish"), "yaml")[0])["jobs"]["site"]["steps"]
    versions = dict(step["uses"].removeprefix("actions/").split("@v") for step in steps if "uses" in step)
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-pages-artifact": 5, "deploy-pages": 5}
    assert all(int(versions[action]) >= least for action, least in first_on_node_24.items())
    torch, product = (step["run"] for step in steps if "pip install" in step.get("run", ""))
    assert re.search(r"torch torchvision --index-url \S+/cpu$", torch) and "WORLDATLAS" in product


@pytest.mark.parametrize(("megabytes", "refused"), [(990, False), (1010, True)])
def test_the_pages_workflow_stops_above_a_gigabyte(megabytes, refused, tmp_path):
    *_, check, upload, _ = yaml.safe_load(blocks(page("publish"), "yaml")[0])["jobs"]["site"]["steps"]
    (tmp_path / upload["with"]["path"]).mkdir()
    with (tmp_path / upload["with"]["path"] / "sparse").open("wb") as file:
        file.truncate(megabytes * 10**6)
    done = subprocess.run(["bash", "-ec", check["run"]], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == refused and (f"{megabytes} MB, and GitHub Pages allows 1 GB" in done.stdout) == refused


def test_the_python_example_runs(here, capsys, weights_of):
    weights_of("clip_image")
    exec(python_under("Scoring from Python"), {})
    assert capsys.readouterr().out.startswith("13 False True\n0.9")


def test_the_training_loop_prefers_the_checkpoint_that_moves(here, no_weights):
    exec(python_under("In a training loop"), names := {})
    assert names["earlier"][0].lost_credits["motion_credit"].verdict == "still"
    lead = names["compare"](names["later"], names["earlier"])
    assert lead.wins == 2 and lead.difference > 0.5


def test_the_comparison_example_runs(here):
    run("evaluate", with_videos(Path("my-benchmark"), models={"a": MODELS["steady"], "b": MODELS["fading"]}))
    exec(python_under("Comparing models"), names := {})
    assert len(names["results"]) == 6 and names["lead"].wins == 3


def test_the_stateful_feature_example_scores(here):
    Path("steadiness.py").write_text(python_under("Features"))
    brightening = np.uint8([0, 102, 51])[:, None, None, None] * np.ones((3, 16, 16, 3), np.uint8)
    found = score_frames(brightening, ["steadiness"], plugins=["steadiness.py"]).metrics["steadiness"]
    assert found.terms["change"] == pytest.approx([0, 0.4, 0.2]) and found.score == pytest.approx(0.6)


def test_the_network_example_scores(here):
    Path("taste.py").write_text(python_under("Your own network"))
    save_file({"head.weight": np.float32([[1, 0, 0]])}, "taste.safetensors")
    white = np.full((3, 16, 16, 3), 255, np.uint8)
    result = score_frames(white, ["taste"], {"taste": {"weights": "taste.safetensors"}}, plugins=["taste.py"])
    assert result.metrics["taste"].score == pytest.approx(1 / (1 + np.exp(-1)), abs=1e-5)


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
    monkeypatch.syspath_prepend(plugin.parent)
    assert "contrast_retention" not in Registry().classes  # it is installed while the program runs
    (installed := plugin.with_name("contrast-1.dist-info")).mkdir()
    (installed / "METADATA").write_text("Name: contrast\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[worldatlas.metrics]\ncontrast = contrast:ContrastRetention\n")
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


def test_the_path_of_a_video_names_code_that_exists():
    steps = re.findall(r"(?m)^\| `(\S+\.py)` \| `(\w+)` \|", section("architecture", "From a file to its cell"))
    assert len(steps) > 8
    for file, name in steps:
        assert re.search(rf"(?m)^(def|class) {name}\b", (PROJECT / file).read_text(encoding="utf-8")), (file, name)
