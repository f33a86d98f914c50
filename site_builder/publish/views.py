"""A site's data files, and the bilingual phrases in them.

On file:// a page can load only scripts, so a view is a script that holds gzipped JSON.
"""

import base64
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import count
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import orjson
from pydantic_core import to_json, to_jsonable_python

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.benchmark.config import Text
from worldatlas.site_builder.resources import catalogue
from worldatlas.site_builder.results.site_evidence import gunzipped, gzipped

_VIEW_START, _VIEW_END = re.compile(rb'atlas\.receive\("[\w-]+","'), b'");\n'
_AS_JSON = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


class DataFile(NamedTuple):
    """A build writes it, and an audit compares it."""

    path: str
    content: bytes
    about: str = ""
    """For a view, what it holds. An audit reports this, as the file's name does not say."""

    def packed(self) -> bytes:
        return pack_view(PurePosixPath(self.path).stem, self.content) if self.about else self.content


def view_json(value: Any) -> bytes:
    """With orjson, which writes NumPy's arrays as they are, and NaN as null."""
    return orjson.dumps(value, to_jsonable_python, _AS_JSON)


def view_file(name: str, value: Any, about: str) -> DataFile:
    return DataFile(f"data/views/{name}.js", view_json(value), about)


def json_file(path: str, value: Any) -> DataFile:
    return DataFile(path, to_json(value, indent=1) + b"\n")


def pack_view(name: str, content: bytes) -> bytes:
    return b'atlas.receive("%s","%s");\n' % (name.encode(), base64.b64encode(gzipped(content)))


def unpack_view(script: bytes) -> bytes | None:
    """None if it is anything but a view file."""
    if not ((start := _VIEW_START.match(script)) and script.endswith(_VIEW_END)):
        return None
    try:
        return gunzipped(base64.b64decode(script[start.end() : -len(_VIEW_END)], validate=True), "the view")
    except (InputError, ValueError):
        return None


def in_both(words: Callable[[str], str]) -> Text:
    return Text.model_construct(en=words("en"), zh=words("zh"))  # validation would take "null" for a blank setting


@lru_cache(maxsize=4096)
def label(group: str, key: str) -> Text:
    """A key that the site has no words for is given as it is stored."""
    return in_both(lambda language: catalogue(language).get(f"{group}.{key}", key))


@lru_cache(maxsize=65536)
def phrase(key: str, **values: Text | str | int) -> Text:
    def words(language: str) -> str:
        filled = {name: value if isinstance(value, str | int) else value[language] for name, value in values.items()}
        return catalogue(language)[key].format(**filled)

    return in_both(words)


@lru_cache(maxsize=4096)
def joined(*parts: Text, separator: str = "separator") -> Text:
    return in_both(lambda language: catalogue(language)[separator].join(part[language] for part in parts))


def numbering() -> dict[Hashable, int]:
    """Gives each new key the next number, so that the thousands of videos that share a value hold only its number."""
    return defaultdict(count(1).__next__, {None: 0})
