"""Camera instructions, read from a case's `camera_path` or found in its prompt."""

import re
import unicodedata
from functools import lru_cache

from worldatlas.metrics.errors import nearest

# Evidence stores a move as its position here, so new moves go at the end.
MOVES = (
    "fixed",
    "pan_left",
    "pan_right",
    "move_left",
    "move_right",
    "orbit_left",
    "orbit_right",
    "tilt_up",
    "tilt_down",
    "push_in",
    "pull_out",
)
_OPPOSITES = {"left": "right", "right": "left", "up": "down", "down": "up"}

_ADVERB = r"(?:\s+\w+ly)?"
_TOWARDS = (
    rf"{_ADVERB}(?:\s+around(?:\s+\w+){{0,3}}?)?(?:\s+from\s+(?:the\s+)?\w+)?(?:\s+(?:to|towards?))?(?:\s+the)?\s+"
)
_SHIFT = r"(?:mov(?:e|es|ing)|truck(?:s|ing)?|track(?:s|ing)?|slid(?:e|es|ing)|doll(?:y|ies|ying))"
_PAN = r"pan(?:s|ning)?"
_ZOOM = r"(?:zoom(?:s|ing)?|doll(?:y|ies|ying))"
_PHRASES = {
    "fixed": r"(?:fixed|static|stationary|locked(?:[- ]off)?)\s+(?:camera|shot)"
    r"|camera\s+(?:(?:is|stays|remains|holds)\s+)?(?:fixed|static|stationary|still)|(?:镜头|相机)(?:固定|静止)|固定(?:镜头|机位)",
    "push_in": rf"(?:push(?:es|ing)?|{_ZOOM}|{_SHIFT}){_ADVERB}\s+(?:in|forwards?)\b|推[近进]|[向往]前(?:推|移)",
    "pull_out": rf"(?:pull(?:s|ing)?|{_ZOOM}|{_SHIFT}){_ADVERB}\s+(?:out|back(?:wards?)?|away)\b"
    "|拉远|[向往]后(?:拉|移)",
}
for _side, _chinese in (("left", "左"), ("right", "右")):
    _PHRASES[f"pan_{_side}"] = rf"(?:{_PAN}|turn(?:s|ing)?){_TOWARDS}{_side}(?:wards?)?\b|{_chinese}摇"
    _PHRASES[f"move_{_side}"] = rf"{_SHIFT}{_TOWARDS}{_side}(?:wards?)?\b|{_chinese}平?移"
    _PHRASES[f"orbit_{_side}"] = rf"(?:orbit|arc)(?:s|ing)?{_TOWARDS}{_side}(?:wards?)?\b|{_chinese}环绕"
for _side, _chinese in (("up", "上"), ("down", "下")):
    _PHRASES[f"tilt_{_side}"] = rf"(?:tilt(?:s|ing)?|{_PAN}){_ADVERB}\s+{_side}(?:wards?)?\b|{_chinese}摇"
_ANY_PHRASE = re.compile("|".join(f"(?<![a-z])(?P<{move}>{phrase})" for move, phrase in _PHRASES.items()))

_CLAUSE_END = re.compile(r"[.;!?。]|\b(?:as|while|where)\b")
_CAMERA = re.compile(r"camera|shot|镜头|相机|机位")
_ONLY_CAMERAS_DO = re.compile(r"pan(?!s? left (?:on|in|by)\b)|zoom|doll")  # but "a pan left on the stove"
_NEGATION = re.compile(r"\b(?:not|no|never|without)\b|n't|不要?[向往]")
# What may stand before an instruction that does not name the camera, and between two instructions.
_LINK = re.compile(
    r"(?:\W|\b(?:\w+ly|an?|the|it|and|then|first|next|back|before|after|that|followed|by|slow|fast|quick|smooth|gentle"
    r"|will|should|is|does|starts?|begins?|to)\b|camera|shot|镜头|相机|先|再|然后|接着|最后|缓慢|缓缓|[向往])*"
)
_BARE_SIDE = re.compile(r"\b(?:then|and)\s+(?:back\s+)?(?:to\s+the\s+)?(left|right|up|down)\b")


def parse_path(path: str) -> tuple[str, ...]:
    """The moves of a `camera_path` such as "pan_left, push in"."""
    moves = tuple(re.sub(r"[\s-]+", "_", part.strip()) for part in re.split(r"[,;>|]", path.lower()) if part.strip())
    for move in moves:
        if move not in MOVES:
            raise ValueError(f"unknown camera move {move!r}; {nearest(move, MOVES)}")
    return moves


def parse_prompt(prompt: str) -> tuple[str, ...]:
    """The moves that a prompt asks of the camera. "A dog moves left" asks for none."""
    moves: list[str] = []
    for clause in _CLAUSE_END.split(unicodedata.normalize("NFKC", prompt).lower()):
        done, instructing = 0, True
        for phrase in _ANY_PHRASE.finditer(clause):
            before = clause[done : phrase.start()]
            lead = _CAMERA.split(before)[-1]
            named = lead != before or _CAMERA.search(phrase[0]) is not None
            only_cameras_do = _ONLY_CAMERAS_DO.match(clause, phrase.start()) is not None
            linked = _LINK.fullmatch(lead) is not None
            about_camera = named or only_cameras_do or (instructing and (linked or "then" in lead.split()[-2:]))
            instructing = about_camera and (linked or only_cameras_do or done > 0 or phrase.lastgroup == "fixed")
            done = phrase.end()
            if instructing and not _NEGATION.search(lead):
                moves.append(str(phrase.lastgroup))
                moves += _reversal(moves[-1], clause[done:])
    return tuple(moves)


def _reversal(move: str, rest: str) -> list[str]:
    """The second move of "pan left, then right"."""
    kind, _, side = move.partition("_")
    bare = _BARE_SIDE.match(re.sub(r"^\W*(?:and\s+(?=then))?", "", rest))
    return [f"{kind}_{bare[1]}"] if bare and _OPPOSITES.get(side) == bare[1] else []


@lru_cache(maxsize=65536)
def instructions(camera_path: str, prompt: str) -> tuple[str, ...]:
    return parse_path(camera_path) or parse_prompt(prompt)


def opposite(move: str) -> str:
    kind, _, side = move.partition("_")
    if side in _OPPOSITES:
        return f"{kind}_{_OPPOSITES[side]}"
    return {"push_in": "pull_out", "pull_out": "push_in"}.get(move, move)


def returns_to_start(moves: tuple[str, ...]) -> bool:
    """Whether the camera leaves, and every move is undone by an opposite one."""
    return any(move != "fixed" for move in moves) and sorted(moves) == sorted(map(opposite, moves))
