"""What a maintainer holds back stays out of the site, and out of the folder that they commit."""

import pytest

from tests.command import run
from tests.folders import COLOUR, configure, contents, edit_cases, evidence, far_copy, write_manifest
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.results.describing import spec_of


def pictures(root):
    return {*contents(root / "previews"), *contents(root / "site/assets/media")} - {"index.js"}


def test_withholding_videos_takes_their_previews_out_of_the_folder(scored):
    assert any(name.endswith(".mp4") for name in pictures(scored))
    configure(scored, media={"withhold_videos": "Held back."})
    run("build", scored, mkdocs=False)
    assert len(pictures(scored)) == 3 and all(name.endswith(".input.jpg") for name in pictures(scored))


def test_a_vetoed_case_has_no_picture_anywhere_even_far_from_its_files(scored):
    far, before = far_copy(scored), pictures(scored)
    rows = [row for (metric, _, case), row in evidence(far).items() if (metric, case) == ("first_frame", "002")]
    digests = {row["video_sha256"][:16] for row in rows} | {rows[0]["files_digest"]}
    write_manifest(far, {"vetoes": [{"sample_id": "002", "reason": "my neighbour"}]})
    run("build", far, "--strict", mkdocs=False)
    assert pictures(far) == {name for name in before if name[:16] not in digests} != before
    assert not any(b"my neighbour" in content for content in contents(far / "site").values())


def test_a_veto_hides_a_models_pictures_only_in_the_case_that_it_names(scored):
    before = pictures(scored)
    write_manifest(scored, {"vetoes": [{"model": "steady"}]})
    run("build", scored, "--strict", mkdocs=False)
    assert pictures(scored) == before
    write_manifest(scored, {"vetoes": [{"model": "steady", "sample_id": "002"}]})
    run("build", scored, "--strict", mkdocs=False)
    digest = evidence(scored)["first_frame", "steady", "002"]["video_sha256"][:16]
    assert before - pictures(scored) == {f"{digest}.mp4", f"{digest}.jpg", f"{digest}.strip.jpg"}


@pytest.mark.parametrize(
    "veto", [{"sample_id": "2"}, {"sample_id": 2}, {"model": "stedy"}, {"metric": "colour"}, {"suite": "other"}]
)
def test_a_veto_that_matches_nothing_is_named(scored, veto):
    write_manifest(scored, {"vetoes": [{"metric": COLOUR}, veto]})
    assert "veto 2 matches nothing" in run("check", scored, code=1).out


def test_a_veto_that_matches_nothing_fails_a_strict_build(scored):
    write_manifest(scored, {"vetoes": [{"sample_id": "02"}]})
    assert "did you mean '002'" in run("build", scored, "--strict", code=1, mkdocs=False).err


@pytest.mark.parametrize(
    "document",
    [
        {"examples": [], "vetos": [{"sample_id": "002"}]},
        {"examples": [], "Veto": [{"sample_id": "002"}]},
        {"vetoes": [{"sampleid": "002"}]},
    ],
)
def test_a_misspelt_veto_stops_the_build(scored, document):
    write_manifest(scored, document)
    assert "did you mean" in run("build", scored, code=2, mkdocs=False).err


def test_a_column_of_the_maintainers_own_is_published_only_as_a_filter(scored):
    edit_cases(scored, "prompt", "prompt,notes,level")
    (scored / "cases.csv").write_text((scored / "cases.csv").read_text().replace("right.", "right.,private,hard"))
    configure(scored, filters=["Level"])
    published = spec_of(open_benchmark(scored)).model_dump_json()
    assert '"level":"hard"' in published and "private" not in published
