"""Every reason that `diff` gives is true."""

from itertools import count
from unittest.mock import patch

import pytest

from tests import clips
from tests.command import run
from tests.folders import (
    BACKGROUND,
    BRIGHTNESS,
    COLOUR,
    STYLE,
    configure,
    data_files,
    edit_cases,
    plant,
    without_videos,
    write_files,
    write_table,
)
from tests.quick import build
from worldatlas.metrics.registry import builtin
from worldatlas.site_builder.benchmark.folder import open_benchmark

GOOD, POOR = [0.9, 0.8, 0.9, 0.8, 0.9, 0.8], [0.5] * 6


def write_data(root, site):
    """As much of a site as `diff` reads."""
    return write_files(site, data_files(root)[0])


def reasons(old, new):
    """What is said of each place, without the numbers before and after."""
    said = {}
    for line in run("diff", old, new).out.splitlines():
        place, _, rest = line.removeprefix("default / ").partition(": ")
        said[place] = rest.partition(": ")[2] if " -> " in rest else "; ".join(filter(None, [said.get(place), rest]))
    assert "nothing in the evidence" not in str(said)
    return said


@pytest.fixture
def root(tmp_path):
    root = without_videos(tmp_path / "benchmark", [{"prompt": "A cup."}] * 6, overall=[STYLE, BACKGROUND])
    plant(root, "a", GOOD)
    plant(root, "b", POOR)
    return root


@pytest.fixture
def changes(root, tmp_path):
    """Gives a function that says what changed since it was last called."""
    sites, numbers = [write_data(root, tmp_path / "0")], count(1)

    def since():
        sites.append(write_data(root, tmp_path / str(next(numbers))))
        return reasons(*sites[-2:])

    return since


def test_diff_explains_each_moved_number(scored, small):
    assert run("diff", small / "site", small / "site").out == "No number moved.\n"
    clips.save(scored / "outputs/steady/001.mp4", clips.frozen(clips.pan()))
    configure(scored, metrics={COLOUR: {"bins": 9}})
    (scored / "cases.csv").write_text("".join((scored / "cases.csv").read_text().splitlines(keepends=True)[:-1]))
    write_table(scored / "historical/a.csv", [{"suite": "default", "model": "old", "metric": COLOUR, "score": 77}])
    said = reasons(small / "site", build(scored, scored / "site"))
    assert "new video for 1 (001)" in said[f"steady / {BRIGHTNESS}"]
    assert said[f"fading / {COLOUR}"] == f"parameter {COLOUR}.bins: 7 -> 9; case set: removed 1 (003)"
    assert said[f"fading / {BRIGHTNESS}"] == "case set: removed 1 (003)"
    assert "videos that count 0: 0 -> 1" in said["steady / overall"]
    assert said["old"] == "model added"


def test_an_overall_whose_interval_alone_moved_is_not_said_to_have_moved(root, changes):
    plant(root, "a", [0.9, 0.1, 0.9, 0.1, 0.9, 0.7], style=[0.001] * 6)
    plant(root, "b", POOR, style=[0.001] * 6)
    changes()
    plant(root, "a", [0.6] * 6, style=[0.001] * 6)
    said = changes()
    assert said["a / overall"].startswith(f"scores changed on {BACKGROUND}; same video rescored for 6")
    assert (said["a / rank"], said["b / rank"]) == ("now clearly ahead of b", "now clearly behind a")


def test_a_rank_names_the_rows_that_came_went_or_passed_it(root, changes):
    plant(root, "c", [0.7] * 6)
    assert changes() == {"b / rank": "joined the ranking: c", "c": "model added"}
    plant(root, "c", [0.1] * 6)
    said = changes()
    assert said["b / rank"] == "now ahead of c; now clearly ahead of c"
    assert said["c / rank"] == "its Overall moved; now behind b; now clearly behind b"
    run("remove", root, "a")
    assert changes() == {"a": "model removed", "b / rank": "left the ranking: a", "c / rank": "left the ranking: a"}


def test_a_rename_is_recognised_and_a_replacement_is_not(root, changes):
    write_table(root / "historical/a.csv", [{"suite": "default", "model": "old", "metric": STYLE, "score": 77}])
    changes()
    run("rename", root, "a", "z")
    run("rename", root, "old", "older")
    assert changes() == {"a": "renamed to z", "old": "renamed to older"}
    run("remove", root, "z")
    plant(root, "y", GOOD)
    assert changes() == {"z": "model removed", "y": "model added"}


def test_seeds(root, changes):
    configure(root, suites={"default": {"seeds": 2}})
    said = changes()
    assert (said["a / overall"], said["a / rank"]) == ("seeds required: 1 -> 2", "it has no Overall")
    plant(root, "a", [0.3, *[None] * 5], seed=1)
    assert changes()["a / overall"] == "video added for 1 (c0 (seed 1))"


