"""What a benchmark keeps of each user study: the key, and the files that raters sent back.

Raters' files name no model. They become votes whenever the benchmark is read, through the key beside them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from worldatlas.metrics.errors import InputError, collecting
from worldatlas.metrics.files import Record, read_json, read_validated, validate, write_atomically
from worldatlas.metrics.surface.model import Name
from worldatlas.site_builder.benchmark.ratings import TIE, Vote, Winner

STUDIES_FOLDER = "studies"
ID_LENGTH = 12
_KEY_FILE = "key.json"
_ID_GLOB = "[0-9a-f]" * ID_LENGTH
_Id = Annotated[str, Field(pattern=rf"^[0-9a-f]{{{ID_LENGTH}}}$")]


class Trial(Record):
    """Two videos side by side, A and then B."""

    suite: Name
    sample_id: Name
    models: tuple[Name, Name]
    videos: tuple[str, str]
    """The SHA-256 of each."""
    repeats: int | None = None
    """The position of the earlier trial that this one shows again, with its sides swapped."""

    def swapped(self) -> "Trial":
        return self.model_copy(update={"models": self.models[::-1], "videos": self.videos[::-1]})


class StudyKey(Record):
    format: Literal[1] = 1
    questions: list[str]
    groups: list[list[Trial]]
    """What each group of raters is shown, in order."""


class RaterAnswers(Record):
    """One rater's file."""

    format: Literal[1]
    study: _Id
    rater: _Id
    """Drawn at random when the rater starts."""
    name: str = Field(max_length=200)
    group: int = Field(ge=1)
    answers: list[list[Winner] | None]
    """By trial and question. None where the videos would not play."""


def key_path(root: Path, study: str) -> Path:
    return root / STUDIES_FOLDER / study / _KEY_FILE


def read_keys(root: Path) -> dict[Path, StudyKey]:
    paths = sorted(root.glob(f"{STUDIES_FOLDER}/{_ID_GLOB}/{_KEY_FILE}"))
    return {path: read_validated(StudyKey, path) for path in paths}


def read_study_votes(root: Path, problems: list[str]) -> list[Vote]:
    votes: list[Vote] = []
    with collecting(problems):
        for path, key in read_keys(root).items():
            for file in sorted(path.parent.glob(f"{_ID_GLOB}.json")):
                votes += _votes(key, _read_answers(file), file)
    return votes


def collect_answers(root: Path, files: list[Path], warnings: list[str]) -> list[str]:
    """Stores all the files or none, and gives a line about each. A rater's second file replaces their first."""
    keys, found, report = read_keys(root), [], []
    for file in files:
        answers = _read_answers(file)
        path = key_path(root, answers.study)
        if not (key := keys.get(path)):
            raise InputError(f"{file}: answers a study that this benchmark has no key for: there is no {path}")
        found.append((file, answers, len(list(_votes(key, answers, file))), list(_repeated_answers(key, answers))))
    for file, answers, votes, repeats in found:
        path = key_path(root, answers.study).with_name(f"{answers.rater}.json")
        # The sides are swapped the second time, so the same side is the other video.
        reversals = sum(first == second != TIE for first, second in repeats)
        by = f" by {answers.name}" if answers.name else ""
        again = ", in place of this rater's earlier file" if path.exists() else ""
        report.append(f"{file}: {votes} vote(s){by}{again}; {reversals} of {len(repeats)} repeated answer(s) reversed.")
        if 2 * reversals > len(repeats):
            warnings.append(f"{file}: this rater may not have looked. To drop them, delete {path}")
        write_atomically(path, f"{answers.model_dump_json()}\n".encode())
    return report


def _read_answers(path: Path) -> RaterAnswers:
    document = read_json(path)
    if not (isinstance(document, dict) and "study" in document):
        raise InputError(f"{path}: not a file that a study's page saved")
    return validate(RaterAnswers, document, str(path))


def _votes(key: StudyKey, answers: RaterAnswers, file: Path) -> Iterator[Vote]:
    trials = key.groups[answers.group - 1] if answers.group <= len(key.groups) else []
    all_are_complete = all(answer is None or len(answer) == len(key.questions) for answer in answers.answers)
    if not (trials and len(trials) == len(answers.answers) and all_are_complete):
        raise InputError(f"{file}: its answers do not fit the study's pairs and questions; ask for the file again")
    for trial, winners in zip(trials, answers.answers, strict=True):
        if winners and trial.repeats is None:
            for question, winner in zip(key.questions, winners, strict=True):
                yield Vote(
                    suite=trial.suite,
                    sample_id=trial.sample_id,
                    model_a=trial.models[0],
                    model_b=trial.models[1],
                    winner=winner,
                    rater=answers.rater,
                    question=question,
                    videos=trial.videos,
                )


def _repeated_answers(key: StudyKey, answers: RaterAnswers) -> Iterator[tuple[Winner, Winner]]:
    for trial, second in zip(key.groups[answers.group - 1], answers.answers, strict=True):
        if trial.repeats is not None and second and (first := answers.answers[trial.repeats]):
            yield from zip(first, second, strict=True)
