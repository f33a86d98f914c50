"""What an English phrase says of the camera. Every pattern is matched from the phrase's first word."""

import re

from worldatlas.metrics.prompts.phrases import Statement


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


def _verbs(stems: str) -> str:
    """Every present form of each verb."""
    forms = []
    for stem in stems.split():
        forms += [stem, f"{stem}e?s", f"{stem.removesuffix('e')}ing", f"{stem}{stem[-1]}ing", f"{stem[:-1]}ies"]
    return rf"{_any_of(' '.join(forms))}\b"


# Adverbs are listed, as "Emily" and "butterfly" end like them.
_MANNER = _any_of(
    "slow(?:ly)? smooth(?:ly)? gentl[ey] quick(?:ly)? fast rapid(?:ly)? steady steadily gradual(?:ly)? slight(?:ly)? "
    "subtl[ey] swift(?:ly)? sudden(?:ly)? continuous(?:ly)? dramatic(?:ally)? cinematic(?:ally)? graceful(?:ly)? "
    "horizontal(?:ly)? vertical(?:ly)? lateral(?:ly)? sideways straight very further simultaneously again"
)
_HELPING = _any_of("first initially now also just only please will should must is keeps?") + "(?! person)"
_PHASE = r"(?:begins?|starts?|continues?|ends?)(?: to| by| with an?)?|(?:does|makes|performs) an?|360(?: ?degree|°)?"
_BEFORE_VERB = rf"(?:(?:{_MANNER}|{_HELPING}|{_PHASE}) )*"
_AFTER_VERB = rf"(?: the camera)?(?: {_MANNER}| (?:by )?\d+ ?(?:degrees?|°))*"

_KIND_OF_SHOT = rf"(?:(?:{_MANNER}|handheld|drone|aerial|crane|wide|tracking|virtual|first person|fpv|pov) )"
# A drone is a thing in the picture, unless we see through its eyes.
_FIRST_PERSON = (
    rf"(?:(?:from|in) )?(?:an? |the )?{_KIND_OF_SHOT}*"
    r"(?:first person (?:view|perspective|point of view|footage|video|shot|camera)|first person(?=$| \w+ing\b)"
    r"|(?:fpv|pov)(?: drone)?(?: view| footage| video| shot| camera)?|(?:drone|dashcam) (?:view|footage))"
    r"(?: of(?: a person| someone)?(?= \w+ing\b))?"
)
_CAMERA = (
    rf"(?:(?P<first_person>{_FIRST_PERSON})|(?:the |our )?{_KIND_OF_SHOT}*camera(?: (?:movement|motion)(?= is))?"
    rf"|the (?:view|viewpoint|shot|lens)|(?:an? )?{_KIND_OF_SHOT}+(?:shot|view))"
)
_SUBJECT = re.compile(rf"{_BEFORE_VERB}(?:(?P<camera>{_CAMERA}) |(?P<article>an? )|it |we )?{_BEFORE_VERB}")
CAMERA_ALONE = re.compile(_CAMERA)

_TURN = _verbs("pan turn rotate swivel pivot swing sweep look yaw")
_TRAVEL = _verbs(
    "move truck track slide dolly glide drift shift travel fly strafe crab translate walk step run drive ride float"
)
_CIRCLE = _verbs("orbit arc circle revolve")
_SPIN = _verbs("roll rotate spin")
_OBJECT = r"(?: (?!from |to |on |in )\w+){0,4}?"


def _towards(side: str) -> str:
    route = rf"(?: (?:across|over|along|past){_OBJECT}(?= to | from ))?(?: back)?(?: from (?:the )?\w+| left| right)??"
    # In "moves right behind him", "right" is no direction.
    emphasis = r"(?! (?:behind|up|down|through|into|onto|next|above|below|in front)\b)" if side == "right" else ""
    direction = rf"(?: (?:to|towards?)(?: the| its)? {side}| {side}(?:wards?)?{emphasis})\b(?! to (?:left|right))"
    return _AFTER_VERB + route + direction


