"""A fox's head, and the features that its morph targets move."""
import math
from typing import Callable

from atlas import AMBER, CREAM, INK, ORANGE, PINK, RUST, SOOT, WHITE, Tile, over
from skeleton import position
from surfaces import Part, Vertex, Weights, along, ball, fold, hand_over, stitch, tube, with_mirror
from vectors import Vec, X, Y, Z, bell, cosine, ease, sine, turn

MORPHS = ["blink", "smile", "brows_up"]
_CENTRE = Vec(0, 1.15, 0.01)
_MUZZLE_TILT = turn(pitch=17)
_RINGS = [0, 5, 10, 15, 20, 25, 31, 38, 46, 55, 65, 76, 88, 101, 115, 130, 146, 163, 180]  # degrees from the muzzle

# Takes a point of the unit disc to the face: x and y of a direction from the centre, and a height above the skin.
Shape = Callable[[float, float], Vec]


def _on_head(_: Vec) -> Weights:
    return {"head": 1.0}


def _direction(u: float, v: float) -> Vec:
    """u goes round the muzzle from the top, and v from the muzzle to the back of the head."""
    return _MUZZLE_TILT.rotate(Vec(sine(v / 2) * sine(u / 2), sine(v / 2) * cosine(u / 2), cosine(v / 2)))


def _skin(d: Vec) -> Vec:
    cheeks = 1 + 0.17 * bell(d.y, -0.3, 0.36) * d.x * d.x
    muzzle = 0.092 * bell(d.x, 0, 0.36) * bell(d.y, -0.3, 0.27) * ease(0, 0.5, d.z)
    return _CENTRE + Vec(0.2 * d.x * cheeks, 0.178 * d.y, 0.175 * d.z + muzzle)


def _on_face(place: Vec) -> Vec:
    def skin_at(x: float, y: float) -> Vec:
        return _skin(Vec(x, y, math.sqrt(1 - x * x - y * y)))

    point = skin_at(place.x, place.y)
    normal = (skin_at(place.x + 1e-3, place.y) - point).cross(skin_at(place.x, place.y + 1e-3) - point).unit()
    return point + normal * place.z


def _paint_head(u: float, v: float) -> Vec:
    d = _direction(u, v)
    mask_top = -0.27 + 0.25 * ease(0.05, 0.5, d.x) - 0.22 * ease(0.6, 1.05, d.x) - 0.9 * ease(0.15, -0.6, d.z)
    colour = over(ORANGE, RUST, d.y - 0.5 * d.z - 0.55, 0.5)
    colour = over(colour, CREAM, mask_top - d.y, 0.02)
    blush = 0.55 * bell(d.x, 0.66, 0.13) * bell(d.y, -0.28, 0.09) * ease(0, 0.3, d.z)
    return colour + (PINK - colour) * blush


def _paint_ear(u: float, v: float) -> Vec:
    colour = over(ORANGE, SOOT, v - 0.68, 0.03)
    colour = over(colour, CREAM, min(0.31 - u, 0.82 - v - 0.6 * u), 0.02)
    return over(colour, PINK, min(0.17 - u, 0.66 - v - 1.3 * u), 0.05)


def _paint_eye(u: float, v: float) -> Vec:
    x, y = 2 * u - 1, 2 * v - 1
    return over(INK, AMBER, min(0.8 - math.hypot(x, y), math.hypot(x, y - 0.2) - 0.66), 0.08)


def _paint_mouth(u: float, v: float) -> Vec:
    x, y = 2 * u - 1, 2 * v - 1
    return over(INK, PINK, min(0.85 - math.hypot(x, y), 0.7 - math.hypot(x, y + 0.75)), 0.06)


_HEAD = Tile(0, 0, 128, _paint_head)
_EAR = Tile(0, 128, 64, _paint_ear)
_EYE = Tile(0, 192, 32, _paint_eye)
_MOUTH = Tile(32, 192, 32, _paint_mouth)
_WHITE = Tile(0, 224, 16, lambda u, v: WHITE)
_INK = Tile(16, 224, 16, lambda u, v: INK)
_CREAM = Tile(32, 224, 16, lambda u, v: CREAM)
_SOOT = Tile(48, 224, 16, lambda u, v: SOOT)
_ORANGE = Tile(0, 240, 16, lambda u, v: over(ORANGE, RUST, -0.1, 0.5))


