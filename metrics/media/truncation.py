"""Whether a file ends before its container says it should. FFmpeg plays such a file as a shorter video."""

from pathlib import Path
from typing import BinaryIO

_BOXES_BEFORE_THE_END = (b"ftyp", b"moov", b"mdat", b"moof", b"free", b"wide", b"sidx", b"styp")
_MATROSKA_SEGMENT, _MATROSKA_CLUSTER = 0x18538067, 0x1F43B675


def is_cut_off(path: Path, demuxer: str = "") -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(12)
        if head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
            return _boxes_overrun(file, size)
        if head.startswith(b"\x1a\x45\xdf\xa3"):
            return _elements_overrun(file, size)
        if head.startswith(b"RIFF"):
            declared = int.from_bytes(head[4:8], "little")
            return declared != 0xFFFFFFFF and declared + 8 > size  # all ones: written to a pipe
        if head.startswith(b"GIF8"):
            return _gif_blocks_overrun(file, head)
        if head.startswith(b"\x89PNG"):
            file.seek(max(0, size - 4096))
            return b"IEND" not in file.read()
        # Blu-ray's transport streams put four bytes before each packet's sync byte.
        return demuxer == "mpegts" and size % (188 if head.startswith(b"G") else 192) > 0


def _boxes_overrun(file: BinaryIO, size: int) -> bool:
    position, kind = 0, b""
    while position + 8 <= size:
        file.seek(position)
        header = file.read(16)
        length = int.from_bytes(header[:4], "big")
        if length == 1:
            length = int.from_bytes(header[8:], "big")
        if length < 8 or (position + length > size and header[4:8] not in _BOXES_BEFORE_THE_END):
            return False  # a box that runs to the end, or trailing data that holds no frames
        position, kind = position + length, header[4:8]
    return position > size or kind == b"moof"


def _elements_overrun(file: BinaryIO, size: int) -> bool:
    position = 0
    while position < size:
        file.seek(position)
        header = file.read(12)
        id_bytes = 9 - header[0].bit_length()
        if id_bytes > 4:
            return False
        if len(header) <= id_bytes:
            return True
        length_bytes = 9 - header[id_bytes].bit_length()
        unknown = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(header[id_bytes : id_bytes + length_bytes], "big") & unknown
        element = int.from_bytes(header[:id_bytes], "big")
        position += id_bytes + length_bytes
        # A live recording gives no length for these two, so look at what they hold.
        if length == unknown and element in (_MATROSKA_SEGMENT, _MATROSKA_CLUSTER):
            continue
        position += length
        if element == _MATROSKA_SEGMENT:
            break
    return position > size


def _gif_blocks_overrun(file: BinaryIO, head: bytes) -> bool:
    def palette_bytes(flags: bytes) -> int:
        return 3 << (flags[0] & 7) + 1 if flags and flags[0] & 0x80 else 0

    file.seek(13 + palette_bytes(head[10:11]))
    while (kind := file.read(1)) in (b"!", b","):
        file.seek((palette_bytes(file.read(9)[8:]) if kind == b"," else 0) + 1, 1)
        while (length := file.read(1)) not in (b"", b"\0"):
            file.seek(length[0], 1)
    return not kind
