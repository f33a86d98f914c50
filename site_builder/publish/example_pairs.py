"""Example pairs as pages show them: a metric's cards, and the home page's one pair."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from worldatlas.metrics.surface.model import VideoFacts
from worldatlas.site_builder.publish.explanations import metric_entry
from worldatlas.site_builder.publish.previews import preview_name, repeated_share
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.spec import Column

Examples = Sequence[dict[str, Any]]
_ROLES = ("high", "low")


def cards(site: Templates, column: Column, examples: Examples, media: Collection[str]) -> Markup:
    shown = [_card(site, example) for example in examples if example["metric"] == column.id]
    return site.render("cards.html", column=column, examples=shown, url=partial(_preview_url, media, "../.."))


def home_pair(site: Templates, examples: Examples, media: Collection[str]) -> Markup:
    """Real models before controls, and a metric of Overall before others; then the widest gap."""

    def preference(example: dict[str, Any]) -> tuple[bool, bool, float]:
        of_controls = site.spec.suite(example["suite"]).settings.controls
        return not of_controls, site.spec.counts_in_overall(example["metric"]), example["gap"]

    url = partial(_preview_url, media, "..")
    playable = [example for example in examples if all(url(example[role]["video_sha256"], ".mp4") for role in _ROLES)]
    if not playable:
        return Markup()
    return site.render("home_pair.html", example=_card(site, max(playable, key=preference)), url=url)


def _preview_url(media: Collection[str], to_root: str, digest: str | None, suffix: str) -> str:
    """Blank if the site lacks the preview."""
    name = f"{preview_name(digest or '')}{suffix}"
    return f"{to_root}/assets/media/{name}" if name in media else ""


def _card(site: Templates, example: dict[str, Any]) -> dict[str, Any]:
    suite, about = site.spec.suite(example["suite"]), metric_entry(site.spec.column(example["metric"]))
    sides = {role: example[role] for role in _ROLES}
    rows = [{name: side[name] for name in ("frames", "terms")} for side in sides.values()]
    clips = {"input_video": example["input_video_digest"]} if example["input_video"] else {}
    if example["reference_digest"] and (example["input_video"] or about["against_reference"]):
        clips["reference_video"] = example["reference_digest"]
    return example | {
        "suite_title": site.suite_title(suite) if len(site.spec.suites) > 1 else "",
        "controls": suite.settings.controls,
        "clips": clips,
        "starts": {role: repeated_share(side["facts"] and VideoFacts(**side["facts"])) for role, side in sides.items()},
        "charts": to_json({"view": f"examples-{example['metric']}", "about": about, "rows": rows}).decode(),
    }
