"""The weights that a set of metrics needs: which are here, what their digests are, and why the rest are not."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import InputError, WeightsError
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.networks.catalogue import network_of
from worldatlas.metrics.networks.definition import Network, Weights
from worldatlas.metrics.networks.weights import fetch, find, tensor_digest


class WeightFiles:
    def __init__(
        self, metrics: Iterable[Metric], root: Path, hashes: Hashes, remembered: Mapping[Weights, str]
    ) -> None:
        self._hashes = hashes
        self.files: dict[Weights, Path] = {}
        self.digests: dict[Weights, str] = {}
        self.problems: dict[Weights, str] = {}
        for weights in _needed(metrics):
            if digest := remembered.get(Weights(weights.network, weights.public_name)):
                self.digests[weights] = digest
            if path := find(weights, root):
                self._take(weights, path)

    def fetch(self, metric: Metric) -> bool:
        """Get what the metric lacks, asking once for each file. True if it can now run."""
        for weights in metric.networks():
            if weights not in self.files and weights not in self.problems:
                self._take(weights, None)
        return self.has(metric)

    def has(self, metric: Metric) -> bool:
        return all(weights in self.files for weights in metric.networks())

    def problem(self, metric: Metric) -> str:
        return next(self.problems[weights] for weights in metric.networks() if weights in self.problems)

    def signature(self, metric: Metric) -> str | None:
        """None until the digest of its weights is known."""
        return metric.signature(self.digests) if all(weights in self.digests for weights in metric.networks()) else None

    def _take(self, weights: Weights, path: Path | None) -> None:
        try:
            path = (path or fetch(weights)).absolute()
            kind = f"{weights.network}:{network_of(weights).tensors}"
            self.digests[weights] = self._hashes.of(path, partial(tensor_digest, weights), kind)
            self.files[weights] = path
        except WeightsError as error:
            self.problems[weights] = str(error)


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
