"""Running every feature over one decode of a video."""

from collections.abc import Generator, Hashable, Iterable
from concurrent.futures import Future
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
        self.context = context
        self.awaited: int | None = None
        """The index of the frame that it needs next."""
        self._steps = _steps(feature, context, sources)
        self._outcome: Future[Any] = Future()
        self.send(None)  # starts the generator

    def send(self, item: Any) -> None:
        """Gives it a frame or its sender's item, and runs it until it needs the next."""
        if self._outcome.done():
            return
        self.awaited = None
        try:
            self.awaited = self._steps.send(item)
        except StopIteration as end:
            self._outcome.set_result(end.value)
        except Exception as error:
            self._outcome.set_exception(error)

    def result(self) -> Any:
        """What it found; or raises what stopped it."""
        while not self._outcome.done():
            self.send(None)
        return self._outcome.result()


def _steps(feature: Feature, context: Context, sources: dict[str, RunningFeature]) -> Generator[int | None, Any, Any]:
    state = yield from feature.receive(context) if isinstance(feature, Receiver) else feature.watch_frames(context)
    yield None  # until its result is asked for, which with shared passes is after the last video
    if isinstance(feature, DerivedFeature):
        return feature.derive({name: source.result() for name, source in sources.items()}, context)
    return feature.compute(state, context)


class Extraction:
    """Request the features, run the video past them, and then ask each for its result."""

    def __init__(self, timeline: Timeline, root: Path, infer: Infer, compare: Compare | None = None) -> None:
        self._timeline, self._root, self._infer = timeline, root, infer
        self._compare = compare or SharedPasses(infer).compare
        self._running: dict[tuple[Hashable, tuple[int, ...]], RunningFeature] = {}

    def request(self, feature: Feature, sampled: Iterable[int]) -> RunningFeature:
        """Equal features on the same frames run once. Indices outside the video are passed over."""
        indices = tuple(sorted(int(index) for index in sampled if 0 <= index < self._timeline.frame_count))
        key = identity(feature), indices
        if key not in self._running:
            wanted = feature.sources() if isinstance(feature, DerivedFeature) else {}
            sources = {name: self.request(source, indices) for name, source in wanted.items()}
            context = Context(self._root, self._timeline, indices, self._infer, self._compare)
            self._running[key] = RunningFeature(feature, context, sources)
            if isinstance(feature, Receiver):
                self.request(feature.sender, indices).context.receivers.append(self._running[key].send)
        return self._running[key]

    def run(self, video: Video) -> Decoded:
        count = width = height = 0
        for index, pixels in enumerate(video.decode()):
            count += 1
            watchers = [watcher for watcher in self._running.values() if watcher.awaited == index]
            if index == 0 or watchers:
                rgb = pixels()
                if index == 0:
                    height, width = rgb.shape[:2]
                frame = Frame(index, resize(rgb, width, height), self._timeline.time(index))
                for watcher in watchers:
                    while watcher.awaited == index:  # it may ask for a frame twice
                        watcher.send(frame)
        return Decoded(count, width, height)
