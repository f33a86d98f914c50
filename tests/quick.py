"""A build without MkDocs, and an author's videos."""

from tests import clips
from tests.command import run
from worldatlas.site_builder.validity import faults


def build(root, out):
    run("build", root, "--out", out, mkdocs=False)
    return out


def generate(folder, numbers, strength):
    for number in numbers:
        clips.save(folder / f"00{number + 1}.mp4", clips.with_fault(clips.pan(number), faults.flicker, strength))
    return folder
