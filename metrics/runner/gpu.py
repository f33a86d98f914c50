"""Workers decode on the cores; their networks run here, batched across videos, on every GPU."""

import re
import threading
from collections.abc import Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np

from worldatlas.metrics.runner.job import NetworkFile, run_locally
from worldatlas.metrics.runner.settings import warn_once

# 96 frames for CLIP, or 18 anchors for VGG19 at 512 pixels, whose activations then take about 4 GB.
BATCH_BYTES = 96 * 224 * 224 * 3
_FAULTS_TO_RETIRE = 3


@dataclass(eq=False)
class _Request:
    network: NetworkFile
    batch: np.ndarray
    answer: Future = field(default_factory=Future)
    """The vectors; or None, once no device is left to try."""
    failed_on: set[str] = field(default_factory=set)

    @property
    def kind(self) -> Hashable:
        """Requests of one kind can share a forward pass."""
        return self.network, self.batch.shape[1:], self.batch.dtype


class Batcher:
    """A thread for each device takes all the waiting requests that fit one forward pass.

    A device's fault costs no video: a batch that does not fit is halved, what still fails goes to another device and
    at last to the CPU, and a device that keeps failing is retired.
    """

    def __init__(self, devices: Sequence[str]) -> None:
        self._waiting: list[_Request] = []
        self._working = set(devices)
        self._largest_batches: dict[tuple[str, Hashable], int] = {}
        self._changed = threading.Condition()
        self._cpu = threading.Lock()
        self._closed = False
        self._threads = [threading.Thread(target=self._serve, args=[device], daemon=True) for device in devices]
        for thread in self._threads:
            thread.start()

    def __call__(self, network: NetworkFile, batch: np.ndarray) -> np.ndarray:
        request = _Request(network, batch)
        self._queue([request])
        if (vectors := request.answer.result()) is not None:
            return vectors
        with self._cpu:  # one pass at a time, as each uses every core
            return run_locally(network, batch, "cpu")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _queue(self, requests: list[_Request]) -> None:
        with self._changed:
            everything, self._waiting = self._waiting + requests, []
            for request in everything:
                if self._working - request.failed_on:
                    self._waiting.append(request)
                else:
                    request.answer.set_result(None)
            self._changed.notify_all()

    def _serve(self, device: str) -> None:
        faults = 0
        while taken := self._take(device):
            fault = self._answer(taken, device)
            faults = faults + 1 if fault else 0
            if not fault:
                continue
            with self._changed:
                for request in taken:
                    request.failed_on.add(device)
                if faults == _FAULTS_TO_RETIRE:
                    self._working.discard(device)
                    successor = "the other GPUs take" if self._working else "the CPU takes"
                    warn_once(f"{device} keeps failing, so {successor} over: {fault}")
                self._queue([request for request in taken if not request.answer.done()])

    def _take(self, device: str) -> list[_Request]:
        """Waits for a batch of requests. The list is empty once the device's work is over."""
        with self._changed:
            while not self._closed and device in self._working:
                if untried := [request for request in self._waiting if device not in request.failed_on]:
                    taken = _one_batch(untried)
                    self._waiting = [request for request in self._waiting if request not in taken]
                    return taken
                self._changed.wait()
            return []

    def _answer(self, requests: list[_Request], device: str) -> str | None:
        """Gives the device's fault, if one left requests unanswered."""
        try:
            vectors = self._run(requests[0], np.concatenate([request.batch for request in requests]), device)
        except Exception as error:
            if _is_device_fault(error):
                return str(error).partition("\n")[0] or type(error).__name__
            if len(requests) == 1:
                requests[0].answer.set_exception(error)
                return None
        else:
            ends = np.cumsum([len(request.batch) for request in requests])
            for request, own in zip(requests, np.split(vectors, ends[:-1]), strict=True):
                request.answer.set_result(own)
            return None
        # One video's input must not fail the others.
        faults = [self._answer([request], device) for request in requests]
        return next(filter(None, faults), None)

    def _run(self, first: _Request, batch: np.ndarray, device: str) -> np.ndarray:
        """Runs the batch in as few passes as the device's memory allows."""
        key = device, first.kind
        while True:
            size = min(len(batch), self._largest_batches.get(key, len(batch)))
            parts = [batch[start : start + size] for start in range(0, len(batch), size)]
            try:
                return np.concatenate([run_locally(first.network, part, device) for part in parts])
            except Exception as error:
                if size == 1 or not _is_out_of_memory(error):
                    raise
            self._largest_batches[key] = size // 2


def _one_batch(requests: list[_Request]) -> list[_Request]:
    first, *others = requests
    taken, room = [first], BATCH_BYTES - first.batch.nbytes
    for request in others:
        if request.kind == first.kind and request.batch.nbytes <= room:
            taken.append(request)
            room -= request.batch.nbytes
    return taken


def _is_out_of_memory(error: Exception) -> bool:
    return bool(re.search("OutOfMemoryError|out of memory|ALLOC_FAILED", f"{type(error).__name__} {error}"))


def _is_device_fault(error: Exception) -> bool:
    from_driver = re.search(r"AcceleratorError|CUDA|HIP|(?i:cublas|cudnn)|no kernel image", repr(error))
    return _is_out_of_memory(error) or (isinstance(error, RuntimeError) and bool(from_driver))


def own_batcher(devices: Sequence[str]) -> Batcher:
    """In a process that exists to score, torch's settings may be changed for good."""
    from worldatlas.metrics.networks.torch_state import disable_cudnn_tf32

    disable_cudnn_tf32()
    return Batcher(devices)
