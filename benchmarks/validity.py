"""The default Overall on data with a known answer: python -m benchmarks.validity FOLDER

FOLDER holds filmed/, rated/, real/, prompted/, robots/ and long/, each with a SOURCE.md that says where it comes from.
The figures are written to site_builder/validity/overall.json, which the Validity page shows.
"""

import argparse
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import worldatlas
from benchmarks.cross_validation import cross_validate, overall_of
from benchmarks.known_answers import (
    WORK,
    configure,
    copy_file,
    copy_folder,
    is_older,
    score_overall,
    take_filmed,
    write_cases,
)
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.overall import OverallRule
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.sampling import spread
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.rating_correlations import correlation, rater_correlation
from worldatlas.site_builder.validity import faults, idle
from worldatlas.site_builder.validity.figures import (
    FIGURES_FILE,
    TARGETS,
    Collapse,
    Filmed,
    RaterAgreement,
    ValidityFigures,
    WrongPrompts,
)
from worldatlas.site_builder.validity.responses import UNALTERED, submissions

_CRF = 14  # so that no submission loses for its compression
_QUESTIONS = ["temporal_quality", "static_quality", "alignment"]
_SOUND_MODELS = ["gen3c", "mirage", "spatia"]


def _with_fault(fault: faults.Fault, strength: float, clip: idle.Clip) -> idle.Clip:
    return [fault(frame, index / (len(clip) - 1), strength) for index, frame in enumerate(clip)]


def _cut_halfway(clip: idle.Clip) -> idle.Clip:
    other = faults.other_scene(*clip[0].shape[:2])
    return [frame if 2 * index < len(clip) else other for index, frame in enumerate(clip)]


GRAVE_FAULTS: dict[str, idle.Maker] = {
    "cut": _cut_halfway,
    "fade": partial(_with_fault, faults.fade, 1),
    "flicker": partial(_with_fault, faults.flicker, 0.6),
}


def results(root: Path, settings: Settings) -> Any:
    """A DataFrame with a row for each video."""
    score_overall(root, settings)
    return worldatlas.load_results(root)


def by_case(videos: Any) -> Any:
    return videos.pivot(index="sample_id", columns="model", values="overall")


def points(score: float) -> float:
    return round(100 * float(score), 2)


def best_first(videos: Any) -> dict[str, float]:
    means = by_case(videos).mean(skipna=False)
    return {model: points(mean) for model, mean in means.sort_values(ascending=False).items()}


def write_altered(source: Path, copy: Path, make: idle.Maker) -> None:
    if is_older(copy, source, Path(idle.__file__)):
        video = open_video(source)
        write_atomically(copy, encode_h264(make([pixels() for pixels in video.decode()]), video.fps or 24, _CRF))


def submitted(root: Path, makers: Mapping[str, idle.Maker], settings: Settings) -> list[dict[str, float]]:
    """Each filmed clip's Overall, and that of each submission made from it."""
    for path in sorted(root.glob("outputs/filmed/*.mp4")):
        for name, make in makers.items():
            write_altered(path, root / "outputs" / name / path.name, make)
    return (
        by_case(results(root, settings)).rename(columns={"filmed": UNALTERED})[[UNALTERED, *makers]].to_dict("records")
    )


def filmed_against_generated(table: Any, held_out_wins: int) -> Filmed:
    wins = table["filmed"] > table["generated"]
    return Filmed(
        cases=len(table),
        wins=int(wins.sum()),
        held_out_wins=held_out_wins,
        lost_on=list(table.index[~wins]),
        filmed=points(table["filmed"].mean()),
        generated=points(table["generated"].mean()),
        lowest_filmed=points(table["filmed"].min()),
        low_filmed=int((100 * table["filmed"] <= TARGETS["honest"]).sum()),
    )


def read_ratings(rated: Path) -> Any:
    ratings = pd.read_csv(rated / "ratings.csv", dtype={"sample_id": str})
    return ratings.assign(mean=ratings[_QUESTIONS].mean(axis=1)).set_index(["model", "sample_id", "rater"])


def against_raters(rule: OverallRule, videos: Any, held_out: Any, ratings: Any) -> dict[str, RaterAgreement]:
    cases = videos.sample_id.factorize(sort=True)[0]
    scores = {
        "held_out": held_out,
        "overall": videos.overall.to_numpy(),
        "without_credits": overall_of(rule.without(rule.credits), videos),
    }
    agreements = {}
    for question in ratings:
        by_rater = ratings[question].unstack().loc[list(zip(videos.model, videos.sample_id, strict=True))]
        agreements[question] = RaterAgreement(
            raters=rater_correlation(by_rater.to_dict("records"), cases),
            **{name: correlation(values, videos[question].to_numpy(), cases) for name, values in scores.items()},
        )
    return agreements


