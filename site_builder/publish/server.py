"""A local preview server. It answers Range requests, without which a browser cannot seek in a video."""

import socket
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from worldatlas.metrics.errors import InputError


def local_socket(port: int) -> socket.socket:
    """It listens at once, and to this machine only."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}; choose another with --port") from None


def preview_server(folder: Path) -> uvicorn.Server:
    config = uvicorn.Config(
        Starlette(routes=[Mount("/", StaticFiles(directory=folder, html=True))]),
        headers=[("Cache-Control", "no-cache")],  # so that a new build shows at once
        lifespan="off",
        log_config=None,
        timeout_graceful_shutdown=0,  # a paused video holds its request open
        log_level="critical",
    )
    return uvicorn.Server(config)
