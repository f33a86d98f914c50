"""Writing a study's folder, and its key into the benchmark. Nothing in the folder tells one model from another."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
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
from worldatlas.site_builder.study.design import INPUT_COLUMNS, Candidate, Candidates, Source, design_study

# Raters judge quality, so these copies keep every frame, and far more detail than the site's previews.
_LONG_SIDE = 1280
_CRF = 18


def write_study(
    benchmark: Benchmark, videos: Sequence[Candidate], out: Path, pairs: int, groups: int, seed: int, settings: Settings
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
        media = _Media(benchmark, videos, Path(drafts), settings)
        # Only the videos that were drawn are decoded. Where one fails, the study is drawn again without it.
        while True:
            designed = design_study(media.playable(), pairs, groups, seed)
            if not designed[0]:
                raise InputError(f"{benchmark.root}: no case has two models' videos to show", *media.faults.values())
            if media.encode([trial for trials in designed for trial in trials]):
                break
        key = StudyKey(questions=list(questions), groups=designed)
        study = short_digest(repr((key, questions)), ID_LENGTH)
        data = {
            "id": study,
            "text": {language: _words(language, questions.values()) for language in LANGUAGES},
            "groups": [[media.shown(trial, study) for trial in trials] for trials in designed],
        }
        media.move_shown(folder)
        (folder / "assets" / "pairs.js").write_text(f"var study = {json.dumps(data)};\n", encoding="utf-8")
        write_atomically(key_path(benchmark.root, study), key.as_line())
    return designed[0], key_path(benchmark.root, study), list(media.faults.values())


def _words(language: str, questions: Iterable[Text]) -> dict[str, Any]:
    own = {key.removeprefix("study."): text for key, text in catalogue(language).items() if key.startswith("study.")}
    return own | {"questions": [question[language] for question in questions]}


class _Media:
    """The copies of videos and inputs. They are numbered in the order that they are shown."""

    def __init__(self, benchmark: Benchmark, videos: Sequence[Candidate], drafts: Path, settings: Settings) -> None:
        self._benchmark, self._videos, self._drafts, self._settings = benchmark, videos, drafts, settings
        self._sources = {(video.suite, video.sample_id, video.sha256): video.source for video in videos}
        """Of a case's identical videos, only one is encoded."""
        self._encoded: dict[Source, Path] = {}
        self._names: dict[Source, str] = {}
        self.faults: dict[Source, str] = {}

    def playable(self) -> Candidates:
        hashes: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for video in self._videos:
            if self._sources[video.suite, video.sample_id, video.sha256] not in self.faults:
                hashes[video.suite, video.sample_id][video.model].append(video.sha256)
        return hashes

    def encode(self, trials: Sequence[Trial]) -> bool:
        """Encodes what these trials show. It gives False if a model's video cannot be read."""
        of_models = {source for trial in trials for source in self._sides(trial)}
        inputs = {source for trial in trials for source in self._inputs(trial).values()}
        new = sorted((of_models | inputs) - self._encoded.keys())
        self._encoded |= {source: self._drafts / str(number) for number, source in enumerate(new, len(self._encoded))}
        tasks = [(source, self._encoded[source]) for source in new]
        write_copy = partial(_write_copy, self._benchmark.root)
        done = in_processes(write_copy, tasks, self._settings.worker_count(), self._settings.timeout)
        for (source, _), error in tqdm(done, "Encoding", len(tasks), unit="file", delay=2, disable=None):
            if isinstance(error, VideoError) and source in inputs:
                raise InputError(f"{source.path}: {error}")
            if isinstance(error, VideoError):
                self.faults[source] = f"{source.path}: {error}"
            elif error:
                raise error
        return of_models.isdisjoint(self.faults)

    def shown(self, trial: Trial, study: str) -> dict[str, Any]:
        case = self._benchmark.evidence.cases[trial.suite][trial.sample_id]
        return {
            "prompt": case.prompt,
            "controls": case.camera_path or case.action_text,
            **{column: self._name(source, study) for column, source in self._inputs(trial).items()},
            "videos": [self._name(source, study) for source in self._sides(trial)],
        }

    def move_shown(self, folder: Path) -> None:
        for source, name in self._names.items():
            self._encoded[source].rename(folder / name).touch()  # the times of encoding would group the files by model

    def _name(self, source: Source, study: str) -> str:
        """With the study's id in it, a browser never shows an earlier study's video from its cache."""
        suffix = "mp4" if source.is_video else "jpg"
        return self._names.setdefault(source, f"assets/{study}-{len(self._names) + 1}.{suffix}")

    def _sides(self, trial: Trial) -> list[Source]:
        return [self._sources[trial.suite, trial.sample_id, sha256] for sha256 in trial.videos]

    def _inputs(self, trial: Trial) -> dict[str, Source]:
        case = self._benchmark.evidence.cases[trial.suite][trial.sample_id]
        paths = {column: self._benchmark.root / case.column(column) for column in INPUT_COLUMNS if case.column(column)}
        if absent := [path for path in paths.values() if not path.exists()]:
            raise InputError(f"{absent[0]}: missing, and raters must see the input of case {case.sample_id}")
        return {column: Source(path, column == "input_video") for column, path in paths.items()}


def _write_copy(root: Path, task: tuple[Source, Path]) -> None:
    """Encodes the pixels alone, so that no metadata, sound, codec or container gives a model away."""
    source, target = task
    if not source.is_video:
        write_atomically(target, jpeg(shrunk(read_image(source.path), _LONG_SIDE)))
        return
    switch_case(source.input_video)  # or every case's input video would stay in memory
    video = without_input_video(open_video(source.path), Case(sample_id="study", input_video=source.input_video), root)
    write_atomically(target, encode_h264(shrunk_frames(video.decode(), _LONG_SIDE), video.fps or UNKNOWN_FPS, _CRF))
