"""Holes in H.264 and HEVC. A decoder often reads zeros as a picture, though both standards forbid a run of them."""

import re
from collections.abc import Iterator

_START_CODE = b"\0\0\1"
# Three zeros are already forbidden. Those at the end, or before a start code, are padding.
_HOLE = re.compile(rb"\0\0\0\0\0\0\0\0[^\0\1]")
_LENGTH_SIZE_AT = {"h264": 4, "hevc": 21}  # in the configuration record of ISO/IEC 14496-15


def has_blanked_slice(packet: bytes, codec: str, extradata: bytes | None) -> bool:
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
