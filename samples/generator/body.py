"""Everything below the chin: jacket, scarf, paws, trousers, boots and tail."""
import math

from atlas import CREAM, GOLD, LEATHER, MINT, NAVY, ORANGE, RUST, SOOT, TEAL, Tile, over
from skeleton import ARM_DIRECTION, ARM_START, ELBOW, WRIST, position
from surfaces import Part, Vertex, Weights, along, ball, fold, hand_over, stitch, tube, with_mirror
from vectors import Vec, X, Y, Z, cosine, ease, mix, sine

_HEM, _COLLAR = 0.585, 1.0


def _paint_jacket(u: float, v: float) -> Vec:
    y, round_from_front = mix(_HEM, _COLLAR, v), 0.42 * u
    colour = over(TEAL, MINT, max(0.607 - y, 0.004 - round_from_front), 0.002)
    opening = 0.33 * (y - 0.76) - round_from_front
    colour = over(over(colour, MINT, opening + 0.012, 0.002), CREAM, opening, 0.002)
    belt = abs(y - 0.683)
    colour = over(colour, LEATHER, 0.02 - belt, 0.002)
    colour = over(colour, GOLD, min(0.026 - belt, 0.032 - round_from_front), 0.002)
    return over(colour, SOOT, min(0.013 - belt, 0.018 - round_from_front), 0.002)


def _paint_tail(u: float, v: float) -> Vec:
    zigzag = 0.09 * abs(math.fmod(3.5 * u, 1) - 0.5)
    return over(over(RUST, ORANGE, v - 0.2, 0.25), CREAM, v - 0.63 - 2 * zigzag)


_JACKET = Tile(128, 0, 128, _paint_jacket)
_TAIL = Tile(128, 128, 96, _paint_tail)
_SLEEVE = Tile(64, 128, 64, lambda u, v: over(TEAL, MINT, v - 0.835))
_PAW = Tile(64, 192, 32, lambda u, v: over(ORANGE, SOOT, v - 0.4, 0.05))
_SCARF_END = Tile(96, 192, 32, lambda u, v: over(GOLD, RUST, 0.05 - abs(v - 0.76), 0.02))
_BOOT_LEG = Tile(224, 128, 32, lambda u, v: over(LEATHER, CREAM, v - 0.72, 0.02))
_BOOT = Tile(224, 160, 32, lambda u, v: over(LEATHER, SOOT, 0.24 - v, 0.02))
_SCARF = Tile(64, 224, 16, lambda u, v: GOLD)
_TROUSERS = Tile(80, 224, 16, lambda u, v: NAVY)
_THUMB = Tile(96, 224, 16, lambda u, v: SOOT)


def _on_trunk(point: Vec) -> Weights:
    return hand_over(point.y, "hips", ("spine", 0.66, 0.77), ("chest", 0.77, 0.88), ("neck", 0.95, 1.02))


def _on_jacket(point: Vec) -> Weights:
    """The hem is pushed aside by the thighs."""
    share = 0.4 * ease(0.67, _HEM, point.y)
    left = ease(-0.06, 0.06, point.x)
    weights = {name: weight * (1 - share) for name, weight in _on_trunk(point).items()}
    return weights | {"thigh_l": share * left, "thigh_r": share * (1 - left)}


def _on_arm(point: Vec) -> Weights:
    return hand_over((point - ARM_START).dot(ARM_DIRECTION), "shoulder_l", ("upper_arm_l", -0.07, 0.03),
                     ("forearm_l", ELBOW - 0.045, ELBOW + 0.045), ("hand_l", WRIST - 0.03, WRIST + 0.025))


def _on_leg(point: Vec) -> Weights:
    return hand_over(point.y, "hips", ("thigh_l", 0.68, 0.55), ("shin_l", 0.41, 0.3), ("foot_l", 0.17, 0.09))


def _on_boot(point: Vec) -> Weights:
    return hand_over(point.z, "foot_l", ("toe_l", 0.06, 0.12))


def _trunk() -> list[Part]:
    jacket = [(_HEM, 0.15, 0.115), (_HEM + 0.002, 0.172, 0.137), (0.61, 0.169, 0.135), (0.65, 0.155, 0.124),
              (0.685, 0.143, 0.115), (0.72, 0.145, 0.119), (0.77, 0.148, 0.123), (0.83, 0.15, 0.12),
              (0.885, 0.147, 0.108), (0.93, 0.125, 0.09), (0.962, 0.08, 0.068), (_COLLAR, 0.06, 0.058)]
    seat = [(0.505, 0, 0), (0.515, 0.06, 0.05), (0.55, 0.125, 0.095), (0.62, 0.145, 0.115)]
    return [tube("cloth", _JACKET, 20, along(Vec(), Y, jacket), _on_jacket),
            tube("cloth", _TROUSERS, 12, along(Vec(), Y, seat), _on_jacket)]


