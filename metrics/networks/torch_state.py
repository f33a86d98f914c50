"""Scores must not follow the caller's torch settings, and the caller must find those as they were."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import torch

_lock = threading.Lock()
_process_settings = ExitStack()
_users = 0


@contextmanager
def plain_torch() -> Iterator[None]:
    """Full float32 without gradients, with new tensors on the CPU. It may be nested, and used by several threads."""
    with _plain_process(), torch.no_grad(), ExitStack() as stack:
        for device_type in ("cpu", "cuda"):
            if torch.is_autocast_enabled(device_type):
                stack.enter_context(torch.autocast(device_type, enabled=False))
        if torch.get_default_device().type != "cpu":
            stack.enter_context(torch.device("cpu"))
        yield


def disable_cudnn_tf32() -> None:
    """Call it only in a process of our own. `plain_torch` can then leave cuDNN on."""
    torch.backends.cudnn.allow_tf32 = False


@contextmanager
def _plain_process() -> Iterator[None]:
    """All threads share these settings, so the first in changes them and the last out puts them back."""
    global _users
    with _lock:
        if not _users:
            _change_process_settings()
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _process_settings.close()


def _change_process_settings() -> None:
    _process_settings.callback(torch.set_default_dtype, torch.get_default_dtype())
    torch.set_default_dtype(torch.float32)
    _process_settings.callback(torch.set_rng_state, torch.get_rng_state())  # building a module draws numbers
    # TF32 keeps ten bits of each number and bfloat16 seven, which would move scores past their tolerances.
    backends: Any = torch.backends
    if backends.cudnn.enabled and backends.cudnn.conv.fp32_precision == "tf32":
        # Once cuDNN's precision has been set, torch has no way back to its default. So do without cuDNN.
        _process_settings.callback(setattr, backends.cudnn, "enabled", True)
        backends.cudnn.enabled = False
    operations = (backends.cuda.matmul, backends.mkldnn.matmul, backends.mkldnn.conv)
    for operation in operations:
        _process_settings.callback(_restore_precision, operation, operation.fp32_precision)
    # torch raises wherever it finds its older switch at odds with those, as it is if the caller used only the newer.
    with suppress(RuntimeError):
        if (precision := torch.get_float32_matmul_precision()) != "highest":
            _process_settings.callback(torch.set_float32_matmul_precision, precision)
            torch.set_float32_matmul_precision("highest")
    for operation in operations:
        if operation.fp32_precision != "none":
            operation.fp32_precision = "ieee"


def _restore_precision(operation: Any, precision: str) -> None:
    if operation.fp32_precision == precision:
        return
    operation.fp32_precision = "none"  # it may have had no value of its own, and followed its backend's
    if operation.fp32_precision != precision:
        operation.fp32_precision = precision
