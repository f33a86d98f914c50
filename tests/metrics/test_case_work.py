"""Work on a case is done once for all models, in bounded memory, and no row shows it."""

import weakref
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest

from tests import clips
from tests.scoring import score
from tests.site_builder.test_manual import python_under
from worldatlas import CaseFeature, Metric, Score, score_frames
from worldatlas.metrics.case import Case
from worldatlas.metrics.features import shared_passes
from worldatlas.metrics.formulas.motion_iou import SpatiotemporalIou
from worldatlas.metrics.formulas.reference import Psnr
from worldatlas.metrics.matching.conditioning import read_clip
from worldatlas.metrics.media import case_cache
from worldatlas.metrics.media.container import ContainerVideo
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.scoring import Unscored, score_together

TRUTH = clips.pan(2, count=17)[:, :48, :96]
READ = []


@dataclass(frozen=True)
class Number(CaseFeature):
    file: str

    def measure(self, context):
        with context.case_file(self.file) as path:
            READ.append(path.read_text())
        return [float(READ[-1])]


class Stated(Metric):
    id = "stated"
    files = ("answer",)

    def features(self, case):
        return {"number": Number(case.answer)}

    def reduce(self, terms):
        return Score(terms["number"][0], 1)


def test_a_plugins_case_feature_is_measured_once_and_again_when_its_file_changes(tmp_path):
    def raw():
        case = Case(sample_id="a", answer="answer.txt")
        return score(partial(ArrayVideo, TRUTH), case, [Stated()], tmp_path, None).measurements["stated"].raw

    (tmp_path / "answer.txt").write_text("1")
    assert [raw(), raw()] == [1, 1]
    (tmp_path / "answer.txt").write_text("22")
    assert [raw(), raw()] == [22, 22] and READ == ["1", "22"]


def test_the_manuals_case_feature_scores(tmp_path):
    (tmp_path / "match.py").write_text(python_under("Once for all models"), encoding="utf-8")
    frames = np.full((2, 16, 16, 3), 51, np.uint8)
    found = score_frames(frames, ["exposure_match"], plugins=[tmp_path / "match.py"], input_image=frames[0] * 2)
    assert found.metrics["exposure_match"].score == 0.8


@pytest.fixture
def against_the_truth(tmp_path):
    clips.encode(tmp_path / "reference.mkv", TRUTH, "ffv1", "bgr0")
    case, metrics = Case(sample_id="a", reference_video="reference.mkv"), [Psnr(), SpatiotemporalIou()]
    return lambda frames, fps=25: Unscored(partial(ArrayVideo, frames, fps), case, metrics, tmp_path)


def test_later_models_decode_no_reference(against_the_truth, monkeypatch):
    score_together([against_the_truth(TRUTH)], None)
    monkeypatch.delattr(ContainerVideo, "decode")
    (outcome,) = score_together([against_the_truth(TRUTH - 1)], None)
    assert [row.status for row in outcome.measurements.values()] == ["ok", "ok"]


def test_one_decode_gives_the_references_frames_and_its_count(against_the_truth, monkeypatch):
    def decode(video, decode=ContainerVideo.decode):
        yield from decode(video)
        whole_decodes.append(video)

    whole_decodes = []
    monkeypatch.setattr(ContainerVideo, "decode", decode)
    score_together([against_the_truth(TRUTH)._replace(metrics=[Psnr()])], None)
    assert len(whole_decodes) == 1


@pytest.mark.parametrize("promised", [9, 40])
def test_a_reference_whose_packets_mislead_gives_the_same_rows(against_the_truth, monkeypatch, promised):
    def misleading(video, path, opened=ContainerVideo.__init__):
        opened(video, path)
        video.count = promised

    videos = [against_the_truth(TRUTH[:9] // 2, 8), against_the_truth(TRUTH // 2, None)]
    expected = score_together(videos, None)
    monkeypatch.setattr(ContainerVideo, "__init__", misleading)
    for order in (slice(None), slice(None, None, -1)):
        case_cache.switch_case(None)
        assert score_together(videos[order], None) == expected[order]


def test_a_row_depends_neither_on_the_other_models_nor_on_what_is_kept(against_the_truth, monkeypatch):
    blurred = np.uint8(TRUTH / 2 + np.roll(TRUTH, 1, axis=2) / 2)
    models = [(blurred,), (blurred[::2], 12.5), (blurred[:1],), (blurred[:, :, 8:-8],), (blurred[:9],)]
    videos = [against_the_truth(*model) for model in models]
    together = score_together(videos, None)
    assert [outcome.measurements["psnr"].status for outcome in together] == ["ok", "ok", "failed", "ok", "ok"]
    monkeypatch.setattr(case_cache, "MOST_BYTES", 0)
    case_cache.switch_case(None)
    assert [score_together([video], None)[0] for video in videos] == together


def test_the_cache_holds_one_case_and_no_more_than_its_bytes(monkeypatch):
    def kept(key, size):
        return weakref.ref(case_cache.cached(key, lambda: {"nested": [np.zeros(size, np.uint8)]})["nested"][0])

    monkeypatch.setattr(case_cache, "MOST_BYTES", 25_000)
    case_cache.switch_case("one case")
    arrays = [kept(key, size) for key, size in enumerate([10_000, 30_000, 10_000, 10_000, 1_000])]
    assert [array() is not None for array in arrays] == [True, False, True, False, True]
    case_cache.switch_case("another")
    assert all(array() is None for array in arrays)


def test_a_cases_file_is_kept_whatever_its_size_until_the_next_case(tmp_path, monkeypatch):
    np.save(tmp_path / "clip.npy", TRUTH[:3])
    monkeypatch.setattr(case_cache, "MOST_BYTES", 0)
    clip = weakref.ref(read_clip(tmp_path, "clip.npy"))
    assert read_clip(tmp_path, "clip.npy") is clip()
    case_cache.switch_case("the next")
    assert clip() is None


def differences(stacks, _, batch):
    stacks.append(batch.shape[1])
    if (batch == 13).any():
        raise ValueError("unlucky")
    return batch[:, 1:, 0] - batch[:, :1, 0]


def test_one_videos_picture_does_not_fail_the_pass_that_it_shares():
    passes = shared_passes.SharedPasses(partial(differences, []))
    passes.more_videos_follow = True
    first, unlucky, last = (passes.compare("weights", np.ones(1), np.full(1, own)) for own in (5, 13, 7))
    assert (first(), last()) == (4, 6)
    with pytest.raises(ValueError, match="unlucky"):
        unlucky()


@pytest.mark.parametrize("limit", ["_MOST_WAITING_BYTES", "_FULL_PASS_BYTES"])
def test_pictures_stop_waiting_once_they_fill_their_bytes(monkeypatch, limit):
    monkeypatch.setattr(shared_passes, limit, 3 * np.ones(1).nbytes)
    passes = shared_passes.SharedPasses(partial(differences, stacks := []))
    passes.more_videos_follow = True
    answers = [passes.compare("weights", np.ones(1), np.full(1, own)) for own in range(7)]
    assert stacks == [4, 4]
    assert [answer() for answer in answers] == list(range(-1, 6))


def test_the_frames_of_a_still_reference_do_not_all_join_one_pass():
    passes = shared_passes.SharedPasses(partial(differences, stacks := []))
    passes.more_videos_follow = True
    answers = [passes.compare("weights", np.ones(1), np.zeros(1)) for _ in range(20)]
    assert [answer() for answer in answers] == [-1] * 20
    assert stacks == [9, 9, 5]
