"""Score video and world models. The public API is the names in __init__.pyi."""

import lazy_loader

# Lazy, so that `worldatlas --help` imports neither NumPy nor OpenCV.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
