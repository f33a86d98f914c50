"""Finding what an earlier revision of a metric stored."""

from collections.abc import Iterable


def signature_parts(signature: str) -> dict[str, str]:
    parts = (part.partition(":") for part in signature.split("|")[1:])
    return {name: value for name, _, value in parts}


def is_earlier(signature: str, current: str) -> bool:
    """Whether it is the same metric's under a lower revision or, for a user's metric, under other code."""
    if signature.partition("|")[0] != current.partition("|")[0]:
        return False
    theirs, ours = signature_parts(signature), signature_parts(current)
    if not theirs.get("rev", "").isdecimal():
        return False
    if theirs["rev"] == ours["rev"]:
        return theirs.get("code") != ours.get("code")
    return int(theirs["rev"]) < int(ours["rev"])


def earlier_signatures(stored: Iterable[str], current: str) -> list[str]:
    """The nearest to the current one first."""
    ours = signature_parts(current).items()

    def nearness(signature: str) -> tuple[int, int]:
        theirs = signature_parts(signature)
        return int(theirs["rev"]), len(theirs.items() & ours)

    return sorted((signature for signature in stored if is_earlier(signature, current)), key=nearness, reverse=True)
