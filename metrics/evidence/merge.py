"""The union of evidence folders, whatever their order."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.evidence.store import Key, Store, same_subject
from worldatlas.metrics.files import read_text
from worldatlas.metrics.networks.catalogue import Weights

# Two machines may differ by this much on one video, and still agree.
_SAME_SCORE = 5e-4


class Merged(NamedTuple):
    rows: int
    to_rescore: int
    """Cases whose rows disagreed and were dropped: the video on disk decides, at the next `evaluate`."""


def merge(evidence: Evidence, others: Sequence[Store]) -> Merged:
    stores = [evidence.store, *others]
    for store in stores:
        store.recover()
    with evidence.store.locked():
        keys = sorted({key for store in stores for key in store.keys()})  # noqa: SIM118
        digests = _weight_digests(stores)
        # A dry pass first, so that a refusal leaves everything as it was.
        if conflicts := [conflict for key in keys for conflict in _union(evidence, stores, key)[2]]:
            raise InputError(*conflicts)
        rows = to_rescore = 0
        for key in keys:
            kept, dropped, _ = _union(evidence, stores, key)
            evidence.store.write(key, kept)
            rows, to_rescore = rows + len(kept), to_rescore + dropped
    evidence.store.remember_weights(digests)
    for run in (path for store in others for path in store.root.glob("runs/*.json")):
        evidence.store.record_run(json.loads(read_text(run)))
    return Merged(rows, to_rescore)


def _weight_digests(stores: Sequence[Store]) -> dict[Weights, str]:
    seen: dict[Weights, tuple[str, Store]] = {}
    for store in stores:
        for weights, digest in store.weight_digests().items():
            first, holder = seen.setdefault(weights, (digest, store))
            if first != digest:
                raise InputError(
                    f"{holder.root} and {store.root} were scored with different weights as {weights.source}"
                )
    return {weights: digest for weights, (digest, _) in seen.items()}


def _union(evidence: Evidence, stores: Sequence[Store], key: Key) -> tuple[list[Row], int, list[str]]:
    claims: dict[str, list[tuple[Row, Store]]] = defaultdict(list)
    for store in stores:
        for row in store.rows(key):
            claims[row.sample_id].append((row, store))
    kept, dropped, conflicts = [], 0, []
    for sample_id, claimed in claims.items():
        rows = [row for row, _ in claimed]
        winner = _agreed(rows)
        on_disk = None if winner else evidence.video_hashes(key.suite, key.model).get(sample_id)
        if on_disk:
            winner = _agreed([row for row in rows if row.video_sha256 == on_disk])
        if winner:
            kept.append(winner)
        elif on_disk:
            dropped += 1
        else:
            sides = " and ".join(
                f"{store.root / key.path} (video {row.video_sha256[:12]}, score {row.score})" for row, store in claimed
            )
            conflicts.append(f"{sample_id}: {sides} disagree, and the video is not here to decide")
    return kept, dropped, conflicts


def _agreed(rows: list[Row]) -> Row | None:
    """The row that stands for all of these, if they agree."""
    if len(rows) < 2:
        return rows[0] if rows else None
    if not all(same_subject(row, rows[0]) for row in rows):
        return None
    # Our own rescoring outranks a report, and any result outranks a passing error.
    best = min((row.will_retry, bool(row.self_reported)) for row in rows)
    peers = [row for row in rows if (row.will_retry, bool(row.self_reported)) == best]
    scores = [row.score or 0.0 for row in peers]
    if len({(row.status, row.verdict) for row in peers}) > 1 or max(scores) - min(scores) > _SAME_SCORE:
        return None
    return min(peers, key=Row.line)
