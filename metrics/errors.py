"""The errors that users see, and the wording they share."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

Reason = Literal[
    "undecodable",
    "truncated",
    "too_short",
    "too_large",
    "unpaired",
    "case_file",
    "timeout",
    "crash",
    "changed",
    "error",
]
# These say nothing about the video, so the next run tries it again.
TRANSIENT_REASONS = frozenset({"case_file", "timeout", "crash", "changed", "error"})


class InputError(Exception):
    """Bad input. Each problem names its file and its cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = list(problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


@contextmanager
def collecting(problems: list[str]) -> Iterator[None]:
    """An InputError ends the block and joins `problems`, so that a reader can go on and report them all at once."""
    try:
        yield
    except InputError as error:
        problems += error.problems


@contextmanager
def raising_together() -> Iterator[list[str]]:
    """Gives a list for problems. If it holds any when the block ends, they are raised as one InputError."""
    problems: list[str] = []
    with collecting(problems):
        yield problems
    if problems:
        raise InputError(*problems)


class VideoError(Exception):
    """One video cannot be scored. The detail is published, so it holds no path."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class WeightsError(Exception):
    """A network's weights cannot be had, or are not what they should be."""


@contextmanager
def case_file(root: Path, name: str) -> Iterator[Path]:
    """A fault while reading this path is the case's, not the video's. The message is published, without the folder."""
    path = (root / name).absolute()
    if not path.exists():
        raise VideoError("case_file", f"{path.name} is missing")
    try:
        yield path
    except VideoError as fault:
        raise VideoError("case_file", f"{path.name}: {fault}") from None
    except InputError as fault:
        raise VideoError("case_file", str(fault).replace(str(path), path.name)[:800]) from None


def nearest(name: str, known: Iterable[str]) -> str:
    """The hint that follows an unknown name in a message."""
    choices = sorted(known)
    begun = [choice for choice in choices if choice.startswith(name.lower())]
    close = begun or get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    return f"did you mean {close[0]!r}?" if close else f"choose from {some(choices, 60) or 'nothing'}"


def require_known(names: Iterable[str], known: Collection[str], message: str) -> None:
    """The first unknown name follows `message`, with the nearest known one."""
    for name in names:
        if name not in known:
            raise InputError(f"{message} {name!r}; {nearest(str(name), known)}")


def some(names: Sequence[object], shown: int = 5) -> str:
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(map(str, names[:shown])) + more


def shortened(text: str, most: int = 60) -> str:
    """The start of a text, on one line and in quotes."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= most else f'"{line[:most]}..."'
