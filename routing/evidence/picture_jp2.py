"""A small picture of a JPEG 2000 file, from its lowest wavelet level that is large enough."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from classify_route.routing.errors import FileFault
from classify_route.routing.evidence.picture_pixels import check_pixels, finished, scale_for

_CODESTREAM_START = b"\xff\x4f"
_SIZE, _CODING_STYLE, _TILE_PART = 0xFF51, 0xFF52, 0xFF90


@dataclass(frozen=True, slots=True)
class _Codestream:
    width: int
    height: int
    levels: int


def jp2_picture(path: Path, page: int, size: int) -> Image.Image:
    if page:
        raise FileFault(f"the file has no page {page + 1}")
    with path.open("rb") as file:
        stream = _codestream(file)
    check_pixels(stream.width, stream.height)
    halvings = int(1 / scale_for(stream.width, stream.height, size)).bit_length() - 1
    halvings = max(0, min(halvings, stream.levels))
    return finished(_decoded(path, stream, halvings), size)


def _decoded(path: Path, stream: _Codestream, halvings: int) -> Image.Image:
    with Image.open(path, formats=["JPEG2000"]) as picture:
        # Pillow's `reduce` rounds the size to the nearest pixel where the decoder rounds up,
        # and then fails on most sizes. So the decoder is given its size and level directly.
        size = (-(-stream.width >> halvings), -(-stream.height >> halvings))
        tile = picture.tile[0]
        assert isinstance(tile.args, tuple)
        codec, _, *rest = tile.args
        picture._size = size
        picture.tile = [tile._replace(extents=(0, 0, *size), args=(codec, halvings, *rest))]
        picture.load()
        return picture.copy()


def _codestream(file: BinaryIO) -> _Codestream:
    if file.read(2) != _CODESTREAM_START:
        file.seek(0)
        while True:
            length, kind = struct.unpack(">I4s", file.read(8))
            if length == 1:
                length = int.from_bytes(file.read(8)) - 8
            if kind == b"jp2c":
                break
            if length < 8:
                raise FileFault("the JPEG 2000 file holds no picture")
            file.seek(length - 8, 1)
        file.read(2)
    segments: dict[int, bytes] = {}
    while True:
        marker, length = struct.unpack(">HH", file.read(4))
        if marker == _TILE_PART or length < 2:
            break
        segments[marker] = file.read(length - 2)
    right, bottom, left, top = struct.unpack_from(">4I", segments[_SIZE], 2)
    return _Codestream(right - left, bottom - top, levels=segments[_CODING_STYLE][5])
