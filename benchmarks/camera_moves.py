"""How often Camera Following names a rendered move rightly: `python -m benchmarks.camera_moves [SEED] [CLIPS]`."""

import re
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from tests.renderer import generated_clip, random_clip, with_hud
from worldatlas import score_frames
from worldatlas.metrics.prompts.moves import MOVES, opposite, side_of


class Clips(NamedTuple):
    name: str
    moves: list[str]
    """A plus joins those that are made together."""
    film: Callable[[str, int], tuple[np.ndarray, dict]]

    def clip(self, seed: int) -> tuple[str, np.ndarray]:
        moves = self.moves[seed % len(self.moves)]
        return moves, self.film(moves, seed)[0]


def _clip_under_a_hud(move: str, seed: int) -> tuple[np.ndarray, dict]:
    frames, look = random_clip(move, seed)
    return with_hud(frames), look


PLAIN = Clips("Rigid scenes", [move for move in MOVES if move != "orbit"], random_clip)
UNDER_A_HUD = Clips("Rigid scenes, all under a HUD", PLAIN.moves, _clip_under_a_hud)
_COMBINED = ["pan_left+push_in", "move_right+pull_out", "tilt_up+push_in", "move_left+tilt_down", "pan_right+move_up"]
_COMBINED += ["move_left+push_in", "orbit_right+push_in", "move_right+move_up"]
GENERATED = Clips("Wobbling scenes with large subjects", [*PLAIN.moves, *["fixed"] * 8, *_COMBINED], generated_clip)


def named_moves(seeds: Iterable[int], clips: Clips = PLAIN) -> list[tuple[str, str]]:
    """For each seed, the moves that were filmed and the verdict."""
    verdicts = []
    for moves, frames in map(clips.clip, seeds):
        found = score_frames(frames, ["camera_following"], camera_path="fixed").metrics["camera_following"]
        verdicts.append((moves, found.verdict or ""))
    return verdicts


def is_right(moves: str, verdict: str) -> bool:
    """The verdict names only moves that were made, each alone or as one that cannot be told from one other."""
    return all(set(reading.split(" / ")) & set(moves.split("+")) for reading in verdict.split(" + "))


def is_opposite(moves: str, verdict: str) -> bool:
    wrong_sides = {side_of(opposite(move)) for move in moves.split("+") if move != "fixed"}
    return bool(wrong_sides & set(map(side_of, re.findall(r"\w+", verdict))))


def main(first_seed: int = 50000, count: int = 300) -> None:
    seeds = range(first_seed, first_seed + count)
    for clips in PLAIN, UNDER_A_HUD, GENERATED:
        print(clips.name)
        verdicts = named_moves(seeds, clips)
        for seed, (moves, verdict) in zip(seeds, verdicts, strict=True):
            if not is_right(moves, verdict):
                print(f"  seed {seed}: {moves} was named {verdict}")
        right = [verdict for moves, verdict in verdicts if is_right(moves, verdict)]
        print(f"{len(right)} of {count} right, {sum('/' in verdict for verdict in right)} of them as one of two moves")
        print(f"{sum(is_opposite(*pair) for pair in verdicts)} to the opposite side")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
