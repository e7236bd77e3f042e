"""Vectors, rotations and easing. Right-handed, Y up; angles are degrees."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Iterable


@dataclass(frozen=True)
class Vec:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vec:
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vec) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec) -> Vec:
        return Vec(self.y * other.z - self.z * other.y, self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def length(self) -> float:
        return math.sqrt(self.dot(self))

    def unit(self) -> Vec:
        return self * (1 / self.length())

    def across(self, axis: Vec) -> Vec:
        """The unit vector nearest to this one that is at right angles to the unit vector `axis`."""
        return (self - axis * self.dot(axis)).unit()

    def mirrored(self, side: float = -1) -> Vec:
        return Vec(self.x * side, self.y, self.z)

    def numbers(self) -> tuple[float, ...]:
        return self.x, self.y, self.z


X, Y, Z = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


@dataclass(frozen=True)
class Quat:
    v: Vec = Vec()
    w: float = 1.0

    def __mul__(self, other: Quat) -> Quat:
        return Quat(other.v * self.w + self.v * other.w + self.v.cross(other.v), self.w * other.w - self.v.dot(other.v))

    def inverse(self) -> Quat:
        return Quat(self.v * -1, self.w)

    def rotate(self, point: Vec) -> Vec:
        twice = self.v.cross(point) * 2
        return point + twice * self.w + self.v.cross(twice)

    def numbers(self) -> tuple[float, ...]:
        return *self.v.numbers(), self.w


def about(axis: Vec, angle: float) -> Quat:
    half = math.radians(angle) / 2
    return Quat(axis * math.sin(half), math.cos(half))


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Quat:
    """Rolls about Z, then pitches about X (positive bows forward), then yaws about Y."""
    return about(Y, yaw) * about(X, pitch) * about(Z, roll)


def between(start: Vec, end: Vec) -> Quat:
    """The shortest rotation from one direction to another."""
    middle = (start.unit() + end.unit()).unit()
    return Quat(start.unit().cross(middle), start.unit().dot(middle))


def mean(points: Iterable[Vec]) -> Vec:
    listed = list(points)
    return sum(listed, Vec()) * (1 / len(listed))


def mix(start: float, end: float, amount: float) -> float:
    return start + (end - start) * amount


def ease(start: float, end: float, value: float) -> float:
    """Rises smoothly from 0 at `start` to 1 at `end`, which may be the lower of the two."""
    t = min(max((value - start) / (end - start), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def bell(value: float, centre: float, width: float) -> float:
    return math.exp(-((value - centre) / width) ** 2)


def sine(turns: float) -> float:
    return math.sin(math.tau * turns)


def cosine(turns: float) -> float:
    return math.cos(math.tau * turns)
