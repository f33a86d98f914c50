"""Titles for models, tags and questions in benchmark.yml."""

from tests.command import run
from tests.folders import board_of, configure, plant, without_videos
from worldatlas.site_builder.benchmark.config import Card


def test_a_chinese_name_joins_the_name_on_an_authors_card_and_a_plain_name_is_stored_as_a_string():
    authors = Card(name="Wan")
    assert authors.model_dump()["name"] == "Wan"
    both = authors.updated(Card(name={"zh": "万相"}))
    assert Card.model_validate_json(both.model_dump_json()).model_dump()["name"] == {"en": "Wan", "zh": "万相"}
    assert both.updated(Card(name="Wan 2")).name.instead_of("id", "zh") == "Wan 2"


def test_a_title_that_matches_nothing_is_named_and_a_private_tags_title_stays_private(tmp_path):
    root = without_videos(tmp_path, [{"style": "real", "client": "a"}, {"style": "drawn", "client": "b"}])
    plant(root, "one", [0.9, 0.8])
    tags = {"Style": "Look", "stile": "Look", "client": "Paying client"}
    configure(root, titles={"tags": tags, "values": {"style": {"rael": "Real"}}, "questions": {"gone": "Gone"}})
    result = run("check", root, code=None)
    for missing in ("column 'stile'", "style called 'rael'; did you mean 'real'", "question 'gone'"):
        assert f"there is no {missing}" in result.out + result.err
    assert list(board_of(root).spec.titles.tags) == ["style"]
