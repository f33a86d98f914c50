"""One forward pass for all the videos that are compared with one picture, such as a frame of their reference."""

import hashlib
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.features.base import Infer
from worldatlas.metrics.networks.catalogue import Weights

# With these limits on pictures, a worker that runs LPIPS and the default networks on 1080p stays within 2 GiB.
_MOST_WAITING_BYTES = 144 << 20
_FULL_PASS_BYTES = 22 << 20  # nine frames of 720p, or four of 1080p
_FULL_PASS_ANSWERS = 8  # where a reference stands still, all its frames would join one pass


class _Pass(NamedTuple):
    weights: Weights
    pictures: list[np.ndarray]
    """The shared one first."""
    answers: list[Future]

    @property
    def nbytes(self) -> int:
        return sum(picture.nbytes for picture in self.pictures)


class SharedPasses:
    """The videos are decoded one after another, and their pictures wait here for the last, while there is room."""

    def __init__(self, infer: Infer) -> None:
        self.more_videos_follow = False
        self._infer = infer
        self._waiting: dict[Hashable, _Pass] = {}

    def compare(self, weights: Weights, shared: np.ndarray, own: np.ndarray) -> Callable[[], np.ndarray]:
        """Gives a function for the answer, which a feature calls in `compute`.

        The network's item is a stack of `shared` and of each video's `own`, and its row has an answer for each video.
        """
        key = weights, shared.shape, own.shape, hashlib.sha256(shared.tobytes()).digest()
        joined = self._waiting.setdefault(key, _Pass(weights, [shared], []))
        joined.pictures.append(own)
        answer: Future[np.ndarray] = Future()
        joined.answers.append(answer)
        is_full = joined.nbytes > _FULL_PASS_BYTES or len(joined.answers) == _FULL_PASS_ANSWERS
        is_crowded = sum(waiting.nbytes for waiting in self._waiting.values()) > _MOST_WAITING_BYTES
        if is_full or is_crowded or not self.more_videos_follow:
            self._run(self._waiting.pop(key))

        def result() -> np.ndarray:
            while self._waiting:
                self._run(self._waiting.popitem()[1])
            return answer.result()

        return result

    def _run(self, joined: _Pass) -> None:
        weights, (shared, *pictures), answers = joined
        try:
            (rows,) = self._infer(weights, np.stack(joined.pictures)[None])
            answered = list(zip(answers, rows, strict=True))
        except Exception as error:
            if len(answers) == 1:
                answers[0].set_exception(error.with_traceback(None))  # its frames would keep the pictures alive
                return
            for picture, answer in zip(pictures, answers, strict=True):  # one video's picture must not fail the others
                self._run(_Pass(weights, [shared, picture], [answer]))
        else:
            for answer, row in answered:
                answer.set_result(row)
