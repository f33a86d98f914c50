"""Search results show a page's text as it was before its formulas were typeset, so the index gets them as text."""

import html
import json
import re
from functools import cache
from pathlib import Path

from pylatexenc.latex2text import LatexNodes2Text

_FORMULA = re.compile(r"(?s)<code>.*?</code>|\\\((?P<inline>.*?)\\\)|\\\[(?P<display>.*?)\\\]")
_SCRIPT = re.compile(r"(?<!\\)([_^])(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+(?:\{[^{}]*\})?|\w)")
# Private-use characters carry the tags through the conversion and the escaping.
_AROUND = {"_": ("\ue000", "\ue001"), "^": ("\ue002", "\ue003")}
_TAGS = str.maketrans({"\ue000": "<sub>", "\ue001": "</sub>", "\ue002": "<sup>", "\ue003": "</sup>"})
_INDEX_FILES = ("search/search_index.json", "search/search_index.js", "search.json", "search.js")
"""Those of MkDocs, and those of Zensical. Each script assigns the JSON to a variable."""


def spell_out_formulas(site: Path) -> None:
    for path in filter(Path.is_file, (site / name for name in _INDEX_FILES)):
        text = path.read_text(encoding="utf-8")
        start = text.index("{")
        index, end = json.JSONDecoder().raw_decode(text, start)
        for entry in index.get("docs") or index.get("items") or []:
            entry |= {field: _FORMULA.sub(_replacement, entry[field]) for field in ("title", "text")}
        path.write_text(text[:start] + json.dumps(index, separators=(",", ":")) + text[end:], encoding="utf-8")


def _replacement(found: re.Match[str]) -> str:
    formula = found["inline"] or found["display"]
    return _as_text(html.unescape(formula)) if formula else found[0]


@cache
def _as_text(formula: str) -> str:
    def marked(script: re.Match[str]) -> str:
        opening, closing = _AROUND[script[1]]
        return f"{{{opening}}}{{{_SCRIPT.sub(marked, script[2])}}}{closing}"

    text = LatexNodes2Text().latex_to_text(_SCRIPT.sub(marked, formula))
    return html.escape(" ".join(text.split()), quote=False).translate(_TAGS)
