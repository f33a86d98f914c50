"""The table of scores: evidence as typed columns, without most terms. It is the only cache of rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import polars as pl

from worldatlas.metrics.evidence.current import ModelEvidence, Requirements
from worldatlas.metrics.evidence.folder import Evidence
from worldatlas.metrics.evidence.per_model import ModelJob, Readers, for_each_model, no_workers
from worldatlas.metrics.evidence.rows import Records, Row, Rows, VideoRecord
from worldatlas.metrics.evidence.store import Key

_Label = pl.Categorical()
VIDEO_KEY = ("suite", "model", "sample_id", "seed")
_KEY = {"suite": _Label, "model": _Label, "sample_id": _Label, "seed": pl.UInt64}
FACTS = {"frames": pl.Int64, "width": pl.Int64, "height": pl.Int64, "fps": pl.Float64, "given_frames": pl.Int64}
VIDEOS = {
    **_KEY,
    "video_sha256": pl.String,
    "file": pl.String,
    "elsewhere": pl.Boolean,
    "copied": pl.Boolean,
    "format": pl.UInt8,
    **FACTS,  # null until the video has been decoded
    "other_prompt": pl.Boolean,  # its case's prompt was edited after it came
    "saved": pl.Boolean,  # the model's stored records are up to date
    "case_stored": pl.Boolean,  # the model has a stored record for this case
}
SCORES = {
    **_KEY,
    "metric": _Label,
    "signature": _Label,
    "score": pl.Float64,
    "raw": pl.Float64,
    "verdict": _Label,
    "reason": _Label,  # this and the next say why there is no score
    "detail": _Label,
    "self_reported": pl.Boolean,
    "terms": pl.List(pl.List(pl.Float64)),  # those that `table_terms` names; null if the row lacks one
    "shown": pl.Boolean,  # false for today's rows while a fuller, earlier revision stands in for them
}


class ScoreTable(NamedTuple):
    videos: pl.DataFrame
    """A row for each suite, model, case and seed."""
    scores: pl.DataFrame
    """A row for each of those and each metric."""

    @classmethod
    def stacked(cls, videos: Iterable[pl.DataFrame], scores: Iterable[pl.DataFrame]) -> "ScoreTable":
        return cls(_stacked(videos, VIDEOS), _stacked(scores, SCORES))

    def by_model(self, suite: str, models: Iterable[str]) -> Iterator["ScoreTable"]:
        """Each model's part, with only the scores that are shown."""
        videos = self.videos.filter(suite=suite).partition_by("model", as_dict=True)
        scores = self.scores.filter("shown", suite=suite).partition_by("model", as_dict=True)
        for model in models:
            yield ScoreTable(videos.pop((model,), self.videos.clear()), scores.pop((model,), self.scores.clear()))


def video_frame(suite: str, model: str, records: Records, prompts: Mapping[str, str], **storage: Any) -> pl.DataFrame:
    found = [record for record in records.values() if record.sample_id in prompts]
    fields = {name: list(map(attrgetter(name), found)) for name in VIDEOS if name in VideoRecord.__struct_fields__}
    facts = {name: [record.facts and getattr(record.facts, name) for record in found] for name in FACTS}
    storage = {"saved": True, "case_stored": True} | storage
    edited = [record.prompt_digest != prompts[record.sample_id] for record in found]
    return _frame(VIDEOS, suite=suite, model=model, other_prompt=edited, **fields | facts | storage)


def score_frame(key: Key, batches: Iterable[Rows], term_names: Sequence[str], shown: bool = True) -> pl.DataFrame:
    fields: dict[str, list[Any]] = {name: [] for name in SCORES if name in Row.__struct_fields__ and name != "terms"}
    terms: list[Any] = []
    for rows in batches:
        for name, values in fields.items():
            values += map(attrgetter(name), rows.values())
        if term_names:
            whole = (row.terms if row.terms and row.terms.keys() >= set(term_names) else None for row in rows.values())
            terms += [of_row and [of_row[name] for name in term_names] for of_row in whole]
    return _frame(SCORES, **key._asdict(), metric=key.metric, terms=terms or None, shown=shown, **fields)


def _stacked(frames: Iterable[pl.DataFrame], schema: Mapping[str, Any]) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(schema=schema), *frames])


def _frame(schema: Mapping[str, Any], **by_name: Any) -> pl.DataFrame:
    """Each column is given as a list, or as one value for all rows. No flag is null."""
    columns = []
    for name, kind in schema.items():
        if isinstance(values := by_name[name], list):
            column = pl.Series(name, values, kind)
        else:
            column = pl.Series(name, [values], kind).new_from_index(0, len(by_name["sample_id"]))
        columns.append(column.fill_null(False) if kind == pl.Boolean else column)
    return pl.DataFrame(columns)


def video_table(evidence: Evidence) -> pl.DataFrame:
    """The table of videos alone, for which no row of scores is read."""
    return _gathered(evidence, ModelJob("videos", _videos_of, {}), VIDEOS)


def score_table(evidence: Evidence, readers: Readers = no_workers, alongside: Sequence[ModelJob] = ()) -> ScoreTable:
    """Only a model whose videos or evidence changed has its files read."""
    job = ModelJob("scores", _scores_of, {suite: evidence.all_requirements(suite) for suite in evidence.suites})
    return ScoreTable(video_table(evidence), _gathered(evidence, job, SCORES, readers, alongside))


def _gathered(evidence: Evidence, job: ModelJob, schema: Mapping[str, Any], *reading: Any) -> pl.DataFrame:
    sources = job, evidence.states()
    if job.name not in evidence.tables or evidence.tables[job.name][0] != sources:
        parts = for_each_model(evidence, job, *reading)
        frames = {state.owner: pl.read_ipc(arrow) for state, arrow in parts}
        evidence.tables[job.name] = sources, _stacked((frames[owner] for owner in sorted(frames)), schema)
    return evidence.tables[job.name][1]


def _as_arrow(frame: pl.DataFrame) -> bytes:
    return frame.rechunk().write_ipc(None, compression="lz4").getvalue()


def _videos_of(model: ModelEvidence, _: None) -> bytes:
    stored_cases = {video.sample_id for video in model.stored}
    storage = {"saved": model.is_saved(), "case_stored": [video.sample_id in stored_cases for video in model.records]}
    return _as_arrow(video_frame(model.suite, model.model, model.records, model.prompts, **storage))


def _scores_of(model: ModelEvidence, of_metrics: list[Requirements]) -> bytes:
    frames = []
    for required in of_metrics:
        signature, rows = model.shown(required)
        if signature and rows:
            frames.append(score_frame(model.key(signature), [rows], required.table_terms))
        if required.signature and signature != required.signature:
            frames.append(score_frame(model.key(required.signature), [model.current(required)], (), shown=False))
    return _as_arrow(_stacked(frames, SCORES))
