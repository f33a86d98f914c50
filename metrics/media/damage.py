"""Cuts and holes that a file's structure or FFmpeg's log shows. FFmpeg plays such a file as shorter, or smeared."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Lock
from typing import BinaryIO

import av.logging

from worldatlas.metrics.errors import VideoError

_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_BOXES_BEFORE_THE_END = (*_FIRST_BOXES, b"moof", b"sidx", b"styp")
_MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
_SEGMENT, _CLUSTER = 0x18538067, 0x1F43B675
_CHECKSUM_HEADER = b"\xbf\x84"  # Matroska's CRC-32 element, four bytes long
_PIPED_RIFF_LENGTH = 0xFFFFFFFF
_GIF_EXTENSION, _GIF_IMAGE, _GIF_END = b"!", b",", b";"
_TS_SYNC = b"G"
_CHUNK_BYTES = 1 << 20
_START_CODE = b"\0\0\1"
# Three zeros are already forbidden. Those at the end, or before a start code, are padding.
_HOLE = re.compile(rb"\0\0\0\0\0\0\0\0[^\0\1]")
_LENGTH_SIZE_AT = {"h264": 4, "hevc": 21}  # in the configuration record of ISO/IEC 14496-15
_settings_lock = Lock()


def check_container(path: Path, demuxer: str = "") -> None:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(12)
        if head[4:8] in _FIRST_BOXES:
            _check_mp4(file, size)
        elif head.startswith(_MATROSKA_MAGIC):
            _check_matroska(file, size)
        elif head.startswith(b"RIFF"):
            length = int.from_bytes(head[4:8], "little")
            if length != _PIPED_RIFF_LENGTH and 8 + length > size:
                raise _cut_off()
        elif head.startswith(b"GIF8"):
            _check_gif(file, head)
        elif head.startswith(b"\x89PNG"):
            if not _occurs_after(file, max(0, size - 4096), b"IEND"):
                raise _cut_off()
        elif demuxer == "mpegts":
            _check_transport_stream(file, head, size)


def check_disk(path: Path) -> None:
    """Libraries report a failing disk as a damaged file. Reading the file ourselves raises the OSError."""
    with path.open("rb") as file:
        while file.read(_CHUNK_BYTES):
            pass


def _cut_off() -> VideoError:
    return VideoError("truncated", "the file ends before its container does")


def _damaged(sign: str) -> VideoError:
    return VideoError("undecodable", f"the file is damaged: {sign}")


def _check_mp4(file: BinaryIO, size: int) -> None:
    position, kind, fragmented = 0, b"", False
    while position + 8 <= size:
        file.seek(position)
        header = file.read(16)
        length, kind = int.from_bytes(header[:4], "big"), header[4:8]
        if length == 1:  # the real length follows, in 64 bits
            length = int.from_bytes(header[8:], "big")
        if length == 0 and kind == b"mdat":  # it runs to the end of the file
            return
        is_no_box = length < 8 or (position + length > size and kind not in _BOXES_BEFORE_THE_END)
        if is_no_box:  # harmless after the last frame, where some phones sign the file
            if fragmented and _occurs_after(file, position, b"mdat"):
                raise _damaged("a fragment cannot be read")
            return
        position += length
        fragmented = fragmented or kind == b"moof"
    if position > size or kind == b"moof":  # a fragment's index without its frames
        raise _cut_off()


def _occurs_after(file: BinaryIO, position: int, word: bytes) -> bool:
    file.seek(position)
    overlap = b""
    while chunk := file.read(_CHUNK_BYTES):
        if word in overlap + chunk:
            return True
        overlap = chunk[-len(word) :]
    return False


def _check_matroska(file: BinaryIO, size: int) -> None:
    position, end = 0, size
    while position < end:
        file.seek(position)
        header = file.read(12)
        id_bytes = _number_width(header[0])
        if id_bytes > 4:  # no element: the demuxer tells a hole from trailing bytes
            return
        if len(header) <= id_bytes:
            raise _cut_off()
        element = int.from_bytes(header[:id_bytes], "big")
        length_bytes = _number_width(header[id_bytes])
        all_ones = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(header[id_bytes : id_bytes + length_bytes], "big") & all_ones
        position += id_bytes + length_bytes
        if length == all_ones and element in (_SEGMENT, _CLUSTER):
            continue  # a live recording gives no length for these two, so look at what they hold
        if position + length > size:
            raise _cut_off()
        if element == _SEGMENT:
            end = position + length
            continue
        if element == _CLUSTER:
            _check_cluster(file, position, length)
        position += length
    if position > size:
        raise _cut_off()


def _number_width(first_byte: int) -> int:
    """In Matroska, a number has one more byte for each zero bit that it begins with."""
    return 9 - first_byte.bit_length()


def _check_cluster(file: BinaryIO, start: int, length: int) -> None:
    """FFmpeg writes a checksum into each cluster of an MKV, but never reads it."""
    file.seek(start)
    if file.read(2) != _CHECKSUM_HEADER:
        return
    stated, computed = int.from_bytes(file.read(4), "little"), 0
    end = start + length
    for position in range(file.tell(), end, _CHUNK_BYTES):
        computed = zlib.crc32(file.read(min(_CHUNK_BYTES, end - position)), computed)
    if computed != stated:
        raise _damaged("its frames do not match their checksum")


def _check_gif(file: BinaryIO, head: bytes) -> None:
    file.seek(13 + _gif_palette_bytes(flags=head[10:11]))
    while (kind := file.read(1)) != _GIF_END:
        if kind == _GIF_IMAGE:
            descriptor = file.read(9)
            file.read(_gif_palette_bytes(flags=descriptor[8:]))
        elif not kind:
            raise _cut_off()
        elif kind == b"\0":  # some encoders end a block twice
            continue
        elif kind != _GIF_EXTENSION:
            raise _damaged("a block cannot be read")
        file.read(1)  # an image's code size, or an extension's label
        while length := int.from_bytes(file.read(1)):
            file.seek(length, os.SEEK_CUR)


def _gif_palette_bytes(flags: bytes) -> int:
    bits = int.from_bytes(flags)
    has_palette, depth = bits & 0x80, 1 + (bits & 0b111)
    return 3 * 2**depth if has_palette else 0


def _check_transport_stream(file: BinaryIO, head: bytes, size: int) -> None:
    # Blu-ray puts four bytes before each packet's sync byte.
    prefix = 0 if head.startswith(_TS_SYNC) else 4
    packet_bytes = prefix + 188
    if size % packet_bytes:
        raise _cut_off()
    file.seek(0)
    while packets := file.read(4096 * packet_bytes):
        sync_bytes = packets[prefix::packet_bytes]
        if sync_bytes.count(_TS_SYNC) < len(sync_bytes):
            raise _damaged("a packet cannot be read")


def has_blanked_slice(packet: bytes, codec: str, extradata: bytes | None) -> bool:
    """A decoder often reads a run of zeros as a picture, though H.264 and HEVC both forbid one."""
    if not _HOLE.search(packet):
        return False
    return any(_is_slice(unit[0], codec) and _HOLE.search(unit) for unit in _units(packet, codec, extradata) if unit)


def _is_slice(header: int, codec: str) -> bool:
    """Other units hold metadata, which some cameras write without escaping its zeros."""
    if codec == "h264":
        return 1 <= header & 0x1F <= 5
    return header >> 1 < 32


def _units(packet: bytes, codec: str, extradata: bytes | None) -> Iterator[bytes]:
    """MP4 and Matroska put a length before each unit, and the others a start code."""
    if not extradata or extradata[0] != 1 or len(extradata) <= _LENGTH_SIZE_AT[codec]:
        yield from packet.split(_START_CODE)[1:]
        return
    length_size = 1 + (extradata[_LENGTH_SIZE_AT[codec]] & 0b11)
    end = 0
    while end < len(packet):
        start = end + length_size
        end = start + int.from_bytes(packet[end:start], "big")
        yield packet[start:end]


@contextmanager
def refusing_logged_errors(source: str, detail: str) -> Iterator[None]:
    """Raises if the demuxer or decoder named `source` logs an error.

    The log's settings belong to the whole process, so the block should be brief and must not yield.
    """
    with _settings_lock, av.logging.Capture() as records:
        level, skip_repeated = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.ERROR)
        av.logging.set_skip_repeated(False)  # or a second file with the same fault would pass
        try:
            yield
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skip_repeated)
    if any(name == source for _, name, _ in records):
        raise VideoError("undecodable", detail)


def refusing_lost_clusters() -> AbstractContextManager[None]:
    """At a hole in an MKV or WebM, the demuxer skips to the next cluster of frames."""
    return refusing_logged_errors("matroska,webm", "the file is damaged: part of it cannot be read")
