"""The maintainer's curated manifest: picks and vetoes."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json, validate
from worldatlas.metrics.surface.evidence import Evidence
from worldatlas.metrics.surface.model import Case, canonical
from worldatlas.site_builder.benchmark.config import Section
from worldatlas.site_builder.benchmark.listing import composed

Composed = Annotated[str, AfterValidator(composed)]  # as the names of cases and suites are
MetricId = Annotated[str, BeforeValidator(lambda name: canonical(name) if isinstance(name, str) else name)]
Side = Annotated[str | None, BeforeValidator(lambda side: side.get("model") if isinstance(side, dict) else side)]


class Pick(BaseModel):
    """Without models, the case's best pair is taken. Without a metric, the entry only lists a case."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    sample_id: Composed
    suite: Composed = "default"
    metric: MetricId | None = None
    high: Side = None
    low: Side = None
    proposed: bool = False
    """`curate` wrote it, so it gives way to the maintainer's own picks and vetoes."""


class Veto(Section):
    """Bars every pair that matches all the fields given."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    sample_id: Composed | None = None
    suite: Composed | None = None
    metric: MetricId | None = None
    model: str | None = None
    reason: str = ""


class Manifest:
    """Empty where there is no such file."""

    def __init__(self, path: Path, root: Path, docs: Path) -> None:
        self.document = _read_document(path)
        """As written, so that `curate` can add to it and lose nothing."""
        self.hides_names = self.document.get("visible_model_names") is False
        self.case_records: list[tuple[str, dict[str, Any]]] = []
        images: dict[str, Any] = {}
        for number, entry in enumerate(self.document["examples"], 1):
            if isinstance(entry, dict) and "source_path" in entry:
                entry = _from_worldatlas(entry, root, docs)
                # WorldAtlas keeps a copy of a case's input for each metric; any one of them will do.
                case = f"{entry.get('suite')}/{entry.get('sample_id')}"
                entry["input_image"] = images.setdefault(case, entry["input_image"])
            self.case_records.append((f"{path}, example {number}", entry))
        self.picks = [validate(Pick, entry, place) for place, entry in self.case_records]
        vetoes = enumerate(self.document["vetoes"], 1)
        self.vetoes = [validate(Veto, entry, f"{path}, veto {number}") for number, entry in vetoes]


def _read_document(path: Path) -> dict[str, Any]:
    blank: dict[str, Any] = {"format": 1, "examples": [], "vetoes": []}
    try:
        if not path.exists():
            return blank
    except OSError as error:  # it may hold vetoes, so it must not pass for absent
        raise InputError(f"{path}: {error.strerror}") from None
    document = read_json(path)
    document = {"examples": document} if isinstance(document, list) else document
    for key in document if isinstance(document, dict) else ():
        meant = get_close_matches(key.lower(), ("examples", "vetoes"), n=1, cutoff=0.75)
        if meant and key != meant[0]:
            raise InputError(f"{path}: unknown key {key!r}; did you mean {meant[0]!r}?")
    if not isinstance(document, dict) or not {"examples", "vetoes"} & document.keys():
        raise InputError(f'{path}: should be a JSON object with an "examples" list')
    if document.get("format", 1) != 1:
        raise InputError(f"{path}: not manifest format 1; upgrade worldatlas")
    if not all(isinstance(document.get(name, []), list) for name in ("examples", "vetoes")):
        raise InputError(f'{path}: "examples" and "vetoes" should be lists')
    return blank | document


def _from_worldatlas(entry: dict[str, Any], root: Path, docs: Path) -> dict[str, Any]:
    asset = docs / str(entry.get("input_asset"))
    image = os.path.relpath(asset, root) if os.path.isfile(asset) else entry["source_path"]  # noqa: PTH113
    metric = "sharpness_energy_retention" if entry.get("metric") == "sharpness_retention" else entry.get("metric")
    return {"input_image": image, **entry, "metric": metric}


class Vetoes:
    """What vetoes keep out of a site, a kit, a study or a figure. Files go by digest, so copies are hidden too."""

    def __init__(self, manifest: Manifest, evidence: Evidence, of_cases_only: bool = False) -> None:
        """A site shows the pictures of a vetoed model or suite, so it counts only the vetoes that name a case."""
        self._evidence = evidence
        # One that names a metric is about that metric's examples alone.
        vetoes = [veto for veto in manifest.vetoes if veto.metric is None]
        self._vetoes = [veto for veto in vetoes if veto.sample_id is not None or not of_cases_only]
        ids = {veto.sample_id for veto in self._vetoes}
        named = (case for cases in evidence.suites.values() for case in cases if case.sample_id in ids)
        cases = [case for case in named if self._match(case.suite, case.sample_id)]
        self.case_files = {digest for case in cases for digest in self._digests(case).values()}

    @cached_property
    def videos(self) -> set[str]:
        hashes = set()
        for suite, model in self._evidence.suites_and_models() if self._vetoes else ():
            records = self._evidence.of_model(suite, model).records.values()
            hashes |= {record.video_sha256 for record in records if self._match(suite, record.sample_id, model)}
        return hashes

    def hide_case(self, case: Case, shown_columns: Iterable[str]) -> bool:
        shows_vetoed_file = any(self._digests(case).get(column) in self.case_files for column in shown_columns)
        return shows_vetoed_file or self._match(case.suite, case.sample_id)

    def _match(self, suite: str, sample_id: str, model: str | None = None) -> bool:
        """Without a model, only a veto of the whole case matches."""
        of_suite = (veto for veto in self._vetoes if veto.suite in (None, suite))
        return any(veto.sample_id in (None, sample_id) and veto.model in (None, model) for veto in of_suite)

    def _digests(self, case: Case) -> dict[str, str]:
        return self._evidence.case_files[case.suite].by_case[case.sample_id]
