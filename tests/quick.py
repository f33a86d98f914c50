"""A build without MkDocs, and an author's videos."""

from unittest.mock import patch

from tests import clips
from tests.command import run
from worldatlas.site_builder.publish.pages import write_pages
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.validity import faults


def _without_mkdocs(content, site, engine):
    """It takes most of a build's time, and leaves the blocks that an audit reads as they are."""
    for language in LANGUAGES:
        write_pages(content, language, site / language)
        for page in list((site / language).rglob("*.md")):
            page.rename(page.with_suffix(".html"))


def build(root, out):
    with patch("worldatlas.site_builder.publish.site._write_languages", _without_mkdocs):
        run("build", root, "--out", out)
    return out


def generate(folder, numbers, strength):
    for number in numbers:
        clips.save(folder / f"00{number + 1}.mp4", clips.with_fault(clips.pan(number), faults.flicker, strength))
    return folder
