"""The joints, standing in an A pose. No joint is rotated at rest, and the character's left is +X."""
from dataclasses import dataclass

from vectors import Vec, Y, turn

SIDES = {"l": 1.0, "r": -1.0}
ARM_SPREAD = 50.0
ARM_DIRECTION = turn(roll=ARM_SPREAD).rotate(Y * -1)
ARM_START = Vec(0.145, 0.895, 0)
ELBOW, WRIST = 0.17, 0.315  # distances along the arm


@dataclass(frozen=True)
class Joint:
    parent: str
    position: Vec  # in model space


def _joints() -> dict[str, Joint]:
    joints = {
        "root": Joint("", Vec()),
        "hips": Joint("root", Vec(0, 0.63, 0)),
        "spine": Joint("hips", Vec(0, 0.72, 0)),
        "chest": Joint("spine", Vec(0, 0.83, 0)),
        "neck": Joint("chest", Vec(0, 0.96, 0)),
        "head": Joint("neck", Vec(0, 1.03, 0)),
    }
    for suffix, side in SIDES.items():
        for parent, chain in {
            "head": {"ear": Vec(0.115, 1.27, -0.01)},
            "chest": {"shoulder": Vec(0.05, 0.91, 0), "upper_arm": ARM_START,
                      "forearm": ARM_START + ARM_DIRECTION * ELBOW, "hand": ARM_START + ARM_DIRECTION * WRIST},
            "hips": {"thigh": Vec(0.082, 0.6, 0), "shin": Vec(0.082, 0.355, 0.02), "foot": Vec(0.082, 0.11, 0),
                     "toe": Vec(0.082, 0.025, 0.095)},
        }.items():
            for name, position in chain.items():
                joints[f"{name}_{suffix}"] = Joint(parent, position.mirrored(side))
                parent = f"{name}_{suffix}"
    joints["tail_1"] = Joint("hips", Vec(0, 0.61, -0.1))
    joints["tail_2"] = Joint("tail_1", Vec(0, 0.57, -0.24))
    joints["tail_3"] = Joint("tail_2", Vec(0, 0.6, -0.38))
    joints["tail_4"] = Joint("tail_3", Vec(0, 0.7, -0.49))
    return joints


JOINTS = _joints()


def position(name: str) -> Vec:
    return JOINTS[name].position


def offset(name: str) -> Vec:
    """The joint's rest position relative to its parent."""
    joint = JOINTS[name]
    return joint.position - position(joint.parent) if joint.parent else joint.position
