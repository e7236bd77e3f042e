"""Where the feet are in a walk or a run. On the ground a foot rolls over its heel and its ball, and never slides."""
import math
from dataclasses import dataclass

from posing import HEEL, Foot
from skeleton import offset, position
from vectors import Vec, Y, Z, ease, turn


@dataclass(frozen=True)
class Gait:
    stride: float  # metres in a cycle of two steps
    stance: float  # the part of a cycle that a foot spends on the ground
    lead: float  # how far ahead of the root a foot lands
    strike: float  # how far the toes point up as it does
    push: float  # how far the heel has lifted as it leaves
    lift: float  # metres, in the swing
    lift_peak: float  # the part of the swing at which it is highest

    def foot(self, suffix: str, cycles: float) -> Foot:
        """The left foot lands at each whole cycle, and the right foot half way between."""
        delay = 0.0 if suffix == "l" else 0.5
        step = math.floor(cycles - delay)
        phase = cycles - delay - step
        rest = position(f"foot_{suffix}")
        spot = Vec(0.92 * rest.x, rest.y, (step + delay) * self.stride + self.lead)
        foot = self._planted(phase) if phase <= self.stance else self._swinging(phase)
        return Foot(spot + foot.ankle, foot.pitch, foot.toe_bend)

    def _planted(self, phase: float) -> Foot:
        progress = phase / self.stance
        pitch = self.push * max((progress - 0.45) / 0.55, 0) ** 2 - self.strike * ease(0.25, -0.1, progress)
        pivot = HEEL if pitch < 0 else offset("toe_l")
        return Foot(pivot - turn(pitch).rotate(pivot), pitch, max(pitch, 0))

    def _swinging(self, phase: float) -> Foot:
        """A Hermite curve that leaves and meets the ground at the speeds of the roll."""
        span, instant = 1 - self.stance, 1e-4
        t = (phase - self.stance) / span
        leaving, landing = ease(1, 0, t), ease(0, 1, t)
        # The push fades faster than a plain Hermite tangent, which would fling the foot too far round.
        out, into = t * (1 - t) ** 4 * span / instant, -t ** 4 * (1 - t) * span / instant
        terms = [(self._planted(self.stance), leaving + out), (self._planted(self.stance - instant), -out),
                 (self._planted(0), landing - into), (self._planted(instant), into)]
        arc = math.sin(math.pi * t ** math.log(0.5, self.lift_peak)) ** 2
        ankle = sum((foot.ankle * share for foot, share in terms), Z * (self.stride * landing) + Y * (self.lift * arc))
        return Foot(ankle, sum(foot.pitch * share for foot, share in terms),
                    (self.push + (terms[0][0].pitch - terms[1][0].pitch) * out) * ease(0.55, 0, t))
