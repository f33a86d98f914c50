"""The weights that a set of metrics needs: which are here, what their digests are, and why the rest are not."""

from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import InputError, WeightsError
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.files import file_stamp
from worldatlas.metrics.networks.catalogue import Network, Weights, network_of
from worldatlas.metrics.networks.weights import check_activation, digested_files, fetch, find, tensor_digest


class WeightFiles:
    def __init__(
        self, metrics: Iterable[Metric], root: Path, hashes: Hashes, remembered: Mapping[Weights, str]
    ) -> None:
        self._root, self._hashes, self._remembered = root, hashes, remembered
        self._stamps: dict[Weights, Hashable] = {}
        self._asked_for: set[Weights] = set()
        self.files: dict[Weights, Path] = {}
        self.digests: dict[Weights, str] = {}
        self.problems: dict[Weights, str] = {}
        self.look_for(metrics)

    def look_for(self, metrics: Iterable[Metric]) -> None:
        """Take in what this machine has for these metrics. A file is read again only once it has changed."""
        for weights in _needed(metrics):
            path = find(weights, self._root)
            if self._stamps.get(weights) == _stamp(weights, path):
                continue
            self._asked_for.discard(weights)
            if digest := self._remembered.get(Weights(weights.network, weights.public_name)):
                self.digests[weights] = digest
            self._take(weights, path)

    def fetch(self, metric: Metric) -> bool:
        """Get what the metric lacks, asking once for each file. True if it can now run."""
        for weights in metric.networks():
            if weights not in self.files and weights not in self._asked_for:
                self._asked_for.add(weights)
                self._fetch(weights)
        return self.has(metric)

    def has(self, metric: Metric) -> bool:
        return all(weights in self.files for weights in metric.networks())

    def problem(self, metric: Metric) -> str:
        return next(self.problems[weights] for weights in metric.networks() if weights in self.problems)

    def signature(self, metric: Metric) -> str | None:
        """None until the digest of its weights is known."""
        return metric.signature(self.digests) if all(weights in self.digests for weights in metric.networks()) else None

    def _fetch(self, weights: Weights) -> None:
        try:
            if weights not in self.problems:
                self._take(weights, fetch(weights))
            if weights in self.problems and not weights.is_file:  # the hub's cache may hold a damaged copy
                self._take(weights, fetch(weights, suspect=find(weights, self._root)))
        except WeightsError as error:
            refusal = self.problems.get(weights)
            self.problems[weights] = f"{refusal}, and {error}" if refusal else str(error)

    def _take(self, weights: Weights, path: Path | None) -> None:
        self._stamps[weights] = _stamp(weights, path)
        self.files.pop(weights, None)
        self.problems.pop(weights, None)
        if path is None:
            return
        path = path.absolute()
        # Hashes watches one file. A folder's others, what is read and what it must be go into the question.
        network = network_of(weights)
        question = f"{network.name}:{network.tensors}:{network.digest}:{weights.source}:{_files_stamp(weights, path)}"
        try:
            digest = self._hashes.of(path, partial(_digest_once, weights, question), question)
            check_activation(weights, path, digest)
        except WeightsError as error:
            self.problems[weights] = str(error)
        else:
            self.files[weights], self.digests[weights] = path, digest


def _digest_once(weights: Weights, question: str, path: Path) -> str:
    """Once for all of a user's benchmarks, by a note in the folder that the hub's cache has for other libraries."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    hashes = Hashes(Path(HF_ASSETS_CACHE) / "worldatlas")
    digest = hashes.of(path, partial(tensor_digest, weights), question)
    hashes.save()
    return digest


def _stamp(weights: Weights, path: Path | None) -> Hashable:
    return (network_of(weights), path.absolute(), _files_stamp(weights, path)) if path else "absent"


def _files_stamp(weights: Weights, path: Path) -> str:
    return file_stamp([file.stat() for file in digested_files(weights, path) if file.exists()])


def _needed(metrics: Iterable[Metric]) -> set[Weights]:
    """Digests are filed under a network's name, so two networks may not share one."""
    needed = set()
    by_name: dict[str, Network] = {}
    for metric in metrics:
        for weights in metric.networks():
            if by_name.setdefault(weights.network, network_of(weights)) != network_of(weights):
                raise InputError(f"{metric.id}: another network is named {weights.network!r}; rename this one")
            needed.add(weights)
    return needed
