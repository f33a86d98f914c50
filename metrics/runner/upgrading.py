"""Finishing the upgrade from format 1, which misread some files, for the videos that are at hand."""

from pathlib import Path

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.evidence.folder import Evidence
from worldatlas.metrics.evidence.journal import EvidenceChange, recover, write_journal
from worldatlas.metrics.evidence.table import video_table
from worldatlas.metrics.media.container import CODECS_THAT_REPORT_DAMAGE, ContainerVideo
from worldatlas.metrics.media.frame_folder import AnimatedWebp, FrameFolder
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.registry import STILL
from worldatlas.metrics.runner.execute import execute
from worldatlas.metrics.runner.job import Job, JobSetup
from worldatlas.metrics.runner.settings import Settings


def recheck_format_1(evidence: Evidence, settings: Settings) -> None:
    """A video that now decodes otherwise loses its rows. The still guard's terms show whether it does."""
    still = next(metric for metric in evidence.metrics if metric.id == STILL)
    setup = JobSetup(evidence.root, evidence.plugins, [still], evidence.weight_files)
    changes, jobs, old_rows = [], [], {}
    for suite, model in video_table(evidence).filter(format=1).select("suite", "model").unique().rows():
        stored = evidence.of_model(suite, model)
        unchecked = [video for video in evidence.video_hashes(suite, model) if stored.records[video].format == 1]
        old_rows[suite, model] = stored.current(evidence.requirements(suite, still)) if unchecked else {}
        for video in unchecked:
            path, record = evidence.videos[suite, model][video], stored.records[video].replace(format=2)
            if record.facts and is_read_as_in_format_1(path):
                changes.append(EvidenceChange(suite=suite, model=model, video=record))
            else:
                case = evidence.cases[suite][video.sample_id]
                jobs.append(Job(setup, path, case, label=(model, record), sha256=record.video_sha256))
    for job, outcome in execute(jobs, settings):
        (model, record), suite, again = job.label, job.case.suite, outcome.measurements[STILL]
        old = old_rows[suite, model].get(record.video_id)
        same = old and old.status == "ok" and (old.terms, record.facts) == (again.terms, outcome.facts)
        if not again.will_retry:
            record = record.replace(facts=outcome.facts)
            forget = [] if same else [record.video_id]
            changes.append(EvidenceChange(suite=suite, model=model, forget=forget, video=record))
    if changes:
        with evidence.store.locked():
            write_journal(evidence.store, "format-1", changes)
        recover(evidence.store)


def is_read_as_in_format_1(path: Path) -> bool:
    """True only where the frames and the verdict are certain to be the same. It reads the file, but does not decode it.

    Format 1 showed a held frame once, ignored VP8's and VP9's alpha, and missed gaps and some damage.
    """
    try:
        video = open_video(path)
    except (VideoError, OSError):
        return False
    if isinstance(video, ContainerVideo):
        return not video.holds and video.codec in CODECS_THAT_REPORT_DAMAGE
    if isinstance(video, AnimatedWebp):
        return not video.holds
    return isinstance(video, FrameFolder)
