"""The maintainer's curated manifest: picks and vetoes."""

import os
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json, validate
from worldatlas.metrics.surface.model import canonical
from worldatlas.site_builder.benchmark.config import Section

MetricId = Annotated[str, BeforeValidator(lambda name: canonical(name) if isinstance(name, str) else name)]
Side = Annotated[str | None, BeforeValidator(lambda side: side.get("model") if isinstance(side, dict) else side)]


class Pick(BaseModel):
    """Without models, the case's best pair is taken. Without a metric, the entry only lists a case."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    sample_id: str
    suite: str = "default"
    metric: MetricId | None = None
    high: Side = None
    low: Side = None
    proposed: bool = False
    """`curate` wrote it, so it gives way to the maintainer's own picks and vetoes."""


class Veto(Section):
    """Bars every pair that matches all the fields given."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    sample_id: str | None = None
    suite: str | None = None
    metric: MetricId | None = None
    model: str | None = None
    reason: str = ""


@dataclass
class Manifest:
    document: dict[str, Any] = field(default_factory=lambda: {"format": 1, "examples": [], "vetoes": []})
    """As written, so that `curate` can add to it and lose nothing."""
    picks: list[Pick] = field(default_factory=list)
    vetoes: list[Veto] = field(default_factory=list)
    case_records: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    @property
    def hides_names(self) -> bool:
        return self.document.get("visible_model_names") is False


def read_manifest(path: Path, root: Path, docs: Path) -> Manifest:
    try:
        if not path.exists():
            return Manifest()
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
    manifest = Manifest({"format": 1, "examples": [], "vetoes": []} | document)
    if not all(isinstance(manifest.document[name], list) for name in ("examples", "vetoes")):
        raise InputError(f'{path}: "examples" and "vetoes" should be lists')
    images: dict[str, Any] = {}
    for number, entry in enumerate(manifest.document["examples"], 1):
        place = f"{path}, example {number}"
        if isinstance(entry, dict) and "source_path" in entry:
            entry = _from_worldatlas(entry, root, docs)
            # WorldAtlas keeps a copy of a case's input for each metric; any one of them will do.
            case = f"{entry.get('suite')}/{entry.get('sample_id')}"
            entry["input_image"] = images.setdefault(case, entry["input_image"])
        manifest.picks.append(validate(Pick, entry, place))
        manifest.case_records.append((place, entry))
    for number, entry in enumerate(manifest.document["vetoes"], 1):
        manifest.vetoes.append(validate(Veto, entry, f"{path}, veto {number}"))
    return manifest


def _from_worldatlas(entry: dict[str, Any], root: Path, docs: Path) -> dict[str, Any]:
    asset = docs / str(entry.get("input_asset"))
    image = os.path.relpath(asset, root) if os.path.isfile(asset) else entry["source_path"]  # noqa: PTH113
    metric = "sharpness_energy_retention" if entry.get("metric") == "sharpness_retention" else entry.get("metric")
    return {"input_image": image, **entry, "metric": metric}
