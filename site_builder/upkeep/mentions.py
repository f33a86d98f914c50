"""Renaming or deleting a model wherever it is mentioned: its card, the manifest, the probe, studies and tables."""

import re
from copy import deepcopy
from pathlib import Path

from worldatlas.metrics.errors import InputError, some
from worldatlas.metrics.files import read_validated
from worldatlas.site_builder.benchmark.cases import case_table
from worldatlas.site_builder.benchmark.columns import Columns
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.listing import composed
from worldatlas.site_builder.benchmark.ratings import RATING_COLUMNS, VOTE_COLUMNS
from worldatlas.site_builder.benchmark.studies import read_keys
from worldatlas.site_builder.benchmark.summaries import REQUIRED, summary_files
from worldatlas.site_builder.benchmark.tables import TEXT_SUFFIXES, find_table, read_table
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.upkeep.plan import Plan
from worldatlas.site_builder.upkeep.settings_file import edit_entry
from worldatlas.site_builder.validity.responses import PROBE_FILE, Probe

_SIDES = ("high", "low")
_NAME_A_MODEL = ("model", "model_a", "model_b", "winner")


def known_models(benchmark: Benchmark) -> set[str]:
    store = benchmark.evidence.store
    stored = {model for suite in store.suites() for model in store.models(suite)}
    published = {summary.model for summary in benchmark.summaries}
    return {*stored, *published, *benchmark.outputs.strays, *benchmark.cards()}


def change_mentions(plan: Plan, benchmark: Benchmark, model: str, new: str | None) -> None:
    """Without a new name they are deleted. Ratings, votes and summaries then stay, and removed.txt hides them."""
    _change_card(plan, benchmark, model, new)
    _change_manifest(plan, benchmark, model, new)
    _change_probe(plan, benchmark, model, new)
    if new:
        _rename_in_studies(plan, benchmark.root, composed(model), new)
        _rename_in_tables(plan, benchmark.root, composed(model), new)


def _change_card(plan: Plan, benchmark: Benchmark, model: str, new: str | None) -> None:
    for card in (path for path in (benchmark.root / "models").glob("*.json") if path.stem == model):
        if new:
            plan.changes.append(f"move models/{card.name} to models/{new}.json")
            plan.then(card.replace, benchmark.card_file(new))
        else:
            plan.delete([card], "its card in models/")
    if model not in benchmark.config.models:
        return
    path = benchmark.config_file
    if edited := edit_entry(path.read_bytes().decode(), model, new):
        text, cut = edited
        change = f"rename its entry in {path.name}" if new else f"delete its entry in {path.name}:\n{cut}"
        plan.rewrite(path, text, change)
    elif new:
        raise InputError(f"{path}: change {model!r} to {new!r} under `models` yourself, and rename again")
    else:
        plan.notes.append(f"In {path.name}, delete {model!r} under `models` yourself: it is tied to other settings.")


def _change_manifest(plan: Plan, benchmark: Benchmark, model: str, new: str | None) -> None:
    manifest, document = benchmark.manifest, deepcopy(benchmark.manifest.document)
    picks = [number for number, pick in enumerate(manifest.picks) if model in (pick.high, pick.low)]
    vetoes = [number for number, veto in enumerate(manifest.vetoes) if veto.model == model]
    if not (picks or vetoes):
        return
    for number in reversed(picks):
        entry = document["examples"][number]
        if new:
            for side in (side for side in _SIDES if getattr(manifest.picks[number], side) == model):
                entry[side] = entry[side] | {"model": new} if isinstance(entry[side], dict) else new
        elif case_table(benchmark.root):
            del document["examples"][number]
        else:  # the entry lists a case, which must stay
            about_the_pair = (*_SIDES, "metric", "proposed")
            document["examples"][number] = {key: value for key, value in entry.items() if key not in about_the_pair}
    for number in reversed(vetoes):
        if new:
            document["vetoes"][number]["model"] = new
        else:
            del document["vetoes"][number]
    change = f"{_verb(new)} {len(picks)} pick(s) and {len(vetoes)} veto(es) of the curated manifest"
    plan.rewrite_json(benchmark.docs / MANIFEST, document, change)


def _change_probe(plan: Plan, benchmark: Benchmark, model: str, new: str | None) -> None:
    if not (path := benchmark.root / PROBE_FILE).exists():
        return
    probe = read_validated(Probe, path)
    count = sum(video.model == model for video in probe.videos)
    if new:
        videos = [video.model_copy(update={"model": new}) if video.model == model else video for video in probe.videos]
    else:
        videos = [video for video in probe.videos if video.model != model]
    if count and videos:
        text = probe.model_copy(update={"videos": videos}).model_dump_json() + "\n"
        plan.rewrite(path, text, f"{_verb(new)} {count} video(s) of {PROBE_FILE}")
    elif count:
        plan.delete([path], f"{PROBE_FILE}, which probed no other model")


def _rename_in_studies(plan: Plan, root: Path, old: str, new: str) -> None:
    for path, key in read_keys(root).items():
        document = key.model_dump(exclude_none=True)
        if trials := [trial for group in document["groups"] for trial in group if old in trial["models"]]:
            for trial in trials:
                trial["models"] = [new if model == old else model for model in trial["models"]]
            plan.rewrite_json(path, document, f"rename it in {len(trials)} pair(s) of {path.relative_to(root)}")


def _verb(new: str | None) -> str:
    return "rename it in" if new else "delete its entries:"


def _rename_in_tables(plan: Plan, root: Path, old: str, new: str) -> None:
    tables = dict.fromkeys(summary_files(root / "historical"), Columns(REQUIRED))
    for stem, columns in (("ratings", RATING_COLUMNS), ("votes", VOTE_COLUMNS)):
        if found := find_table(root, stem):
            tables[found] = columns
    for path, columns in tables.items():
        places, wanted, name = {}, [], path.relative_to(root)
        for place, cells in read_table(path, columns, []):
            naming = [key for key in _NAME_A_MODEL if key in columns.required and composed(cells[key]) == old]
            wanted.append(cells | dict.fromkeys(naming, new))
            if naming:
                places[place.removeprefix(f"{path}, ")] = len(naming)
        if not places:
            continue
        text = _replaced(path, places, old, new) if path.suffix.lower() in TEXT_SUFFIXES else None
        if text and _reads_as(wanted, text, path, columns):
            plan.rewrite(path, text, f"rename it in {len(places)} row(s) of {name}")
        else:
            plan.notes.append(f"In {name}, change the model {old!r} to {new!r} yourself: {some(list(places), 10)}.")


def _replaced(path: Path, places: dict[str, int], old: str, new: str) -> str:
    """Every other byte stays as it was saved. The result is a guess, which is kept only if it reads back rightly."""
    whole_cell = re.compile(rf'((?:^|[,;\t|"\ufeff]) *){re.escape(old)}(?= *(?:[,;\t|"\r\n]|$))')
    lines = [line.decode() for line in path.read_bytes().splitlines(keepends=True)]
    for place, count in places.items():
        position = int(place.removeprefix("line ")) - 1
        lines[position] = whole_cell.sub(lambda cell: cell[1] + new, lines[position], count=count)
    return "".join(lines)


def _reads_as(rows: list[dict[str, str]], text: str, path: Path, columns: Columns) -> bool:
    try:
        return [cells for _, cells in read_table(path, columns, [], text.removeprefix("\ufeff"))] == rows
    except InputError:
        return False
