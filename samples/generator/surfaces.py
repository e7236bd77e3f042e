"""Smooth, skinned surfaces made from rings of vertices."""
from dataclasses import dataclass, field, replace
from typing import Callable, Optional

from atlas import Tile
from vectors import Vec, X, cosine, ease, mean, sine

Weights = dict[str, float]


@dataclass(frozen=True)
class Vertex:
    position: Vec
    uv: tuple[float, float]
    weights: Weights
    morphs: dict[str, Vec] = field(default_factory=dict)  # where each morph that moves it puts it


@dataclass(frozen=True)
class Part:
    material: str
    tile: Tile
    vertices: list[Vertex]
    triangles: list[tuple[int, int, int]]

    def normals(self, morph: str = "") -> list[Vec]:
        sums = [Vec()] * len(self.vertices)
        for triangle in self.triangles:
            a, b, c = (self.vertices[i].morphs.get(morph, self.vertices[i].position) for i in triangle)
            for i in triangle:
                sums[i] += (b - a).cross(c - a)
        return [total.unit() for total in sums]


def with_mirror(parts: list[Part]) -> list[Part]:
    """Parts on the left, and their twins on the right."""
    def twin(vertex: Vertex) -> Vertex:
        weights = {name[:-1] + "r" if name.endswith("_l") else name: w for name, w in vertex.weights.items()}
        morphs = {name: point.mirrored() for name, point in vertex.morphs.items()}
        return Vertex(vertex.position.mirrored(), vertex.uv, weights, morphs)

    return parts + [replace(part, vertices=[twin(vertex) for vertex in part.vertices],
                            triangles=[(a, c, b) for a, b, c in part.triangles]) for part in parts]


def stitch(material: str, tile: Tile, rings: list[list[Vertex]], inside: Optional[Vec] = None) -> Part:
    """Joins each ring to the next, facing away from `inside`. A ring of one vertex is a pole."""
    vertices = [vertex for ring in rings for vertex in ring]
    triangles = []
    first = 0
    for ring, following in zip(rings, rings[1:]):
        second = first + len(ring)
        count = max(len(ring), len(following))
        for i in range(count):
            a, b = first + i % len(ring), first + (i + 1) % len(ring)
            c, d = second + i % len(following), second + (i + 1) % len(following)
            # The diagonals turn half way round, so that the two halves are mirror images.
            halves = [(a, b, d), (a, d, c)] if 2 * i < count else [(a, b, c), (b, d, c)]
            triangles += [half for half in halves if len(set(half)) == 3]
        first = second
    centre = inside or mean(vertex.position for vertex in vertices)
    points = [vertex.position - centre for vertex in vertices]
    if sum(points[a].dot(points[b].cross(points[c])) for a, b, c in triangles) < 0:
        triangles = [(a, c, b) for a, b, c in triangles]
    return Part(material, tile, vertices, triangles)


def fold(turns: float) -> float:
    """From 0 at the start of a ring to 1 opposite it and back: both halves share their texels, without a seam."""
    return 1 - abs(1 - 2 * turns)


def tube(material: str, tile: Tile, sides: int, sections: list[tuple[Vec, float, float]],
         weigh: Callable[[Vec], Weights], wide: Vec = X, axis: Optional[Vec] = None) -> Part:
    """A surface through ellipses, each a centre, a radius along `wide` and a radius across it.

    The ellipses face along `axis`, or else along the path of their centres. A zero radius closes an end.
    In the tile, u goes round the tube and v along it.
    """
    centres = [centre for centre, _, _ in sections]
    chord = centres[-1] - centres[0]
    rings = []
    for i, (centre, width, depth) in enumerate(sections):
        heading = axis or (centres[min(i + 1, len(centres) - 1)] - centres[max(i - 1, 0)]).unit()
        side = wide.across(heading)
        v = (centre - centres[0]).dot(axis or chord) / chord.dot(axis or chord)
        ring = []
        for turns in [k / sides for k in range(sides)] if width else [0.25]:
            point = centre + side * (width * sine(turns)) + side.cross(heading) * (depth * cosine(turns))
            ring.append(Vertex(point, tile.uv(fold(turns), v), weigh(point)))
        rings.append(ring)
    return stitch(material, tile, rings)


def along(start: Vec, direction: Vec, profile: list[tuple[float, float, float]]) -> list[tuple[Vec, float, float]]:
    """Sections for `tube` at distances along a line."""
    return [(start + direction * distance, width, depth) for distance, width, depth in profile]


def ball(centre: Vec, half_axis: Vec, width: float, depth: float, steps: int) -> list[tuple[Vec, float, float]]:
    """Sections for `tube` that make an ellipsoid."""
    radii = [0.0] + [sine(i / steps / 2) for i in range(1, steps)] + [0.0]
    return [(centre - half_axis * cosine(i / steps / 2), width * r, depth * r) for i, r in enumerate(radii)]


def hand_over(place: float, first: str, *links: tuple[str, float, float]) -> Weights:
    """Weights along a chain: each link is a joint, and the places between which it takes over from those before."""
    weights = {first: 1.0}
    for joint, start, end in links:
        share = ease(start, end, place)
        weights = {name: weight * (1 - share) for name, weight in weights.items()} | {joint: share}
    return weights
