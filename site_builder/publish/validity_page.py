"""The page that says what the metrics see."""

from collections.abc import Mapping

from markupsafe import Markup

from worldatlas.site_builder.publish.data import Derived
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.validity.responses import CHANGES, FAULTS, LEAST_FALL, MEANT_FOR, STEADY_FALL, Profile


def audited_part(site: Renderer, derived: Derived) -> Markup:
    """What follows from the site's own evidence."""
    return site.render("correlations.html", matrix=derived.correlations)


def validity_page(site: Renderer, derived: Derived, profiles: Mapping[str, Profile]) -> str:
    sources: dict[tuple[str, int], list[str]] = {}
    for name, found in profiles.items():
        sources.setdefault((found.source, found.videos), []).append(site.spec.column(name).short[site.language])
    return site.render(
        "validity.md",
        profiles=profiles,
        sources=sources,
        faults=FAULTS,
        changes=CHANGES,
        meant_for=MEANT_FOR,
        misses=[
            (name, MEANT_FOR[name])
            for name, found in profiles.items()
            if name in MEANT_FOR and found.responses[MEANT_FOR[name]].verdict != "sees"
        ],
        unseen=[
            fault for fault in FAULTS if all(found.responses[fault].verdict != "sees" for found in profiles.values())
        ],
        unprobed=[column for column in site.spec.scored_columns if column.id not in profiles],
        steady_fall=-STEADY_FALL,
        least_fall=100 * LEAST_FALL,
        correlations=audited_part(site, derived),
    )
