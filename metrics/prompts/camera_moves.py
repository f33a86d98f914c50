"""What a case asks of the camera, read from its `camera_path` or found in its prompt."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from types import ModuleType
from typing import NamedTuple

from worldatlas.metrics.errors import nearest
from worldatlas.metrics.prompts import chinese, english
from worldatlas.metrics.prompts.moves import MOVES, Stages, can_be_combined, opposite, side_of
from worldatlas.metrics.prompts.phrases import Phrase, Statement, phrases, sentences

_TURNS = {"left": "pan_left", "right": "pan_right", "up": "tilt_up", "down": "tilt_down"}
_TRAVELS = {side: f"move_{side}" for side in _TURNS} | {"forward": "push_in", "backward": "pull_out"}


class Reading(NamedTuple):
    stages: Stages = ()
    by_lens: bool = False
    """It asks for a zoom, which shows no parallax."""
    no_motion: bool = False
    """It asks that nothing move, the scene included."""

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(move for stage in self.stages for move in stage)


def parse_path(path: str) -> Stages:
    """The moves of a `camera_path` such as "pan_left + push in, tilt_up"."""
    return tuple(_parse_stage(stage) for stage in re.split(r"[,;>|]", path.lower()) if stage.strip())


def _parse_stage(stage: str) -> tuple[str, ...]:
    moves = tuple(dict.fromkeys(re.sub(r"[\s-]+", "_", part.strip()) for part in stage.split("+")))
    for move in moves:
        if move not in MOVES:
            raise ValueError(f"unknown camera move {move!r}; {nearest(move, MOVES)}")
    if not can_be_combined(moves):
        raise ValueError(f"{' and '.join(moves)} cannot be made together; a comma puts moves in order")
    return moves


@lru_cache(maxsize=65536)
def reading(camera_path: str, prompt: str) -> Reading:
    """What is asked of the camera: "A dog moves left" asks for no move. A `camera_path` overrides the prompt."""
    stages, from_prompt = parse_path(camera_path), read_prompt(prompt)
    if not stages or stages == from_prompt.stages:
        return from_prompt
    return Reading(stages, no_motion=from_prompt.no_motion and set(stages) == {("fixed",)})


def asks_for_fixed_camera(camera_path: str, prompt: str) -> bool:
    """Objects in front of a fixed camera are still expected to move."""
    return set(reading(camera_path, prompt).moves) == {"fixed"}


def returns_to_start(moves: tuple[str, ...]) -> bool:
    """Whether the camera leaves, and every move is undone by an opposite one."""
    if "orbit" in moves:  # its side is open, so nothing is known to undo it
        return False
    return any(move != "fixed" for move in moves) and sorted(moves) == sorted(map(opposite, moves))


def read_prompt(prompt: str) -> Reading:
    reader = _Reader()
    for phrase in phrases(prompt):
        reader.read(phrase, _language_of(phrase.text))
    contradictory = ["fixed"] in reader.stages and len(reader.stages) > 1 and not reader.in_sequence
    # Scoring the part that was understood would punish a video for doing the rest.
    if reader.in_doubt or contradictory:
        return Reading()
    has_exception = any(language.EXCEPTION.search(prompt.lower()) for language in (english, chinese))
    says_no_motion = reader.says_no_motion or _describes_a_still_picture(prompt)
    no_motion = says_no_motion and not has_exception and reader.stages in ([], [["fixed"]])
    return Reading(tuple(map(tuple, reader.stages)), reader.by_lens, no_motion)


def _language_of(text: str) -> ModuleType:
    return chinese if re.search("[一-鿿]", text) else english


def _describes_a_still_picture(prompt: str) -> bool:
    """Words such as "frozen in time" are also figures of speech, so they count only where nothing acts."""
    is_called_still = something_acts = False
    for sentence in sentences(prompt):
        language = _language_of(sentence)
        if found := language.STILL_PICTURE.search(sentence):
            is_called_still |= not language.NEGATION.search(sentence[: found.start()])
        # In "a diver leaping, frozen in time", it is the action that is frozen.
        something_acts |= bool(language.ACTION.search(sentence)) and not language.FROZEN_ACTION.search(sentence)
    return is_called_still and not something_acts


@dataclass
class _Reader:
    """Follows who is doing what from phrase to phrase, and keeps what the camera is unmistakably asked to do."""

    stages: list[list[str]] = field(default_factory=list)
    by_lens: bool = False
    says_no_motion: bool = False
    in_sequence: bool = False
    """A word such as "then" puts the moves in order."""
    in_doubt: bool = False
    """The camera also does something that has no name here, or the order or the choice of its moves is open."""
    camera_is_subject: bool = False
    scene_intervenes: bool = False
    """Something else has been mentioned since the camera, and could be what moves next."""
    negated: bool = False
    just_moved: bool = False

    def read(self, phrase: Phrase, language: ModuleType) -> None:
        if phrase.opens_sentence or phrase.link in ("but", "then"):
            self.negated = False
        is_aside = bool(language.ASIDE.match(phrase.text))
        # "First-person view. Walking forward" goes on about the camera, as a sentence that opens with "it" does.
        only_named_camera = self.camera_is_subject and not (self.scene_intervenes or self.just_moved)
        goes_on = phrase.text.startswith("it ") or (only_named_camera and is_aside)
        if phrase.link == "start" and not goes_on:
            self.camera_is_subject = self.just_moved = False
        self.says_no_motion |= bool(language.NO_MOTION.fullmatch(phrase.text))
        said = language.statement(phrase.text)
        direction = language.bare_direction(phrase.text)
        if said and self._is_the_cameras(said, phrase):
            self._take(said, phrase, language)
        elif direction and self.just_moved:
            self._go_on(direction, phrase)
        else:
            about_camera = language.is_about_camera(phrase.text)
            self.camera_is_subject = about_camera or (self.camera_is_subject and is_aside)
            self.scene_intervenes, self.just_moved = not language.CAMERA_ALONE.fullmatch(phrase.text), False
            self.negated |= bool(language.NEGATION.search(phrase.text))

    def _is_the_cameras(self, said: Statement, phrase: Phrase) -> bool:
        if self.negated:
            # A denial runs on through "Don't pan left, tilt up or zoom in", but not into a new statement.
            return said.names_camera and said.move == "fixed" and phrase.text.startswith(("the camera", "镜头"))
        if said.names_camera:
            return True
        if self.camera_is_subject:
            lens_or_pan = said.by_lens or said.stands_alone or bool(re.search(r"\b(?:pans|tilts)\b", phrase.text))
            return lens_or_pan or phrase.link in ("then", "before", "after") or not self.scene_intervenes
        # "The birds dive and pull back" has a subject, though its last phrase has none.
        is_pan = said.move is not None and said.move.startswith("pan")
        return said.stands_alone and (phrase.opens_sentence or phrase.link in ("comma", "but") or is_pan)

    def _take(self, said: Statement, phrase: Phrase, language: ModuleType) -> None:
        self.camera_is_subject = not language.OTHER_SUBJECT.search(said.rest)
        self.scene_intervenes = len(said.rest.split()) > 1 or not said.rest.isascii()
        self.negated = bool(language.NEGATION.search(said.rest))
        if said.move is None:
            self.in_doubt = True
            return
        self._add(said.move, phrase)
        self.by_lens |= said.by_lens

    def _go_on(self, direction: str, phrase: Phrase) -> None:
        """A direction without a verb takes the last move's: "pans left, then right", "moves forward and up"."""
        last = self.stages[-1][-1]
        of_its_kind = next((kind for kind in (_TURNS, _TRAVELS) if last in kind.values()), {})
        if direction in ("back", side_of(opposite(last))) and side_of(last):
            self._add(opposite(last), phrase)
        elif direction in of_its_kind:
            self._add(of_its_kind[direction], phrase)
        else:  # "moves back and forth"
            self.in_doubt = True

    def _add(self, move: str, phrase: Phrase) -> None:
        # "After panning left, ..." and "... before zooming in" keep the order; the other two ways reverse it.
        reverses_order = phrase.link == ("before" if phrase.opens_sentence else "after")
        self.in_doubt |= reverses_order or phrase.link == "or"
        self.in_sequence |= phrase.link in ("then", "before", "after")
        self.just_moved = True
        stage = self.stages[-1] if self.stages else []
        # "It tilts up. As the view rises, ..." and "orbits left. It circles the tower" speak of one move twice.
        is_same_way = bool(side_of(move)) and side_of(move) in map(side_of, stage)
        looks_back = phrase.opens_sentence and phrase.link == "while" and is_same_way
        is_same_orbit = move == "orbit" and any(earlier.startswith("orbit") for earlier in stage)
        if stage == [move] or (move in stage and phrase.link != "then") or looks_back or is_same_orbit:
            return
        is_alongside = phrase.link in ("and", "comma", "while") and not phrase.opens_sentence
        if stage and is_alongside and can_be_combined([*stage, move]):
            stage.append(move)
        else:
            self.stages.append([move])
