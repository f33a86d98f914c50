"""Whether a prompt names something that CLIP could look for in a video."""

import math
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from worldatlas.metrics.sampling import spread

NOUNS_FILE = Path(__file__).with_name("concrete_nouns.txt")
_CAPTIONS_FILE = Path(__file__).with_name("captions.txt")
# These describe how a video is shot, or are names and function words that happen to be nouns too.
_NOT_A_SUBJECT = frozenset(
    """
    camera cam lens pan dolly truck crane drone gimbal tripod pedestal boom arc rig handheld slider track sweep
    video film movie clip footage frame picture image photo photograph photography screen canvas render pixel
    background backdrop foreground surface ground object thing subject character viewer observer player director
    light lighting glow grain filter focus perspective environment world scenery landscape surroundings structure
    masterpiece art artwork texture model engine octane ray resolution studio key keyboard mouse cinema
    who someone somebody has may might can will don does nan max air material element color colour
    facing stay stand step mark remains work dive fall output seed
    """.split()  # noqa: SIM905
)
# The log odds against English. English captions of a few words reach 11, and foreign sentences 13 and more.
_FOREIGN_LOG_ODDS = 12
_PASSAGE_WORDS = 40  # with their punctuation, these fit in CLIP's 77 tokens


@lru_cache(maxsize=65536)
def why_unchecked(prompt: str) -> Literal["not_english", "no_subject"] | None:
    """Why a video cannot be held to the prompt, or None if it can. Doubt gives a reason, so no honest video loses."""
    if not prompt.strip():
        return "no_subject"
    import py3langid  # slow to load

    log_likelihoods = dict(py3langid.rank(prompt.lower()))
    if max(log_likelihoods.values()) - log_likelihoods["en"] > _FOREIGN_LOG_ODDS:
        return "not_english"
    return None if any(map(_is_concrete, re.findall(r"[^\W\d_]+", prompt.lower()))) else "no_subject"


def _is_concrete(word: str) -> bool:
    forms = {word, word.removesuffix("s"), re.sub(r"(?<=[sxh])es$", "", word), re.sub(r"ies$", "y", word)}
    return forms.isdisjoint(_NOT_A_SUBJECT) and not forms.isdisjoint(_concrete_nouns())


@cache
def _concrete_nouns() -> frozenset[str]:
    return frozenset(NOUNS_FILE.read_text(encoding="utf-8").split())


def passages(prompt: str) -> tuple[str, ...]:
    """Runs of words that cover the prompt. They overlap, so that the last is not a mere tail of remarks on style."""
    words = prompt.split()
    count = math.ceil(len(words) / _PASSAGE_WORDS)
    starts = spread(max(1, len(words) - _PASSAGE_WORDS + 1), count)
    return tuple(" ".join(words[start : start + _PASSAGE_WORDS]) for start in starts)


@cache
def unrelated_captions() -> tuple[str, ...]:
    return tuple(_CAPTIONS_FILE.read_text(encoding="utf-8").splitlines())