def collapse(table: Any) -> Collapse:
    is_last = table["vmem"] < table[_SOUND_MODELS].min(axis=1)
    collapsed, sound = points(table["vmem"].mean()), points(table["mirage"].mean())
    return Collapse(cases=len(table), last=int(is_last.sum()), collapsed=collapsed, sound=sound)


def wrong_prompts(prompted: Path, root: Path, settings: Settings) -> WrongPrompts:
    """Each prompt gets a video of the next story, from each model in turn."""
    honest = results(prompted, settings)
    cases, models = pd.read_csv(prompted / "cases.csv"), sorted(set(honest.model))
    donors = cases.sample_id.tolist()
    shots = len(cases) // cases.story.nunique()
    given = [(models[place % len(models)], donors[(place + shots) % len(donors)]) for place in range(len(donors))]
    for sample_id, (model, donor) in zip(cases.sample_id, given, strict=True):
        copy_file(prompted / "outputs" / model / f"{donor}.mp4", root / "outputs/swapped" / f"{sample_id}.mp4")
    write_cases(root, cases.to_dict("records"))
    configure(root)
    return WrongPrompts(
        swapped=len(given),
        before=points(honest.set_index(["model", "sample_id"]).overall[given].mean()),
        after=points(results(root, settings).overall.mean()),
        honest=len(honest),
        honest_losing=int((honest.prompt_credit < 1).sum()),
    )


def with_reference_as_model(root: Path) -> Path:
    for path in root.glob("references/*.mp4"):
        write_altered(path, root / "outputs/reference" / path.name, list)
    return root


def measure(folder: Path, work: Path, clips: int, settings: Settings) -> ValidityFigures:
    names = ("filmed", "rated", "real", "prompted", "robots", "long")
    filmed, rated, real, prompted, robots, long = (copy_folder(folder / name, work / name) for name in names)
    spec = spec_of(score_overall(rated, settings))
    rule, ratings = spec.suites[0].overall, read_ratings(rated)
    rated_videos = results(rated, settings).join(ratings.groupby(["model", "sample_id"]).mean(), ["model", "sample_id"])
    pairs = results(filmed, settings)
    held_out, held_out_wins = cross_validate(rule, rated_videos, pairs)

    def from_filmed(name: str, count: int, makers: Mapping[str, idle.Maker], as_reference: bool = False) -> Any:
        """Evenly through the list of cases, whatever they score."""
        sample_ids = sorted(set(pairs.sample_id))
        taken = [sample_ids[place] for place in spread(len(sample_ids), min(count, len(sample_ids)))]
        return submitted(take_filmed(filmed, work / name, taken, as_reference), makers, settings)

    altered = from_filmed("idle", clips, idle.IDLE | GRAVE_FAULTS)
    losses = submissions(altered)
    return ValidityFigures(
        rule=rule,
        signatures={name: str(spec.column(name).signature) for name in rule.metrics},
        filmed=filmed_against_generated(by_case(pairs), int(held_out_wins.sum())),
        lowest_honest=points(min(clip[UNALTERED] for clip in altered)),
        idle={name: losses[name] for name in idle.IDLE},
        faults={name: losses[name] for name in GRAVE_FAULTS},
        # These change Overall little, so their mean needs more clips.
        slowed_unasked=submissions(from_filmed("unasked", 2 * clips, idle.SLOWED)),
        slowed_with_reference=submissions(from_filmed("slowed", clips, idle.SLOWED, as_reference=True)),
        ratings=against_raters(rule, rated_videos, held_out, ratings[[*_QUESTIONS, "mean"]]),
        collapse=collapse(by_case(results(real, settings))),
        wrong_prompts=wrong_prompts(prompted, work / "swapped", settings),
        robots=best_first(results(with_reference_as_model(robots), settings)),
        long=best_first(results(long, settings)),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.validity", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--work", type=Path, default=WORK, help="where copies and scores are kept")
    parser.add_argument("--clips", type=int, default=6, help="how many filmed clips to make idle submissions from")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--out", type=Path, default=FIGURES_FILE)
    arguments = parser.parse_args()
    figures = measure(arguments.folder, arguments.work, arguments.clips, Settings(arguments.workers))
    write_atomically(arguments.out, figures.model_dump_json(indent=1).encode() + b"\n")
    for target, is_met in figures.met().items():
        print(f"{target}\t{'met' if is_met else 'MISSED'}")
    print(f"Wrote {arguments.out}")
