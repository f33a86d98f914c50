"""Writing a study's folder, and its key into the benchmark. Nothing in the folder tells one model from another."""

import json
import shutil
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.evidence import short_digest
from worldatlas.metrics.surface.media import encode_h264, open_video, read_image, switch_case, without_input_video
from worldatlas.metrics.surface.model import Case
from worldatlas.metrics.surface.scoring import Settings, in_processes
from worldatlas.site_builder.benchmark.config import Text
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.ratings import DEFAULT_QUESTION
from worldatlas.site_builder.benchmark.studies import ID_LENGTH, STUDIES_FOLDER, StudyKey, Trial, key_path
from worldatlas.site_builder.publish.destination import check_destination, replacing
from worldatlas.site_builder.publish.previews import UNKNOWN_FPS, jpeg, shrunk, shrunk_frames
from worldatlas.site_builder.resources import LANGUAGES, PACKAGE, catalogue
from worldatlas.site_builder.study.design import Source, StudyVideos, design_study

# Raters judge quality, so these copies keep every frame, and far more detail than the site's previews.
_LONG_SIDE = 1280
_CRF = 18


def write_study(
    benchmark: Benchmark, videos: StudyVideos, out: Path, pairs: int, groups: int, seed: int, settings: Settings
) -> tuple[list[Trial], Path, list[str]]:
    """Gives the first group's trials, the path of the key, and why any videos were left out."""
    benchmark.require_writable()
    out = check_destination(out, benchmark.root, "study")
    if out.is_relative_to(benchmark.root / STUDIES_FOLDER):
        raise InputError(f"{out}: {STUDIES_FOLDER}/ holds the keys, which raters must not get; choose another --out")
    default_question = Text(**{language: catalogue(language)["study.question"] for language in LANGUAGES})
    questions = benchmark.config.study.questions or {DEFAULT_QUESTION: default_question}
    with replacing(out, "study") as folder, TemporaryDirectory(dir=folder) as drafts:
        shutil.copytree(PACKAGE / "study" / "page", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        # Only the videos that were drawn are decoded. Where one fails, the study is drawn again without it.
        unplayable: dict[Source, str] = {}
        while True:
            designed = design_study(videos.candidates(unplayable), pairs, groups, seed)
            if not designed[0]:
                raise InputError(f"{benchmark.root}: no case has two models' videos to show", *unplayable.values())
            shown = (source for trials in designed for trial in trials for source in videos.shown_in(trial))
            copies = {source: Path(drafts, short_digest(repr(source))) for source in shown}
            unplayable |= _encode(copies, benchmark.root, settings)
            if copies.keys().isdisjoint(unplayable):
                break
        key = StudyKey(questions=list(questions), groups=designed)
        study = short_digest(repr((key, questions)), ID_LENGTH)
        # With the study's id in their names, a browser never shows an earlier study's videos from its cache.
        names = {}
        for number, (source, copy) in enumerate(copies.items(), 1):
            names[source] = f"assets/{study}-{number}.{'jpg' if source.column == 'input_image' else 'mp4'}"
            copy.rename(folder / names[source]).touch()  # the times of encoding would group the files by model
        data = {
            "id": study,
            "text": {language: _words(language, questions.values()) for language in LANGUAGES},
            "groups": [[_page(trial, benchmark, videos, names) for trial in trials] for trials in designed],
        }
        (folder / "assets" / "pairs.js").write_text(f"var study = {json.dumps(data)};\n", encoding="utf-8")
        write_atomically(key_path(benchmark.root, study), key.as_line())
    return designed[0], key_path(benchmark.root, study), list(unplayable.values())


def _words(language: str, questions: Iterable[Text]) -> dict[str, Any]:
    own = {key.removeprefix("study."): text for key, text in catalogue(language).items() if key.startswith("study.")}
    return own | {"questions": [question[language] for question in questions]}


def _page(trial: Trial, benchmark: Benchmark, videos: StudyVideos, names: Mapping[Source, str]) -> dict[str, Any]:
    case = benchmark.evidence.cases[trial.suite][trial.sample_id]
    *inputs, left, right = videos.shown_in(trial)
    return {
        "prompt": case.prompt,
        "controls": case.camera_path or case.action_text,
        **{source.column: names[source] for source in inputs},
        "videos": [names[left], names[right]],
    }


def _encode(copies: Mapping[Source, Path], root: Path, settings: Settings) -> dict[Source, str]:
    """Writes the copies that are not there yet, and gives the fault of each model's video that cannot be read."""
    tasks, faults = sorted((source, copy) for source, copy in copies.items() if not copy.exists()), {}
    with closing(in_processes(partial(_write_copy, root), tasks, settings.worker_count(), settings.timeout)) as done:
        for (source, _), error in tqdm(done, "Encoding", len(tasks), unit="file", delay=2, disable=None):
            if isinstance(error, VideoError) and source.column:
                raise InputError(f"{source.path}: {error}")
            if isinstance(error, VideoError):
                faults[source] = f"{source.path}: {error}"
            elif error:
                raise error
    return faults


def _write_copy(root: Path, task: tuple[Source, Path]) -> None:
    """Encodes the pixels alone, so that no metadata, sound, codec or container gives a model away."""
    source, target = task
    if source.column == "input_image":
        write_atomically(target, jpeg(shrunk(read_image(source.path), _LONG_SIDE)))
        return
    switch_case(source.input_video)  # or every case's input video would stay in memory
    video = without_input_video(open_video(source.path), Case(sample_id="study", input_video=source.input_video), root)
    write_atomically(target, encode_h264(shrunk_frames(video.decode(), _LONG_SIDE), video.fps or UNKNOWN_FPS, _CRF))
