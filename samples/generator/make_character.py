#!/usr/bin/python3
"""Makes the sample character: samples/generator/make_character.py samples/character.glb"""
import argparse
from pathlib import Path
from typing import Sequence

from atlas import paint_png
from body import body_parts
from clips import CLIPS, FRAME_RATE, Clip
from glb import INDICES, VERTICES, Json, Packer
from head import MORPHS, face_parts, head_parts
from skeleton import JOINTS, offset, position
from surfaces import Part, Weights
from vectors import Quat, Z

_ROUGHNESS = {"fur": 0.9, "cloth": 0.8, "leather": 0.5, "gloss": 0.25}
_NODES = list(JOINTS) + ["body", "face"]


def _influences(weights: Weights) -> list[tuple[int, int]]:
    """Four joints, with weights that sum to 255."""
    shares = [(_NODES.index(name), round(255 * weight + 1e-6)) for name, weight in weights.items()]
    kept = sorted((share for share in shares if share[1]), key=lambda share: -share[1])[:4]
    kept[0] = kept[0][0], 255 - sum(weight for _, weight in kept[1:])
    return kept + [(0, 0)] * (4 - len(kept))


def _primitive(packer: Packer, parts: list[Part], morphs: list[str]) -> Json:
    vertices = [vertex for part in parts for vertex in part.vertices]
    influences = [_influences(vertex.weights) for vertex in vertices]
    indices, first = [], 0
    for part in parts:
        indices += [(first + corner,) for triangle in part.triangles for corner in triangle]
        first += len(part.vertices)
    attributes = {
        "POSITION": packer.array([vertex.position.numbers() for vertex in vertices], "f", VERTICES, bounded=True),
        "NORMAL": packer.array([normal.numbers() for part in parts for normal in part.normals()], "f", VERTICES),
        "TEXCOORD_0": packer.array([[round(65535 * c) for c in vertex.uv] for vertex in vertices], "H", VERTICES, True),
        "JOINTS_0": packer.array([[joint for joint, _ in four] for four in influences], "B", VERTICES),
        "WEIGHTS_0": packer.array([[weight for _, weight in four] for four in influences], "B", VERTICES, True),
    }
    primitive: Json = {"attributes": attributes, "indices": packer.array(indices, "H", INDICES),
                       "material": list(_ROUGHNESS).index(parts[0].material)}
    for morph in morphs:
        moves = [(vertex.morphs.get(morph, vertex.position) - vertex.position).numbers() for vertex in vertices]
        turns = [(to - rest).numbers() for part in parts for to, rest in zip(part.normals(morph), part.normals())]
        primitive.setdefault("targets", []).append({"POSITION": packer.array(moves, "f", VERTICES, bounded=True),
                                                    "NORMAL": packer.array(turns, "f", VERTICES)})
    return primitive


def _mesh(packer: Packer, name: str, parts: list[Part], morphs: list[str]) -> Json:
    groups = [[part for part in parts if part.material == material] for material in _ROUGHNESS]
    mesh: Json = {"name": name, "primitives": [_primitive(packer, group, morphs) for group in groups if group]}
    return mesh | ({"extras": {"targetNames": morphs}} if morphs else {})


def _animation(packer: Packer, clip: Clip) -> Json:
    poses = [clip.pose(frame / clip.frames) for frame in range(clip.frames + 1)]
    every_frame = packer.array([(frame / FRAME_RATE,) for frame in range(clip.frames + 1)], bounded=True)
    channels: list[Json] = []
    samplers: list[Json] = []

    def add(node: str, path: str, rows: Sequence[Sequence[float]]) -> None:
        channels.append({"sampler": len(samplers), "target": {"node": _NODES.index(node), "path": path}})
        samplers.append({"input": every_frame, "output": packer.array(rows)})

    if poses[-1].travel:
        add("root", "translation", [(Z * pose.travel).numbers() for pose in poses])
    add("hips", "translation", [(offset("hips") + pose.hips_shift).numbers() for pose in poses])
    for name in JOINTS:
        if any(pose.rotations[name] != Quat() for pose in poses):
            add(name, "rotation", [pose.rotations[name].numbers() for pose in poses])
    if poses[0].morphs:
        add("face", "weights", [(pose.morphs.get(morph, 0.0),) for pose in poses for morph in MORPHS])
    return {"name": clip.name, "channels": channels, "samplers": samplers}


def _joint_node(name: str) -> Json:
    children = [_NODES.index(child) for child, joint in JOINTS.items() if joint.parent == name]
    node: Json = {"name": name, "translation": [round(c, 7) for c in offset(name).numbers()]}
    return node | ({"children": children} if children else {})


def make_character() -> bytes:
    packer = Packer()
    body, face = head_parts() + body_parts(), face_parts()
    inverse_binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(position(name) * -1).numbers(), 1) for name in JOINTS]
    return packer.finish({
        "asset": {"version": "2.0", "generator": "rigbake sample generator"},
        "scene": 0,
        "scenes": [{"nodes": [_NODES.index(name) for name in ("root", "body", "face")]}],
        "nodes": [_joint_node(name) for name in JOINTS] + [{"name": "body", "mesh": 0, "skin": 0},
                                                           {"name": "face", "mesh": 1, "skin": 0}],
        "skins": [{"name": "character", "skeleton": 0, "joints": list(range(len(JOINTS))),
                   "inverseBindMatrices": packer.array(inverse_binds)}],
        "meshes": [_mesh(packer, "body", body, []), _mesh(packer, "face", face, MORPHS)],
        "animations": [_animation(packer, clip) for clip in CLIPS],
        "materials": [{"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0,
                                                              "roughnessFactor": roughness}}
                      for name, roughness in _ROUGHNESS.items()],
        "textures": [{"source": 0}],
        "images": [{"name": "colours", "mimeType": "image/png",
                    "bufferView": packer.view(paint_png(list(dict.fromkeys(part.tile for part in body + face))))}],
    })


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.parse_args().output.write_bytes(make_character())
