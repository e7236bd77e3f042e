"""A pose, with arms set by angles and legs by where their feet stand."""
import math
from dataclasses import dataclass, field

from skeleton import ARM_SPREAD, JOINTS, SIDES, offset, position
from vectors import Quat, Vec, Z, between, turn

HEEL = Vec(0, -0.11, -0.072)  # the back of the sole, from the ankle


@dataclass(frozen=True)
class Foot:
    ankle: Vec  # in model space
    pitch: float = 0.0  # positive lifts the heel
    toe_bend: float = 0.0
    yaw: float = 0.0


@dataclass
class Pose:
    travel: float = 0.0  # of the root, along Z
    hips_shift: Vec = Vec()
    rotations: dict[str, Quat] = field(default_factory=lambda: {name: Quat() for name in JOINTS})
    morphs: dict[str, float] = field(default_factory=dict)

    def set_arm(self, suffix: str, swing: float, spread: float, elbow: float, twist: float = 0.0,
                wrist: float = 0.0, shrug: float = 0.0) -> None:
        """Angles are from an arm that hangs straight down: `swing` is forward, `twist` turns the elbow's bend out."""
        side = SIDES[suffix]
        lower = turn(roll=-side * ARM_SPREAD)
        self.rotations[f"shoulder_{suffix}"] = turn(yaw=-side * 0.12 * swing, roll=side * shrug)
        self.rotations[f"upper_arm_{suffix}"] = turn(-swing, 0, side * spread) * turn(yaw=side * twist) * lower
        self.rotations[f"forearm_{suffix}"] = lower.inverse() * turn(-elbow) * lower
        self.rotations[f"hand_{suffix}"] = lower.inverse() * turn(roll=side * wrist) * lower

    def set_leg(self, suffix: str, foot: Foot) -> None:
        """Bends the knee so that the ankle is exactly where `foot` says. The hips must be posed first."""
        hips = self.rotations["hips"]
        hip = Z * self.travel + position("hips") + self.hips_shift + hips.rotate(offset(f"thigh_{suffix}"))
        upper, lower = offset(f"shin_{suffix}"), offset(f"foot_{suffix}")
        reach = (foot.ankle - hip).length()
        if reach >= upper.length() + lower.length():
            raise ValueError(f"a foot is out of reach, {reach:.3f} m from its hip")
        down = (foot.ankle - hip).unit()
        heading = turn(yaw=foot.yaw)
        to_knee = (reach * reach + upper.dot(upper) - lower.dot(lower)) / (2 * reach)
        knee = hip + down * to_knee + heading.rotate(Z).across(down) * math.sqrt(upper.dot(upper) - to_knee * to_knee)

        thigh = between(heading.rotate(upper), knee - hip) * heading
        shin = between(thigh.rotate(lower), foot.ankle - knee) * thigh
        self.rotations[f"thigh_{suffix}"] = hips.inverse() * thigh
        self.rotations[f"shin_{suffix}"] = thigh.inverse() * shin
        self.rotations[f"foot_{suffix}"] = shin.inverse() * turn(foot.pitch, foot.yaw)
        self.rotations[f"toe_{suffix}"] = turn(-foot.toe_bend)
