#!/usr/bin/env python3
"""Makes the sample capture: samples/generator/make_capture.py samples/capture.bvh

It is a dance by a rig that has nothing in common with the character's: a tall adult in a T pose, with other names,
three bones in the spine and no root.
"""
import argparse
import math
from pathlib import Path

from vectors import Quat, Vec, X, Y, Z, between, cosine, ease, sine, turn

FRAME_RATE, FRAMES = 60, 240
THIGH, SHIN, ANKLE = 0.45, 0.43, 0.08
BALL = Vec(0, -0.06, 0.14)
SIDES = {"Left": 1.0, "Right": -1.0}


def _skeleton() -> dict[str, tuple[str, Vec]]:
    """Each joint's parent and offset, parents first."""
    chains = [("", {"Hips": Vec(0, 1.02, 0), "Spine": Y * 0.1, "Spine1": Y * 0.13, "Spine2": Y * 0.13, "Neck": Y * 0.15,
                    "Head": Y * 0.1, "Head_End": Y * 0.18})]
    for name, side in SIDES.items():
        for parent, chain in {
            "Spine2": {"Shoulder": Vec(0.04, 0.1, 0), "Arm": X * 0.15, "ForeArm": X * 0.29, "Hand": X * 0.26,
                       "Hand_End": X * 0.17},
            "Hips": {"UpLeg": Vec(0.095, -0.06, 0), "Leg": Y * -THIGH, "Foot": Y * -SHIN, "ToeBase": BALL,
                     "Toe_End": Z * 0.07},
        }.items():
            chains.append((parent, {name + part: offset.mirrored(side) for part, offset in chain.items()}))
    return {name: (parent, chain[name]) for top, chain in chains for parent, name in zip([top, *chain], chain)}


JOINTS = _skeleton()


def _bump(beat: float, start: float, end: float) -> float:
    return math.sin(math.pi * min(max((beat - start) / (end - start), 0), 1)) ** 2


def _foot(side: float, beat: float) -> tuple[Vec, float]:
    """The ankle, and how far the heel is raised. Two steps to the left and a kick, then the same to the right."""
    beat = beat if side > 0 else (beat + 4) % 8
    out = ease(0.1, 0.9, beat) - ease(5.1, 5.9, beat)
    step = _bump(beat, 0, 1) + _bump(beat, 5, 6)
    kick = _bump(beat, 6.1, 7.9)
    pitch = 25 * step + 20 * kick
    place = Vec(side * (-0.08 + 0.4 * out), ANKLE + 0.07 * step + 0.36 * kick, 0.5 * kick)
    return place + BALL - turn(pitch).rotate(BALL), pitch


def _pose(t: float) -> tuple[Vec, dict[str, Quat]]:
    beat, sway = 8 * t, sine(t - 0.12)
    hips = Vec(0.12 * (_foot(1, beat)[0].x + _foot(-1, beat)[0].x) + 0.2 * sway, 0.94 + 0.018 * cosine(8 * t), 0)
    pelvis = turn(2, 10 * sway, 4 * sway)
    turns = {"Hips": pelvis, "Neck": turn(0, 5 * sway), "Head": turn(4 * cosine(8 * t - 0.2), 9 * sway, 4 * sway)}
    turns |= {name: turn(1.5 * cosine(8 * t - 0.1), -8 * sway, -3 * sway) for name in ("Spine", "Spine1", "Spine2")}
    for name, side in SIDES.items():
        up = 0.5 + 0.5 * side * sine(t - 0.1)
        turns[name + "Shoulder"] = turn(roll=side * 10 * up)
        turns[name + "Arm"] = turn(0, -side * 20, side * (75 * up - 62)) * turn(-70 * up)
        turns[name + "ForeArm"] = turn(yaw=-side * (58 + 18 * cosine(4 * t)))
        turns[name + "Hand"] = turn(roll=side * 12 * sine(4 * t))

        ankle, pitch = _foot(side, beat)
        leg = ankle - hips - pelvis.rotate(JOINTS[name + "UpLeg"][1])
        along = (leg.dot(leg) + THIGH ** 2 - SHIN ** 2) / (2 * leg.length())
        knee = leg.unit() * along + Z.across(leg.unit()) * math.sqrt(THIGH ** 2 - along ** 2)
        thigh = between(Y * -1, knee)
        shin = between(knee, leg - knee) * thigh
        turns |= {name + "UpLeg": pelvis.inverse() * thigh, name + "Leg": thigh.inverse() * shin,
                  name + "Foot": shin.inverse() * turn(pitch)}
    return hips, turns


def _yaw_pitch_roll(rotation: Quat) -> list[float]:
    x, y, z = (rotation.rotate(axis) for axis in (X, Y, Z))
    return [math.degrees(angle) for angle in (math.atan2(z.x, z.z), -math.asin(z.y), math.atan2(x.y, y.y))]


def _numbers(values: list[float], digits: int) -> str:
    return " ".join(f"{round(value, digits) + 0.0:g}" for value in values)


def _hierarchy(name: str, order: list[str]) -> list[str]:
    parent, offset = JOINTS[name]
    body = [f"OFFSET {_numbers(list(offset.numbers()), 4)}"]
    if not name.endswith("_End"):
        order.append(name)
        body.append(f"CHANNELS {'3' if parent else '6 Xposition Yposition Zposition'} Yrotation Xrotation Zrotation")
    body += [line for child in JOINTS if JOINTS[child][0] == name for line in _hierarchy(child, order)]
    title = "End Site" if name.endswith("_End") else f"{'JOINT' if parent else 'ROOT'} {name}"
    return [title, "{", *("\t" + line for line in body), "}"]


def make_capture() -> str:
    order: list[str] = []
    lines = ["HIERARCHY", *_hierarchy("Hips", order), "MOTION", f"Frames: {FRAMES + 1}",
             f"Frame Time: {1 / FRAME_RATE:.7f}"]
    for frame in range(FRAMES + 1):
        hips, turns = _pose(frame / FRAMES)
        angles = [angle for name in order for angle in _yaw_pitch_roll(turns.get(name, Quat()))]
        lines.append(f"{_numbers(list(hips.numbers()), 5)} {_numbers(angles, 3)}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.parse_args().output.write_text(make_capture())