def _scarf() -> list[Part]:
    rings = []
    for i in range(18):
        outward = Vec(-sine(i / 18), 0, -cosine(i / 18))
        centre = Vec(0.092 * outward.x, 0.972 - 0.016 * outward.z, 0.084 * outward.z + 0.004)
        points = [centre + outward * (0.036 * cosine(k / 8)) + Y * (0.038 * sine(k / 8)) for k in range(8)]
        rings.append([Vertex(point, _SCARF.uv(fold(i / 18), fold(k / 8)), _on_trunk(point))
                      for k, point in enumerate(points)])
    end = [(Vec(0.055, 0.96, 0.098), 0.02, 0.012), (Vec(0.064, 0.915, 0.115), 0.028, 0.014),
           (Vec(0.072, 0.86, 0.121), 0.035, 0.012), (Vec(0.078, 0.79, 0.121), 0.037, 0.01),
           (Vec(0.079, 0.778, 0.12), 0.032, 0.007), (Vec(0.079, 0.775, 0.12), 0, 0)]
    knot = ball(Vec(0.056, 0.945, 0.108), Y * 0.032, 0.034, 0.027, 5)
    return [stitch("cloth", _SCARF, rings + rings[:1]), tube("cloth", _SCARF, 8, knot, _on_trunk),
            tube("cloth", _SCARF_END, 8, end, _on_trunk, wide=Vec(1, 0, -0.4))]


def _arm() -> list[Part]:
    sleeve = [(-0.062, 0.0), (-0.05, 0.034), (-0.02, 0.055), (0.025, 0.059), (0.08, 0.054), (0.125, 0.05),
              (0.16, 0.049), (0.192, 0.048), (0.199, 0.057), (0.236, 0.057), (0.243, 0.034)]
    paw = [(0.225, 0.038, 0.038), (0.27, 0.035, 0.034), (0.3, 0.033, 0.03), (0.325, 0.041, 0.033),
           (0.355, 0.052, 0.038), (0.39, 0.052, 0.036), (0.417, 0.04, 0.028), (0.431, 0.021, 0.016), (0.435, 0, 0)]
    thumb = ball(ARM_START + ARM_DIRECTION * 0.355 + Vec(-0.006, -0.006, 0.05),
                 (Z + ARM_DIRECTION * 0.8).unit() * 0.036, 0.019, 0.019, 5)
    return [tube("cloth", _SLEEVE, 12, along(ARM_START, ARM_DIRECTION, [(d, r, r) for d, r in sleeve]), _on_arm, Z),
            tube("fur", _PAW, 10, along(ARM_START, ARM_DIRECTION, paw), _on_arm, Z),
            tube("fur", _THUMB, 6, thumb, _on_arm)]


def _leg() -> list[Part]:
    x = position("foot_l").x
    trousers = [(Vec(x - 0.012, 0.64, 0), 0.066, 0.08), (Vec(x - 0.003, 0.56, 0.003), 0.076, 0.085),
                (Vec(x, 0.48, 0.01), 0.073, 0.078), (Vec(x, 0.41, 0.015), 0.066, 0.07),
                (Vec(x, 0.37, 0.018), 0.063, 0.067), (Vec(x, 0.335, 0.018), 0.062, 0.065),
                (Vec(x, 0.29, 0.014), 0.061, 0.063), (Vec(x, 0.235, 0.009), 0.048, 0.05)]
    shaft = [(0.06, 0.052), (0.11, 0.05), (0.16, 0.051), (0.2, 0.054), (0.207, 0.067), (0.245, 0.069), (0.257, 0.05)]
    # The foot is built in level slices, each a height, its middle along Z, and two radii.
    foot = [(0, 0.05, 0, 0), (0, 0.05, 0.06, 0.122), (0.006, 0.05, 0.067, 0.13), (0.028, 0.05, 0.067, 0.13),
            (0.06, 0.048, 0.063, 0.121), (0.087, 0.036, 0.055, 0.1), (0.106, 0.014, 0.047, 0.066), (0.125, 0, 0, 0)]
    slices = [(Vec(x, y, z), width, length) for y, z, width, length in foot]
    return [tube("cloth", _TROUSERS, 12, trousers, _on_leg),
            tube("leather", _BOOT_LEG, 12, along(Vec(x, 0, 0), Vec(0, 1, 0.03), [(y, r, r) for y, r in shaft]),
                 _on_leg),
            tube("leather", _BOOT, 16, slices, _on_boot, axis=Y)]


def _tail() -> Part:
    path = [(0.625, -0.08, 0.03), (0.6, -0.135, 0.038), (0.58, -0.19, 0.058), (0.572, -0.25, 0.083),
            (0.578, -0.315, 0.104), (0.6, -0.38, 0.117), (0.64, -0.44, 0.12), (0.695, -0.487, 0.112),
            (0.755, -0.52, 0.094), (0.815, -0.542, 0.068), (0.868, -0.56, 0.04), (0.905, -0.578, 0.017),
            (0.925, -0.593, 0)]

    def weigh(point: Vec) -> Weights:
        return hand_over(point.dot(Vec(0, 0.4, -0.92)), "hips", ("tail_1", 0.31, 0.39), ("tail_2", 0.39, 0.53),
                         ("tail_3", 0.51, 0.68), ("tail_4", 0.66, 0.84))

    return tube("fur", _TAIL, 14, [(Vec(0, y, z), r, r) for y, z, r in path], weigh, wide=X)


def body_parts() -> list[Part]:
    return _trunk() + _scarf() + with_mirror(_arm() + _leg()) + [_tail()]