# "Moves in a circle" and "moves out of focus" go neither in nor out.
_DIRECTION_ENDS = rf"(?=$| (?:on|onto|to|towards?|from|over|above|through|closer?|revealing|{_MANNER})\b(?! motion))"
_ZOOM = _verbs("zoom")
# Clockwise is a roll to the right and, seen from above, an orbit to the left.
_CLOCKWISE = r"(?: in an?)? (?:clockwise|cw)\b(?: direction)?"
_ANTICLOCKWISE = r"(?: in an?)? (?:(?:counter|anti) ?clockwise|ccw)\b(?: direction)?"
# "Moves down the street" and "walks up to the door" stay level.
_STAYS_LEVEL = r"(?! (?:the|an?|close|to (?:the|an?|him|her|them|it))\b)"


def _orbit(side: str, sense: str) -> str:
    circles = rf"{_CIRCLE}{_OBJECT}(?:{_towards(side)}|(?<!counter)(?<!anti){sense})"
    return rf"{circles}|(?:{_TURN}|{_TRAVEL}|{_SPIN}){_AFTER_VERB}(?:{sense}|{_towards(side)}) around\b(?! its)"


def _roll(side: str, sense: str) -> str:
    return rf"{_SPIN}{_AFTER_VERB}{sense}|{_verbs('roll')}{_towards(side)}"


def _vertical(side: str, verbs: str) -> str:
    travels = rf"(?:{_TRAVEL}|{_verbs('go')}){_AFTER_VERB}(?: back)? {side}(?:wards?)?\b{_STAYS_LEVEL}"
    by_crane = rf"{_verbs('crane boom jib pedestal')}{_AFTER_VERB}(?: back)? {side}(?:wards?)?\b"
    return rf"{travels}|{by_crane}|{_verbs(verbs)}(?! (?:the|an?|its) (?!camera)){_AFTER_VERB}(?: {side}(?:wards?)?\b)?"


_MOVES = {
    "orbit_left": _orbit("left", _CLOCKWISE),
    "orbit_right": _orbit("right", _ANTICLOCKWISE),
    "orbit": rf"{_CIRCLE}(?! (?:up|down|over|back|in|out)(?:wards?)?\b)",
    "roll_left": _roll("left", _ANTICLOCKWISE),
    "roll_right": _roll("right", _CLOCKWISE),
    "move_up": _vertical("up", "rise ascend lift raise elevate"),
    "move_down": _vertical("down", "descend lower sink"),
    **{f"pan_{side}": rf"{_TURN}{_towards(side)}|{side}ward pan\b" for side in ("left", "right")},
    **{f"move_{side}": rf"{_TRAVEL}{_towards(side)}" for side in ("left", "right")},
    **{
        f"tilt_{side}": rf"{_verbs('tilt pitch')}{_AFTER_VERB}(?: back)? {side}(?:wards?)?\b"
        rf"|{_TURN}{_AFTER_VERB}(?: back)? {side}(?:wards?)?\b(?! (?:the|a) )"
        for side in ("up", "down")
    },
    "push_in": rf"(?:{_ZOOM}|{_verbs('dolly push')}){_AFTER_VERB}(?: back)? (?:in|into|forwards?|closer|towards?)\b"
    rf"|{_TRAVEL}{_AFTER_VERB} (?:(?:forwards?|ahead|closer|towards?)\b|in{_DIRECTION_ENDS})|{_verbs('advance')}",
    "pull_out": rf"(?:{_ZOOM}|{_verbs('dolly pull')}){_AFTER_VERB} (?:back out|out|back|backwards?|away)\b"
    rf"|{_TRAVEL}{_AFTER_VERB} (?:(?:backwards?|away)\b|(?:back|out){_DIRECTION_ENDS})|{_verbs('retreat')}",
}
_ANY_MOVE = re.compile("|".join(f"(?P<{move}>{pattern})" for move, pattern in _MOVES.items()))
# "Rotates around the vase" is an orbit. "Moves around the room" is one only if a side or a sense follows.
_AROUND = re.compile(
    rf"^(?:{_verbs('rotate spin swing')}{_AFTER_VERB} around(?= (?!its)\w)"
    rf"|(?:{_TURN}|{_TRAVEL}){_AFTER_VERB} around(?= .*(?:left|right|clockwise)))"
)
# In "wide shot, rising smoke" it is the smoke that rises.
_ADJECTIVE = re.compile(
    rf"\w+ing (?!(?:{_MANNER}|(?:left|right|up|down|back|for|in|out|to)(?:wards?)?|ahead|closer|away|(?:anti)?clockwise"
    r"|counter|the|an?|its|shot|around|above|over|across|along|past|through|into|onto|from|off|on|at|by|with|\d+)\b)"
)
# Whoever walks or flies through a place faces the way that they go.
_ONWARDS = re.compile(rf"{_TRAVEL}{_AFTER_VERB} (?:through|along|into|down (?:the|an?))\b")
_OTHER_MOVEMENT = re.compile(
    rf"{_TURN}|{_TRAVEL}|{_CIRCLE}|{_SPIN}|(?!following)"
    + _verbs("tilt zoom push pull rise ascend descend lower lift crane boom soar fall drop follow approach dive cut go")
)

