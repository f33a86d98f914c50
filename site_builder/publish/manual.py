"""The manual, and the maintainer's own pages, which join it. Their images are published without metadata."""

import base64
import hashlib
import io
import mimetypes
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from markdown.extensions.toc import slugify, unique
from markupsafe import escape
from PIL import Image, ImageOps, ImageSequence

from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.files import read_text
from worldatlas.metrics.surface.media import open_image, to_rgb
from worldatlas.site_builder.resources import LANGUAGES, PROJECT, catalogue

CODE_BLOCK = r"^ *(?P<fence>```+|~~~+)(?s:.*?)^ *(?P=fence)"
_REFERENCE = re.compile(
    rf"""(?mix)
    {CODE_BLOCK.replace(" ", "[ ]")} | `[^`\n]+`        # code is left as it is
    | (?P<lead> \]\([ ]*<? | ^[ ]*\[[^]\n]+\]:[ ]*<? | \b(?:src|href)=["']? )
      (?P<target> (?![a-z]{{2,}}:|//) (?: [^\n"<>()] | \([^\n()]*\) )+? \.(?:png|jpe?g|gif|webp|avif|bmp|tiff?|svg) )
      (?= [\s"')>?\#] | $ )
    """
)
_NO_PICTURE = "data:,"
_SVG = "{http://www.w3.org/2000/svg}"
_SVG_ATTRIBUTES = ("{http://www.w3.org/1999/xlink}", "{http://www.w3.org/XML/1998/namespace}")
_OURS = PROJECT / "docs"
_ORDER = "start examples paper benchmark control videos study sets commands submit publish"
_ORDER += " upkeep scale extend formats architecture glossary"
MANUAL = _ORDER.split()
_HEADING = re.compile(
    rf"(?m){CODE_BLOCK}|(?s:\A---\n.*?\n---$)|^(?P<level>\#+) (?P<title>.*?)(?: *\{{ *\#(?P<anchor>[\w-]+) *\}})? *$"
)


def with_images(page: Path, docs: Path, images: Path) -> str:
    """The page's text, pointing to copies in `images`, a folder that will lie beside the page."""

    def published(found: re.Match[str]) -> str:
        if not found["target"]:
            return found[0]
        source = _source(page, docs, found["target"])
        if not source:
            return found["lead"] + _NO_PICTURE
        content, suffix = _stripped_svg(source) if source.suffix.lower() == ".svg" else _stripped_image(source)
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
        images.mkdir(parents=True, exist_ok=True)
        (images / name).write_bytes(content)
        return f"{found['lead']}{images.name}/{name}"

    return _REFERENCE.sub(published, read_text(page))


def unpublished_images(docs: Path) -> list[str]:
    """A warning for each picture that a maintainer's page asks for in vain."""
    return [
        f"{page}: the image {found['target']} is left out: it is not a file inside {docs}"
        for language in LANGUAGES
        for page in sorted((docs / language).glob("[!.]*.md"))
        for found in _REFERENCE.finditer(read_text(page))
        if found["target"] and not _source(page, docs, found["target"])
    ]


def _source(page: Path, docs: Path, target: str) -> Path | None:
    path = page.parent / unquote(target)
    return path if path.is_file() and path.resolve().is_relative_to(docs.resolve()) else None


def _stripped_image(source: Path | io.BytesIO) -> tuple[bytes, str]:
    content = io.BytesIO()
    try:
        with open_image(source) as image:
            if image.format in ("JPEG", "MPO"):
                Image.fromarray(to_rgb(image)).save(content, "JPEG", quality=92)
                return content.getvalue(), "jpg"
            frames, durations = [], []
            for frame in ImageSequence.Iterator(image):
                upright = ImageOps.exif_transpose(frame).convert("RGBA")
                frames.append(Image.frombytes("RGBA", upright.size, upright.tobytes()))
                durations.append(frame.info.get("duration", 100))
    except VideoError as error:
        raise InputError(f"{source}: {error}") from None
    if len(frames) == 1:
        frames[0].save(content, "PNG")
        return content.getvalue(), "png"
    frames[0].save(content, "WEBP", save_all=True, append_images=frames[1:], duration=durations, lossless=True)
    return content.getvalue(), "webp"


