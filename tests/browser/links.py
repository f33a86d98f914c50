"""The links and anchors of a built site."""

from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.targets, self.ids = [], {""}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.targets += [(tag, value) for name, value in attributes if name in ("href", "src", "poster")]
        self.ids |= {value for name, value in attributes if name == "id"}


def dead_links(site):
    """With whatever is loaded from outside."""
    pages = {path: Links(path) for path in site.rglob("*.html")}
    resolved = cache(Path.resolve)
    broken = []
    for path, links in pages.items():
        for tag, target in links.targets:
            parts = urlsplit(target)
            file = resolved(path.parent / unquote(parts.path)) if parts.path else path
            anchored = file not in pages or file.name == "explore.html" or unquote(parts.fragment) in pages[file].ids
            may_be_outside = tag == "a" or parts.scheme == "data"
            is_sound = may_be_outside if parts.scheme else file.is_file() and anchored
            if not is_sound:
                broken.append((path.name, target))
    return broken
