"""The clips, each a function from progress (0 to 1) to a pose."""
from dataclasses import dataclass
from typing import Callable

from gait import Gait
from posing import Foot, Pose
from skeleton import SIDES, position
from vectors import Vec, X, cosine, ease, mix, sine, turn

FRAME_RATE = 30
_WALK = Gait(stride=0.8, stance=0.6, lead=0.205, strike=20, push=46, lift=0.035, lift_peak=0.42)
_RUN = Gait(stride=1.5, stance=0.35, lead=0.17, strike=10, push=54, lift=0.19, lift_peak=0.42)


@dataclass(frozen=True)
class Clip:
    name: str
    frames: int  # there is a key at both ends
    pose: Callable[[float], Pose]


def _pulse(t: float, start: float, peak: float, end: float) -> float:
    return ease(start, peak, t) * ease(end, peak, t)


def _swish_tail(pose: Pose, cycles: float, sway: float, bounce: float = 0.0, droop: float = 0.0) -> None:
    """A wave that travels towards the tip."""
    for link in range(4):
        late = cycles - 0.11 * link
        pose.rotations[f"tail_{link + 1}"] = turn(bounce * sine(2 * late - 0.2) - droop * link, sway * sine(late))


def _stand(pose: Pose) -> None:
    for suffix, side in SIDES.items():
        pose.set_leg(suffix, Foot(position(f"foot_{suffix}") + X * (0.022 * side), yaw=9 * side))


def _idle(t: float) -> Pose:
    breath, sway = sine(t), sine(t + 0.2)
    pose = Pose(hips_shift=Vec(0.012 * sway, -0.008 + 0.003 * breath, 0), morphs={"blink": _pulse(t, 0.6, 0.65, 0.75)})
    pose.rotations |= {"hips": turn(0, 1.5 * sway, 1.5 * sway), "spine": turn(1 - breath, 0, -1.2 * sway),
                       "chest": turn(-1.5 * sine(t - 0.08), 0, -sine(t + 0.1)),
                       "head": turn(1.5 * sine(t - 0.2), 5 * sine(t - 0.05), 2 * sine(t)),
                       "ear_l": turn(-12 * _pulse(t, 0.2, 0.27, 0.42), 0, -14 * _pulse(t, 0.2, 0.27, 0.42))}
    for suffix in SIDES:
        pose.set_arm(suffix, -2 + 2 * sine(t - 0.15), 17 + 1.2 * breath, 17 + 3 * sine(t - 0.25), wrist=-6,
                     shrug=1.5 * breath)
    _swish_tail(pose, t, 9)
    _stand(pose)
    return pose


def _walk(t: float) -> Pose:
    pose = Pose(_WALK.stride * t, Vec(0.014 * sine(t - 0.03), -0.015 - 0.012 * cosine(2 * t - 0.1), 0))
    pose.rotations |= {"hips": turn(2, -7 * cosine(t), 3 * sine(t + 0.06)),
                       "spine": turn(1, 5 * cosine(t), -2.5 * sine(t + 0.06)),
                       "chest": turn(1.2 * cosine(2 * t - 0.2), 8 * cosine(t - 0.02), -1.5 * sine(t)),
                       "neck": turn(-1, -3 * cosine(t - 0.02)),
                       "head": turn(-2 + 1.5 * cosine(2 * t - 0.35), -2 * cosine(t - 0.02), 1.5 * sine(t - 0.1))}
    for suffix, side in SIDES.items():
        pose.set_arm(suffix, -2 - 25 * side * cosine(t - 0.03), 17, 26 - 13 * side * cosine(t - 0.11),
                     wrist=-6 + 4 * side * cosine(t - 0.2))
        pose.rotations[f"ear_{suffix}"] = turn(4 * cosine(2 * t - 0.45))
        pose.set_leg(suffix, _WALK.foot(suffix, t))
    _swish_tail(pose, t, 9, bounce=2.5)
    return pose


def _run(t: float) -> Pose:
    pose = Pose(_RUN.stride * t, Vec(0.008 * sine(t + 0.05), -0.04 - 0.026 * cosine(2 * t - 0.3), 0),
                morphs={"smile": 0.6})
    pose.rotations |= {"hips": turn(9, -9 * cosine(t + 0.08), 3 * sine(t + 0.1)),
                       "spine": turn(4 + 1.5 * cosine(2 * t - 0.4), 9 * cosine(t + 0.08), -2 * sine(t + 0.1)),
                       "chest": turn(2 + 1.5 * cosine(2 * t - 0.5), 12 * cosine(t + 0.06), -sine(t)),
                       "neck": turn(-5, -6 * cosine(t + 0.06)),
                       "head": turn(-7 + 2 * cosine(2 * t - 0.6), -4 * cosine(t + 0.06))}
    for suffix, side in SIDES.items():
        pose.set_arm(suffix, -6 - 44 * side * cosine(t + 0.07), 20, 82 - 16 * side * cosine(t), twist=-8, wrist=-8)
        pose.rotations[f"ear_{suffix}"] = turn(-16 + 8 * cosine(2 * t - 0.65))
        pose.set_leg(suffix, _RUN.foot(suffix, t))
    _swish_tail(pose, t, 6, bounce=6, droop=8)
    return pose


def _wave(t: float) -> Pose:
    up = ease(0, 0.26, t) * ease(1, 0.72, t)
    waving = ease(0.14, 0.3, t) * ease(0.84, 0.68, t)
    pose = Pose(hips_shift=Vec(0.022 * up, -0.008 - 0.003 * up, 0),
                morphs={"smile": ease(0.04, 0.2, t) * ease(0.98, 0.8, t), "brows_up": up,
                        "blink": _pulse(t, 0.78, 5 / 6, 0.93)})
    pose.rotations |= {"hips": turn(0, -3 * up, 2 * up), "spine": turn(1, 0, -4 * up),
                       "chest": turn(-2 * up, -3 * up, -4 * up + 0.8 * waving * sine(4 * t)),
                       "head": turn(-3 * up, 4 * up, -6 * up), "ear_r": turn(0, 0, 10 * up)}
    pose.set_arm("l", -2, 17 + 7 * up, 17 + 6 * up, wrist=-6)
    pose.set_arm("r", mix(-2, 14, up), mix(17, 84, up) + 5 * waving * sine(4 * t + 0.08),
                 mix(17, 56, up) + 17 * waving * sine(4 * t), twist=72 * up,
                 wrist=mix(-6, -10, up) + 6 * waving * sine(4 * t - 0.15), shrug=10 * up)
    _swish_tail(pose, 2 * t, 13 * up)
    _stand(pose)
    return pose


CLIPS = [Clip("idle", 60, _idle), Clip("walk", 30, _walk), Clip("run", 20, _run), Clip("wave", 60, _wave)]
