"""Which videos a study may show, and which pairs each group of raters sees, on which sides and in what order."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

from worldatlas.metrics.errors import InputError, require_known
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.manifest import Vetoes
from worldatlas.site_builder.benchmark.studies import Trial

_INPUT_COLUMNS = ("input_image", "input_video")
Candidates = Mapping[tuple[str, str], Mapping[str, Sequence[str]]]
"""By suite and case, and then by model: the hashes of its videos, in the order of their seeds."""
_Matchup = tuple[str, str, str]
"""A suite and two of its models."""
_LEAST_REPEATS = 2
_PAIRS_PER_REPEAT = 10


class Source(NamedTuple):
    path: Path
    column: str = ""
    """For an input, the column of the case that names it. It is blank for a model's video."""
    input_video: str = ""
    """For a model's video, its case's input clip, from the benchmark folder. Frames that only repeat it are cut."""


class StudyVideos:
    """The videos of these suites and models, or of all, less those that vetoes hide."""

    def __init__(self, benchmark: Benchmark, suites: Sequence[str], models: Sequence[str]) -> None:
        if benchmark.config.media.withhold_videos:
            raise InputError(
                "benchmark.yml: media.withhold_videos keeps the videos private, and a study would show them"
            )
        evidence, vetoes = benchmark.evidence, Vetoes(benchmark.manifest, benchmark.evidence)
        require_known(suites, benchmark.suites, "--suite: there is no suite")
        require_known(models, {model for _, model in evidence.videos}, "--models: there are no videos of")
        self._evidence, self.vetoed = evidence, 0
        self._hashes: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        """By suite, case and model."""
        self._sources: dict[tuple[str, str, str], Source] = {}
        """By suite, case and hash, so that only one of a case's identical videos is encoded."""
        for suite, model in evidence.suites_and_models():
            if (suites and suite not in suites) or (models and model not in models):
                continue
            hashes = evidence.video_hashes(suite, model)
            for video in sorted(hashes, key=lambda video: video.order):
                case, path = evidence.cases[suite][video.sample_id], evidence.videos[suite, model][video]
                if hashes[video] in vetoes.videos or vetoes.hide_case(case, _INPUT_COLUMNS):
                    self.vetoed += 1
                else:
                    self._hashes[suite, case.sample_id, model].append(hashes[video])
                    self._sources[suite, case.sample_id, hashes[video]] = Source(path, input_video=case.input_video)

    def candidates(self, unplayable: Collection[Source]) -> Candidates:
        by_case: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
        for (suite, sample_id, model), hashes in self._hashes.items():
            if playable := [sha256 for sha256 in hashes if self._sources[suite, sample_id, sha256] not in unplayable]:
                by_case[suite, sample_id][model] = playable
        return by_case

    def shown_in(self, trial: Trial) -> list[Source]:
        """The case's inputs, and then the videos on the left and on the right."""
        root, case = self._evidence.root, self._evidence.cases[trial.suite][trial.sample_id]
        inputs = [Source(root / case.column(column), column) for column in _INPUT_COLUMNS if case.column(column)]
        if absent := [source.path for source in inputs if not source.path.exists()]:
            raise InputError(f"{absent[0]}: missing, and raters must see the input of case {case.sample_id}")
        return [*inputs, *(self._sources[trial.suite, trial.sample_id, sha256] for sha256 in trial.videos)]


def design_study(candidates: Candidates, pairs: int, groups: int, seed: int) -> list[list[Trial]]:
    """No group sees two models on one case twice, so it gets fewer pairs where the videos allow no more."""
    random, designed = Random(seed), []
    for trials in _balanced_pairs(candidates, pairs, groups, random):
        ordered = list(_with_balanced_sides(trials))
        random.shuffle(ordered)
        designed.append(_with_repeats(ordered, random))
    return designed


def _balanced_pairs(candidates: Candidates, pairs: int, groups: int, random: Random) -> Iterator[list[Trial]]:
    """Each trial takes the two models that have met least, on the case that has been shown least."""
    shared_cases: dict[_Matchup, list[str]] = defaultdict(list)
    for (suite, sample_id), videos in sorted(candidates.items()):
        for one, other in combinations(sorted(videos), 2):
            shared_cases[suite, one, other].append(sample_id)
    shown: Counter[object] = Counter()

    def matchup_use(matchup: _Matchup) -> tuple[int, int, float]:
        return shown[matchup], shown[matchup[1]] + shown[matchup[2]], random.random()

    def case_use(matchup: _Matchup, sample_id: str) -> tuple[int, int, float]:
        return shown[matchup, sample_id], shown[matchup[0], sample_id], random.random()

    for _ in range(groups):
        unseen = {matchup: list(cases) for matchup, cases in shared_cases.items()}
        trials: list[Trial] = []
        while len(trials) < pairs and any(unseen.values()):
            matchup = suite, one, other = min((matchup for matchup in unseen if unseen[matchup]), key=matchup_use)
            sample_id = min(unseen[matchup], key=lambda sample_id: case_use(matchup, sample_id))
            unseen[matchup].remove(sample_id)
            shown.update([matchup, one, other, (suite, sample_id), (matchup, sample_id)])
            # One draw serves both models, so that they show the same seed where they have the same seeds.
            videos, draw = candidates[suite, sample_id], random.random()
            left, right = (videos[model][int(draw * len(videos[model]))] for model in (one, other))
            trial = Trial(suite=suite, sample_id=sample_id, models=(one, other), videos=(left, right))
            trials.append(trial.swapped() if random.random() < 0.5 else trial)
        yield trials


def _with_balanced_sides(trials: Sequence[Trial]) -> Iterator[Trial]:
    """Each model, and each two models, take either side equally often, to within one."""
    unmatched: dict[frozenset[str], Trial] = {}
    for trial in trials:
        if earlier := unmatched.pop(frozenset(trial.models), None):
            yield from (earlier, _with_on_the_left(earlier.models[1], trial))
        else:
            unmatched[frozenset(trial.models)] = trial
    # The rest are walked as trails through a graph of the models, each entered on the right and left on the left.
    # A trail that starts at a model with an odd number of trials ends at another such, so none is an end twice.
    rest = list(unmatched.values())
    while rest:
        degrees = Counter(model for trial in rest for model in trial.models)
        model = max(degrees, key=lambda model: degrees[model] % 2)
        while step := next((trial for trial in rest if model in trial.models), None):
            rest.remove(step)
            yield (step := _with_on_the_left(model, step))
            model = step.models[1]


def _with_on_the_left(model: str, trial: Trial) -> Trial:
    return trial if trial.models[0] == model else trial.swapped()


def _with_repeats(trials: list[Trial], random: Random) -> list[Trial]:
    """A few trials of the first half come again in the last quarter."""
    first_half, last_quarter = range((len(trials) + 1) // 2), len(trials) - len(trials) // 4
    count = min(len(first_half), max(_LEAST_REPEATS, len(trials) // _PAIRS_PER_REPEAT))
    for position in random.sample(first_half, count):
        repeat = trials[position].swapped().model_copy(update={"repeats": position})
        trials.insert(random.randint(last_quarter, len(trials)), repeat)
    return trials
