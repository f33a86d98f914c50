"""Finding where a published file, value or page differs from the recomputed one."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from worldatlas.metrics.errors import collecting
from worldatlas.metrics.surface.evidence import VideoId, VideoLine, batches_by_video
from worldatlas.site_builder.publish.views import DataFile, unpack_view
from worldatlas.site_builder.results.site_evidence import unpacked

# Sums of the same numbers differ in their last digits between processors, and may then round the other way.
_ROUNDING = 1.01e-4
_VOID = {"img", "input", "br", "hr", "meta", "link", "source", "col", "wbr"}
_SHOWING = {"class", "style", "hidden", "href"}
_MOST_PER_FILE = 8
Regions = dict[str, list[str]]
"""For each element of a page that is marked data-audit, all that it shows outside the marked elements within it."""


class SiteReader:
    """Reads a site's files, and notes what was asked for and what differs."""

    def __init__(self, site: Path) -> None:
        self.site = site.resolve()
        self.findings: list[str] = []
        self.asked_for: set[str] = set()
        self.digests: dict[str, str] = {}
        """Of the evidence files, unpacked."""
        self.recomputed = 0
        """How many rows."""

    def include(self, other: "SiteReader") -> None:
        self.findings += other.findings
        self.asked_for |= other.asked_for
        self.digests |= other.digests
        self.recomputed += other.recomputed

    def read(self, path: str, required: bool = True) -> bytes | None:
        self.asked_for.add(path)
        file = (self.site / path).resolve()
        if file.is_relative_to(self.site) and file.is_file():
            return file.read_bytes()
        if required:
            self.findings.append(f"{path}: the file is missing")
        return None

    def batches(self, kind: type[VideoLine], path: str) -> Iterator[dict[VideoId, VideoLine]]:
        """The lines of an evidence file, as far as they can be parsed. An absent file has none."""
        if (published := self.read(path, required=False)) is not None:
            with collecting(self.findings):
                content = unpacked(path, published)
                self.digests[path] = hashlib.sha256(content).hexdigest()
                yield from filter(None, batches_by_video(kind, content, path, {}))

    def report(self, found: Iterator[str]) -> None:
        # One wrong cell moves Overall and every rank, so it is listed before them.
        listed = sorted(found, key=lambda finding: " / cells / " not in finding)
        self.findings += listed[:_MOST_PER_FILE]
        if len(listed) > _MOST_PER_FILE:
            self.findings[-1] += f" (and {len(listed) - _MOST_PER_FILE} more in that file)"

    def compare(self, files: Iterable[DataFile]) -> None:
        for path, expected, about in files:
            if (shown := self.read(path)) is None:
                continue
            if about:
                self._compare_json(unpack_view(shown), expected, f"{path} ({about})")
            elif path.endswith(".json"):
                self._compare_json(shown, expected, path)
            elif shown != expected:
                lines = [dict(enumerate(text.decode(errors="replace").split("\n"), 1)) for text in (shown, expected)]
                self.report(differences(lines[0], lines[1], f"{path}, line"))

    def _compare_json(self, shown: bytes | None, expected: bytes, place: str) -> None:
        try:
            if shown != expected:
                values = from_json(shown or b""), from_json(expected)
                if all(isinstance(value, str) for value in values):
                    self.report(page_differences(audited_regions(values[0]), audited_regions(values[1]), place))
                else:
                    self.report(differences(*values, place))
        except ValueError:
            self.findings.append(f"{place}: cannot be read")


def differences(shown: Any, expected: Any, place: str) -> Iterator[str]:
    if shown == expected:
        return
    if isinstance(shown, dict) and isinstance(expected, dict):
        for key in {**expected, **shown}:
            yield from differences(shown.get(key, "absent"), expected.get(key, "absent"), f"{place} / {key}")
    elif isinstance(shown, list) and isinstance(expected, list):
        named = [_by_model(shown), _by_model(expected)]
        if named[0] is not None and named[1] is not None:
            yield from differences(named[0], named[1], place)
            if list(named[0]) != list(named[1]):
                yield f"{place}: the rows are in another order"
        else:
            yield from differences(dict(enumerate(shown)), dict(enumerate(expected)), place)
    elif not _close(shown, expected, _ROUNDING if "interval" in place or "versus" in place else _ROUNDING / 100):
        yield f"{place}: {str(shown)[:80]} is published, but the evidence gives {str(expected)[:80]}"


def _by_model(rows: list[Any]) -> dict[str, Any] | None:
    named = {str(row.get("model")): row for row in rows if isinstance(row, dict) and "model" in row}
    return named if len(named) == len(rows) else None


def _close(one: Any, other: Any, tolerance: float) -> bool:
    return type(one) is type(other) is float and math.isclose(one, other, rel_tol=0, abs_tol=tolerance)


class _RegionParser(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.shown: Regions = {}
        self._open: list[tuple[str, str | None]] = []
        self.feed(html)

    def _note(self, *words: str) -> None:
        if self._open and (region := self._open[-1][1]) is not None:
            self.shown.setdefault(region, []).extend(words)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        region = dict(attrs).get("data-audit")
        self._note(f"<{tag} {region}>" if region else f"<{tag}>")
        self._open.append((tag, region or (self._open[-1][1] if self._open else None)))
        kept = ((name, value) for name, value in attrs if name in _SHOWING or name.startswith("data-"))
        self._note(*(f"{name}={value or ''}" for name, value in sorted(kept, key=str) if name != "data-search-exclude"))
        if tag in _VOID:
            self._open.pop()

    def handle_endtag(self, tag: str) -> None:
        if self._open and self._open[-1][0] == tag:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        self._note(*data.split())


def audited_regions(html: str) -> Regions:
    return _RegionParser(html).shown


def page_differences(shown: Regions, expected: Regions, page: str) -> Iterator[str]:
    for region in {**expected, **shown}:
        if region not in shown or region not in expected:
            yield f"{page}: {region}: {'absent from the page' if region in expected else 'follows from no evidence'}"
        elif shown[region] != expected[region]:
            pairs = zip([*shown[region], "nothing"], [*expected[region], "nothing"], strict=False)
            first = next((pair for pair in pairs if pair[0] != pair[1]), ("more", "less"))
            yield f"{page}: {region}: shows {first[0][:60]} where the evidence gives {first[1][:60]}"
