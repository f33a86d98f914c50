from tests.browser.leaderboards import PLUGINS, rich
from tests.folders import board_of
from worldatlas.site_builder.publish.render import Renderer


def test_a_table_of_23_models_and_30_metrics_stays_small(tmp_path):
    more = "".join(f"\nclass More{number}(Given):\n    id = 'another_metric_{number}'\n" for number in range(21))
    models = {f"a-video-model-{number}": {"level": 0.5 + number / 50, "pace": 0.5} for number in range(23)}
    board = board_of(rich(tmp_path, models, PLUGINS + more))
    assert len(board.whole.columns) >= 30
    for language in ("en", "zh"):
        (html,) = Renderer(board.spec, language).boards({"default": board})
        assert len(html.encode()) < 750_000