_UNMOVING = (
    r"(?:(?:completely|perfectly|entirely|totally) )?(?:fixed|static|stationary|still|motionless|locked(?: off)?)"
)
# A camera that is fixed on a runner, or to a car, moves with them.
_STAYS_PUT = r"(?=$| (?:of|on a tripod|throughout|in place|for|the (?:whole|entire)|at all)\b)"
_HELD = re.compile(
    rf"(?:(?:stays?|remains?|remaining|holds?|held|stands?|kept|be) )*{_UNMOVING}{_STAYS_PUT}"
    rf"|(?:does not|doesn't|never|not) (?:moves?|moving){_STAYS_PUT}"
)
_FIXED_CAMERA = re.compile(
    rf"(?:.* )?(?:from|with|by) an? (?:fixed|static|stationary) camera$"
    rf"|(?:an? |the |use an? )?(?!still){_UNMOVING} {_KIND_OF_SHOT}*(?:camera(?: shot| view)?|shot)\b"
    r"(?! (?:on|mounted|attached) (?!a tripod))|(?:an? )?(?:static|fixed|stationary) view\b"
    rf"|(?:.* with |there is )?no camera (?:movement|motion)s?\b|(?:keep|hold) the camera {_UNMOVING}{_STAYS_PUT}"
    rf"|(?:do not|don't) move the camera{_STAYS_PUT}"
)

# With no subject: "pull back to reveal" but not "pull back the curtain", nor "a pan left on the stove".
_CAMERA_WORK = re.compile(
    rf"(?:pan|panning|\w+ward pan)\b(?! left (?:on|in|by|at|behind|out|unattended|to (?:dry|soak|cool))\b)"
    rf"|(?:zoom|dolly|dollying)\b|zooming (?:in on|out to|out from|(?:in|out)$)"
    rf"|(?:(?:push|pull|tilt){_AFTER_VERB} \w+|(?:truck|orbit|arc){_AFTER_VERB} (?:left|right)"
    rf"|(?:cranes?|craning|boom|jib|pedestal){_AFTER_VERB} (?:up|down)(?:wards?)?){_DIRECTION_ENDS}"
    r"|orbits? (?:around|the|(?:counter|anti)? ?clockwise)\b|(?:orbit(?:ing)?|arc) shot\b"
)
_BARE_DIRECTION = re.compile(
    rf"(?:{_MANNER} )*(?:(?:back )?(?:to the )?(left|right|up|down|in|out|forth|forward|backward)(?:wards?)?"
    rf"|(back)(?: to the start)?)(?: {_MANNER})*"
)