def test_a_version_is_compared_with_itself(root, changes):
    edit_cases(root, "prompt", "prompt,since")
    with (root / "cases.csv").open("a") as file:
        file.write("new,absent.png,A cup.,v2\n")
    configure(root, suites={"default": {"versions": ["v1", "v2"]}})
    assert changes() == {"default": "the table without versions is compared with version v1; version v2 added"}
    plant(root, "a", [*GOOD, 0.9])
    said = changes()
    assert all(place.startswith("default@v2 / a / ") for place in said)
    assert said["default@v2 / a / overall"] == "video added for 1 (new)"
    configure(root, suites={"default": {"versions": ["v1", "v2"], "current": "v2"}})
    assert changes() == {"default": "version v2 now heads the site, in place of version v1"}


def test_an_earlier_revision(root, changes):
    metric = builtin()[BACKGROUND]
    was = metric.revision
    with patch.object(metric, "revision", was + 1):
        said = changes()
        shown = f"{BACKGROUND} was revised, and the scores shown are the earlier revision's"
        assert said[f"a / {BACKGROUND}"] == said["a / overall"] == shown
        plant(root, "a", GOOD)
        assert changes()["a / overall"] == f"revision of {BACKGROUND}: {was} -> {was + 1}"


def test_a_changed_rule_and_a_waived_credit(root, changes):
    plant(root, "a", GOOD, style=[0.001] * 6)
    changes()
    configure(root, overall=[BACKGROUND])
    assert changes() == {"a / overall": f"Overall no longer counts {STYLE}"}
    plant(root, "b", POOR, still=[0])
    assert changes()["b / overall"].startswith("scores changed on still; videos that count 0: 0 -> 1")
    configure(root, suites={"default": {"allow_stills": True}})
    said = changes()
    assert "a / overall" not in said and said["b / overall"].startswith("Overall no longer counts still")


def test_a_copy(root, changes):
    store = open_benchmark(root).evidence.store
    for key in [key for key in store.keys() if key.model == "a"]:  # noqa: SIM118
        store.write_rows(key._replace(model="twin"), store.rows(key).values())
    copies = [record.replace(copied=True) for record in store.videos("default", "a").values()]
    store.write_videos("default", "twin", copies)
    assert changes() == {"twin": "model added"}
    run("remove", root, "a")
    said = changes()
    assert said["a"] == "model removed"
    assert said["twin / rank"].startswith("it is no longer the case that most of its videos are another model's")


def test_what_becomes_of_an_authors_word(root, changes):
    plant(root, "c", GOOD, reported=True)
    plant(root, "d", POOR, reported=True)
    changes()
    plant(root, "d", POOR)
    assert changes()["d / overall"].startswith("scored here, and no longer self-reported, for 6")
    edit_cases(root, "A cup.", "A jug.")
    said = changes()
    assert said["c / overall"].endswith("prompt edited after it was self-reported for 1 (c0)")
    assert "d / overall" not in said


def test_a_summary_is_a_reason_only_where_it_is_shown(root, changes):
    def publish(score):
        rows = [{"suite": "default", "model": model, "metric": STYLE, "score": score} for model in ("a", "old")]
        write_table(root / "historical/a.csv", rows)

    publish(70)
    changes()
    publish(71)
    plant(root, "a", [0.1, *GOOD[1:]])
    said = changes()
    assert said[f"old / {STYLE}"] == "the published summary changed"
    assert said[f"a / {STYLE}"] == "same video rescored for 1 (c0)"


def votes(*winners, pair="ab"):
    sides = {"model_a": pair[0], "model_b": pair[1], "rater": "x"}
    return [{"sample_id": f"c{case}", "winner": winner, **sides} for case, winner in enumerate(winners)]


def test_a_rating_moves_with_any_vote_on_its_question_and_not_with_a_new_name(root, changes):
    plant(root, "c", POOR)
    changes()
    write_table(root / "votes.csv", votes(*"aab"))
    assert changes() == dict.fromkeys(
        ["a / rating on preference", "b / rating on preference"], "the votes changed: 3 added, 0 removed"
    )
    write_table(root / "votes.csv", [*votes(*"aab"), *votes(*"bbc", pair="bc")])
    assert changes()["a / rating on preference"] == "the votes changed: 3 added, 0 removed"
    run("rename", root, "c", "d")
    assert changes() == {"c": "renamed to d"}
    write_table(root / "votes.csv", [*votes(*"abb"), *votes(*"bbd", pair="bd")])
    assert changes()["d / rating on preference"] == "the votes changed: 1 added, 1 removed"


def test_a_mean_opinion_score_moves_with_its_ratings_and_with_their_videos(root, changes):
    def rate(*answers):
        rows = [{"sample_id": f"c{case}", "model": "c", "rater": "x", "look": at} for case, at in enumerate(answers)]
        write_table(root / "ratings.csv", rows)

    plant(root, "c", [0.5, 0.5, None, None, None, None])
    rate(1, 2, 5)
    changes()
    rate(1, 3, 5)
    assert changes() == {"c / mean opinion score on look": "the human ratings changed: 1 added, 1 removed"}
    plant(root, "c", POOR)
    assert changes()["c / mean opinion score on look"] == "1 of the human ratings now count, as their videos are here"
