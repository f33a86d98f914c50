"""A benchmark under any order of edits, removals, unmounted disks and killed runs."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from unittest.mock import patch

import cv2
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from tests import clips, command
from tests.command import run
from tests.folders import BRIGHTNESS, HISTOGRAMS_ONLY, MODELS, board_of, configure, evidence, far_copy, write_table
from worldatlas.metrics.evidence.hashes import sha256
from worldatlas.metrics.evidence.rows import VideoId
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.runner.job import Job, JobSetup, run_job
from worldatlas.site_builder.benchmark.folder import open_benchmark

CASES, NAMES, STEMS = ("a", "b"), ("one", "two", "three"), ("a", "b", "a_seed0", "a_seed1")
PROMPTS = ("Camera pan right.", "Camera pan left.", "A cup.")
_outcomes = {}


@cache
def video(number):
    return encode_h264(list(MODELS.values())[number // 2](clips.pan(number % 2, count=6)), 12, 20)


@cache
def image(number):
    return cv2.imencode(".png", clips.pan(number)[0][..., ::-1])[1].tobytes()


def remembered(job):
    """Scores each distinct piece of work once, as there are few."""
    image_path = job.setup.root / job.case.input_image
    key = sha256(job.video), image_path.exists() and sha256(image_path), job.case.prompt, job.metric_ids
    if key not in _outcomes:
        _outcomes[key] = run_job(job)
    return _outcomes[key]


class Killed(BaseException):
    pass


class Lifetime(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.root, self.disk = self.home / "benchmark", self.home / "disk"
        self.cases = {name: {"input_image": f"inputs/{name}.png", "prompt": PROMPTS[0]} for name in CASES}
        self.listed = set(CASES)
        self.images = {}
        """What each input's name last held, as far as a run could have seen."""
        self.write_cases()
        configure(self.root, metrics=HISTOGRAMS_ONLY | {BRIGHTNESS: False, "camera_following": {"frames": 4}})
        configure(self.root, overall=["color_temperature_constraint", "camera_following"])
        for folder in (self.root / "inputs", self.root / "outputs", self.disk, self.home / "fresh"):
            folder.mkdir()
        for number, name in enumerate(CASES):
            self.put_input(name, number)
            self.put_video("one", name, number, linked=True)
            self.put_video("two", name, 2 + number, linked=False)
        self.evaluate()

    def teardown(self):
        self.evaluate()
        shutil.rmtree(self.home)

    def write_cases(self):
        write_table(self.root / "cases.csv", [{"sample_id": name, **self.cases[name]} for name in sorted(self.listed)])

    @rule(model=st.sampled_from(NAMES), stem=st.sampled_from(STEMS), number=st.integers(0, 5), linked=st.booleans())
    def put_video(self, model, stem, number, linked):
        path = self.root / "outputs" / model / f"{stem}.mp4"
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        if linked and self.disk.exists():
            path.symlink_to(self.disk / f"{number}.mp4")
        path.write_bytes(video(number))

    @rule(model=st.sampled_from(NAMES), stem=st.sampled_from(STEMS))
    def remove_video(self, model, stem):
        (self.root / "outputs" / model / f"{stem}.mp4").unlink(missing_ok=True)

    @rule(model=st.sampled_from(NAMES), other=st.sampled_from(NAMES))
    def rename_or_remove_folder(self, model, other):
        old, new = self.root / "outputs" / model, self.root / "outputs" / other
        if old.exists():
            shutil.rmtree(old) if new.exists() else old.rename(new)

    @rule()
    def unmount_or_mount(self):
        away = self.disk.with_name("unmounted")
        self.disk.rename(away) if self.disk.exists() else away.rename(self.disk)

    @rule(name=st.sampled_from((*CASES, "spare")), number=st.none() | st.integers(0, 2))
    def put_input(self, name, number):
        path = self.root / f"inputs/{name}.png"
        path.unlink(missing_ok=True) if number is None else path.write_bytes(image(number))

    @rule(case=st.sampled_from(CASES), name=st.sampled_from((*CASES, "spare")), prompt=st.sampled_from(PROMPTS))
    def edit_case(self, case, name, prompt):
        self.cases[case] = {"input_image": f"inputs/{name}.png", "prompt": prompt}
        self.write_cases()

    @rule()
    def drop_or_restore_case(self):
        self.listed ^= {"b"}
        self.write_cases()

    @rule(fatal=st.integers(1, 30))
    def kill_a_run(self, fatal):
        """From the fatal call on, nothing reaches the disk: no clean-up runs in a process that is gone."""
        calls = count(1)

        def dying(call):
            def checked(*arguments, **options):
                if next(calls) >= fatal:
                    raise Killed
                return call(*arguments, **options)

            return checked

        before = self.scored_rows()
        doomed = {name: dying(getattr(os, name)) for name in ("fsync", "replace", "rename")}
        with patch.multiple(os, **doomed), patch.object(command, "run_job", remembered), suppress(Killed):
            run("evaluate", self.root, code=None)
        self.finish_run(before)

    @rule()
    def evaluate(self):
        self.finish_run(self.scored_rows())

    def finish_run(self, before):
        with patch.object(command, "run_job", remembered):
            ran = run("evaluate", self.root, code=None)
        only_missing_inputs = ran.out.startswith("FAILED: every video failed") and ".png is missing" in ran.out
        assert ran.code == (1 if only_missing_inputs else 0), ran
        benchmark = open_benchmark(self.root)
        for case in benchmark.cases:
            with suppress(FileNotFoundError):
                self.images[case.input_image] = (self.root / case.input_image).read_bytes()
        self.no_scored_row_is_lost(before, benchmark)
        self.nothing_current_differs_from_a_fresh_scoring(benchmark)
        assert board_of(far_copy(self.root)).whole == board_of(self.root).whole

    def scored_rows(self):
        return {key: row for key, row in evidence(self.root).items() if row["status"] == "ok"}

    def no_scored_row_is_lost(self, before, benchmark):
        """Only another video, at hand under the same name, may take its place."""
        after = self.scored_rows()
        for key, row in before.items():
            _, model, *video_id = key
            at_hand = benchmark.evidence.video_hashes("default", model).get(VideoId(*video_id), row["video_sha256"])
            if at_hand == row["video_sha256"]:
                assert after[key]["video_sha256"] == row["video_sha256"]

    def nothing_current_differs_from_a_fresh_scoring(self, benchmark):
        stored, fresh = benchmark.evidence, self.home / "fresh"
        paths = {}
        for number in range(6):
            (fresh / f"{number}.mp4").write_bytes(video(number))
            paths[sha256(fresh / f"{number}.mp4")] = fresh / f"{number}.mp4"
        (fresh / "inputs").mkdir(exist_ok=True)
        for name, content in self.images.items():
            (fresh / name).write_bytes(content)
        setup = JobSetup(fresh, (), stored.metrics, stored.weight_files)
        for model in stored.models("default"):
            of_model = stored.of_model("default", model)
            records = of_model.records
            for video_id, digest in stored.video_hashes("default", model).items():
                assert records[video_id].video_sha256 == digest
            for metric in stored.metrics:
                for row in of_model.current(stored.requirements("default", metric)).values():
                    if row.status == "ok":
                        job = Job(setup, paths[row.video_sha256], stored.cases["default"][row.sample_id])
                        assert row.terms == remembered(job).measurements[metric.id].terms


TestLifetime = Lifetime.TestCase
TestLifetime.settings = settings(max_examples=20, stateful_step_count=16, suppress_health_check=list(HealthCheck))
