"""The palette, and one texture made of tiles that are each painted by a function."""
import struct
import zlib
from dataclasses import dataclass
from typing import Callable

from vectors import Vec, ease

# sRGB, from 0 to 255.
ORANGE, RUST, CREAM = Vec(240, 122, 40), Vec(214, 88, 30), Vec(255, 243, 224)
SOOT, INK, PINK, AMBER = Vec(74, 48, 44), Vec(34, 22, 26), Vec(244, 140, 132), Vec(120, 66, 34)
TEAL, MINT, NAVY = Vec(26, 140, 150), Vec(150, 214, 204), Vec(52, 64, 104)
GOLD, LEATHER, WHITE = Vec(255, 200, 60), Vec(134, 78, 46), Vec(255, 255, 255)

SIZE = 256
_MARGIN = 2  # texels round a tile, so that filtering does not reach its neighbours


def over(below: Vec, colour: Vec, inside: float, softness: float = 0.012) -> Vec:
    """Paints `colour` where `inside` is positive, with a soft edge."""
    return below + (colour - below) * ease(-softness, softness, inside)


@dataclass(frozen=True)
class Tile:
    left: int
    top: int
    size: int
    paint: Callable[[float, float], Vec]

    def uv(self, u: float, v: float) -> tuple[float, float]:
        span = self.size - 2 * _MARGIN
        return (self.left + _MARGIN + u * span) / SIZE, (self.top + _MARGIN + v * span) / SIZE


def paint_png(tiles: list[Tile]) -> bytes:
    rows = [bytearray(3 * SIZE) for _ in range(SIZE)]
    for tile in tiles:
        steps = [min(max((i + 0.5 - _MARGIN) / (tile.size - 2 * _MARGIN), 0.0), 1.0) for i in range(tile.size)]
        for y, v in enumerate(steps):
            texels = bytes(round(channel) for u in steps for channel in tile.paint(u, v).numbers())
            rows[tile.top + y][3 * tile.left:3 * (tile.left + tile.size)] = texels

    def chunk(tag: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", SIZE, SIZE, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows), 9)) + chunk(b"IEND", b""))
