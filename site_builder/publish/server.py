"""A local preview server. It answers Range requests, without which a browser cannot seek in a video."""

import socket
from pathlib import Path
from typing import Self

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles


class PreviewServer:
    """It listens at once, and to this machine only."""

    cache_control = "no-cache"  # so that a new build shows at once

    def __init__(self, folder: Path, port: int) -> None:
        self._listener = socket.create_server(("127.0.0.1", port))
        self.server_port: int = self._listener.getsockname()[1]
        config = uvicorn.Config(
            Starlette(routes=[Mount("/", StaticFiles(directory=folder, html=True))]),
            headers=[("Cache-Control", self.cache_control)],
            lifespan="off",
            log_config=None,
            timeout_graceful_shutdown=0,  # a paused video holds its request open
            log_level="critical",
        )
        self._server = uvicorn.Server(config)

    def serve_forever(self) -> None:
        self._server.run([self._listener])

    def shutdown(self) -> None:
        """Ends `serve_forever`, from another thread."""
        self._server.should_exit = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.close()
