"""A metric's example pairs, as cards."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from markupsafe import Markup

from worldatlas.site_builder.publish.previews import preview_name
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.results.spec import Column


def cards(site: Renderer, column: Column, examples: Sequence[dict[str, Any]], media: Collection[str]) -> Markup:
    def url(digest: str | None, suffix: str) -> str:
        name = f"{preview_name(digest or '')}{suffix}"
        return f"../../assets/media/{name}" if name in media else ""

    def curves(example: dict[str, Any]) -> str:
        sides = example["high"], example["low"]
        term = column.curve or next(iter(sides[0]["terms"]))
        return json.dumps({"term": term, "series": [[side["frames"], side["terms"].get(term, [])] for side in sides]})

    controls = {suite.name for suite in site.spec.suites if suite.settings.controls}
    ours = [example for example in examples if example["metric"] == column.id]
    return site.render("cards.html", column=column, examples=ours, url=url, curves=curves, controls=controls)
