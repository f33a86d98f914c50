"""Results from Python: every video's scores, and the difference between two models."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from worldatlas.metrics.errors import InputError, require_known
from worldatlas.metrics.surface.model import canonical
from worldatlas.metrics.surface.scoring import VideoResult
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.results.intervals import paired_interval
from worldatlas.site_builder.results.loading import PublishedSite, folder_results, per_video
from worldatlas.site_builder.results.scores import OVERALL
from worldatlas.site_builder.results.spec import SPEC_FILE


@dataclass(frozen=True)
class Comparison:
    difference: float
    """The first's mean score less the second's, over the cases that both have. Scores run from 0 to 1."""
    interval: tuple[float, float]
    """95%, by the paired t distribution."""
    cases: int
    wins: int
    losses: int
    left_out: int
    """Cases that only one of the two has a score for."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def load_results(path: str | PathLike[str]) -> Any:
    """A DataFrame of a benchmark folder's or a site's current scores, with a row for each video. Nothing is scored."""
    folder = Path(path)
    if not (folder / SPEC_FILE).is_file():
        spec, suites = folder_results(open_benchmark(folder))
        return per_video(spec, suites.values())
    site = PublishedSite(folder)
    return per_video(site.spec, (site.scores(suite.name) for suite in site.spec.suites))


def compare(*compared: Any, metric: str = OVERALL, suite: str | None = None) -> Comparison:
    """The paired difference of two models or checkpoints, case by case. Seeds are averaged within their case.

    `compare(results, "a", "b")` takes two models from a folder, a site or a DataFrame of `load_results`.
    `compare(first, second)` takes two such DataFrames of one model each, or two lists of results of `score_frames`
    or `score_video` on the same cases in the same order.
    """
    metric = canonical(metric)
    if len(compared) == 3:
        results, *models = compared
        table = load_results(results) if isinstance(results, str | PathLike) else results
        require_known(models, set(table["model"]), "compare: there is no model")
        sides = [table[table["model"] == model] for model in models]
    elif len(compared) == 2:
        sides = list(compared)
    else:
        raise InputError("compare takes results and two models' names, or the results of two checkpoints")
    lists = [side for side in sides if not hasattr(side, "columns")]
    if lists and (len(lists) == 1 or len(lists[0]) != len(lists[1])):
        raise InputError("compare: the two sides should be lists of the same length, or both DataFrames")
    first, second = (_from_list(side, metric) if lists else _from_table(side, metric, suite) for side in sides)
    return _paired(first, second, metric)


def _from_table(table: Any, metric: str, suite: str | None) -> dict[Any, float]:
    require_known([metric], table.columns, "compare: there is no metric")
    if suite is not None:
        require_known([suite], set(table["suite"]), "compare: there are no results in suite")
        table = table[table["suite"] == suite]
    if table["model"].nunique() > 1:
        raise InputError("compare: a DataFrame should hold one model; or pass it with two models' names")
    if table["suite"].nunique() > 1:
        raise InputError(f"compare: there are several suites; pass suite= one of {', '.join(table['suite'].unique())}")
    # As on the leaderboard, a case with a failed seed, or with too few, has no score.
    if "too_few_seeds" in table:
        table = table[table["too_few_seeds"].ne(True)]  # blank in rows that came from a benchmark of one seed
    return table.groupby(["suite", "sample_id"])[metric].agg(lambda seeds: seeds.mean(skipna=False)).to_dict()


def _from_list(results: Sequence[Any], metric: str) -> dict[Any, float]:
    def score(result: Any) -> float:
        if isinstance(result, VideoResult):
            require_known([metric], [OVERALL, *result.metrics], "compare: the results have no metric")
            value = result.overall if metric == OVERALL else result.metrics[metric].score
            return np.nan if value is None else value
        if isinstance(result, list | tuple) and result:
            return float(np.mean([score(seed) for seed in result]))
        raise InputError(f"compare: a case should be a result, or a list of its seeds' results, not {result!r:.40}")

    return dict(enumerate(map(score, results)))


def _paired(first: Mapping[Any, float], second: Mapping[Any, float], metric: str) -> Comparison:
    ours, theirs = ({case for case, score in side.items() if np.isfinite(score)} for side in (first, second))
    differences = np.array([first[case] - second[case] for case in sorted(ours & theirs)])
    if not len(differences):
        raise InputError(f"compare: no case has a score on {metric} from both")
    return Comparison(
        difference=float(differences.mean()),
        interval=paired_interval(differences),
        cases=len(differences),
        wins=int((differences > 0).sum()),
        losses=int((differences < 0).sum()),
        left_out=len(ours ^ theirs),
    )
