import numpy as np
import pytest
from scipy.stats import zmap
from skimage import data

from worldatlas import score_frames
from worldatlas.metrics.case import Case
from worldatlas.metrics.formulas.prompt_similarity import PromptCredit
from worldatlas.metrics.prompts.subject import passages, unrelated_captions, why_unchecked
from worldatlas.site_builder.benchmark.check import information
from worldatlas.site_builder.benchmark.folder import open_benchmark

ON_STYLE = "Shot on large format film with a slow, steady and elegant feel, finely graded and very detailed. " * 6


def test_the_best_passage_is_measured_against_the_captions():
    random = np.random.default_rng(0)
    found = {name: random.normal(size=(count, 8)) for name, count in {"frames": 4, "prompt": 3, "captions": 50}.items()}
    video = found["frames"].mean(axis=0)
    expected = zmap(found["prompt"] @ video, found["captions"] @ video).max()
    assert PromptCredit().terms(found, Case(sample_id="a"))["video_z"] == pytest.approx([expected], abs=0.001)


def test_the_credit_falls_from_three_deviations_to_half_that():
    scores = [PromptCredit().reduce({"video_z": [z]})[1:] for z in (5, 3, 2.25, 1.5, -1)]
    assert scores == [(1, None), (1, None), (0.5, "unclear_subject"), (0, "other_subject"), (0, "other_subject")]


@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        ("a panda", None),
        ("THREE BOYS ARE EATING BURGERS", None),
        ("Camera pans left across a café with wooden benches.", None),
        ("一只狗在海滩上奔跑", "not_english"),
        ("Un chien court sur la plage", "not_english"),
        ("Ein Hund rennt am Strand", "not_english"),
        ("The camera slowly dollies forward, then cranes up. Cinematic lighting, 4k.", "no_subject"),
        ("Continue the video.", "no_subject"),
        ("The meaning of happiness", "no_subject"),
        (" ", "no_subject"),
    ],
)
def test_which_prompts_are_checked(prompt, reason):
    assert why_unchecked(prompt) == reason
    assert PromptCredit().applies(Case(sample_id="a", prompt=prompt)) == (reason is None)
    assert not PromptCredit().applies(Case(sample_id="a", prompt=prompt, input_image="a.png"))


@pytest.mark.parametrize("count", [1, 40, 41, 80, 333])
def test_passages_cover_every_word(count):
    words = [f"w{number}" for number in range(count)]
    covered = [passage.split() for passage in passages(" ".join(words))]
    assert {word for passage in covered for word in passage} == set(words)
    assert {len(passage) for passage in covered} == {min(count, 40)}


def test_the_captions_stay_put_within_a_revision():
    captions = unrelated_captions()
    assert (PromptCredit.revision, len(set(captions)), len("".join(captions))) == (1, 200, 5864)


def test_a_cat_earns_the_credit_for_a_cat_however_late_it_is_named_and_not_for_a_train(weights_of):
    weights_of("clip_text")

    def credit(prompt):
        return score_frames([data.chelsea()] * 2, ["prompt_credit"], prompt=prompt).metrics["prompt_credit"].score

    assert credit("A close-up of a tabby cat.") == credit(ON_STYLE + "A close-up of a tabby cat.") == 1
    assert credit("A freight train rolls through a snowy valley.") == 0


def test_check_lists_the_prompts_that_cost_nothing(tmp_path):
    cases = "sample_id,prompt\nzh,一只狗在海滩上奔跑\npan,Camera pans left.\ndog,A dog on a beach.\n"
    (tmp_path / "cases.csv").write_text(cases, encoding="utf-8")
    foreign, empty = (line for line in information(open_benchmark(tmp_path)) if "prompt_credit" in line)
    assert "not in English" in foreign and foreign.endswith(": zh")
    assert "nothing to see" in empty and empty.endswith(": pan")
