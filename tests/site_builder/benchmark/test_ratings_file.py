"""Reading ratings.csv."""

import pytest

from worldatlas.site_builder.benchmark.ratings import Rating, read_ratings


def read(folder, text):
    (folder / "ratings.csv").write_text(text)
    problems = []
    return read_ratings(folder, problems), "\n".join(problems)


def test_no_file_is_no_ratings(tmp_path):
    problems = []
    assert read_ratings(tmp_path, problems) == problems == []


def test_blanks_and_remarks_are_not_ratings(tmp_path):
    text = (
        "Unnamed: 0;sample_id;model;rater;speed;Looks real;why\n0;007;m;1;3,5;;blurry\n1;007;m;2;0;4;\n2;8;m;1;;-;odd\n"
    )
    video = {"sample_id": "007", "model": "m"}
    assert read(tmp_path, text) == (
        [
            Rating(**video, rater="1", answers={"speed": 3.5}),
            Rating(**video, rater="2", answers={"speed": 0, "looks_real": 4}),
        ],
        "",
    )


def test_suites_and_seeds_tell_videos_apart(tmp_path):
    ratings, problems = read(tmp_path, "suite,sample_id,model,rater,seed,q\n,a,m,r,,1\ns,a,m,r,0,2\ns,a,m,r,1.0,3\n")
    assert [(rating.suite, rating.seed) for rating in ratings] == [("default", None), ("s", 0), ("s", 1)]
    assert not problems


def test_a_raters_rows_for_a_video_are_joined(tmp_path):
    (rating,), problems = read(tmp_path, "sample_id,model,rater,p,q\na,m,r,1,\na,m,r,,2\na,m,r,1,2\n")
    assert (rating.answers, problems) == ({"p": 1, "q": 2}, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample_id,model,rater,q\na,m,r,1\na,m,r,2\n", "line 3: rater 'r' gave this video another rating for q"),
        ("sample_id,model,rater,q\na,m,r,1\nb,m,r,4?\n", "line 3: q: '4?' is not a number"),
        ("sample_id,model,rater,q\na,m,r,good\n", "no column holds ratings"),
        ("sample_id,model,rater,q\na,m,,1\n", "line 2: no rater"),
        ("sample_id,model,rater,seed,q\na,m,r,1.5,1\n", "line 2: seed"),
        ("sample_id,model,raters,q\na,m,r,1\n", "did you mean 'rater'"),
    ],
)
def test_a_mistake_is_named(text, message, tmp_path):
    assert message in read(tmp_path, text)[1]


def test_published_ratings_read_whole(shared):
    problems = []
    ratings = read_ratings(shared("rated"), problems)
    assert (len(ratings), problems) == (4 * 18 * 3, [])
    assert {tuple(rating.answers) for rating in ratings} == {("static_quality", "temporal_quality", "alignment")}