def _stripped_data_url(address: str) -> str:
    """An image inside an SVG. One that is only linked would not show, and its path may be private."""
    kind, _, encoded = address.partition(";base64,")
    if not kind.startswith("data:image/"):
        return _NO_PICTURE
    with suppress(ValueError, InputError):
        picture = io.BytesIO(base64.b64decode(encoded))
        content, suffix = _stripped_svg(picture) if "svg" in kind else _stripped_image(picture)
        return f"data:{mimetypes.types_map.get(f'.{suffix}', 'image/webp')};base64,{base64.b64encode(content).decode()}"
    return _NO_PICTURE


def _stripped_svg(source: Path | io.BytesIO) -> tuple[bytes, str]:
    """Editors keep authors and paths in comments, in <metadata> and under namespaces of their own."""
    try:
        root = ElementTree.parse(source).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{source}: not a readable SVG: {error}") from None
    for element in list(root.iter()):
        if element.tag.startswith(_SVG) and element.tag != f"{_SVG}foreignObject":
            element[:] = [child for child in element if child.tag.startswith(_SVG) and child.tag != f"{_SVG}metadata"]
        for name in list(element.attrib):
            if name == "content" or (name.startswith("{") and not name.startswith(_SVG_ATTRIBUTES)):
                del element.attrib[name]
            elif element.tag == f"{_SVG}image" and name.endswith("href"):
                element.set(name, _stripped_data_url(element.attrib[name]))
    return ElementTree.tostring(root, encoding="utf-8"), "svg"


def manual_pages(docs: Path, language: str, images: Path) -> dict[str, str]:
    """Markdown by file name, in the order of the navigation. The pictures that it shows are written to `images`."""
    other = next(name for name in LANGUAGES if name != language)
    pages: dict[str, tuple[Path, Path]] = {}
    # Each can replace the pages before it. A page that has only the other language is shown in that.
    for root, written_in in ((_OURS, other), (docs, other), (_OURS, language), (docs, language)):
        pages |= {path.name: (root, path) for path in sorted((root / written_in).glob("[!.]*.md"))}
    order = [f"{name}.md" for name in MANUAL]
    texts = {}
    for name in [*(name for name in order if name in pages), *sorted(pages.keys() - set(order))]:
        root, path = pages[name]
        text, english = with_images(path, root, images), root / "en" / name
        if path.parent.name != language:
            text = _with_notice(text, catalogue(language)["manual.untranslated"])
        elif root.resolve() == _OURS.resolve() and path != english and english.is_file():
            text = with_anchors_of(read_text(english), text)
        texts[name] = text
    return texts


def with_anchors_of(original: str, translation: str) -> str:
    """Gives each heading the anchor of the original's at its position, so that one link serves both languages."""
    originals, headings = _headings(original), _headings(translation)
    if [found["level"] for found in originals] != [found["level"] for found in headings]:
        return translation
    taken = {found["anchor"] for found in originals}
    anchors = [found["anchor"] or unique(slugify(found["title"], "-"), taken) for found in originals]
    for found, anchor in reversed(list(zip(headings, anchors, strict=True))):
        heading = f"{found['level']} {found['title']} {{#{found['anchor'] or anchor}}}"
        translation = translation[: found.start()] + heading + translation[found.end() :]
    return translation


def _headings(text: str) -> list[re.Match[str]]:
    return [found for found in _HEADING.finditer(text) if found["level"]]


def _with_notice(text: str, notice: str) -> str:
    """Puts the notice under the title, as the navigation finds a title only at the start of its page."""
    end = next((found.end() for found in _headings(text)), len(text))
    return f'{text[:end]}\n\n<p class="wa-notice" data-search-exclude>{escape(notice)}</p>\n\n{text[end:]}'
