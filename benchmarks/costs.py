"""What each metric costs alone, on one core. The section `references` has those that compare with a reference video."""

from pathlib import Path

from benchmarks.inputs import Clip, large_clips, looped_clip, rendered_clip, sideways_poses, style_settings
from benchmarks.measuring import Options, apart, show
from benchmarks.stopwatch import Spent, spent
from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.registry import GUARDS, LARGE_NETWORKS, builtin

_PROMPT = "A street with houses and trees. Camera pan left, then pan right."


def run(folder: Path, options: Options) -> None:
    apart(_show_costs, folder, *large_clips(folder, options, 1), options.quick)


def _show_costs(folder: Path, clip: Clip, quick: bool) -> None:
    parameters, poses = style_settings(folder, 32 if quick else 512), sideways_poses(folder)
    tiny = rendered_clip(folder, 0, 40, 96, 64, fps=4)
    long = looped_clip(clip, folder / "long.mp4", (160, 88) if quick else (832, 480), 16, 80, 2 if quick else 6)

    def columns(metric: Metric) -> dict[str, str] | None:
        """The least of a case that the metric applies to."""
        plain = {"prompt": _PROMPT}
        posed = plain | {"input_image": str(clip.image or tiny.image), "camera_poses": str(poses)}
        cases = plain, posed, plain | {"actions": "forward 2s"}
        return next((case for case in cases if metric.applies(Case(sample_id="case", **case))), None)

    def score(video: Path, metrics: list[str], **case: str) -> Spent:
        return spent(video, metrics, parameters, **case)

    def beyond_decoding(seconds: Spent) -> float:
        """Decoding is the same for every metric, and taking it out of each run takes its noise out too."""
        return seconds.total - seconds.decoding

    skipped = (*GUARDS, *LARGE_NETWORKS)
    cases = {name: case for name, kind in builtin().items() if name not in skipped and (case := columns(kind()))}
    score(tiny.video, [])
    show("decoding and the guards", str(score(clip.video, [])))
    guards: dict[tuple, Spent] = {}
    for name, case in cases.items():
        video = long.video if builtin()[name]().least_duration() else clip.video
        if (key := (video, *case)) not in guards:
            score(video, [], **case)  # what is worked out from a case's files serves every model, and is not counted
            guards[key] = score(video, [], **case)
        score(tiny.video, [name], **case)  # imports and loads
        seconds = score(video, [name], **case)
        added = max(0, beyond_decoding(seconds) - beyond_decoding(guards[key]))
        show(name, f"adds {added:.2f} s; the whole is {seconds.total / seconds.floor:.1f}x its floor")
