"""Running every feature over one decode of a video."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from worldatlas.metrics.features.base import Compare, Context, DerivedFeature, Feature, Frame, Infer, Receiver, identity
from worldatlas.metrics.features.shared_passes import SharedPasses
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.media.video import Video
from worldatlas.metrics.sampling import Timeline


class Decoded(NamedTuple):
    frame_count: int
    width: int
    height: int


class RunningFeature:
    """A feature with its state for one video. Its error stops the metrics that need it, and no others."""

    def __init__(self, feature: Feature, context: Context, sources: dict[str, "RunningFeature"]) -> None:
        self._feature, self.context, self._sources = feature, context, sources
        self._error: Exception | None = None
        self._found: list[Any] = []
        with self._keeping_the_error():
            self._state = feature.start(context)

    def wants(self, index: int) -> bool:
        return not self._error and self._feature.wants(self._state, index)

    def update(self, item: Any) -> None:
        take = self._feature.receive if isinstance(self._feature, Receiver) else self._feature.update
        if not self._error:
            with self._keeping_the_error():
                take(self._state, item)

    def result(self) -> Any:
        """What it found; or raises what stopped it."""
        if not (self._found or self._error):
            with self._keeping_the_error():
                self._found.append(self._compute())
        if self._error:
            raise self._error
        return self._found[0]

    @contextmanager
    def _keeping_the_error(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._error = error

    def _compute(self) -> Any:
        if isinstance(self._feature, DerivedFeature):
            found = {name: source.result() for name, source in self._sources.items()}
            return self._feature.derive(found, self.context)
        return self._feature.compute(self._state, self.context)


class Extraction:
    """Request the features, run the video past them, and then ask each for its result."""

    def __init__(self, timeline: Timeline, root: Path, infer: Infer, compare: Compare | None = None) -> None:
        self._timeline, self._root, self._infer = timeline, root, infer
        self._compare = compare or SharedPasses(infer).compare
        self._running: dict[tuple[Hashable, tuple[int, ...]], RunningFeature] = {}
        self._watchers: dict[int, list[RunningFeature]] = defaultdict(list)

    def request(self, feature: Feature, indices: tuple[int, ...]) -> RunningFeature:
        """Equal features on the same frames run once."""
        key = identity(feature), indices
        if key not in self._running:
            wanted = feature.sources() if isinstance(feature, DerivedFeature) else {}
            sources = {name: self.request(source, indices) for name, source in wanted.items()}
            context = Context(self._root, self._timeline, indices, self._infer, self._compare)
            self._running[key] = RunningFeature(feature, context, sources)
            if isinstance(feature, Receiver):
                self.request(feature.sender, indices).context.receivers.append(self._running[key].update)
            for index in indices:
                self._watchers[index].append(self._running[key])
        return self._running[key]

    def run(self, video: Video) -> Decoded:
        count = width = height = 0
        for index, pixels in enumerate(video.decode()):
            count += 1
            watchers = [watcher for watcher in self._watchers.get(index, ()) if watcher.wants(index)]
            if index == 0 or watchers:
                rgb = pixels()
                if index == 0:
                    height, width = rgb.shape[:2]
                frame = Frame(index, resize(rgb, width, height), self._timeline.time(index))
                for watcher in watchers:
                    watcher.update(frame)
        return Decoded(count, width, height)
