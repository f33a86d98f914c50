"""Workers decode on the cores; their networks run here, batched across videos, on every GPU."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from multiprocessing import current_process
from multiprocessing.connection import Client, Connection, Listener
from typing import NamedTuple, Self

import numpy as np

from worldatlas.metrics.runner.job import NetworkFile, run_locally

# 96 frames for CLIP, or 18 anchors for VGG19 at 512 pixels, whose activations then take about 4 GB.
BATCH_BYTES = 96 * 224 * 224 * 3


class _Request(NamedTuple):
    network: NetworkFile
    batch: np.ndarray
    answer: Future


class Batcher:
    """A thread for each device takes all the waiting requests that fit one forward pass."""

    def __init__(self, devices: Sequence[str]) -> None:
        self._waiting: list[_Request] = []
        self._changed = threading.Condition()
        self._closed = False
        self._threads = [threading.Thread(target=self._serve, args=[device], daemon=True) for device in devices]
        for thread in self._threads:
            thread.start()

    def __call__(self, network: NetworkFile, batch: np.ndarray) -> np.ndarray:
        request = _Request(network, batch, Future())
        with self._changed:
            self._waiting.append(request)
            self._changed.notify()
        return request.answer.result()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _serve(self, device: str) -> None:
        while taken := self._take():
            try:
                vectors = run_locally(taken[0].network, np.concatenate([request.batch for request in taken]), device)
            except Exception as error:
                for request in taken:
                    request.answer.set_exception(error)
                continue
            for request in taken:
                request.answer.set_result(vectors[: len(request.batch)])
                vectors = vectors[len(request.batch) :]

    def _take(self) -> list[_Request]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return []
            first, *others = self._waiting
            taken, room, self._waiting = [first], BATCH_BYTES - first.batch.nbytes, []
            for request in others:
                alike = (request.network, request.batch.shape[1:]) == (first.network, first.batch.shape[1:])
                if alike and request.batch.nbytes <= room:
                    taken.append(request)
                    room -= request.batch.nbytes
                else:
                    self._waiting.append(request)
            return taken


class GpuServer:
    """A Batcher that this process's children reach through a local socket, with the key that they inherit."""

    def __init__(self, devices: Sequence[str]) -> None:
        self._batcher = Batcher(devices)
        self._listener = Listener(backlog=256, authkey=current_process().authkey)
        self.address = self._listener.address
        self._open = True
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open = False
        self._listener.close()
        self._batcher.close()

    def _accept(self) -> None:
        while self._open:
            with suppress(OSError, EOFError):  # a worker died while connecting, or the run is over
                threading.Thread(target=self._answer, args=[self._listener.accept()], daemon=True).start()

    def _answer(self, connection: Connection) -> None:
        with connection, suppress(OSError, EOFError):
            while True:
                request = connection.recv()
                try:
                    answer: object = self._batcher(*request)
                except Exception as error:
                    answer = error
                connection.send(answer)


@cache
def _connection(address: str) -> Connection:
    return Client(address, authkey=current_process().authkey)


def run_remotely(address: str, network: NetworkFile, batch: np.ndarray) -> np.ndarray:
    _connection(address).send((network, batch))
    answer = _connection(address).recv()
    if isinstance(answer, Exception):
        raise answer
    return answer