NEGATION = re.compile(
    r"\b(?:not|no|never|neither|without|avoid\w*|cannot|dont|negative|if|instead of|rather than)\b|n't"
)
# A phrase with no subject of its own, as in "pans left, revealing a lake, then tilts up".
ASIDE = re.compile(rf"(?:{_MANNER} )*(?:\w+ing|to|{_MANNER}$|pauses|stops)\b")
OTHER_SUBJECT = re.compile(r"\b(?:who|which|that)\b")
EXCEPTION = re.compile(r"\b(?:except|but|only|apart from|aside from|other than|until|then)\b")
NO_MOTION = re.compile(
    r"(?:absolutely )?nothing (?:in the \w+ )?(?:moves|is moving|should move)(?: at all| in the \w+)?"
    r"|(?:.* with |there is )?no (?:motion|movement)(?: at all| whatsoever| in the \w+)?"
    rf"|(?:everything|the (?:whole |entire )?(?:scene|image|picture|video)) (?:is|stays|remains) {_UNMOVING}"
    r"|an? (?:(?:completely|perfectly|entirely|totally) (?:still|static|motionless) (?:scene|image)|freeze frame)\b.*"
)

_CALM = _any_of("tranquil serene quiet peaceful calm silent single")
_STILL = _any_of("still static motionless frozen unmoving")
STILL_PICTURE = re.compile(
    rf"(?:^|[,:] ?)(?:(?:in|as) )?(?:an? |one )?(?:{_CALM},? )*"
    rf"(?:{_STILL},? (?:{_CALM} )?(?:frame|image|picture|photo(?:graph)?|tableau)s?|freeze frame|static (?:view|scene))"
    r"(?=$|[,:]| (?:of|on|showing|shows|with)\b)"
    rf"|^(?:in )?an? (?:{_CALM},? )+tableau\b|\b(?:frozen|suspended) in time\b|\btime (?:stands still|is frozen)\b"
)
FROZEN_ACTION = re.compile(r", ?(?:all )?(?:frozen|suspended) in time$")
ACTION = re.compile(
    r"\b(?:time ?lapse|slow motion|to life|animated?|bustling|busy|traffic|cross(?:es|ing)|pass(?:es|ing)\b"
    r"|(?:rain|snow|leaves|water) (?:falls?|falling))\b|\b"
    + _verbs(
        "move walk stroll run jog drive ride cycle fly soar swim sail dance jump leap climb play eat drink talk speak "
        "sing cook chase race spin rotate roll flow pour splash crash ripple sway flutter flicker burn swirl billow "
        "blow melt explode"
    )
)


def statement(text: str) -> Statement | None:
    # "No camera movement" is a request, and "not filmed with a static camera" is a denial.
    is_denied = NEGATION.search(re.sub(r"no camera|(?:not|n't) move", "", text))
    if _FIXED_CAMERA.match(text) and not is_denied:
        return Statement("fixed", names_camera=True)
    subject = _SUBJECT.match(text)
    assert subject, "every part of the pattern is optional"
    action = text[subject.end() :]
    moves_the_camera = re.match(r"(?!look)\w+ the camera\b", action)
    names_camera = bool(subject["camera"] or moves_the_camera)
    if _HELD.match(action):
        return Statement("fixed", names_camera)
    if not names_camera and _ADJECTIVE.match(action):
        return None
    if subject["first_person"] and (onwards := _ONWARDS.match(action)):
        return Statement("push_in", names_camera, rest=action[onwards.end() :])
    stands_alone = bool(_CAMERA_WORK.match(action))
    action = _AROUND.sub("orbit around", action)
    if found := _ANY_MOVE.match(action):
        if subject["article"] and not stands_alone:
            return None
        return Statement(found.lastgroup, names_camera, stands_alone, action.startswith("zoom"), action[found.end() :])
    if _OTHER_MOVEMENT.match(action) and not subject["article"]:
        return Statement(None, names_camera, stands_alone=bool(re.match(r"(?:pan|zoom|dolly) (?!left|of)", action)))
    return None


def is_about_camera(text: str) -> bool:
    subject = _SUBJECT.match(f"{text} ")
    return bool(subject and subject["camera"])


def bare_direction(text: str) -> str | None:
    """The "right" of "pan left, then right"."""
    found = _BARE_DIRECTION.fullmatch(text)
    return found and (found[1] or found[2])