def _skull() -> Part:
    rings = []
    for angle in _RINGS:
        steps = [k / 28 for k in range(28)] if 0 < angle < 180 else [0.25]
        rings.append([Vertex(_skin(_direction(2 * turns, angle / 180)), _HEAD.uv(fold(turns), angle / 180),
                             {"head": 1.0}) for turns in steps])
    return stitch("fur", _HEAD, rings)


def _ear() -> Part:
    base, up = position("ear_l"), Vec(0.36, 1, -0.03).unit()
    profile = [(-0.05, 0.06, 0.035), (0, 0.078, 0.04), (0.05, 0.083, 0.038), (0.1, 0.074, 0.032),
               (0.15, 0.056, 0.025), (0.2, 0.031, 0.016), (0.232, 0.011, 0.007), (0.243, 0, 0)]
    return tube("fur", _EAR, 12, along(base, up, profile), wide=Vec(1, 0, -0.25),
                weigh=lambda point: hand_over((point - base).dot(up), "head", ("ear_l", -0.01, 0.12)))


def _tuft(tile: Tile, base: Vec, reach: Vec, radius: float) -> Part:
    profile = [(0, radius, radius), (0.45, 0.85 * radius, 0.8 * radius), (0.8, 0.4 * radius, 0.4 * radius), (1, 0, 0)]
    return tube("fur", tile, 6, along(_CENTRE + base, reach, profile), _on_head, wide=Z)


def _feature(tile: Tile, sides: int, radii: list[float], rest: Shape, **morphs: Shape) -> Part:
    """A disc laid on the face."""
    def vertex(x: float, y: float) -> Vertex:
        return Vertex(_on_face(rest(x, y)), tile.uv((x + 1) / 2, (y + 1) / 2), {"head": 1.0},
                      {name: _on_face(shape(x, y)) for name, shape in morphs.items()})

    rings = [[vertex(r * sine(k / sides), r * cosine(k / sides)) for k in range(sides)] for r in radii]
    return stitch("gloss", tile, [[vertex(0, 0)]] + rings, inside=_CENTRE)


def _eye() -> list[Part]:
    def wide(x: float, y: float) -> Vec:
        return Vec(0.42 + 0.145 * x, 0.12 + 0.215 * y, 0.002 + 0.009 * (1 - x * x - y * y))

    def shut(x: float, y: float) -> Vec:
        return Vec(0.42 + 0.16 * x, 0.02 + 0.07 * x * x + 0.026 * y, 0.0035)

    def glint(x: float, y: float) -> Vec:
        return wide(0.25 + 0.33 * x, 0.42 + 0.25 * y) + Z * 0.0015

    def brow(lift: float) -> Shape:
        return lambda x, y: Vec(0.41 + 0.11 * x, 0.48 + lift - 0.03 * x * x - 0.02 * x + 0.028 * y, 0.003)

    return [_feature(_EYE, 16, [0.6, 1], wide, blink=shut),
            _feature(_WHITE, 10, [1], glint, blink=lambda x, y: shut(0.2 + 0.1 * x, 0.1 * y) - Z * 0.008),
            _feature(_SOOT, 12, [1], brow(0), brows_up=brow(0.09), blink=brow(-0.03))]


def _mouth() -> Part:
    def shut(x: float, y: float) -> Vec:
        return Vec(0.27 * x, -0.475 + 0.085 * x * x + 0.011 * y, 0.003)

    def grin(x: float, y: float) -> Vec:
        return Vec(0.29 * x, -0.47 + 0.1 * x * x + 0.011 * y + 0.16 * min(y, 0), 0.004)

    return _feature(_MOUTH, 20, [0.35, 0.7, 1], shut, smile=grin)


def head_parts() -> list[Part]:
    left = [_ear(), _tuft(_CREAM, Vec(0.19, -0.045, 0.015), Vec(0.095, 0.005, -0.02), 0.04),
            _tuft(_CREAM, Vec(0.17, -0.08, 0.015), Vec(0.09, -0.035, -0.015), 0.036)]
    forelock = [_tuft(_ORANGE, Vec(0, 0.145, 0.05), Vec(0.015, 0.085, 0.045), 0.03),
                _tuft(_ORANGE, Vec(-0.015, 0.15, 0.03), Vec(-0.035, 0.07, 0.02), 0.026)]
    return [_skull()] + with_mirror(left) + forelock


def face_parts() -> list[Part]:
    nose = tube("gloss", _INK, 10, ball(_on_face(Vec(0, -0.235, 0)), Y * 0.021, 0.031, 0.022, 6), _on_head, wide=X)
    return with_mirror(_eye()) + [_mouth(), nose]
