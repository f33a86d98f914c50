"""A prompt as a run of short phrases, and what one phrase can say of the camera."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

Link = Literal["start", "comma", "and", "while", "or", "but", "then", "before", "after"]

# Where several stand together, as in ", and then", the one that is listed last is the link.
_LINKS: dict[Link, str] = {
    "comma": r"[,:()\[\]{}【】、|/—–]| - ",
    "and": r"\band\b|[&+]|并且?",
    "while": r"\b(?:while|whilst|as|where|when)\b|的?同时|一边",
    "or": r"\bn?or\b|或者?|还是",
    "but": r"\b(?:but|instead(?! of))\b|但是?|而是",
    "then": r"\b(?:then|finally|afterwards?|after that|followed by|next(?=,| the camera))\b|->|→"
    r"|然后|接着|随后|之后|最后|再",
    "before": r"\bbefore\b",
    "after": r"\bafter\b(?! that)",
}
_ANY_LINK = re.compile("|".join(f"(?P<{link}>{words})" for link, words in _LINKS.items()))
_SENTENCE_END = re.compile(r"[;!?。\n]|\.(?!\d)")
_CAMERA_LABEL = re.compile(r"(camera|镜头|运镜)(?: (?:movement|motion|move|path|work)s?|运动)? ?:")
# "The camera then pans left" is read as "then the camera pans left".
_CAMERA_THEN = re.compile(r"((?:the )?camera |\bit |镜头)(then |finally |随后|接着|再|最后)")
_CAMERA_IN_MID_PHRASE = re.compile(
    r"\bwith (?=the camera \w+ing\b)|(?<=\w) (?=the camera (?:\w+ly )?(?:pans|zooms|cranes|dollies|orbits)\b)"
)


class Phrase(NamedTuple):
    link: Link
    """What joins it to the phrase before."""
    text: str
    opens_sentence: bool


class Statement(NamedTuple):
    """A movement that a phrase speaks of. Whether the camera makes it can depend on the phrases before."""

    move: str | None
    """None for one that has no name among the moves, such as following, or that has no direction."""
    names_camera: bool
    stands_alone: bool = False
    """Its words mean the camera even with no subject, as "zoom in" does and "turn left" does not."""
    by_lens: bool = False
    rest: str = ""


def sentences(prompt: str) -> list[str]:
    """The prompt's sentences in lower case, with plain punctuation and single spaces."""
    text = unicodedata.normalize("NFKC", prompt).lower().replace("’", "'")
    text = re.sub(r"(?<=\w)-(?=\w)|[_*\"“”]", " ", text)
    text = re.sub(r"[^\S\n]+", " ", text)
    text = re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", ",", text)
    text = _CAMERA_LABEL.sub(r"\1 ", text).replace("  ", " ")
    text = _CAMERA_THEN.sub(r"\2\1", text)
    text = _CAMERA_IN_MID_PHRASE.sub(",", text)
    return [sentence.strip() for sentence in _SENTENCE_END.split(text)]


def phrases(prompt: str) -> Iterator[Phrase]:
    for sentence in sentences(prompt):
        links: list[Link] = []
        opens_sentence, position = True, 0
        for found in [*_ANY_LINK.finditer(sentence), None]:
            if text := sentence[position : found.start() if found else None].strip():
                if opens_sentence and set(links) <= {"comma"}:
                    links = []
                yield Phrase(max(links, key=list(_LINKS).index, default="start"), text, opens_sentence)
                links, opens_sentence = [], False
            if found:
                links += [link for link in _LINKS if found[link]]
                position = found.end()
