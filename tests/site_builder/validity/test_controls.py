"""Rendering the demo's controls, and the faults and tricks that the demo has no room for."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from skimage import data

from tests import clips
from tests.command import run
from tests.folders import BACKGROUND, NO_NETWORKS, configure, contents, rows_of, write_table
from worldatlas.metrics.case import Case
from worldatlas.site_builder.validity import faults
from worldatlas.site_builder.validity.controls import film, path_of_moves, render_controls
from worldatlas.site_builder.validity.idle import IDLE

IDLING = ("frozen", "blinking_corner", "digital_zoom", "slideshow", "first_two_frames")
FAULTS = {"noise": faults.noise, "style_drift": faults.style_drift, "fade": faults.fade, "black": faults.black_out}
FILES = {"input_image": "input.png", "reference_video": "reference.mp4"}
SHORT = Case(suite="controls", sample_id="rocket_short", camera_path="orbit_left", duration=0.5, **FILES)
WITHOUT_SIMD = {
    "OPENCV_CPU_DISABLE": "AVX512-SKX,AVX2,FMA3,AVX",
    "OPENCV_IPP": "disabled",
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Nehalem",
}
RENDER = """
import pathlib, sys
from worldatlas.metrics.case import Case
from worldatlas.site_builder.validity.controls import render_controls
render_controls(pathlib.Path(), [Case.model_validate_json(sys.argv[1])])
"""


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="it turns off x86 instructions")
def test_an_older_processor_renders_the_same_bytes(tmp_path):
    render_controls(tmp_path / "here", [SHORT])
    (tmp_path / "there").mkdir()
    command = [sys.executable, "-c", RENDER, SHORT.model_dump_json()]
    subprocess.run(command, cwd=tmp_path / "there", env=os.environ | WITHOUT_SIMD, check=True)
    here, there = contents(tmp_path / "here"), contents(tmp_path / "there")
    assert len(here) == 12 and [name for name in here if here[name] != there[name]] == []


def test_only_the_demos_new_cases_are_rendered_and_no_file_is_overwritten(tmp_path):
    (tmp_path / "input.png").write_bytes(b"mine")
    own = [
        Case(suite="controls", sample_id="dog_1", reference_video="dog.mp4"),
        Case(sample_id="cat_1", reference_video="cat.mp4"),
    ]
    render_controls(tmp_path, [SHORT, *own])
    assert {path.name for path in tmp_path.rglob("*.mp4")} == {"rocket_short.mp4", "reference.mp4"}
    assert (tmp_path / "input.png").read_bytes() == b"mine"
    (removed := tmp_path / "outputs/blur/controls/rocket_short.mp4").unlink()
    render_controls(tmp_path, [SHORT])
    assert not removed.exists()


@pytest.mark.slow
def test_steady_beats_every_other_fault_and_idling_loses(tmp_path, weights_of):
    weights_of("clip_image")
    path = path_of_moves(["pan_right"], 13)
    steady = film(data.stereo_motorcycle()[0], path)
    videos = {name: IDLE[name](steady) for name in IDLING}
    videos |= {name: clips.with_fault(steady, fault) for name, fault in FAULTS.items()}
    videos |= {"steady": steady, "soft_start": clips.with_fault(steady, faults.soft_start, 0.5)}
    videos["wrong_scene"] = film(data.immunohistochemistry(), path)
    for name, frames in videos.items():
        clips.save(tmp_path / f"outputs/{name}/pan.mp4", np.array(frames))
    clips.save(tmp_path / "reference.mp4", steady, 10)
    Image.fromarray(steady[0]).save(tmp_path / "input.png")
    write_table(tmp_path / "cases.csv", [{"sample_id": "pan", "camera_path": "pan_right", **FILES}])
    configure(tmp_path, metrics=NO_NETWORKS | {BACKGROUND: {"frames": 7}})
    run("evaluate", tmp_path, "--workers", 1)
    rows = rows_of(tmp_path)
    assert [name for name, row in rows.items() if row.rank == 1] == ["steady"] and rows["steady"].overall > 70
    assert all(rows[name].overall <= rows["steady"].overall - 10 for name in IDLING)
    assert {(rows[name].overall, rows[name].rank) for name in ("frozen", "black", "wrong_scene")} == {(0, None)}
